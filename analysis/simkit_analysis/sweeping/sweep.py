"""Playing a sweep: every setting of one or two things, as people type them, on the same seed."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from functools import cached_property
from itertools import chain, islice, pairwise, product
from typing import Any, ClassVar, NamedTuple

from simkit import defaults
from simkit.errors import InputError
from simkit.inputs.messages import naming, quoted
from simkit.inputs.values import parse_count, parse_integer, parse_name, plain_name
from simkit.policies import parameters_of, with_settings
from simkit.policies.policy import ROLES, Policy
from simkit.policies.strategy_cards import is_card
from simkit.rules.option import value_text
from simkit.rules.ruleset import OPTIONS, Rules
from simkit.runs.playing.runner import Hooks, finish_run, play_request
from simkit.runs.reading.folder import Run, without_shards
from simkit.runs.request.arguments import rules_in_force
from simkit.runs.request.requests import (
    Execution,
    Policies,
    RunFolderRequest,
    as_function,
    as_list,
    rule_words,
)
from simkit.runs.request.spec import Cell, RunSpec
from simkit.store.folder import Folder
from simkit.store.manifest import Manifest
from simkit.store.policy_copies import part_name, saved_name
from simkit.strategies import library
from simkit_analysis.comparing.entrants import named_apart
from simkit_analysis.sweeping import retraining
from simkit_analysis.sweeping.figures import FEWEST_TRAININGS, MOST_TRAININGS
from simkit_analysis.sweeping.measures import reducer_for
from simkit_analysis.sweeping.result import Sweep
from simkit_analysis.tables.numbers import setting_text

MAX_SETTINGS = 400
MAX_LENGTH = 20_000

_NUMBER = r"[+-]?(?:\d++(?:\.\d++)?|\.\d++)(?:e\+?\d{1,2})?[kmb]?"
_RANGE = re.compile(rf"({_NUMBER})\s*(?:\.\.|[-:])\s*({_NUMBER})(?:\s*(?:\.\.|:)\s*({_NUMBER}))?")
_ITEM = re.compile(r"(?:\[[^\[\]]*+\]|[^,])++")

_OWNERS = ("first", "second")


def values_of(given: str | Iterable[object]) -> list[object]:
    """A list of values, or text such as `0,2,4`, `0..4`, `100..500:100` or `[15,50],[30,60]`.

    With semicolons between the values, commas may mark thousands.
    """
    values = list(islice(_values_in(given) if isinstance(given, str) else given, MAX_SETTINGS + 1))
    if not values:
        raise InputError("there are no values to try")
    if len(values) > MAX_SETTINGS:
        raise InputError(f"too many values: a sweep has at most {MAX_SETTINGS} settings")
    return values


def typed_values(items: list[str]) -> str:
    """The text from which `values_of` reads these."""
    return (";" if _may_mark_thousands(items) else ",").join(items)


def _values_in(text: str) -> Iterable[str]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the values are longer than the limit of {MAX_LENGTH:,} characters")
    items = [
        item
        for item in map(str.strip, text.split(";") if ";" in text else _ITEM.findall(text))
        if item
    ]
    if ";" not in text and _may_mark_thousands(items):
        raise InputError(
            f"{quoted(text)} can be read in two ways: write its numbers with no thousands marks, "
            "or put semicolons between them"
        )
    for item in items:
        plain = re.sub(r"[_,]", "", item).lower().replace("\N{MINUS SIGN}", "-").replace("–", "-")
        if span := _RANGE.fullmatch(plain):
            yield from _steps(item, *map(_number, span.groups("1")))
        else:
            yield item


def _may_mark_thousands(items: list[str]) -> bool:
    """Whether the commas between these items may mark thousands.

    `50,100,200` is in order, so it is what it seems.
    """
    if any(re.match(r"0\d\d", item) for item in items):
        return True
    joins = [
        (re.search(r"(?<![\d.])[1-9]\d?$|\.\.[1-9]\d?$", a), re.match(r"\d{3}(?!\d)", b))
        for a, b in pairwise(items)
    ]
    if not any(end and start for end, start in joins):
        return False
    ends = (re.findall(r"(?<!\d)-?\d{1,20}", item.partition(":")[0]) for item in items)
    numbers = [int(number) for number in chain(*ends)]
    return any(low >= high for low, high in pairwise(numbers))


def _number(text: str) -> Decimal:
    return Decimal(parse_integer(text) if text[-1] in "kmb" or len(text) > 25 else text)


def _steps(text: str, first: Decimal, last: Decimal, step: Decimal) -> Iterable[str]:
    if last < first or step <= 0:
        raise InputError(f"the range {quoted(text)} must rise, as in 0..4 or 100..500:100")
    if last > first and step > last - first:
        raise InputError(f"the range {quoted(text)} needs a smaller step, as in 0..0.5:0.1")
    if (last - first) / step >= MAX_SETTINGS:
        raise InputError(f"too many values: a sweep has at most {MAX_SETTINGS} settings")
    return (f"{(first + n * step).normalize():f}" for n in range(int((last - first) / step) + 1))


class Knob(NamedTuple):
    """What is varied: a rule or the players if `policy` is None, or else a policy's setting."""

    key: str
    name: str
    policy: int | None
    values: list[object]


