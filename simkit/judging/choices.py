"""The sensible turns in a position."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

from simkit.cards import FOUR, NO_CARD, TAKES, rank_of, side_of
from simkit.engine.capturing import cards_to_keep_in_capture, take_from_pile
from simkit.engine.convert import cards_of
from simkit.engine.opening import points_to_open
from simkit.engine.plans.captures import legal_takes
from simkit.engine.plans.first_plays import FirstPlays, list_first_plays, make_first_play
from simkit.engine.plans.goals import make_opening
from simkit.engine.state import AFTER_TAKE, NO_LIMIT, NONE, PILE, STOCK, TOP, Position, Table
from simkit.engine.turn_loop import Player
from simkit.engine.worlds import sample_world
from simkit.errors import InputError
from simkit.judging.outcomes import Advisor, worth_of
from simkit.native.bit_sets import members
from simkit.notation.model import DONE, Order, Play, StandIns, Turn
from simkit.notation.moves import moves_of, plays_of, why_not_end
from simkit.notation.orders import read_orders
from simkit.notation.telling import Step, steps_text, turn_steps
from simkit.notation.turn import TurnInProgress
from simkit.strategies.rollouts import FREE, USUAL, WAYS_TO_PLAY, Candidate, plan_plays

NOISY_PLANS = 8  # plans that the advisor makes with noise on its values
BEST_OVERALL, BEST_OF_A_PLAN = 14, 2


class TurnChoice(NamedTuple):
    """A turn, or as much of one as can be decided before more cards are seen."""

    take: str | None
    plays: tuple[Play, ...]
    discard: int | None
    goes_out: bool
    candidate: Candidate
    result: tuple[Any, ...]
    """The same for any two choices that come to the same."""

    def as_given(self, stand_ins: StandIns) -> Turn:
        """The choice as a turn, without the suits that are made up."""
        return Turn(0, self.take or "", self.plays, self.discard).as_given(stand_ins.playable)


class Chooser:
    def __init__(
        self, position: Position, advisor: Advisor, noisy: Player, is_forgotten: bool = False
    ) -> None:
        """List turns in a position. `is_forgotten` says that a capture brings unnamed cards."""
        self._known, self._advisor, self._noisy = position, advisor, noisy
        # Plans are made in a sample world, so that no policy meets a forgotten card.
        self._table = Table.new()
        sample_world(self._table, position, 0)
        self._table.position.recording = True
        self._is_forgotten = is_forgotten

    def steps(self, choice: TurnChoice, stand_ins: StandIns) -> list[Step]:
        """A choice in words, part by part."""
        if choice.take == "none" and choice.candidate.discard == FREE:
            then = "lay down" if self._known.rules.lay_down else "end the deal"
            return [Step("none", f"take nothing, and {then}")]
        steps = turn_steps(self._known, choice.as_given(stand_ins), stand_ins.melds)
        return [*steps, Step("done", "go out")] if choice.goes_out else steps

    def text(self, choice: TurnChoice, stand_ins: StandIns) -> str:
        return steps_text(self.steps(choice, stand_ins))

    def choices(self) -> list[TurnChoice]:
        position = self._table.position
        if position.phase == AFTER_TAKE:
            return self._whole_turns(position, None)
        choices = []
        for take in sorted(members(legal_takes(position)), key=lambda take: take in (PILE, TOP)):
            if take in (STOCK, NONE):
                choices.append(_open_ended(take))
                continue
            taken = position.copied()
            take_from_pile(taken, take)
            if take == PILE and self._is_forgotten:
                choices += _distinct(map(self._begun, self._first_plays(taken)))
            else:
                choices += self._whole_turns(taken, take)
        return choices

    def choice_of(self, turn: Turn) -> TurnChoice:
        """A logged turn, as far as it was decided here."""
        has_taken = self._known.phase == AFTER_TAKE
        return self._followed(turn.orders[has_taken:])[0]

    def choice_meant(self, text: str) -> TurnChoice:
        """Somebody's own turn in words, or an `InputError` with the rule that it breaks."""
        choice, rest = self._followed(read_orders(text))
        if rest and choice.take != "pile":
            raise InputError("what follows a draw depends on the cards, so name the draw alone")
        if any(order != DONE for order in rest):
            raise InputError(
                "what follows depends on the forgotten cards, so name only the capture and opening"
            )
        return choice

    def _followed(
        self, orders: Sequence[Order | Play]
    ) -> tuple[TurnChoice, Sequence[Order | Play]]:
        """The choice that orders make until unseen cards come, and the orders after that."""
        turn, take = TurnInProgress(self._table), None
        for made, order in enumerate([*orders, DONE], 1):
            is_blind = take == PILE and self._is_forgotten
            if is_blind and order.kind in ("discard", "done"):
                raise InputError("say with what you capture, and make any opening that it needs")
            turn.apply(order)
            take = TAKES.index(order.kind) if order.kind in TAKES else take
            if take in (STOCK, NONE):
                return _open_ended(take), orders[made:]
            if is_blind and not turn.position.turn.buried and turn.position.hand.size >= 2:
                return self._begun(turn.position), orders[made:]
        return self._ended(turn.position, take, turn.so_far.discard if turn.so_far else None), ()

    def _first_plays(self, taken: Position) -> Iterator[Position]:
        """Each way to begin a capture, with as much of an opening as brings the buried cards."""
        found, keep = FirstPlays.new(), cards_to_keep_in_capture(taken)
        list_first_plays(taken, found)
        for place in range(found.size):
            begun = taken.copied()
            make_first_play(begun, found.plays[place])
            is_open = not points_to_open(begun) or make_opening(begun, keep, NO_LIMIT)
            if is_open and begun.hand.size >= 2 and not begun.fault:
                yield begun

    def _plans(self, taken: Position) -> Iterator[Position]:
        player = self._advisor.player
        starts = [(taken, player, way) for way in range(WAYS_TO_PLAY)]
        starts += [(taken, self._noisy, USUAL)] * NOISY_PLANS
        if taken.turn.top != NO_CARD:
            starts += [(begun, player, USUAL) for begun in self._first_plays(taken)]
        for number, (start, planner, way) in enumerate(starts):
            start.streams[start.seat].state, after = number, Position.new()
            plan_plays(start, planner, way, Candidate.new(), after)
            yield after

    def _whole_turns(self, taken: Position, take: int | None) -> list[TurnChoice]:
        """The turns that look best to the advisor, and the best of each way of tabling."""
        valued = []
        for after in {_result(plan): plan for plan in [*self._plans(taken)][::-1]}.values():
            hand = [] if after.turn.take == NONE else cards_of(after.hand)
            cards = list({_kind(after, card): card for card in reversed(hand)}.values()) or [
                NO_CARD
            ]
            if not why_not_end(self._table, after, cards[0]):
                worths = sorted((-worth_of(after, self._advisor, card), card) for card in cards)
                valued += [(*worth, place, after) for place, worth in enumerate(worths)]
        valued.sort(key=lambda each: each[:3])
        if not valued:
            raise InputError(_dead_end(taken))
        return [
            self._ended(after, take, None if card == NO_CARD else card)
            for rank, (_, card, place, after) in enumerate(valued)
            if rank < BEST_OVERALL or place < (BEST_OF_A_PLAN if rank <= 3 * BEST_OVERALL else 1)
        ]

    def _ended(self, after: Position, take: int | None, discard: int | None) -> TurnChoice:
        moves = moves_of(after)[self._table.position.turn.moves :]
        candidate = _candidate(take, moves, NO_CARD if discard is None else discard)
        goes_out = after.hand.size <= 1 and after.turn.take != NONE
        result = take, _result(after), None if discard is None else _kind(after, discard)
        taken = None if take is None else TAKES[take]
        return TurnChoice(taken, plays_of(moves), discard, goes_out, candidate, result)

    def _begun(self, after: Position) -> TurnChoice:
        moves = moves_of(after)
        candidate, result = _candidate(PILE, moves, FREE), (PILE, _result(after))
        return TurnChoice("pile", plays_of(moves), None, False, candidate, result)


