"""The score of a deal."""

from simkit.cards import BLACK_THREE
from simkit.engine.cards_and_sides import side_of
from simkit.engine.going_out import is_concealed
from simkit.engine.melds import DIRTY_CANASTA, SAMBA, WILD_CANASTA, canastas_of_kind
from simkit.engine.pack.cardsets import count, points_of, rank_points
from simkit.engine.state import OVER, WENT_OUT, Holdings, Options, Position, Table
from simkit.native.bits import bit_count, either
from simkit.native.jit import inline, routine
from simkit.native.records import Int8, Int16, Int32, Record, scratch


class Score(Record):
    score: Int32
    red_three_points: Int32
    hand_points: Int32
    table_points: Int16
    clean: Int8
    dirty: Int8
    sambas: Int8
    wild_canastas: Int8
    red_threes: Int8


@inline
def red_three_score(rules: Options, has: Holdings) -> int:
    all_of_them = has.red_threes == 2 * rules.decks
    points = either(all_of_them, rules.all_red_threes, has.red_threes * rules.red_three_points)
    covered = has.canastas >= rules.red_three_cover if rules.red_three_cover else has.live != 0
    penalty = has.red_threes * rules.red_three_points if rules.flat_red_three_penalty else points
    return either(covered, points, -penalty)


@inline
def hand_cost(rules: Options, ranks: int) -> int:
    """What cards cost that are left in a hand."""
    surcharge = rules.black_three_penalty - rank_points(BLACK_THREE)
    return points_of(ranks) + surcharge * count(ranks, BLACK_THREE)


@inline
def score_table(position: Position, number: int, parts: Score) -> None:
    """All of a side's score that everybody can see, which is all but its hands."""
    rules, side = position.rules, position.sides[number]
    sambas = bit_count(canastas_of_kind(rules, side.has, SAMBA))
    dirty = bit_count(canastas_of_kind(rules, side.has, DIRTY_CANASTA))
    wild = bit_count(canastas_of_kind(rules, side.has, WILD_CANASTA))
    clean = side.has.canastas - sambas - dirty - wild
    parts.clean, parts.dirty, parts.sambas, parts.wild_canastas = clean, dirty, sambas, wild
    parts.table_points = side.has.points
    parts.red_threes = side.has.red_threes
    parts.red_three_points = red_three_score(rules, side.has)
    parts.score = (
        parts.table_points
        + parts.red_three_points
        + clean * rules.clean_bonus
        + dirty * rules.dirty_bonus
        + sambas * rules.samba_bonus
        + wild * rules.wild_bonus
    )
    went_out = (
        (position.phase == OVER) & (position.end == WENT_OUT) & (side_of(position.seat) == number)
    )
    bonus = rules.going_out_bonus + int(position.concealed) * rules.concealed_bonus
    parts.score += either(went_out, bonus, 0)


@inline
def score_side(table: Table, number: int, parts: Score) -> None:
    score_table(table.position, number, parts)
    held = 0
    for seat in range(number, table.position.rules.players, 2):
        held += hand_cost(table.position.rules, table.hands[seat].ranks)
    parts.hand_points = held
    parts.score -= held


@routine
def final_score(table: Table, number: int) -> int:
    parts = scratch(Score)
    score_side(table, number, parts)
    return parts.score


@inline
def margin_of(table: Table, side: int) -> int:
    return final_score(table, side) - final_score(table, 1 - side)


@inline
def table_score(position: Position, side: int) -> int:
    """A side's score but for its hands."""
    parts = scratch(Score)
    score_table(position, side, parts)
    return parts.score


@inline
def going_out_score(after: Position) -> int:
    """The score of the mover's side, but for its partners' hands, after plays that go out."""
    bonus = after.rules.going_out_bonus + int(is_concealed(after)) * after.rules.concealed_bonus
    return table_score(after, side_of(after.seat)) + bonus


@inline
def refusing_score(position: Position) -> int:
    """The mover's score if it ends the deal by taking nothing."""
    return table_score(position, side_of(position.seat)) - hand_cost(
        position.rules, position.hand.ranks
    )
