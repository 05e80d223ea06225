"""Playing on from any position, with a player for each side."""

from collections.abc import Callable
from typing import Annotated

from simkit.cards import NO_CARD
from simkit.engine import faults
from simkit.engine.cards_and_sides import side_of
from simkit.engine.plans.captures import can_capture, can_take_top_onto_run
from simkit.engine.state import (
    BEFORE_TAKE,
    CAPTURES,
    NONE,
    OVER,
    PILE,
    TOP,
    Position,
    Table,
    refuse,
)
from simkit.engine.stock import in_lay_down, must_capture, takes_on_offer
from simkit.engine.turn import end_turn, take_cards
from simkit.native.addresses import caller_of
from simkit.native.bits import rarely
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record
from simkit.native.structs import reader_as

MAX_PARAMETERS = 64
TO_THE_END = 1 << 30


class Strategy(Record):
    """One part of a policy: a compiled `(Position, Strategy) -> int`, and its parameters."""

    address: int
    context: int  # the address of a record that it works with, such as a `Player` for rollouts
    opponent_model: int  # the address of the one by which it reads hands, if it does
    values: Annotated[Array[float], MAX_PARAMETERS]


class Player(Record):
    take: Strategy
    play: Strategy
    discard: Strategy


_call: Callable[[int, tuple[Position, Strategy]], int] = caller_of(int, Position, Strategy)

# Each role's address is read under its name, so that specializing can put the part itself there.
_take, _play, _discard = (reader_as(Strategy.layout, "address", r) for r in Player.__annotations__)


@inline
def ask(strategy: Strategy, position: Position) -> int:
    return _call(strategy.address, (position, strategy))


@inline
def ask_take(player: Player, position: Position) -> int:
    """A legal take. The player is asked only if there is a choice."""
    from_pile, otherwise = takes_on_offer(position)
    if otherwise == NONE and position.rules.stock_end == CAPTURES and must_capture(position):
        return PILE
    onto_run = can_take_top_onto_run(position)
    if from_pile == PILE and not can_capture(position):
        if not onto_run:
            return otherwise
        from_pile = TOP
    answer = _call(_take(player.take), (position, player.take))
    if onto_run and answer == TOP:
        return TOP
    return from_pile if answer else otherwise


@inline
def ask_discard(player: Player, position: Position) -> int:
    if position.fault or position.hand.size == 0 or in_lay_down(position):
        rarely()
        return NO_CARD
    return _call(_discard(player.discard), (position, player.discard))


@routine
def play_on(table: Table, player_0: Player, player_1: Player, until_turn: int) -> bool:
    """Play from before or after a take, to the deal's end or to the start of `until_turn`.

    False means that `table.position.fault` says what went wrong.
    """
    position = table.position
    while not position.fault and position.phase != OVER and position.turns < until_turn:
        if table.halted:
            return refuse(position, faults.HALTED)
        player = player_1 if side_of(position.seat) else player_0
        if position.phase == BEFORE_TAKE:
            take = ask_take(player, position)
            if position.fault or not take_cards(table, take):
                continue
        _call(_play(player.play), (position, player.play))
        end_turn(table, ask_discard(player, position))
    return not position.fault


@inline
def play_turn(table: Table, player: Player) -> bool:
    """Play the rest of the mover's turn. False on a fault."""
    return play_on(table, player, player, table.position.turns + 1)


@inline
def play_take(table: Table, player: Player) -> bool:
    """Make the player's take, and say whether its turn goes on."""
    take = ask_take(player, table.position)
    return not table.position.fault and take_cards(table, take)


@inline
def play_to_discard(player: Player, position: Position) -> int:
    """Make the player's plays, and return the card with which it would end its turn."""
    ask(player.play, position)
    return ask_discard(player, position)
