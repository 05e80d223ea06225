"""What the engine calls for each part: a template, compiled around one strategy function."""

import math
import types
from collections.abc import Callable
from typing import Any

from simkit.cards import BLACK_THREE, FOUR, JOKER, TWO
from simkit.engine.pack.cardsets import CARD_LIMIT, NATURALS, one_of_each_rank, whole_rank
from simkit.engine.state import TOP, Position
from simkit.engine.turn_loop import Strategy
from simkit.native.addresses import reader_of
from simkit.native.bit_sets import members
from simkit.native.bits import alone, assume, either, lowest_bit
from simkit.native.jit import Compiled, inline
from simkit.policies.parameters import context_kind, declared_by, scores_cards
from simkit.strategies.needs import needs_opponent_model
from simkit.view import View
from simkit.view.lowering import view_of

_OUT_OF_REACH = 1e100

# Each copy of a template has its own globals, in which these are filled in.
view_for: Any = None
decide: Any = None
parameters: Any = None


@inline
def _plain_view(position: Position, strategy: Strategy) -> View:
    return view_of(position)  # type: ignore[no-any-return]


@inline
def _reading_view(position: Position, strategy: Strategy) -> View:
    position.opponent_model = strategy.opponent_model
    return view_of(position)  # type: ignore[no-any-return]


@inline
def _users_view(position: Position, strategy: Strategy) -> View:
    position.built_ins, position.opponent_model = strategy.context, strategy.opponent_model
    return view_of(position)  # type: ignore[no-any-return]


def _take(position: Position, strategy: Strategy) -> int:
    # The product refuses the None of a forgotten `return`.
    answer = 1.0 * decide(
        view_for(position, strategy), *parameters(strategy.context, strategy.values)
    )
    if position.rules.top_onto_run and answer == TOP:
        return TOP
    return 1 if answer else 0


def _play(position: Position, strategy: Strategy) -> int:
    decide(view_for(position, strategy), *parameters(strategy.context, strategy.values))
    return 0


def _choose_card(position: Position, strategy: Strategy) -> int:
    return int(decide(view_for(position, strategy), *parameters(strategy.context, strategy.values)))


def _score_cards(position: Position, strategy: Strategy) -> int:
    cards, values = position.hand.once, parameters(strategy.context, strategy.values)
    best = lowest_bit(cards), -math.inf
    for card in members(cards):
        score = 1.0 * decide(view_for(position, strategy), card, *values)
        if score != score:
            raise ValueError("a card's score is not a number (NaN)")
        best = _better(best, card, score)
    return best[0]


@inline
def _better(best: tuple[int, float], card: int, score: float) -> tuple[int, float]:
    return either(score > best[1], card, best[0]), max(score, best[1])


@inline
def _better_if_held(
    best: tuple[int, float], hand: int, rank: int, score: float
) -> tuple[int, float]:
    cards = hand & whole_rank(rank)
    return _better(best, lowest_bit(cards | 1 << 63), score - _OUT_OF_REACH * alone(int(not cards)))


def _score_kinds(position: Position, strategy: Strategy) -> int:
    """Choose a discard by a built-in strategy's scores, to which a suit matters only in a run."""
    view, hand = view_for(position, strategy), position.hand.once
    values = parameters(strategy.context, strategy.values)
    best = 0, -math.inf
    best = _better_if_held(best, hand, JOKER, decide(view, 4 * JOKER, *values))
    best = _better_if_held(best, hand, TWO, decide(view, 4 * TWO, *values))
    best = _better_if_held(best, hand, BLACK_THREE, decide(view, 4 * BLACK_THREE, *values))
    cards = NATURALS & (hand if position.rules.runs else one_of_each_rank(hand))
    for card in members(cards):
        assume((card >= 4 * FOUR) & (card < CARD_LIMIT))
        best = _better(best, card, decide(view, card, *values))
    return best[0]


def _score_one(position: Position, strategy: Strategy, card: int) -> float:
    values = parameters(strategy.context, strategy.values)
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
    own_view = _reading_view if needs_opponent_model(compiled) else _plain_view
    part = filled_in(
        _score_kinds if template is _score_cards and not is_users else template,
        name,
        decide=compiled,
        parameters=reader_of(context_kind(function), kinds),
        view_for=_users_view if is_users else own_view,
    )
    return Compiled(part, inlined=False, calls_user=is_users)


def adapt(role: str, function: Callable[..., Any], compiled: Any, name: str) -> Compiled:
    """The part made of `function`, whose compiled form is `compiled`."""
    return _around(template_for(role, function), function, compiled, name)


def adapt_scorer(scorer: Compiled, name: str) -> Compiled:
    """What a user's part calls for a built-in strategy's score of one card."""
    return _around(_score_one, scorer.function, scorer, name)
