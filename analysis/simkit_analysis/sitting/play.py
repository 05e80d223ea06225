"""A sitting as a conversation: a person types orders, and is told what happens."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from simkit import defaults
from simkit.errors import InputError
from simkit.inputs.text import let_ctrl_c_end_waits
from simkit.notation.cards import cards_text
from simkit.notation.orders import read_orders
from simkit.policies.policy import Policy
from simkit.rules.ruleset import parse_totals
from simkit.runs.request.arguments import as_policy
from simkit.runs.request.caveats import caveats
from simkit.runs.request.requests import GameRequest, as_function, totals_word
from simkit_analysis.coaching.reads import reads_text
from simkit_analysis.coaching.saved_game import SavedGame
from simkit_analysis.sitting.live import LiveSitting, Sitting, sit_again, sit_down
from simkit_analysis.sitting.wording import HELP, prompt_for, table_text, with_symbols
from simkit_analysis.tables.subjects import game_title

HINTS = 3

Ask = Callable[[str], str]
Tell = Callable[[str], None]


@dataclass(frozen=True, kw_only=True)
class SittingRequest(GameRequest[Sitting]):
    """Sit at seat 0, as `simkit play` does. `ask` gets a prompt, and raises `EOFError` to stop."""

    NAME = "play"
    against: str | Policy = defaults.COMPUTER_PLAYER
    partner: str | Policy = defaults.COMPUTER_PLAYER
    match: bool = False
    totals: tuple[int, int] = defaults.TOTALS
    ask: Ask = input
    tell: Tell = print

    def new_game(self) -> SavedGame:
        """The record of the game before its first turn."""
        rules, totals = self.in_force, parse_totals(self.totals)
        against = as_policy(self.against, rules)
        partner = as_policy(self.partner, rules) if rules.players > 2 else None
        fields = self.plan_fields(
            against=against, partner=partner, totals=totals_word(totals), ask=None, tell=None
        )
        saved = SavedGame(
            **fields, against=against, partner=partner or against, match=self.match, totals=totals
        )
        saved.check()
        return saved

    def carry_out(self) -> Sitting:
        with sit_down(self.new_game(), self.out) as sitting:
            return _converse(sitting, self.ask, self.tell)


play = as_function(SittingRequest)


def resume_play(
    folder: str | os.PathLike[str], *, trust: bool = False, ask: Ask = input, tell: Tell = print
) -> Sitting:
    """Go on with a game from where it was left, even in the middle of a turn."""
    with sit_again(Path(folder), trust) as sitting:
        return _converse(sitting, ask, tell)


def _converse(sitting: LiveSitting, ask: Ask, write: Tell) -> Sitting:
    def tell(text: str) -> None:
        write(with_symbols(text))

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
                own = turn.in_words()
                said = (
                    f"{own.win_cost} of the match" if sitting.saved.match else f"{own.cost} points"
                )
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
