"""Playing a sweep: every setting of one or two things, on the same seed."""

import math
import os
import shlex
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from simkit.errors import InputError
from simkit.inputs.messages import naming
from simkit.inputs.values import parse_count, parse_integer, parse_name, plain_name
from simkit.policies import parameters_of, with_settings
from simkit.policies.policy import ROLES, Policy
from simkit.rules.option import value_text
from simkit.rules.ruleset import OPTIONS, Rules, parse_totals
from simkit.runs.playing.runner import play_run
from simkit.runs.request.arguments import as_policy, game_words, rules_in_force, units_asked
from simkit.runs.request.cell import Cell
from simkit.runs.request.spec import RunSpec, choose_seed
from simkit.runs.rows.hooks import Progress
from simkit_analysis.comparing.entrants import named_apart
from simkit_analysis.sweeping import retraining
from simkit_analysis.sweeping.figures import FEWEST_TRAININGS, MOST_TRAININGS
from simkit_analysis.sweeping.luck import reducer_for
from simkit_analysis.sweeping.result import Sweep
from simkit_analysis.sweeping.values import MAX_SETTINGS, values_of
from simkit_analysis.tables.numbers import setting_text

DEFAULT_DEALS = 20_000
_OWNERS = ("first", "second")


class Knob(NamedTuple):
    """What is varied: a rule or the players if `policy` is None, or else a policy's setting."""

    key: str
    name: str
    policy: int | None
    values: list[object]


def sweep(
    game: str | os.PathLike[str] | Rules,
    vary: Mapping[str, str | Iterable[object]],
    policies: str | Policy | Sequence[str | Policy] | None = None,
    *,
    retrain: int | None = None,
    trainings: int | None = None,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    deals: int | None = None,
    matches: int | None = None,
    seed: int | None = None,
    totals: tuple[int, int] = (0, 0),
    compiled: bool = True,
    out: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    scheduler: str | None = None,
    summary_only: bool = False,
    progress: Progress | None = None,
    command: str | None = None,
    title: str = "",
) -> Sweep:
    """Play every setting of one or two things into a new run folder, as `simkit sweep` does.

    A key of `vary` is a rule, `players`, or a part or parameter of the first policy (of the
    second, after `second.`). Two policies play every deal from both sides. `retrain` adapts a
    learned player to each setting with so many deals, twice or as often as `trainings` says. The
    policy is `club`, or then `master`.
    """
    if trainings is not None and retrain is None:
        raise InputError("--trainings goes with --retrain.")
    trainings = FEWEST_TRAININGS if trainings is None else parse_integer(trainings)
    if not FEWEST_TRAININGS <= trainings <= MOST_TRAININGS:
        raise InputError(
            f"--trainings must be from {FEWEST_TRAININGS} to {MOST_TRAININGS}, not {trainings:,}. "
            "It takes two to tell the noise between them."
        )
    if policies is None:
        policies = "club" if retrain is None else "master"
    units = units_asked(deals, matches, DEFAULT_DEALS)
    named = [policies] if isinstance(policies, str | Policy) else list(policies)
    if len(named) not in (1, 2):
        raise InputError(f"A sweep takes one policy or two, not {len(named)}.")
    if len(vary) not in (1, 2):
        raise InputError(f"A sweep varies one thing or two, not {len(vary)}.")
    fixed: dict[str, Any] = {plain_name(key): value for key, value in (rules or {}).items()}
    # The fixed rules may be playable only together with the varied ones.
    usual = rules_in_force(game, None, None)
    knobs = _knobs(vary, [as_policy(policy, usual, compiled) for policy in named])
    for knob in knobs:
        if knob.key in fixed or (knob.key == "players" and players is not None):
            raise InputError(f"{knob.key} can't be both set and varied.")
    seed, totals = choose_seed(seed), parse_totals(totals)
    cells: dict[str, tuple[Cell, dict[str, Any]]] = {}
    for values in product(*(knob.values for knob in knobs)):
        chosen = list(zip(knobs, values, strict=True))
        with naming(_label({knob.key: value for knob, value in chosen})):
            changes = fixed | {knob.name: value for knob, value in chosen if knob.policy is None}
            size = changes.pop("players", players)
            in_force = rules_in_force(game, None if size is None else parse_integer(size), changes)
            sides = _sides(
                [as_policy(policy, in_force, compiled) for policy in named], chosen, in_force
            )
        cell = Cell(in_force, (sides[0], sides[-1]), seed, len(named), matches is not None, totals)
        setting = {knob.key: _value(knob, value, cell) for knob, value in chosen}
        cells[_label(setting)] = cell, setting
    spec = RunSpec(
        "sweep",
        tuple(cell for cell, _ in cells.values()),
        (units,) * len(cells),
        labels=tuple(cells),
        settings=tuple(setting for _, setting in cells.values()),
        title=title,
    )
    if retrain is not None:
        spec = retraining.with_retraining(spec, parse_count(retrain), trainings)
    run = play_run(
        spec,
        out,
        command=_command(spec, named) if command is None else command,
        reducer=reducer_for(spec.cells[0]),
        summary_only=summary_only,
        preparation=partial(retraining.retrain, progress=progress),
        threads=threads,
        scheduler=scheduler,
        progress=progress,
    )
    return Sweep(run)


