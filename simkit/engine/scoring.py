"""The score of a deal."""

from simkit.engine.cards_and_sides import side_of
from simkit.engine.pack.cardsets import points_of
from simkit.engine.state import OVER, WENT_OUT, Holdings, Options, Position, Table
from simkit.native.bits import bit_count, either
from simkit.native.jit import inline, routine
from simkit.native.records import Int8, Int16, Int32, Record, scratch


class Score(Record):
    score: Int32
    red_three_points: Int32
    table_points: Int16
    hand_points: Int16
    clean: Int8
    dirty: Int8
    sambas: Int8
    red_threes: Int8


@inline
def red_three_score(rules: Options, has: Holdings) -> int:
    all_of_them = has.red_threes == 2 * rules.decks
    points = either(all_of_them, rules.all_red_threes, has.red_threes * rules.red_three_points)
    covered = has.canastas >= rules.red_three_cover if rules.red_three_cover else has.live != 0
    return either(covered, points, -points)


@inline
def score_table(position: Position, number: int, parts: Score) -> None:
    """All of a side's score that everybody can see, which is all but its hands."""
    rules, side = position.rules, position.sides[number]
    sambas = bit_count(side.has.finished & side.has.runs)
    dirty = bit_count(side.has.finished & side.has.with_wilds)
    clean = side.has.canastas - sambas - dirty
    parts.clean, parts.dirty, parts.sambas = clean, dirty, sambas
    parts.table_points = side.has.points
    parts.red_threes = side.has.red_threes
    parts.red_three_points = red_three_score(rules, side.has)
    parts.score = (
        parts.table_points
        + parts.red_three_points
        + clean * rules.clean_bonus
        + dirty * rules.dirty_bonus
        + sambas * rules.samba_bonus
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
        held += points_of(table.hands[seat].ranks)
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