def _dead_end(position: Position) -> str:
    cause = "there is no way to end the turn from here"
    if not position.turn.plays:
        return cause
    if points := points_to_open(position):
        cause += f", since the opening needs {points} points more"
    return f"{cause}. Undo your last play"


def _candidate(take: int | None, moves: list[int], discard: int) -> Candidate:
    candidate = Candidate.new()
    candidate.take, candidate.discard = FREE if take is None else take, discard
    candidate.moves_made = len(moves)
    cast(Any, candidate.moves)[: len(moves)] = moves
    return candidate


def _open_ended(take: int | None) -> TurnChoice:
    taken = None if take is None else TAKES[take]
    return TurnChoice(taken, (), None, False, _candidate(take, [], FREE), (take,))


def free_choice() -> TurnChoice:
    """The whole turn, left to the advisor."""
    return _open_ended(None)


def _distinct(choices: Iterator[TurnChoice]) -> list[TurnChoice]:
    return list({choice.result: choice for choice in choices}.values())


def _kind(position: Position, card: int) -> int:
    """What stands for all the cards that play as this one does. Suits matter only to runs."""
    return card if position.rules.runs and rank_of(card) >= FOUR else -rank_of(card)


def _result(after: Position) -> tuple[Any, ...]:
    side = after.sides[side_of(after.seat)]
    runs = side.has.runs
    melds = sorted(
        (meld.rank, meld.cards if runs >> number & 1 else 0, meld.naturals, meld.wilds)
        for number in members(side.has.live)
        for meld in [side.melds[number]]
    )
    return tuple(sorted(_kind(after, card) for card in cards_of(after.hand))), tuple(melds)
