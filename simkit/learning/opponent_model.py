"""Learning the opponent model, by setting what was read beside what was truly held."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from simkit.cards import ACE, FOUR
from simkit.engine.cards_and_sides import is_natural, rank_of
from simkit.engine.pack.cardsets import CARD_LIMIT, NATURALS, copies, count
from simkit.engine.pack.rng import Stream, below, next_word
from simkit.engine.plans.captures import can_capture
from simkit.engine.state import OVER, Evidence, Table
from simkit.engine.turn import end_turn
from simkit.engine.worlds import sample_world
from simkit.inference.evidence import read_evidence
from simkit.inference.risks import card_rows, might_be_captured, next_evidence, stake_row
from simkit.inference.weights import COUNTS, DOUBLING, WEIGHTS, OpponentModel
from simkit.inference.worlds import (
    Beliefs,
    card_row,
    form_beliefs,
    is_linked,
    make_likely,
    rank_rows,
)
from simkit.native.bits import bit_count, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, copy, scratch
from simkit.view.odds import capture_chance, read_capture_chance, unseen_of_rank

ONE = 1 << 16  # the sums are whole numbers, so that their order does not matter
STEP, LARGEST_STEP = 0.3, 0.5  # of Newton's, since several weights share each error
MEMORY = 0.98  # the share of the curvature that is carried from one round to the next
DOUBT = 8  # observations' worth of curvature, which holds back a weight that is seldom met
LARGEST = 8.0  # as the logarithm of a factor


class Gradients(Record):
    """The slope and the curvature of the likelihood, by weight."""

    slopes: Annotated[Array[int], WEIGHTS]
    curves: Annotated[Array[int], WEIGHTS]


@inline
def _teach(gradients: Gradients, row: int, slope: int, curve: int) -> None:
    gradients.slopes[row] += slope
    gradients.curves[row] += curve


@routine
def learn_risk(table: Table, model: OpponentModel, card: int, gradients: Gradients) -> None:
    """Learn from whether the next seat could capture after this discard, which is not yet made."""
    position, after = table.position, scratch(Table)
    if not is_natural(card) or position.hand.size < 2 or not copies(position.hand, card):
        return
    chance = read_capture_chance(position, model, card)
    counted, evidence = capture_chance(position, card, True), next_evidence(position)
    copy(after, table)
    end_turn(after, card)
    if (
        after.position.fault
        or after.position.phase == OVER
        or not might_be_captured(position, counted)
    ):
        return
    slope = int(ONE * (int(can_capture(after.position)) - chance))
    curve = int(ONE * chance * (1 - chance))
    for row in card_rows(
        position, evidence, card, unseen_of_rank(position, rank_of(card)), counted
    ):
        _teach(gradients, row, slope, curve)
    _teach(gradients, stake_row(position, evidence, counted), slope, curve)


@inline
def any_natural(table: Table, stream: Stream) -> int:
    """A random natural of the mover's hand, or else a joker. The risks of kept cards matter too."""
    cards = table.position.hand.once & NATURALS
    for _ in range(below(stream, max(bit_count(cards), 1))):
        cards = without_lowest(cards)
    return lowest_bit(cards) if cards else 0


@routine
def learn_hands(table: Table, model: OpponentModel, stream: Stream, gradients: Gradients) -> None:
    """Move the odds towards the true hands, and away from those of a world that they gave."""
    position = table.position
    world = scratch(Table)
    beliefs = scratch(Beliefs)
    evidence = scratch(Evidence)
    form_beliefs(position, model, beliefs)
    sample_world(world, position, next_word(stream))
    make_likely(world, beliefs)
    for seat in range(position.rules.players):
        if seat == position.seat:
            continue
        read_evidence(position, seat, evidence)
        true, drawn = table.hands[seat], world.hands[seat]
        for rank in range(ACE + 1):
            known = count(evidence.known_ranks, rank)
            held = min(count(true.ranks, rank) - known, COUNTS - 1)
            guessed = min(count(drawn.ranks, rank) - known, COUNTS - 1)
            if held != guessed:
                for row in rank_rows(position, evidence, rank):
                    _teach(gradients, row + held, ONE, ONE // 2)
                    _teach(gradients, row + guessed, -ONE, ONE // 2)
        for card in range(4 * FOUR, CARD_LIMIT if is_linked(position, evidence) else 0):
            more = copies(true, card) - copies(drawn, card)
            if more:
                row = card_row(position, seat, evidence, card)
                _teach(gradients, row, more * ONE, more * more * ONE // 2)


class OpponentModelLearner:
    """The opponent model in floats, as natural logarithms."""

    def __init__(self, start: NDArray[np.int16]) -> None:
        self._weights = start * (np.log(2) / DOUBLING)
        self._curves = np.zeros(WEIGHTS)

    @property
    def state(self) -> dict[str, NDArray[Any]]:
        return {"habits": self._weights, "habit_curves": self._curves}

    @property
    def numbers(self) -> NDArray[np.int16]:
        return np.array(np.rint(self._weights * (DOUBLING / np.log(2))), np.int16)

    def learn(self, gradients: list[bytes]) -> None:
        sums = np.frombuffer(b"".join(gradients), np.int64).reshape(-1, 2, WEIGHTS).sum(axis=0)
        slopes, curves = sums / ONE
        self._curves[:] = MEMORY * self._curves + curves
        step = (STEP * slopes / (self._curves + DOUBT)).clip(-LARGEST_STEP, LARGEST_STEP)
        self._weights[:] = (self._weights + step).clip(-LARGEST, LARGEST)
        self._weights[0] = 0  # the row that stands for nothing
