"""The rows of a run, worked out from deal logs by the referee rather than by the engine."""

import polars as pl
from referee import replay
from referee.cards import height, is_wild, points, rank, suit
from referee.table import is_run

from simkit.runs.columns import schema


def captured_by(capture):
    cards = capture.first_play.get("meld") or capture.first_play["add"]
    if sum(rank(card) == rank(capture.pile[-1]) for card in cards) >= 3:
        return "pair"
    if "add" in capture.first_play:
        return "add"
    return "run" if is_run(cards) else "wild"


def meld_row(meld):
    naturals = [card for card in meld.cards if not is_wild(card)]
    run = is_run(meld.cards)
    return {
        "kind": "run" if run else "group",
        "rank": 3 if meld.rank == "3" else 4 + min(map(height, naturals)),
        "suit": suit(naturals[0]) if run else None,
        "length": len(meld.cards),
        "wilds": meld.wilds,
        "joins": meld.joined,
    }


def side_row(deal, side, total):
    table, parts = deal.sides[side], deal.score_parts(side)
    canastas = table.canastas(deal.rules)
    piles = [capture.pile for capture in deal.captures if capture.side == side]
    runs = sum(is_run(meld.cards) for meld in table.melds.values())
    return {
        "total": total,
        "score": sum(parts),
        "table_points": parts.tabled,
        "hand_points": -parts.hands,
        "clean": canastas.count("clean"),
        "dirty": canastas.count("dirty"),
        "sambas": canastas.count("samba"),
        "red_threes": len(table.red_threes),
        "red_three_points": parts.red_threes,
        "minimum": table.minimum,
        "opened_turn": table.opened_at,
        "groups": len(table.melds) - runs,
        "runs": runs,
        "joins": table.joins,
        "captures": len(piles),
        "captured_points": sum(map(points, piles)),
    }


def rows_of(logs, places):
    """The three tables. `places` has the (unit, leg, index) of each log."""
    rows = {"deals": [], "melds": [], "captures": []}
    for number, (log, (unit, leg, index)) in enumerate(zip(logs, places, strict=True)):
        deal = replay(log)
        row = {"deal": number, "cell": 0, "unit": unit, "leg": leg, "index": index}
        row |= {"first": log.get("first", 0), "turns": deal.turn, "end": deal.end}
        row |= {"out_seat": deal.went_out, "concealed": deal.concealed, "pile_turned": deal.turned}
        for side, total in enumerate(log.get("totals", (0, 0))):
            row |= {f"{name}_{side}": v for name, v in side_row(deal, side, total).items()}
            for meld in deal.sides[side].melds.values():
                rows["melds"].append({"deal": number, "side": side, **meld_row(meld)})
        rows["deals"].append(row)
        rows["captures"] += [
            {"deal": number, "side": c.side, "size": len(c.pile), "by": captured_by(c)}
            for c in deal.captures
        ]
    return {name: pl.DataFrame(table, schema(name)) for name, table in rows.items()}
