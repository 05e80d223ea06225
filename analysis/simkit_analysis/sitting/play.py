"""A sitting as a conversation: a person types orders, and is told what happens."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from simkit.errors import InputError
from simkit.inputs.text import let_ctrl_c_end_waits
from simkit.notation.cards import cards_text
from simkit.notation.orders import read_orders
from simkit.policies.policy import Policy
from simkit.rules.ruleset import Rules
from simkit.runs.request.arguments import rules_in_force
from simkit.runs.request.caveats import caveats
from simkit_analysis.coaching.reads import reads_text
from simkit_analysis.sitting.live import LiveSitting, Sitting, new_game, sit_again, sit_down
from simkit_analysis.sitting.wording import HELP, prompt_for, table_text, with_symbols
from simkit_analysis.tables.numbers import plus_minus
from simkit_analysis.tables.subjects import game_title

HINTS = 3

Ask = Callable[[str], str]
Tell = Callable[[str], None]


def play(
    game: str | os.PathLike[str] | Rules,
    *,
    against: str | Policy = "master",
    partner: str | Policy = "master",
    match: bool = False,
    players: int | None = None,
    rules: Mapping[str, object] | None = None,
    totals: tuple[int, int] = (0, 0),
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    ask: Ask = input,
    tell: Tell = print,
) -> Sitting:
    """Sit at seat 0, as `simkit play` does. `ask` gets a prompt, and raises `EOFError` to stop."""
    saved = new_game(rules_in_force(game, players, rules), against, partner, match, totals, seed)
    with sit_down(saved, out) as sitting:
        return _converse(sitting, ask, lambda text: tell(with_symbols(text)))


def resume_play(
    folder: str | os.PathLike[str], *, trust: bool = False, ask: Ask = input, tell: Tell = print
) -> Sitting:
    """Go on with a game from where it was left, even in the middle of a turn."""
    with sit_again(Path(folder), trust) as sitting:
        return _converse(sitting, ask, lambda text: tell(with_symbols(text)))


def _converse(sitting: LiveSitting, ask: Ask, tell: Tell) -> Sitting:
    let_ctrl_c_end_waits()
    tell(
        f"{game_title(sitting.rules)}, against {sitting.saved.against.name}. Type help to see what "
        f"you can say.\nEvery step is saved in {sitting.folder}"
    )
    for note in caveats([sitting.saved.cell]):
        tell(f"Note: {note}")
    try:
        while not sitting.finished:
            for news in sitting.play_on():
                tell(news)
            _take_turn(sitting, ask, tell)
    except EOFError:
        tell(f"\nStopped.{sitting.saved.way_on(sitting.folder)}")
    else:
        tell(f"\n{sitting.outcome}")
    return sitting.result


def _take_turn(sitting: LiveSitting, ask: Ask, tell: Tell) -> None:
    shown = None
    while sitting.waits:
        if shown != [sitting.begun]:
            tell(table_text(sitting.position, sitting.melds))
            shown = [sitting.begun]
        typed = ask(with_symbols(f"{prompt_for(sitting.position)}> ")).strip()
        try:
            _hear(typed, sitting, tell)
        except InputError as error:
            tell(f"{'No hint' if typed.lower() in ('hint', 'why') else 'Not allowed'}: {error}.")


def _hear(typed: str, sitting: LiveSitting, tell: Tell) -> None:
    match typed.lower().split():
        case ["quit" | "exit" | "q"]:
            raise EOFError
        case ["help" | "?"]:
            tell(HELP)
        case [] | ["table" | "show"]:
            tell(table_text(sitting.position, sitting.melds))
        case ["hint"]:
            best, *others = sitting.hint().turns[:HINTS]
            tell(f"Hint: {best.text}")
            for turn in others:
                cost = plus_minus(
                    turn.win_cost, turn.win_cost_high - turn.win_cost, 1, percent=True
                )
                points = plus_minus(turn.cost, turn.cost_high - turn.cost)
                said = f"{cost} of the match" if sitting.saved.match else f"{points} points"
                tell(f"  or: {turn.text}  (costs {said})")
        case ["why"]:
            advice = sitting.hint()
            tell(f"Hint: {advice.turns[0].text}")
            for turn in advice.turns[1:HINTS]:
                tell(f"  not: {turn.text}\n    {turn.reason}")
            tell(reads_text(advice.reads))
        case ["undo" | "back", *rest] if rest in ([], ["all"]):
            if not sitting.undo():
                tell("There is nothing to take back. A draw stands, once it is seen.")
            while rest and sitting.undo():
                pass
        case _:
            orders = read_orders(typed)
            if orders[0].kind == "stock" and (drawn := sitting.apply(orders.pop(0))):
                tell(f"You draw {cards_text(drawn)}.")
            if orders and sitting.waits:
                sitting.apply(*orders)
