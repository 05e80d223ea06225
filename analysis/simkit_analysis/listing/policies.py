"""`simkit policies`: list the built-in policies, and start and check your own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from simkit.errors import InputError
from simkit.inputs.shells import command_line
from simkit.inputs.text import FilePath
from simkit.policies.catalogue import catalogue
from simkit.policies.policy import ROLES
from simkit.policies.shipped import has_tuned_weights
from simkit.policies.user.manual import view_members, write_starter
from simkit.rules.presets import MAIN_GAMES
from simkit.rules.ruleset import load_rules
from simkit_analysis.document.blocks import DataTable, Document
from simkit_analysis.document.result import PlainResult, Result
from simkit_analysis.tables.numbers import Shown

if TYPE_CHECKING:
    from simkit.runs.playing.policy_checks import Trial


def policies() -> Result:
    """List the built-in policies, and the strategies for each part with their parameters."""
    listing = catalogue()
    named = [(name, *policy.values()) for name, policy in listing["policies"].items()]
    tables = [DataTable("", ["policy", *ROLES, ""], named)]
    for role in ROLES:
        rows = [row for item in listing[role].items() for row in _rows(*item)]
        tables.append(DataTable("", [role, "what it does"], rows))
    facts = [
        (
            name,
            "any" if len(fact["parts"]) == len(ROLES) else ", ".join(fact["parts"]),
            fact["meaning"],
        )
        for name, fact in listing["facts"].items()
    ]
    note = "The card is the one to discard, the top of the pile, or one that a play would table."
    tables.append(DataTable("Facts, for strategy cards", ["fact", "part", ""], facts, note))
    closing = (
        "Mix them as in club:discard=safest,min_pile=4, or start your own: "
        "simkit policies new mine.py"
    )
    return PlainResult(Document("Policies", blocks=tables, closing=closing), listing)


def _rows(name: str, strategy: dict[str, Any]) -> Iterator[tuple[str, str]]:
    parameters = strategy["parameters"]
    if has_tuned_weights(name):
        yield name, f"{strategy['sentence']} --json lists its {len(parameters)} weights."
        return
    yield name, strategy["sentence"]
    for key, parameter in parameters.items():
        limits = f"{parameter['low']:g} to {parameter['high']:g}"
        limits = "true or false" if parameter["type"] == "bool" else limits
        default = str(parameter["default"]).lower()
        yield f"  {key}={default}", f"  {parameter['meaning']} ({limits})"


def new_policy(file: FilePath) -> Result:
    """Write a working policy to a new file, for you to change."""
    write_starter(file)
    closing = f"Wrote {file}. Next: simkit policies check {command_line(str(file))}"
    return PlainResult(Document("A new policy", closing=closing), {"file": file})


def policy_view() -> Result:
    """List all that a policy can ask of its view, and do with it."""
    groups = dict(view_members())
    tables = [DataTable(heading, ["name", "meaning"], rows) for heading, rows in groups.items()]
    data = {heading: dict(rows) for heading, rows in groups.items()}
    return PlainResult(Document("The view", blocks=tables), data)


@dataclass(frozen=True)
class PolicyCheck(Result):
    """The result of `try_policy`, with a trial for each game."""

    trials: Sequence["Trial"]

    @property
    def fault(self) -> str:
        """Why the policy can't be relied on to repeat itself, or nothing."""
        if kept := sorted({name for trial in self.trials for name in trial.remembers}):
            return (
                f"This outlives a deal: {', '.join(kept)}. A comparison plays the same cards from "
                "both sides, so what a policy remembers may be its opponent's hand. Keep nothing "
                "from one call to the next: the view has the deal's history."
            )
        if all(trial.repeatable for trial in self.trials):
            return ""
        return (
            "The same deal was played in two ways, the second time perhaps uncompiled. Take random "
            "numbers from view.random(), and keep nothing from one call to the next."
        )

    def _fields(self) -> dict[str, Any]:
        return {"trials": self.trials}

    def document(self) -> Document:
        rows = [
            (
                t.game,
                Shown(f"{t.deals:,}"),
                "yes" if t.repeatable else "NO",
                f"about {t.speed:.2g}×",
            )
            for t in self.trials
        ]
        header = ["game", "legal deals", "repeatable", "speed against club"]
        return Document("A policy checked", blocks=[DataTable("", header, rows)])


def try_policy(
    policy: FilePath,
    *,
    game: FilePath | None = None,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    compiled: bool = True,
) -> PolicyCheck:
    """Try a policy for legality, repeatability and speed, as `simkit policies check` does."""
    from simkit.runs.playing.policy_checks import check_policy

    if players is not None and not game:
        raise InputError("--players needs --game.")
    games = [load_rules(name, players, rules) for name in ([game] if game else MAIN_GAMES)]
    return PolicyCheck(check_policy(policy, games, compiled=compiled))
