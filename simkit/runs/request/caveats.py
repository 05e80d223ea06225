"""What a reader must know about house rules, and about players that were not made for them."""

import logging
from collections.abc import Iterable

from simkit.inputs.messages import listed
from simkit.policies.policy import Policy
from simkit.rules.presets import MAIN_GAMES
from simkit.rules.rule_sheet import surprises
from simkit.rules.ruleset import Rules
from simkit.runs.request.spec import Cell
from simkit.strategies.library import traits_of


def _bearing_on_play(rules: Rules) -> dict[str, object]:
    """The house rules, but for `joins`, which the players' planners allow for by themselves."""
    return {name: value for name, value in rules.changes().items() if name != "joins"}


def is_made_for(policy: Policy, rules: Rules) -> bool:
    """Whether a policy fits the rules. A learnt or tuned one fits only those that it knows."""
    changes = _bearing_on_play(rules)
    for network in {part.network for part in policy.parts.values() if part.network}:
        trained = network.trained_for
        if (trained.game, trained.players) != (rules.game, rules.players):
            return False
        if _bearing_on_play(trained) != changes:
            return False
    is_tuned_for = not changes and rules.game in MAIN_GAMES
    return is_tuned_for or not any(traits_of(p.name).is_tuned for p in policy.parts.values())


def caveat(cells: Iterable[Cell]) -> str:
    """The sentence on players that were not made for their rules, or nothing."""
    strangers = dict.fromkeys(
        name
        for cell in cells
        for name, policy in zip(cell.names, cell.policies, strict=True)
        if not is_made_for(policy, cell.rules)
    )
    if not strangers:
        return ""
    names = [*strangers] if len(strangers) < 4 else [*list(strangers)[:2], "others"]
    return (
        f"{listed(names, 'and')} {'was' if len(names) == 1 else 'were'} not made for these rules, "
        "and may play them poorly."
    )


def caveats(cells: Iterable[Cell]) -> list[str]:
    """Notes on house rules that may surprise, and on players that weren't made for them."""
    cells = list(cells)
    notes = [*dict.fromkeys(note for cell in cells for note in surprises(cell.rules))]
    remedy = (
        '"simkit train --from blitz" adapts a player to any rules, and "simkit sweep --retrain" '
        "to each setting."
    )
    return [*notes, f"{said} {remedy}"] if (said := caveat(cells)) else notes


def warn_of_caveats(cells: Iterable[Cell]) -> None:
    """Log the caveats, for Python's bare frames. A command puts them into its result."""
    for note in caveats(cells):
        logging.getLogger("simkit").warning("%s", note, extra={"in_result": True})
