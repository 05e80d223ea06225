"""Tables of points: bonuses, the parts of the score, its spread, and matches."""

import math
from collections.abc import Iterator

import polars as pl

from simkit.counting import measures
from simkit.inputs.messages import listed
from simkit.runs.rows.tallies import owners
from simkit_analysis import charts
from simkit_analysis.stats import intervals
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.stats.patterns import above_zero, pattern_of
from simkit_analysis.tables.figures import (
    RATE,
    SHARE,
    Figure,
    curve,
    estimate_of,
    figure,
    quantiles,
    shown,
)
from simkit_analysis.tables.subjects import Subject
from simkit_analysis.tables.topics import Chapter, Headline, Plot

BONUSES, SCORES, MATCHES = Chapter("Bonuses"), Chapter("Scores"), Chapter("Matches")
HANDS = Chapter("What a starting hand is worth")
_FEW_HANDS = 30


def mean_score(side: Subject) -> Figure:
    return figure("score", "Mean score", "points", side.moments("score"), signed=True)


@BONUSES.topic(
    "Points a deal, by part",
    "each_side",
    plot=Plot(
        "What a score is made of",
        lambda rows: charts.score_parts(rows),
        Headline("A side scores {} points a deal", "scores", "score"),
        "Before rounding, the parts add up exactly.",
    ),
)
def score_parts(side: Subject) -> Iterator[Figure]:
    for measure, label, points in measures.score_parts(side.rules):
        # Bonuses may be rare, and then only an interval for their number is honest.
        unit = "points" if measure.endswith("_points") else RATE
        signed = measure == "red_three_points"
        yield figure(measure, label, unit, side.moments(measure), signed=signed).times(points)
    yield mean_score(side)._replace(label="Score")


@BONUSES.topic("Each part’s share of the score", "each_side")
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


@BONUSES.topic("How often a side earns each bonus", "each_side", "open", name="bonuses")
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


@BONUSES.topic(
    "A side’s red threes, by number",
    note="Red threes that are not covered count against their side.",
)
def red_threes(side: Subject) -> Iterator[Figure]:
    def held(number: int, label: str, sign: int = 1) -> Figure:
        found = figure("red_threes", label, SHARE, side.moments("red_threes_held", sign * number))
        state = "" if number == 0 else "covered" if sign > 0 else "not covered"
        return found.at(number=number, state=state)

    yield held(0, "None")
    numbers = range(1, 2 * side.rules.decks + 1)
    yield from (held(number, f"{number}, covered") for number in numbers)
    yield from (held(number, f"{number}, not covered", -1) for number in numbers)


@SCORES.topic(
    "Scores in bands",
    place="file",
    plot=Plot(
        "How scores spread",
        lambda rows: charts.score_spread(rows),
        Headline("The median score is {} points", "scores", "percentile_50"),
        name="score_spread",
        also="scores",
    ),
)
def score_bands(side: Subject) -> Iterator[Figure]:
    width = measures.SCORE_BAND
    for start in side.keys("score_band"):
        label = f"From {start:,} to {start + width - 1:,}"
        found = figure("score_band", label, SHARE, side.moments("score_band", start))
        yield found.at(lowest=start, highest=start + width - 1)


@SCORES.topic("A side’s score in one deal", "each_side", "open")
def scores(side: Subject) -> Iterator[Figure]:
    yield mean_score(side)
    if side.members[0][1] in owners(side.cell):
        yield from quantiles(side, "score_at_most", "points")


@SCORES.topic("The side that moves first", "tables", "open")
def first_player(table: Subject) -> Iterator[Figure]:
    margin = table.moments("first_margin")
    yield figure("first_margin", "Its lead, in points a deal", "points", margin, signed=True)
    yield figure("first_ahead", "Outscores the other side", SHARE, table.moments("first_ahead"))
    if table.cell.matches:
        wins = table.moments("first_wins/matches")
        yield figure("first_wins", "Wins the match that it begins", SHARE, wins)


def _of_starting_hands(hands: pl.DataFrame, side: Subject) -> str:
    panels = hands.partition_by("dealt")
    trends = {
        rows["dealt"][0].lower(): pattern_of(
            [*map(estimate_of, rows.to_dicts())],
            along=rows["number"].to_list(),
            sizes=rows["of"].to_list(),
            correlation="any" if side.cell.matches else "two sides",
            claims=len(panels),
        ).trend
        for rows in panels
    }
    said = [
        f"{verb} with the {listed(kinds, 'and')}"
        for sign, verb in ((1, "rises"), (-1, "falls"))
        if (kinds := [kind for kind, trend in trends.items() if trend == sign])
    ]
    return f"A side’s margin {' dealt, and '.join(said)} dealt" if said else ""


@HANDS.topic(
    "A side’s margin, by its starting hand",
    plot=Plot(
        HANDS.title,
        lambda rows: charts.starting_hands(rows),
        _of_starting_hands,
        "Partners' hands are taken together, before red threes are replaced. A hand with more "
        "of one thing has less of another, so no one panel shows a cause. The figures rest on "
        f"at most the first {measures.HAND_DEALS:,} deals or pairs, or a tenth as many matches.",
    ),
)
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


@MATCHES.topic("Who wins", "each_side", "open")
def match_wins(side: Subject) -> Iterator[Figure]:
    if side.cell.matches:
        yield figure("wins", "Matches won", SHARE, side.moments("wins/matches"))


def match_totals(table: Subject) -> Iterator[Figure]:
    if table.cell.matches:
        yield figure("match_length", "Deals a match", "deals", table.moments("deals/matches"))
        yield figure("unfinished", "Unfinished", SHARE, table.moments("unfinished/matches"))


@MATCHES.topic("The length of a match", "tables", "open")
def matches(table: Subject) -> Iterator[Figure]:
    if table.cell.matches:
        yield from match_totals(table)
        for length in quantiles(table, "match_over_by/matches", "deals"):
            yield length._replace(label=f"{length.label} of length")


@MATCHES.topic(
    "Matches over by each deal",
    "tables",
    "file",
    plot=Plot(
        "When matches end",
        lambda rows: charts.curves(rows, "deal", "Deals played", "Matches that are over"),
        Headline("A match lasts {} deals", "matches", "match_length"),
    ),
)
def match_lengths(table: Subject) -> Iterator[Figure]:
    return curve(table, "match_over_by/matches", "over_by_deal", "deal")


def _of_leads(leads: pl.DataFrame, side: Subject) -> str:
    row = leads.row(-1, named=True)
    value, low, high = estimate_of(row)
    if not above_zero([Estimate(value - 0.5, low - 0.5, high - 0.5)]):
        return ""
    return f"A lead of {row['figure']} wins {shown(row)} of matches"


@MATCHES.topic(
    "Matches won from a lead of so many points",
    note="Counted once for each deal that begins with such a lead.",
    plot=Plot(
        "What a lead is worth",
        lambda rows: charts.leads(rows),
        _of_leads,
        "The last point holds all leads of half the target or more.",
    ),
)
def leads(side: Subject) -> Iterator[Figure]:
    width = measures.lead_band(side.rules)
    for start in side.keys("leads"):
        last = start == width * measures.LEAD_BANDS
        label = f"{start:,} or more" if last else f"{max(start, 1):,} to {start + width - 1:,}"
        found = figure("wins_from_lead", label, SHARE, side.moments("kept/leads", start))
        yield found.at(lead=start, width=width)
