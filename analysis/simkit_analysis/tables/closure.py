"""Tables of how deals open and how they end. Turns are counted over all seats, from 1."""

from collections.abc import Iterator

from simkit_analysis.tables.figures import SHARE, Figure, curve, figure, quantiles
from simkit_analysis.tables.subjects import Subject

_PLACES = ("First", "Second", "Third", "Fourth", "Fifth", "Sixth")


def endings(table: Subject) -> Iterator[Figure]:
    yield figure("ended_out", "Ends by going out", SHARE, table.moments("ended_out"))
    yield figure("ended_stock", "Ends with the stock", SHARE, table.moments("ended_stock"))
    if table.rules.stock_end == "single_draws":
        yield figure("ended_stalled", "Ends stalled", SHARE, table.moments("ended_stalled"))


def mean_turns(table: Subject) -> Figure:
    return figure("turns", "Turns a deal", "turns", table.moments("turns"))


def closure(table: Subject) -> Iterator[Figure]:
    yield from endings(table)
    if table.rules.lay_down:
        turned = table.moments("pile_turned")
        yield figure("pile_turned", "The pile becomes a new stock", SHARE, turned)
    yield mean_turns(table)


def deal_lengths(table: Subject) -> Iterator[Figure]:
    return quantiles(table, "over_by", "turns")


def closure_curve(table: Subject) -> Iterator[Figure]:
    return curve(table, "over_by", "over_by_turn", "turn")


def going_out(table: Subject) -> Iterator[Figure]:
    seats = range(table.rules.players)
    for seat in seats:
        found = figure("out_by_seat", f"Seat {seat}", SHARE, table.moments("out_seat", seat))
        yield found.at(seat=seat)
    for place in seats:
        label = f"{_PLACES[place]} to play"
        found = figure("out_by_place", label, SHARE, table.moments("out_place", place))
        yield found.at(place=place + 1)


def openings(side: Subject) -> Iterator[Figure]:
    never = [cell.complement() for cell in side.moments("opened")]
    turn = side.moments("opening_turn/opened")
    yield figure("never_opens", "Never opens", SHARE, never)
    yield figure("opening_turn", "Mean turn of opening", "turns", turn)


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


def opening_curve(side: Subject) -> Iterator[Figure]:
    return curve(side, "opened_by", "open_by_turn", "turn")
