"""The sensible turns in a position, and their margins in sampled worlds."""

from collections.abc import Iterator
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from simkit.cards import NO_CARD, TAKES, card_name, rank_of, side_of
from simkit.engine.capturing import take_from_pile
from simkit.engine.convert import cards_of, listed, members
from simkit.engine.plans.captures import can_capture
from simkit.engine.rng import as_signed, branch
from simkit.engine.state import AFTER_TAKE, NONE, PILE, STOCK, TOP, Position, Table
from simkit.engine.stock import can_draw, must_capture
from simkit.engine.worlds import FORGOTTEN, sample_world
from simkit.logs.reading import Play
from simkit.logs.recording import plays_of
from simkit.logs.transcript import cards_text, meld_name
from simkit.policies.loading import load_policy
from simkit.policies.players import player_of
from simkit.rules.ruleset import Rules
from simkit.strategies.rollouts import FREE, WAYS_TO_PLAY, Candidate, plan_plays, rollouts

NO_TARGET = 1 << 40


class Choice(NamedTuple):
    """A turn, or a take that is left to `expert` to finish once its cards are seen."""

    text: str
    take: str | None
    plays: tuple[Play, ...]
    discard: str | None
    candidate: Candidate


class Chooser:
    def __init__(self, position: Position, rules: Rules) -> None:
        self.position, self.rules = position.copied(), rules
        self.position.rules.target = NO_TARGET  # the question is this deal's points
        self.expert = player_of(load_policy("expert", rules=rules), rules)
        # Plans are made in a sample world, so that no policy meets a forgotten card.
        table = Table.new()
        sample_world(table, self.position, 0)
        self._filled = table.position

    def choices(self) -> list[Choice]:
        position = self._filled
        if position.phase == AFTER_TAKE:
            return list(self._after_take(position, None))
        draws = can_draw(position)
        choices = [_open_ended("draw from the stock", STOCK)] if draws else []
        if not draws and not must_capture(position):
            choices.append(_open_ended("take nothing, and end the deal", NONE))
        lone = not draws and self.rules.stock_end == "single_draws" and position.pile.size > 0
        if not (lone or can_capture(position)):
            return choices
        if not lone and FORGOTTEN in listed(self.position.pile):
            return [*choices, _open_ended("capture the pile", PILE)]
        take, taken = TOP if lone else PILE, position.copied()
        take_from_pile(taken, take)
        return [*choices, *self._after_take(taken, take)]

    def _after_take(self, position: Position, take: int | None) -> Iterator[Choice]:
        start = {None: [], PILE: ["capture the pile"], TOP: ["take the top card"]}[take]
        outcomes = set()
        for way in range(WAYS_TO_PLAY):
            plan, after = Candidate.new(), Position.new()
            plan_plays(position, self.expert, way, plan, after)
            if plan.outcome in outcomes:
                continue
            outcomes.add(plan.outcome)
            plan.take = FREE if take is None else take
            plays = tuple(plays_of(cast(Any, plan.moves)[: plan.moves_made].tolist()))
            told = [*start, *_told(plays, position)]
            hand = [] if position.turn.take == NONE else cards_of(after.hand)
            out = ["go out"] * (after.hand.size <= 1 and position.turn.take != NONE)
            alike = {card if self.rules.runs else rank_of(card): card for card in reversed(hand)}
            for card in sorted(alike.values()) or [NO_CARD]:
                candidate = plan.copied()
                candidate.discard = card
                name = None if card == NO_CARD else card_name(card)
                text = "; ".join([*told, *[f"discard {name}"] * bool(name), *out])
                taken = None if take is None else TAKES[take]
                yield Choice(text or "table nothing", taken, plays, name, candidate)

    def margins(self, choice: Choice, seed: int, first: int, worlds: int) -> NDArray[np.int64]:
        """Our score less theirs, in the worlds of these numbers. It releases the GIL."""
        margins = np.empty(worlds, np.int64)
        key = branch(as_signed(seed), 0)
        rollouts(self.position, choice.candidate, self.expert, key, first, margins)
        return margins


def _open_ended(text: str, take: int) -> Choice:
    candidate = Candidate.new()
    candidate.take, candidate.moves_made, candidate.discard = take, FREE, FREE
    return Choice(text, TAKES[take], (), None, candidate)


def _told(plays: tuple[Play, ...], before: Position) -> Iterator[str]:
    """Each meld that the plays leave changed, named as a player would name it."""
    side = before.sides[side_of(before.seat)]
    old = side.has.laid
    added: dict[int, list[int]] = {}
    joined: dict[int, int] = {}
    for play in plays:
        if play.kind == "meld":
            added[old + sum(number >= old for number in [*added, *joined])] = list(play.cards)
        elif play.kind == "add":
            added.setdefault(play.to, []).extend(play.cards)
        else:
            joined[play.source] = play.to
            added.setdefault(play.to, []).extend(added.pop(play.source, []))

    def name(number: int) -> str:
        return meld_name(members(side.melds[number].cards))

    for number, cards in added.items():
        names = cards_text(cards)
        if cards:
            yield f"meld {names}" if number >= old else f"add {names} to {name(number)}"
    for source, target in joined.items():
        if min(source, target) < old:
            one, other = (name(n) if n < old else "the new meld" for n in (source, target))
            yield f"join {one} to {other}"
