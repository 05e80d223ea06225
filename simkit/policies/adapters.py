"""What the engine calls for each part: a template, compiled around one strategy function."""

import math
import types
from collections.abc import Callable
from typing import Any

from simkit.engine.cardsets import one_of_each_rank
from simkit.engine.state import Position
from simkit.engine.turn_loop import Strategy
from simkit.native.addresses import reader_of
from simkit.native.bits import either, lowest_bit, without_lowest
from simkit.native.jit import Compiled, inline
from simkit.policies.parameters import aid_of, declared_by, scores_cards
from simkit.view import View
from simkit.view.lowering import view_of

# Each copy of a template has its own globals, in which these are filled in.
view_for: Any = None
cards_for: Any = None
decide: Any = None
parameters: Any = None


@inline
def _plain_view(position: Position, strategy: Strategy) -> View:
    return view_of(position)  # type: ignore[no-any-return]


@inline
def _users_view(position: Position, strategy: Strategy) -> View:
    position.aids = strategy.aid
    return view_of(position)  # type: ignore[no-any-return]


@inline
def _every_card(position: Position) -> int:
    return position.hand.once


@inline
def _unlike_cards(position: Position) -> int:
    """Without runs no built-in strategy looks at suits, and of equals the lowest card goes."""
    return position.hand.once if position.rules.runs else one_of_each_rank(position.hand.once)


def _take(position: Position, strategy: Strategy) -> int:
    # The product refuses the None of a forgotten `return`.
    return (
        1
        if 1.0 * decide(view_for(position, strategy), *parameters(strategy.aid, strategy.values))
        else 0
    )


def _play(position: Position, strategy: Strategy) -> int:
    decide(view_for(position, strategy), *parameters(strategy.aid, strategy.values))
    return 0


def _choose_card(position: Position, strategy: Strategy) -> int:
    return int(decide(view_for(position, strategy), *parameters(strategy.aid, strategy.values)))


def _score_cards(position: Position, strategy: Strategy) -> int:
    cards, values = cards_for(position), parameters(strategy.aid, strategy.values)
    best, best_score = lowest_bit(cards), -math.inf
    while cards:
        score = 1.0 * decide(view_for(position, strategy), lowest_bit(cards), *values)
        if score != score:
            raise ValueError("a card's score is not a number (NaN)")
        best = either(score > best_score, lowest_bit(cards), best)
        best_score = max(score, best_score)
        cards = without_lowest(cards)
    return best


def _score_one(position: Position, strategy: Strategy, card: int) -> float:
    values = parameters(strategy.aid, strategy.values)
    return float(decide(view_for(position, strategy), card, *values))


def template_for(role: str, function: Callable[..., Any]) -> Any:
    if role == "discard":
        return _score_cards if scores_cards(function) else _choose_card
    return _take if role == "take" else _play


def filled_in(template: Any, name: str, **names: Any) -> Any:
    """A copy of a template. Unlike a closure it can be cached, under its own name."""
    function = types.FunctionType(template.__code__, template.__globals__ | names, name)
    function.__qualname__ = name
    function.__annotations__ = template.__annotations__
    return function


def _around(template: Any, function: Callable[..., Any], compiled: Any, name: str) -> Compiled:
    kinds = [parameter.kind for parameter in declared_by(function).values()]
    is_users = not isinstance(compiled, Compiled)
    part = filled_in(
        template,
        name,
        decide=compiled,
        parameters=reader_of(aid_of(function), kinds),
        cards_for=_every_card if is_users else _unlike_cards,
        view_for=_users_view if is_users else _plain_view,
    )
    return Compiled(part, inlined=False, calls_user=is_users)


def adapt(role: str, function: Callable[..., Any], compiled: Any, name: str) -> Compiled:
    """The part made of `function`, whose compiled form is `compiled`."""
    return _around(template_for(role, function), function, compiled, name)


def adapt_scorer(scorer: Compiled, name: str) -> Compiled:
    """What a user's part calls for a built-in strategy's score of one card."""
    return _around(_score_one, scorer.function, scorer, name)
