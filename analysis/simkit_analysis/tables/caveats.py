"""What a reader must know before taking a run's figures for those of good play."""

from collections.abc import Iterable

import msgspec

from simkit.inputs.messages import listed
from simkit.policies.policy import Policy
from simkit.rules.presets import MAIN_GAMES
from simkit.rules.ruleset import Rules
from simkit.runs.reading.folder import Run
from simkit.runs.request.cell import Cell

_TUNED = ("expert", "search")


def is_made_for(policy: Policy, rules: Rules) -> bool:
    """False for a learned or tuned player under other rules than those that it knows."""
    if network := policy.network:
        trained = network.game, network.players, msgspec.json.encode(network.rules, order="sorted")
        if trained != (
            rules.game,
            rules.players,
            msgspec.json.encode(rules.changes(), order="sorted"),
        ):
            return False
    is_tuned_for = not rules.changes() and rules.game in MAIN_GAMES
    return is_tuned_for or not (any(part.name in _TUNED for part in policy.parts.values()))


def caveats(cells: Iterable[Cell]) -> list[str]:
    strangers = dict.fromkeys(
        policy.name
        for cell in cells
        for policy in cell.policies
        if not is_made_for(policy, cell.rules)
    )
    if not strangers:
        return []
    names = [*strangers] if len(strangers) < 4 else [*list(strangers)[:2], "others"]
    return [
        f"{listed(names, 'and')} {'was' if len(names) == 1 else 'were'} not made for these rules, "
        'and may play them poorly. "simkit train --from master" adapts a player to any rules, and '
        '"simkit sweep --retrain" to each setting.'
    ]


def is_retrained(run: Run) -> bool:
    return "retrain" in run.spec.experiment


def of_one_training(runs: Iterable[Run]) -> str:
    """For figures that come from stored deals, which only a setting's first training played."""
    if not any(map(is_retrained, runs)):
        return ""
    return "These figures are those of one training, without the noise between trainings."
