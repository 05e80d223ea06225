"""Tables of points: bonuses, the parts of the score, its spread, and matches."""

import math
from collections.abc import Iterator

from simkit.counting import measures
from simkit.runs.rows.tallies import owners
from simkit_analysis.stats import intervals
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.tables.figures import RATE, SHARE, Figure, curve, figure, quantiles
from simkit_analysis.tables.subjects import Subject

_FEW_HANDS = 30


def bonuses(side: Subject) -> Iterator[Figure]:
    rules = side.rules
    yield figure("clean", "Clean canastas a deal", RATE, side.moments("clean"))
    if measures.has_dirty(rules):
        yield figure("dirty", "Dirty canastas a deal", RATE, side.moments("dirty"))
    if rules.runs:
        yield figure("sambas", "Sambas a deal", RATE, side.moments("sambas"))
    if rules.wild_melds:
        yield figure("wild_canastas", "Wild canastas a deal", RATE, side.moments("wild_canastas"))
    yield figure("out", "Goes out", SHARE, side.moments("out"))
    if rules.concealed_bonus:
        yield figure("concealed", "Goes out concealed", SHARE, side.moments("concealed"))


def all_bonuses(side: Subject) -> Iterator[Figure]:
    yield from bonuses(side)
    for name, label, exists in (
        ("any_clean", "Has a clean canasta", True),
        ("any_dirty", "Has a dirty canasta", measures.has_dirty(side.rules)),
        ("any_sambas", "Has a samba", side.rules.runs),
        ("any_wild_canastas", "Has a wild canasta", side.rules.wild_melds),
        ("any_red_threes", "Has a red three", True),
        ("all_red_threes", "Has all the red threes", True),
        ("uncovered", "Has red threes, not covered", True),
    ):
        if exists:
            yield figure(name, label, SHARE, side.moments(name))
    yield figure("red_threes", "Red threes a deal", RATE, side.moments("red_threes"))


def red_threes(side: Subject) -> Iterator[Figure]:
    def held(number: int, label: str, sign: int = 1) -> Figure:
        found = figure("red_threes", label, SHARE, side.moments("red_threes_held", sign * number))
        state = "" if number == 0 else "covered" if sign > 0 else "not covered"
        return found.at(number=number, state=state)

    yield held(0, "None")
    numbers = range(1, 2 * side.rules.decks + 1)
    yield from (held(number, f"{number}, covered") for number in numbers)
    yield from (held(number, f"{number}, not covered", -1) for number in numbers)


def mean_score(side: Subject) -> Figure:
    return figure("score", "Mean score", "points", side.moments("score"), signed=True)


def score_parts(side: Subject) -> Iterator[Figure]:
    for measure, label, points in measures.score_parts(side.rules):
        # Bonuses may be rare, and then only an interval for their number is honest.
        unit = "points" if measure.endswith("_points") else RATE
        signed = measure == "red_three_points"
        yield figure(measure, label, unit, side.moments(measure), signed=signed).times(points)
    yield mean_score(side)._replace(label="Score")


def score_shares(side: Subject) -> Iterator[Figure]:
    score = mean_score(side)
    if score.count <= 0:
        return  # a share of a debt means nothing
    for part, (measure, label, points) in zip(
        score_parts(side), measures.score_parts(side.rules), strict=False
    ):
        share = intervals.mean(*(cell.times(points) for cell in side.moments(f"{measure}/score")))
        if score.estimate.low <= 0:
            share = Estimate(share.value, -math.inf, math.inf)
        elif not measure.endswith("_points") and part.count < 30 * points:
            low, high = part.estimate.low, part.estimate.high
            share = Estimate(share.value, low / score.estimate.high, high / score.estimate.low)
        yield Figure(f"{measure}_of_score", label, SHARE, share, part.count, score.count)


def scores(side: Subject) -> Iterator[Figure]:
    yield mean_score(side)
    if side.members[0][1] in owners(side.cell):
        yield from quantiles(side, "score_at_most", "points")


def score_bands(side: Subject) -> Iterator[Figure]:
    width = measures.SCORE_BAND
    for start in side.keys("score_band"):
        label = f"From {start:,} to {start + width - 1:,}"
        found = figure("score_band", label, SHARE, side.moments("score_band", start))
        yield found.at(lowest=start, highest=start + width - 1)


def first_player(table: Subject) -> Iterator[Figure]:
    margin = table.moments("first_margin")
    yield figure("first_margin", "Its lead, in points a deal", "points", margin, signed=True)
    yield figure("first_ahead", "Outscores the other side", SHARE, table.moments("first_ahead"))
    if table.cell.matches:
        wins = table.moments("first_wins/matches")
        yield figure("first_wins", "Wins the match that it begins", SHARE, wins)


def match_totals(table: Subject) -> Iterator[Figure]:
    if table.cell.matches:
        yield figure("match_length", "Deals a match", "deals", table.moments("deals/matches"))
        yield figure("unfinished", "Unfinished", SHARE, table.moments("unfinished/matches"))


def matches(table: Subject) -> Iterator[Figure]:
    if table.cell.matches:
        yield from match_totals(table)
        for length in quantiles(table, "match_over_by/matches", "deals"):
            yield length._replace(label=f"{length.label} of length")


def match_wins(side: Subject) -> Iterator[Figure]:
    if side.cell.matches:
        yield figure("wins", "Matches won", SHARE, side.moments("wins/matches"))


def match_lengths(table: Subject) -> Iterator[Figure]:
    return curve(table, "match_over_by/matches", "over_by_deal", "deal")


def leads(side: Subject) -> Iterator[Figure]:
    width = measures.lead_band(side.rules)
    for start in side.keys("leads"):
        last = start == width * measures.LEAD_BANDS
        label = f"{start:,} or more" if last else f"{max(start, 1):,} to {start + width - 1:,}"
        found = figure("wins_from_lead", label, SHARE, side.moments("kept/leads", start))
        yield found.at(lead=start, width=width)


def starting_hands(side: Subject) -> Iterator[Figure]:
    """The margin of a deal by what the side was dealt, for all but the rarest hands."""
    for kind, label in measures.HAND_KINDS.items():
        for number in (
            side.keys(f"hands_{kind}") if side.rules.runs or kind != "longest_run" else ()
        ):
            margins = side.moments(f"margin_{kind}/hands_{kind}", number)
            found = figure(f"dealt_{kind}", f"{label} {number}", "points", margins, signed=True)
            if found.of >= _FEW_HANDS:
                yield found.at(dealt=label, number=number)
