"""Tables of how deals open and how they end. Turns are counted over all seats, from 1."""

from collections.abc import Iterator

from simkit_analysis import charts
from simkit_analysis.tables.figures import SHARE, Figure, curve, figure, quantiles
from simkit_analysis.tables.subjects import Subject
from simkit_analysis.tables.topics import Chapter, Headline, Plot

CLOSURE, OPENINGS = Chapter("Closure"), Chapter("Openings")
_TURN = "Turn, counting every player’s"
_PLACES = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth")


def endings(table: Subject) -> Iterator[Figure]:
    yield figure("ended_out", "Ends by going out", SHARE, table.moments("ended_out"))
    yield figure("ended_stock", "Ends with the stock", SHARE, table.moments("ended_stock"))
    if table.rules.stock_end == "single_draws":
        yield figure("ended_stalled", "Ends stalled", SHARE, table.moments("ended_stalled"))


def mean_turns(table: Subject) -> Figure:
    return figure("turns", "Turns a deal", "turns", table.moments("turns"))


@CLOSURE.topic(
    "Endings and length",
    "tables",
    "open",
    plot=Plot(
        "How deals end",
        lambda rows: charts.endings(rows),
        Headline("Somebody goes out in {} of deals", "closure", "ended_out"),
        name="endings",
    ),
)
def closure(table: Subject) -> Iterator[Figure]:
    yield from endings(table)
    if table.rules.lay_down:
        turned = table.moments("pile_turned")
        yield figure("pile_turned", "The pile becomes a new stock", SHARE, turned)
    yield mean_turns(table)


@CLOSURE.topic(
    "Deals over by each turn",
    "tables",
    "file",
    plot=Plot(
        "When deals end",
        lambda rows: charts.curves(rows, "turn", _TURN, "Deals that are over"),
        Headline("A deal lasts {} turns", "closure", "turns"),
    ),
)
def closure_curve(table: Subject) -> Iterator[Figure]:
    return curve(table, "over_by", "over_by_turn", "turn")


@CLOSURE.topic("Turns in a deal", "tables")
def deal_lengths(table: Subject) -> Iterator[Figure]:
    return quantiles(table, "over_by", "turns")


@CLOSURE.topic(
    "Who goes out", "tables", note="Shares of all deals. The first turn passes round the table."
)
def going_out(table: Subject) -> Iterator[Figure]:
    seats = range(table.rules.players)
    for seat in seats:
        found = figure("out_by_seat", f"Seat {seat}", SHARE, table.moments("out_seat", seat))
        yield found.at(seat=seat)
    for place in seats:
        label = f"{_PLACES[place]} to play"
        found = figure("out_by_place", label, SHARE, table.moments("out_place", place))
        yield found.at(place=place + 1)


@OPENINGS.topic(
    "Sides open by each turn",
    place="file",
    plot=Plot(
        "When sides open",
        lambda rows: charts.curves(rows, "turn", _TURN, "Sides that have opened"),
        Headline("A side opens after {} turns", "openings", "opening_turn"),
    ),
)
def opening_curve(side: Subject) -> Iterator[Figure]:
    return curve(side, "opened_by", "open_by_turn", "turn")


@OPENINGS.topic(
    "When a side opens", place="open", note="Turns are counted from 1, over all players."
)
def openings(side: Subject) -> Iterator[Figure]:
    never = [cell.complement() for cell in side.moments("opened")]
    turn = side.moments("opening_turn/opened")
    yield figure("never_opens", "Never opens", SHARE, never)
    yield figure("opening_turn", "Mean turn of opening", "turns", turn)


@OPENINGS.topic("Openings, by minimum")
def opening_minimums(side: Subject) -> Iterator[Figure]:
    for minimum in side.keys("minimum"):
        needs = figure("needs", "Share of deals", SHARE, side.moments("minimum", minimum))
        never, turn = openings(side)
        if side.cell.minimums_vary:
            missed = [cell.complement() for cell in side.moments("met/facing", minimum)]
            never = figure(never.name, never.label, never.unit, missed)
            turn = figure(turn.name, turn.label, turn.unit, side.moments("met_in/met", minimum))
        for found in (needs, never, turn):
            yield found._replace(label=f"Needing {minimum:,}: {found.label}").at(minimum=minimum)
