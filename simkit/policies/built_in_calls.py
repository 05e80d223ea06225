"""The built-in strategies that a policy file may call, as they play at the table in force."""

import contextvars
import functools
from collections.abc import Callable
from typing import Annotated, Any

from simkit.cards import NO_CARD
from simkit.engine.state import AFTER_TAKE, BEFORE_TAKE, Position
from simkit.engine.stock import in_lay_down
from simkit.engine.turn_loop import Strategy, ask
from simkit.inputs.values import parse_name
from simkit.native.addresses import caller_of
from simkit.native.jit import inline
from simkit.native.records import Array, Record
from simkit.native.structs import record_at
from simkit.policies import adapters
from simkit.policies.parameters import scores_cards
from simkit.policies.policy import ROLES
from simkit.strategies import library
from simkit.view import View
from simkit.view.lowering import position_of

MAX_STRATEGIES = 48

asked_for: contextvars.ContextVar[set[tuple[str, str]]] = contextvars.ContextVar("borrowed")
"""While a policy file is being run: the roles and names that it has asked for."""


class BuiltIns(Record):
    """The context of a user's part. Only the strategies that it asked for are filled in."""

    strategies: Annotated[Array[Strategy], MAX_STRATEGIES]


def slot_of(role: str, name: str) -> int:
    return [(each, known) for each in ROLES for known in library.names(each)].index((role, name))


_score: Callable[[int, tuple[Position, Strategy, int]], float] = caller_of(
    float, Position, Strategy, int
)
SLOT = 0  # each copy of a template has its own


@inline
def _built_in_at(position: Position, slot: int, phase: int) -> Strategy:
    strategy: Strategy = record_at(BuiltIns, position.built_ins).strategies[slot]
    if not strategy.address:
        raise ValueError("`built_in` must be called at the top of the file, not in a function")
    if position.phase != phase or position.turn.picked:
        raise ValueError("a built-in part was called at a moment of the turn that is not its own")
    return strategy


@inline
def _check_can_discard(position: Position) -> None:
    if not position.hand.size or position.turn.top != NO_CARD or in_lay_down(position):
        raise ValueError("a built-in discard was called when there is no card to discard")


def _take(view: View) -> bool:
    position = position_of(view)
    return ask(_built_in_at(position, SLOT, BEFORE_TAKE), position) != 0


def _play(view: View) -> None:
    position = position_of(view)
    ask(_built_in_at(position, SLOT, AFTER_TAKE), position)


def _choose_card(view: View) -> int:
    position = position_of(view)
    _check_can_discard(position)
    return ask(_built_in_at(position, SLOT, AFTER_TAKE), position)


def _score_card(view: View, card: int) -> float:
    position = position_of(view)
    _check_can_discard(position)
    if not view.copies(card):
        raise ValueError("a built-in discard was asked about a card that is not in the hand")
    strategy = _built_in_at(position, SLOT, AFTER_TAKE)
    return _score(strategy.address, (position, strategy, card))


def scorer_of(role: str, name: str) -> Any:
    """The compiled function that scores one card for a strategy, if it has one."""
    if role != "discard":
        return None
    if scorer := library.card_scorer(name):
        return scorer
    strategy = library.strategy(role, name)
    return strategy if scores_cards(strategy.function) else None


@functools.cache
def _caller(role: str, name: str) -> Any:
    discard: Any = _score_card if scorer_of(role, name) else _choose_card
    template = {"take": _take, "play": _play}.get(role, discard)
    return inline(adapters.filled_in(template, f"built_in_{role}_{name}", SLOT=slot_of(role, name)))


def built_in(role: str, name: str) -> Callable[..., Any]:
    """A built-in `take`, `play` or `discard` strategy, for a policy file to call.

    It has its usual parameters, and any weights or network are the ones for the table.
    """
    role = parse_name(role, ROLES, "part")
    name = parse_name(name, library.names(role), f"{role} strategy")
    asked_for.get(set()).add((role, name))
    caller: Callable[..., Any] = _caller(role, name)
    return caller
