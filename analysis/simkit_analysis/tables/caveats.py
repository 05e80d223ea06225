"""What a reader must know before taking a run's figures for those of good play."""

from collections.abc import Iterable

from simkit.inputs.messages import listed
from simkit.policies.policy import Policy
from simkit.rules.presets import MAIN_GAMES
from simkit.rules.readings import surprises
from simkit.rules.ruleset import Rules, stored_rules
from simkit.runs.reading.folder import Run
from simkit.runs.request.cell import Cell

_TUNED = ("expert", "search")


def _bearing_on_play(rules: Rules) -> dict[str, object]:
    """The house rules, but for `joins`, which the players' planners allow for by themselves."""
    return {name: value for name, value in rules.changes().items() if name != "joins"}


def is_made_for(policy: Policy, rules: Rules) -> bool:
    """False for a learned or tuned player under other rules than those that it knows."""
    changes = _bearing_on_play(rules)
    if network := policy.network:
        trained = stored_rules(network.game, network.players, network.rules)
        if (trained.game, trained.players) != (rules.game, rules.players):
            return False
        if _bearing_on_play(trained) != changes:
            return False
    is_tuned_for = not changes and rules.game in MAIN_GAMES
    return is_tuned_for or not (any(part.name in _TUNED for part in policy.parts.values()))


def caveats(cells: Iterable[Cell]) -> list[str]:
    """Notes on house rules that may surprise, and on players that weren't made for them."""
    cells = list(cells)
    notes = dict.fromkeys(note for cell in cells for note in surprises(cell.rules))
    return [*notes, *_on_strangers(cells)]


def _on_strangers(cells: Iterable[Cell]) -> list[str]:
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
