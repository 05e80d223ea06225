"""Whom a table's figures are about, such as a side or a setting, and their moments in a tally."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import polars as pl

from simkit.counting.measures import BOTH, SUMS, TABLE, base_of
from simkit.errors import InputError
from simkit.policies.policy import Policy
from simkit.rules.presets import preset
from simkit.rules.ruleset import Rules
from simkit.runs.reading.folder import Run, open_run
from simkit.runs.request.spec import Cell
from simkit.runs.rows.tallies import FULL, owners
from simkit.store.files import resume_command
from simkit_analysis.stats.intervals import Moments
from simkit_analysis.tables.names import short_names

_Sums = tuple[int, int, int]
_NOTHING = (0, 0, 0)

RunLike = Run | str | os.PathLike[str]

MAX_RUNS = 12


class Tallies:
    """A merged tally with its cells. `cell` is a cell's number, `owner` 0, 1, BOTH or TABLE.

    `margin("score", cell)` is the first policy's margin a deal, and `margin(part.measure,
    cell).times(part.points)` for each of `score_parts(rules)` adds up to it.
    `moments("wins/matches", cell, 0)` is its share of the matches.
    """

    def __init__(self, frame: pl.DataFrame, cells: Sequence[Cell]) -> None:
        self.frame = frame
        self.cells = tuple(cells)
        self._read: dict[str, dict[tuple[int, int], dict[int, _Sums]]] = {}

    def units(self, cell: int) -> int:
        return self._sums("units", cell, TABLE).get(0, _NOTHING)[0]

    def deals(self, cell: int) -> int:
        return self._sums("deals", cell, TABLE).get(0, _NOTHING)[0]

    def keys(self, measure: str, cell: int, owner: int = TABLE) -> list[int]:
        """The keys at which a measure was seen, in rising order."""
        return sorted(self._sums(measure, cell, owner))

    def moments(self, measure: str, cell: int, owner: int = TABLE, key: int = 0) -> Moments:
        """A measure on its base, ready for `intervals.mean`, `share` or `rate`."""
        sums = self._sums(measure, cell, owner).get(key, _NOTHING)
        return self._on_base(measure, cell, owner, key, sums)

    def margin(self, measure: str, cell: int) -> Moments:
        """The first policy's measure less the second's, on their common base."""
        first, second, both = (self.moments(measure, cell, owner) for owner in (0, 1, BOTH))
        return first._replace(
            total=first.total - second.total,
            squares=2 * first.squares + 2 * second.squares - both.squares,
            cross=first.cross - second.cross,
        )

    def at_most(self, measure: str, cell: int, owner: int) -> Callable[[int], Moments]:
        """For a measure tallied in steps, a function that gives the moments of "at most k"."""
        steps, keys = self._sums(measure, cell, owner), self.keys(measure, cell, owner)
        sums = [[*accumulate((steps[key][at] for key in keys), initial=0)] for at in range(3)]
        units, *_, base, base_squares = self._on_base(measure, cell, owner, 0, _NOTHING)

        def moments(key: int) -> Moments:
            total, squares, cross = (each[bisect_right(keys, key)] for each in sums)
            return Moments(units, total, squares, cross, base, base_squares)

        return moments

    def margin_so_far(self, cell: int) -> list[Moments]:
        """The margin over ever more of a two-legged cell's units, four times to a doubling."""
        blocks = (
            self.moments("block_margin/block_deals", cell, TABLE, key)._replace(units=sums[0])
            for key, sums in sorted(self._sums("block_units", cell, TABLE).items())
        )
        return list(accumulate(blocks, Moments.plus))

    def _on_base(self, measure: str, cell: int, owner: int, key: int, sums: _Sums) -> Moments:
        base = base_of(measure)
        bases = self._sums(base, cell, owner)
        total, squares, _ = bases.get(0 if base in ("deals", "matches") else key, _NOTHING)
        return Moments(self.units(cell), *sums, total, squares)

    def _sums(self, measure: str, cell: int, owner: int) -> dict[int, _Sums]:
        if measure not in self._read:
            found: dict[tuple[int, int], dict[int, _Sums]] = {}
            rows = self.frame.lazy().filter(measure=measure)
            rows = rows.select("cell", "owner", "key", pl.col(SUMS).cast(pl.Int128))
            for number, holder, key, total, squares, cross in rows.collect().iter_rows():
                found.setdefault((number, holder), {})[key] = (total, squares, cross)
            self._read[measure] = found
        return self._read[measure].get((cell, owner), {})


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

    def at_most(self, measure: str) -> Callable[[int], list[Moments]]:
        curves = [self.tallies.at_most(measure, *member) for member in self.members]
        return lambda key: [curve(key) for curve in curves]


class Subjects:
    """The subjects of one run, or of several set side by side."""

    def __init__(self, runs: Sequence[RunLike]) -> None:
        self.runs = opened(runs)
        self.names = run_names(self.runs)
        self.tallies = [_tallies(run) for run in self.runs]

    @cached_property
    def tables(self) -> list[Subject]:
        """The subjects of what belongs to neither side, such as how deals end."""
        return self._gather(_tables)

    @cached_property
    def sides(self) -> list[Subject]:
        """A subject for each side or policy.

        The two sides of a policy that plays itself are pooled.
        """
        return self._gather(_sides)

    @cached_property
    def each_side(self) -> list[Subject]:
        """The subjects of `sides`, and after a pooled pair of sides also each alone."""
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
