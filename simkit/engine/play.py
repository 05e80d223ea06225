"""Playing on from any position, with a player for each side."""

import typing
from typing import Annotated, Any

from numba.core import types
from numba.extending import intrinsic

from simkit.cards import NO_CARD
from simkit.engine import faults
from simkit.engine.bits import rarely
from simkit.engine.jit import emit_call, inline, raising_routine
from simkit.engine.plans.captures import can_capture
from simkit.engine.records import Array, Record
from simkit.engine.state import (
    BEFORE_TAKE,
    CAPTURES,
    NONE,
    OVER,
    PILE,
    SINGLE_DRAWS,
    STOCK,
    TOP,
    Position,
    Table,
    refuse,
)
from simkit.engine.stock import can_draw, must_capture
from simkit.engine.turn import end_turn, in_lay_down, take_cards

MAX_PARAMETERS = 64
TO_THE_END = 1 << 30


class Strategy(Record):
    """One part of a policy: a compiled `(Position, Strategy) -> int`, and its parameters."""

    address: int
    advisor: int  # the address of a `Player` that this part plays its rollouts with
    values: Annotated[Array[float], MAX_PARAMETERS]


class Player(Record):
    take: Strategy
    play: Strategy
    discard: Strategy


if typing.TYPE_CHECKING:

    def _call(address: int, position: Position, strategy: Strategy) -> int: ...

else:

    @intrinsic
    def _call(typing_context: Any, address: Any, position: Any, strategy: Any) -> Any:
        part = types.int64(Position.layout, Strategy.layout)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            kind = context.call_conv.get_function_type(part.return_type, part.args)
            callee = builder.inttoptr(args[0], kind.as_pointer())
            return emit_call(context, builder, callee, part, args[1:])

        return types.int64(types.int64, *part.args), emit


@inline
def ask(strategy: Strategy, position: Position) -> int:
    return _call(strategy.address, position, strategy)


@inline
def takes_on_offer(position: Position) -> tuple[int, int]:
    """The take from the pile, if the hand allows it, and the take that leaves the pile alone."""
    if can_draw(position):
        return PILE, STOCK
    rarely()
    return TOP if position.rules.stock_end == SINGLE_DRAWS and position.pile.size else PILE, NONE


@inline
def ask_take(player: Player, position: Position) -> int:
    """A legal take. The player is asked only if there is a choice."""
    from_pile, otherwise = takes_on_offer(position)
    if otherwise == NONE and position.rules.stock_end == CAPTURES and must_capture(position):
        return PILE
    if from_pile == PILE and not can_capture(position):
        return otherwise
    return from_pile if ask(player.take, position) else otherwise


@inline
def ask_discard(player: Player, position: Position) -> int:
    if position.fault or position.hand.size == 0 or in_lay_down(position):
        rarely()
        return NO_CARD
    return ask(player.discard, position)


@raising_routine
def play_on(table: Table, player_0: Player, player_1: Player, until_turn: int) -> bool:
    """Play from before or after a take, to the deal's end or to the start of `until_turn`.

    False means that `table.position.fault` says what went wrong.
    """
    position = table.position
    while not position.fault and position.phase != OVER and position.turns < until_turn:
        if table.halted:
            return refuse(position, faults.HALTED)
        player = player_1 if position.seat & 1 else player_0
        if position.phase == BEFORE_TAKE:
            take = ask_take(player, position)
            if position.fault or not take_cards(table, take):
                continue
        ask(player.play, position)
        end_turn(table, ask_discard(player, position))
    return not position.fault
