"""Requests: a frozen record of each command's options, from which its stored command is derived."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from functools import cached_property, wraps
from typing import Any, ClassVar, Generic, NamedTuple, ParamSpec, TypeVar

from simkit import defaults
from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.inputs.values import parse_integer
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules, parse_totals
from simkit.runs.request.arguments import as_policy, name_in_folder, rules_in_force
from simkit.runs.request.spec import check_count, check_seed, choose_seed
from simkit.store.policy_copies import saved_name
from simkit.store.saved import rules_as_fields

P = ParamSpec("P")
R = TypeVar("R", covariant=True)

Policies = str | Policy | Sequence[str | Policy]
Progress = Callable[[int, int], None]
"""Told the units done and the units wanted, over all cells, as play goes on."""

_NOT_OPTIONS = ("game", "players", "rules", "seed", "out", "threads", "scheduler", "progress")


class Execution(NamedTuple):
    """Who plays and who listens. None of it changes a result."""

    threads: int | None = None
    scheduler: str | None = None
    progress: Progress | None = None


class Task(ABC, Generic[R]):
    """A command's arguments, and what it does with them."""

    NAME: ClassVar[str]

    @abstractmethod
    def carry_out(self) -> R: ...


def as_function(task: Callable[P, Task[R]]) -> Callable[P, R]:
    """A command's Python function, with the signature and the docstring of its request."""

    @wraps(task, updated=())
    def function(*arguments: P.args, **options: P.kwargs) -> R:
        return task(*arguments, **options).carry_out()

    function.__name__ = function.__qualname__ = task.NAME  # type: ignore[attr-defined]
    return function


@dataclass(frozen=True)
class GameRequest(Task[R]):
    """What every command that plays into a folder is asked. A field is an option of its name."""

    FLAGS: ClassVar[Mapping[str, str]] = {}
    """The options that are not named after their fields. A positional field has none."""

    game: FilePath | Rules
    _: KW_ONLY
    players: int | None = None
    rules: Mapping[str, object] | None = None
    seed: int | None = None
    out: FilePath | None = None

    @cached_property
    def in_force(self) -> Rules:
        return rules_in_force(self.game, self.players, self.rules)

    @cached_property
    def chosen_seed(self) -> int:
        check_seed(seed := choose_seed(self.seed))
        return seed

    def plan_fields(self, **settled: object) -> dict[str, Any]:
        """The fields that every `Plan` has."""
        command = self.command(**settled)
        return {"command": command, "seed": self.chosen_seed, **rules_as_fields(self.in_force)}

    def command(self, **settled: object) -> str:
        """The command that asks for the same from within the folder.

        `settled` has the fields that were worked out, such as policies that were loaded.
        """
        words = ["simkit", self.NAME, *self.game_words()]
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        flags = {f.name: f"--{f.name.replace('_', '-')}" for f in fields(self) if f.kw_only}
        for name, value in (settled | given | settled).items():
            flag = self.FLAGS.get(name) or flags.get(name)
            for each in value if isinstance(value, list | tuple) else [value]:
                if (
                    name not in _NOT_OPTIONS
                    and each is not None
                    and each is not False
                    and each != ""
                ):
                    words += [flag] if flag else []
                    words += [] if each is True else [self._word(each)]
        with_code = [saved_name(each) for each in policies_in(settled) if each.runs_user_code]
        words += ["--trust"] if any(word.endswith(tuple(with_code)) for word in words) else []
        return shlex.join([*words, "--seed", str(self.chosen_seed)])

    def _word(self, value: object) -> str:
        return name_in_folder(value, self.in_force) if isinstance(value, Policy) else str(value)

    def game_words(self) -> list[str]:
        rules = self.in_force
        return [rules.game, "--players", str(rules.players), *rule_words(rules.changes())]


@dataclass(frozen=True, kw_only=True)
class Request(GameRequest[R]):
    """A request for work that the computer does alone."""

    threads: int | None = None
    progress: Progress | None = None

    @property
    def execution(self) -> Execution:
        return Execution(self.threads, progress=self.progress)


@dataclass(frozen=True, kw_only=True)
class PlayRequest(Request[R]):
    """A request for some number of deals or matches."""

    DEALS: ClassVar[int]
    """How many, unless a number is given."""

    deals: int | None = None
    matches: int | None = None
    totals: tuple[int, int] = defaults.TOTALS

    @property
    def counted(self) -> str:
        return "deals" if self.matches is None else "matches"

    @property
    def usual_units(self) -> int:
        return self.DEALS

    @cached_property
    def units(self) -> int:
        if self.deals is not None and self.matches is not None:
            raise InputError("Give a number of deals or of matches, not both.")
        given = getattr(self, self.counted)
        check_count(
            units := self.usual_units if given is None else parse_integer(given), self.counted
        )
        return units

    @property
    def starting_totals(self) -> tuple[int, int]:
        return parse_totals(self.totals)

    def command(self, **settled: object) -> str:
        totals = totals_word(self.starting_totals)
        return super().command(**settled, **{self.counted: self.units}, totals=totals)


@dataclass(frozen=True, kw_only=True)
class RunFolderRequest(PlayRequest[R]):
    """A request whose deals are kept in a run folder."""

    FLAGS: ClassVar[Mapping[str, str]] = {"policies": "--policy", "compiled": "--uncompiled"}

    compiled: bool = True
    scheduler: str | None = None
    summary_only: bool = False
    title: str = ""

    @property
    def execution(self) -> Execution:
        return Execution(self.threads, self.scheduler, self.progress)

    def command(self, **settled: object) -> str:
        return super().command(**settled, compiled=not self.compiled)

    def loaded(self, policies: Policies, rules: Rules) -> list[Policy]:
        return [as_policy(policy, rules, self.compiled) for policy in as_list(policies)]


def as_list(policies: Policies) -> list[str | Policy]:
    return [policies] if isinstance(policies, str | Policy) else list(policies)


def policies_in(settled: Mapping[str, object]) -> list[Policy]:
    """The loaded policies among a request's fields."""
    lists = (value if isinstance(value, list | tuple) else [value] for value in settled.values())
    return [each for values in lists for each in values if isinstance(each, Policy)]


def totals_word(totals: tuple[int, int]) -> str:
    """The value of `--totals`, or nothing if it need not be given."""
    return "" if totals == defaults.TOTALS else "{},{}".format(*totals)


def rule_words(changes: Mapping[str, object]) -> list[str]:
    """The options that make these changes to a game's rules."""
    words = []
    for name, value in changes.items():
        text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value).lower()
        words += ["--rule", f"{name}={text}"]
    return words
