"""Whom a table's figures are about: a side, a policy, a setting or a whole run."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from simkit.counting.measures import BOTH, TABLE
from simkit.errors import InputError
from simkit.policies.policy import Policy
from simkit.rules.presets import preset
from simkit.rules.ruleset import Rules
from simkit.runs.reading.folder import Run, open_run
from simkit.runs.request.cell import Cell
from simkit.runs.rows.tallies import FULL, owners
from simkit.store.files import resume_command
from simkit_analysis.stats.intervals import Moments
from simkit_analysis.tables.names import short_names
from simkit_analysis.tables.tallies import Tallies

RunLike = Run | str | os.PathLike[str]

MAX_RUNS = 12


@dataclass(frozen=True)
class Subject:
    """One column of a table. A policy in a comparison has a member in each of its pairings."""

    tallies: Tallies
    members: tuple[tuple[int, int], ...]
    """Each a cell's number and an owner."""
    run: str = ""
    setting: str = ""
    policy: str = ""
    side: str = ""
    """`0`, `1` or `both`, and empty for what belongs to the whole table."""
    label: str = ""
    """As little as tells it from the others."""

    @property
    def cell(self) -> Cell:
        return self.tallies.cells[self.members[0][0]]

    @property
    def rules(self) -> Rules:
        return self.cell.rules

    def moments(self, measure: str, key: int = 0) -> list[Moments]:
        return [self.tallies.moments(measure, cell, owner, key) for cell, owner in self.members]

    def keys(self, measure: str) -> list[int]:
        return sorted({key for at in self.members for key in self.tallies.keys(measure, *at)})

    def at_most(self, measure: str, keys: Sequence[int]) -> list[tuple[Moments, ...]]:
        curves = (self.tallies.at_most(measure, *member, keys) for member in self.members)
        return list(zip(*curves, strict=True))


class Subjects:
    """The subjects of one run, or of several set side by side."""

    def __init__(self, runs: Sequence[RunLike]) -> None:
        self.runs = opened(runs)
        self.names = run_names(self.runs)
        self.tallies = [_tallies(run) for run in self.runs]

    @cached_property
    def tables(self) -> list[Subject]:
        """For what belongs to neither side, such as how deals end."""
        return self._gather(_tables)

    @cached_property
    def sides(self) -> list[Subject]:
        """Each side or policy. The two sides of a policy that plays itself are pooled."""
        return self._gather(_sides)

    @cached_property
    def each_side(self) -> list[Subject]:
        """The same, and after a pooled pair of sides also each alone."""
        found = []
        for subject in self.sides:
            found.append(subject)
            (cell, owner), *_ = subject.members
            if owner == BOTH and subject.cell.legs == 1 and not subject.setting:
                for side in (0, 1):
                    label = f"{subject.label}, side {side}"
                    found.append(
                        replace(subject, members=((cell, side),), side=str(side), label=label)
                    )
        return found

    def _gather(self, of: Callable[[Tallies, list[int]], Iterator[Subject]]) -> list[Subject]:
        found = []
        for run, name, tallies in zip(self.runs, self.names, self.tallies, strict=True):
            played = [cell for cell in range(len(run.cells)) if tallies.units(cell)]
            swept = run.spec.kind == "sweep"
            for cells in [[cell] for cell in played] if swept else [played]:
                setting = (run.spec.labels[cells[0]] or f"cell {cells[0]}") if swept else ""
                outer = ", ".join(filter(None, (name if len(self.runs) > 1 else "", setting)))
                subjects = list(of(tallies, cells))
                for subject in subjects:
                    label = outer or subject.label
                    if outer and len(subjects) > 1:
                        label += f" ({subject.label})"
                    found.append(replace(subject, run=name, setting=setting, label=label))
        return found


def opened(runs: Sequence[RunLike]) -> list[Run]:
    if not 1 <= len(runs) <= MAX_RUNS:
        raise InputError(f"Give 1 to {MAX_RUNS} run folders, not {len(runs)}.")
    return [run if isinstance(run, Run) else open_run(run) for run in runs]


def game_title(rules: Rules) -> str:
    return f"{preset(rules.game).title} for {rules.players}"


def policy_names(cells: Sequence[Cell]) -> list[tuple[str, Policy]]:
    """The distinct policies in order of appearance, each under a name of its own."""
    policies: list[Policy] = []
    for policy in (policy for cell in cells for policy in cell.policies):
        if policy not in policies:
            policies.append(policy)
    return list(zip(_distinct([policy.name for policy in policies]), policies, strict=True))


def _tallies(run: Run) -> Tallies:
    if not run.shards:
        raise InputError(f"{run.path} holds no deals yet. To play: {resume_command(run.path)}")
    stored = run.manifest.tallies
    if stored is not None and not FULL.is_within(stored):
        raise InputError(
            f"{run.path} keeps tallies of the kind {stored!r}, "
            f"and this release reads {FULL.name!r}."
        )
    return Tallies(pl.concat(run.tallies(FULL).values()), run.cells)


def _tables(tallies: Tallies, cells: list[int]) -> Iterator[Subject]:
    named = policy_names([tallies.cells[cell] for cell in cells])
    short = short_names(named)
    if len(named) <= 2:
        members = tuple((cell, TABLE) for cell in cells)
        yield Subject(tallies, members, policy=" v ".join(short), label=" v ".join(short.values()))
        return
    for name, policy in named:
        members = tuple((cell, TABLE) for cell in cells if policy in tallies.cells[cell].policies)
        yield Subject(tallies, members, policy=name, label=short[name])


def _sides(tallies: Tallies, cells: list[int]) -> Iterator[Subject]:
    named = policy_names([tallies.cells[cell] for cell in cells])
    short = short_names(named)
    for name, policy in named:
        members = tuple(
            (cell, owner)
            for cell in cells
            for owner in owners(tallies.cells[cell])
            if tallies.cells[cell].policies[owner % 2] == policy
        )
        if tallies.cells[cells[0]].legs == 2 or members[0][1] == BOTH:
            yield Subject(tallies, members, policy=name, side="both", label=short[name])
            continue
        for member in members:
            side = str(member[1])
            label = short[name] if len(named) > 1 else f"Side {side}"
            yield Subject(tallies, (member,), policy=name, side=side, label=label)


def run_names(runs: Sequence[Run]) -> list[str]:
    """The games, or else the policies, if those tell the runs apart. Otherwise the folders."""
    games = [run.cells[0].rules.game.capitalize() for run in runs]
    if len(set(games)) < len(runs):
        games = [f"{r.cells[0].rules.players}-player {g}" for r, g in zip(runs, games, strict=True)]
    policies = [" v ".join(name for name, _ in policy_names(run.cells)) for run in runs]
    plain = all(len(run.cells) == 1 and not run.cells[0].rules.changes() for run in runs)
    if plain and len(runs) > 1:
        if len(set(games)) == len(runs):
            return games
        if len(set(policies)) == len(runs) and not any(" v " in name for name in policies):
            return policies
    return _distinct([run.path.resolve().name for run in runs])


def _distinct(names: list[str]) -> list[str]:
    return [
        f"{name} ({names[:place].count(name) + 1})" if names.count(name) > 1 else name
        for place, name in enumerate(names)
    ]