@dataclass(frozen=True)
class SweepRequest(RunFolderRequest[Sweep]):
    """Play every setting of one or two things into a run folder, as `simkit sweep` does.

    A key of `vary` is a rule, `players`, or a part or parameter of the first policy (of the
    second, after `second.`). Two policies play every deal from both sides. `retrain` adapts a
    learned player, by default `master`, to each setting with so many deals, twice or as often as
    `trainings` says.
    """

    NAME, DEALS = "sweep", defaults.SWEEP_DEALS
    FLAGS: ClassVar[Mapping[str, str]] = {**RunFolderRequest.FLAGS, "vary": "--vary"}
    vary: Mapping[str, str | Iterable[object]]
    policies: Policies | None = None
    _: KW_ONLY
    retrain: int | None = None
    trainings: int | None = None

    @cached_property
    def in_force(self) -> Rules:
        """The game's own, since the fixed rules may be playable only with the varied ones."""
        return rules_in_force(self.game, None, None)

    def carry_out(self) -> Sweep:
        retrain, trainings = (
            None if self.retrain is None else parse_count(self.retrain),
            self._trainings(),
        )
        cells, settings = zip(*self._settings.values(), strict=True)
        units = (self.units,) * len(cells)
        spec = RunSpec("sweep", cells, units, tuple(self._settings), settings, title=self.title)
        if retrain and trainings:
            spec = retraining.with_retraining(spec, retrain, trainings)
        vary = [_typed(knob, cells) for knob in self._knobs]
        settled = {"policies": self._policies, "retrain": retrain, "trainings": trainings}
        return Sweep(play_request(self, spec, _hooks(cells), vary=vary, **settled))

    def game_words(self) -> list[str]:
        """The game, and the rules that all the settings have."""
        every = [cell.rules for cell, _ in self._settings.values()]
        varied = {knob.name for knob in self._knobs if knob.policy is None}
        fixed = {k: v for rules in every for k, v in rules.changes().items() if k not in varied}
        players = [] if "players" in varied else ["--players", str(every[0].players)]
        return [every[0].game, *players, *rule_words(fixed)]

    def _trainings(self) -> int | None:
        if self.retrain is None:
            if self.trainings is not None:
                raise InputError("--trainings goes with --retrain.")
            return None
        count = parse_integer(
            defaults.SWEEP_TRAININGS if self.trainings is None else self.trainings
        )
        if not FEWEST_TRAININGS <= count <= MOST_TRAININGS:
            raise InputError(
                f"--trainings must be from {FEWEST_TRAININGS} to {MOST_TRAININGS}, not {count:,}. "
                "It takes two to tell the noise between them."
            )
        return count

    @cached_property
    def _named(self) -> list[str | Policy]:
        usual = library.DEFAULT if self.retrain is None else defaults.SWEEP_LEARNER
        if len(named := as_list(usual if self.policies is None else self.policies)) not in (1, 2):
            raise InputError(f"A sweep takes one policy or two, not {len(named)}.")
        return named

    @cached_property
    def _policies(self) -> list[Policy]:
        return self.loaded(self._named, self.in_force)

    @cached_property
    def _knobs(self) -> list[Knob]:
        if len(self.vary) not in (1, 2):
            raise InputError(f"A sweep varies one thing or two, not {len(self.vary)}.")
        return _knobs(self.vary, self._policies)

    @cached_property
    def _settings(self) -> dict[str, tuple[Cell, dict[str, Any]]]:
        """Each setting's cell and values, by its label."""
        fixed: dict[str, Any] = {plain_name(k): value for k, value in (self.rules or {}).items()}
        for knob in self._knobs:
            if knob.key in fixed or (knob.key == "players" and self.players is not None):
                raise InputError(f"{knob.key} can't be both set and varied.")
        unit = self.chosen_seed, len(self._named), self.matches is not None, self.starting_totals
        found = {}
        for values in product(*(knob.values for knob in self._knobs)):
            chosen = list(zip(self._knobs, values, strict=True))
            with naming(_label({knob.key: value for knob, value in chosen})):
                changes = fixed | {k.name: value for k, value in chosen if k.policy is None}
                size = changes.pop("players", self.players)
                rules = rules_in_force(
                    self.game, None if size is None else parse_integer(size), changes
                )
                sides = _sides(self.loaded(self._named, rules), chosen, rules)
            cell = Cell(rules, (sides[0], sides[-1]), *unit)
            setting = {knob.key: _value(knob, value, cell) for knob, value in chosen}
            found[_label(setting)] = cell, setting
        return found


sweep = as_function(SweepRequest)


def finish(folder: Folder[Manifest], execution: Execution) -> Run:
    """Go on with a stored sweep."""
    return finish_run(folder, execution, _hooks(without_shards(folder.path).cells))


def _hooks(cells: Sequence[Cell]) -> Hooks:
    return Hooks(reducer_for(cells[0]), preparation=retraining.retrain)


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
        is_file = part.sources or is_card(part)
        return str(typed) if is_file else part.name  # two files may share a name
    return parameters_of(policy)[knob.name].value


def _label(setting: Mapping[str, object]) -> str:
    return ", ".join(f"{key}={setting_text(value)}" for key, value in setting.items())


def _typed(knob: Knob, cells: Sequence[Cell]) -> str:
    """The knob as `--vary` takes it, with the folder's copies in place of the users' files."""
    if knob.policy is not None and knob.name in ROLES:
        parts = [(own, own.parts[knob.name]) for own in (c.policies[knob.policy] for c in cells)]
        values = [saved_name(own) if is_card(part) else part_name(part) for own, part in parts]
    else:
        values = [setting_text(_value(knob, None, cell)) for cell in cells]
    return f"{knob.key}={typed_values([*dict.fromkeys(values)])}"