def _knobs(vary: Mapping[str, str | Iterable[object]], policies: list[Policy]) -> list[Knob]:
    places: dict[str, tuple[str, int | None]] = {}
    for number, policy in enumerate(policies):
        for name in (*ROLES, *parameters_of(policy)):
            places.setdefault(plain_name(name), (name, number))
            places[f"{_OWNERS[number]}.{plain_name(name)}"] = name, number
    places |= {name: (name, None) for name in ("players", *OPTIONS)}
    knobs = []
    for typed, values in vary.items():
        key = parse_name(typed, places, "rule or parameter")
        with naming(key):
            knobs.append(Knob(key, *places[key], values_of(values)))
    if len({(knob.name, knob.policy) for knob in knobs}) < len(knobs):
        raise InputError(f"{knobs[0].key} is varied twice.")
    if (count := math.prod(len(knob.values) for knob in knobs)) > MAX_SETTINGS:
        raise InputError(f"A sweep has at most {MAX_SETTINGS} settings, and this has {count:,}.")
    return knobs


def _sides(policies: list[Policy], chosen: list[tuple[Knob, object]], rules: Rules) -> list[Policy]:
    sides = []
    for number, policy in enumerate(policies):
        settings: dict[str, Any] = {k.name: value for k, value in chosen if k.policy == number}
        sides.append(with_settings(policy, settings, rules))
    return named_apart(sides)


def _value(knob: Knob, typed: object, cell: Cell) -> object:
    """The value as the cell has it, whichever way it was typed."""
    if knob.policy is None:
        value = getattr(cell.rules, knob.name)
        return value_text(value) if isinstance(value, tuple) else value
    policy = cell.policies[knob.policy]
    if knob.name in ROLES:
        part = policy.parts[knob.name]
        return str(typed) if part.sources else part.name  # two files may share a name
    return parameters_of(policy)[knob.name].value


def _label(setting: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={setting_text(value)}" for key, value in setting.items())


def _command(spec: RunSpec, named: list[str | Policy]) -> str:
    cell, keys = spec.cells[0], list(spec.settings[0])
    game, *flags = game_words(cell.rules, cell.totals)
    words = ["simkit", "sweep", game]
    for flag, value in zip(flags[::2], flags[1::2], strict=True):
        if (value.partition("=")[0] if flag == "--rule" else flag[2:]) not in keys:
            words += [flag, value]
    for key in keys:
        values = dict.fromkeys(setting_text(setting[key]) for setting in spec.settings)
        words += ["--vary", f"{key}={','.join(values)}"]
    if spec.experiment:
        words += ["--retrain", str(spec.experiment["retrain"])]
        words += ["--trainings", str(spec.experiment["trainings"])]
    words += ["--title", spec.title] if spec.title else []
    for policy in named:
        words += ["--policy", policy if isinstance(policy, str) else policy.typed]
    return shlex.join([*words, f"--{spec.counted}", str(spec.units[0]), "--seed", str(spec.seed)])
