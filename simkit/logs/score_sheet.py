"""A side's score in a deal, line by line, each with the reason for it."""

from typing import NamedTuple

from simkit.engine.scoring import Score, score_side
from simkit.engine.state import Table
from simkit.inputs.messages import counted
from simkit.logs.reading import DealLog
from simkit.logs.tabled import KIND_NAMES
from simkit.rules.ruleset import Rules


class ScoreLine(NamedTuple):
    item: str
    points: int
    why: str


def score_lines(log: DealLog, table: Table, side: int) -> list[ScoreLine]:
    """They add up to the score. A seat's log without `scores` leaves out the cards in hand."""
    rules, score = log.rules, Score.new()
    score_side(table, side, score)
    on_table, in_hand = score.score + score.hand_points, score.hand_points
    if log.seat is not None:  # the hands on this table are made up
        in_hand = on_table - log.scores[side] if log.scores else 0
    size = rules.canasta_size
    kinds = (
        (score.clean, rules.clean_bonus, f"{size} or more cards of a rank, with no wild"),
        (score.dirty, rules.dirty_bonus, f"{size} or more cards of a rank, with a wild"),
        (score.sambas, rules.samba_bonus, f"a run of {size} cards in one suit"),
        (score.wild_canastas, rules.wild_bonus, f"{size} wilds"),
    )
    lines = [
        ScoreLine("cards on the table", score.table_points, "the points of all melded cards"),
        *(
            ScoreLine(counted(number, name), number * bonus, f"{bonus:,} each for {what}")
            for name, (number, bonus, what) in zip(KIND_NAMES, kinds, strict=True)
        ),
        ScoreLine(
            counted(score.red_threes, "red three"),
            score.red_three_points,
            _red_threes(rules, score),
        ),
    ]
    bonus = on_table - sum(line.points for line in lines)
    how = " and doing so concealed" if bonus > rules.going_out_bonus else ""
    lines += [
        ScoreLine("cards in hand", -in_hand, "the cards that were not melded count minus"),
        ScoreLine("going out", bonus, f"for emptying a hand first{how}"),
    ]
    return [line for line in lines if line.points]


def _red_threes(rules: Rules, score: Score) -> str:
    is_each = abs(score.red_three_points) == score.red_threes * rules.red_three_points
    worth = f"{rules.red_three_points:,} each" if is_each else "the bonus for having all of them"
    cover = counted(rules.red_three_cover, "canasta") if rules.red_three_cover else "a meld"
    return worth if score.red_three_points > 0 else f"{worth}, counted minus for lack of {cover}"
