"""The chance of a capture: the odds that counting gives, times what the seat's play suggests."""

from simkit.cards import FOUR
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.pack.cardsets import count, total
from simkit.engine.state import Evidence, Position, seat_after, their_side
from simkit.engine.stock import captures_are_over
from simkit.inference import weights
from simkit.inference.evidence import beside, group_grade, has_passed, kind_of, read_evidence
from simkit.inference.weights import OpponentModel, factor_of
from simkit.native.bits import bit_at, highest_bit
from simkit.native.jit import inline

ALL_BUT_SURE = 0.99  # a seat with the cards may yet lack its minimum, or a card to discard
NO_RUNS = 0


@inline
def next_evidence(position: Position) -> Evidence:
    """The evidence on the next seat, which is kept until a turn passes or the pile is taken."""
    evidence, key = position.evidence, (position.turns + 1) * 256 + position.pile.size
    if evidence.key != key:
        read_evidence(position, seat_after(position, position.seat), evidence)
        evidence.key = key
    return evidence


@inline
def _chance_grade(counted: float) -> int:
    """Grade a chance from 0 to 12, or 13 if sure. Below a quarter, each doubling is a grade."""
    parts = int(counted * 256)
    return highest_bit(min(parts, 64) | 1) + max(parts - 64, 0) // 32 + int(counted >= 1)


@inline
def card_rows(
    position: Position, evidence: Evidence, card: int, unseen: int, counted: float
) -> tuple[int, int, int, int, int]:
    """The weights that bear on a natural of whose rank so many are `unseen`."""
    rank, chance = rank_of(card), _chance_grade(counted)
    known, kind = count(evidence.known_ranks, rank), kind_of(rank) - FOUR
    thrown, refused = count(evidence.thrown, rank), count(evidence.refused, rank)
    nearby = NO_RUNS
    if position.rules.runs:
        ends = their_side(position).has.run_ends
        passed_near = beside(evidence.passed_cards, card)
        known_near = beside(evidence.known_cards, card)
        nearby = weights.NEARBY(
            (bit_at(ends, card), has_passed(evidence, card), passed_near, known_near, chance >> 2)
        )
    return (
        weights.COUNTED((chance, evidence.opening, evidence.moved)),
        weights.PASSED(
            (thrown, refused, known, group_grade(evidence, rank), evidence.opening == 0)
        ),
        weights.SUPPLY((kind, unseen, known, evidence.moved)),
        weights.OPENING(
            (evidence.opening, kind, evidence.secret + 1 >> 1, total(evidence.known_ranks) + 1 >> 1)
        ),
        nearby,
    )


@inline
def stake_row(position: Position, evidence: Evidence, counted: float) -> int:
    """The weight that bears on the pile as it would be after the discard."""
    size, cards = position.pile.size, evidence.secret + total(evidence.known_ranks)
    pile = min(size, 2) + int(size >= 3) + int(size >= 5) + min(size // 4 >> 1, 3)
    row: int = weights.STAKE((pile, cards - 1, evidence.opening == 0, counted >= 1))
    return row


@inline
def weight_of(model: OpponentModel, rows: tuple[int, int, int, int, int]) -> int:
    table = model.weights
    return table[rows[0]] + table[rows[1]] + table[rows[2]] + table[rows[3]] + table[rows[4]]


@inline
def corrected(counted: float, weight: int) -> float:
    counted = min(counted, ALL_BUT_SURE)
    likely = counted * factor_of(weight)
    return likely / (likely + 1 - counted)


@inline
def might_be_captured(position: Position, counted: float) -> bool:
    return counted > 0 and not captures_are_over(position)


@inline
def read_chance(
    position: Position, model: OpponentModel, card: int, unseen: int, counted: float
) -> float:
    """The chance that the next seat could capture a discard, where counting says `counted`."""
    if not might_be_captured(position, counted):
        return 0.0
    evidence = next_evidence(position)
    weight = weight_of(model, card_rows(position, evidence, card, unseen, counted))
    return corrected(counted, weight + model.weights[stake_row(position, evidence, counted)])
