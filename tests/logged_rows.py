"""What a run stores of a deal, worked out from its log by the referee rather than by the engine."""

from collections import Counter

from referee import replay
from referee.cards import height, is_red_three, is_wild, points, rank, suit
from referee.table import is_run
from simkit.cards import RANK_POINTS
from simkit.notation.card_words import parse_card


def captured_by(capture):
    cards = capture.first_play.get("meld") or capture.first_play["add"]
    if sum(rank(card) == rank(capture.pile[-1]) for card in cards) >= 3:
        return "pair"
    if "add" in capture.first_play:
        return "add"
    return "run" if is_run(cards) else "wild"


def meld_row(meld):
    naturals = [card for card in meld.cards if not is_wild(card)]
    if not naturals:
        wilds = len(meld.cards)
        return {
            "kind": "wild",
            "rank": 2,
            "suit": None,
            "length": wilds,
            "wilds": wilds,
            "joins": meld.joined,
        }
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
    kinds = Counter(meld_row(meld)["kind"] for meld in table.melds.values())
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
        "groups": kinds["group"],
        "runs": kinds["run"],
        "wild_melds": kinds["wild"],
        "wild_canastas": canastas.count("wild"),
        "joins": table.joins,
        "captures": len(piles),
        "captured_points": points(
            card for pile in piles for card in pile if not is_red_three(card)
        ),
    }


def sides_of_log(log):
    """A dict for each side, with the deal's own columns and the side's melds and captures."""
    deal, totals = replay(log), log.get("totals", (0, 0))
    common = {"first": log.get("first", 0), "turns": deal.turn, "end": deal.end}
    common |= {"out_seat": deal.went_out, "concealed": deal.concealed, "pile_turned": deal.turned}
    return [
        common
        | side_row(deal, side, totals[side])
        | {
            "side": side,
            "out": deal.went_out is not None and deal.went_out % 2 == side,
            "lead": totals[side] - totals[1 - side],
            "margin": deal.scores[side] - deal.scores[1 - side],
            "melds": [meld_row(meld) for meld in deal.sides[side].melds.values()],
            "piles": [
                {"size": len(capture.pile), "by": captured_by(capture)}
                for capture in deal.captures
                if capture.side == side
            ],
        }
        for side in (0, 1)
    ]


def longest_run(cards):
    cards = {card for card in cards if card >= 16}
    return max(
        (n for c in cards for n in range(1, 12) if cards >= set(range(c, c + 4 * n, 4))), default=0
    )


def dealt_facts(log, side):
    hands = [list(map(parse_card, hand)) for hand in log["hands"][side::2]]
    ranks = [card // 4 for hand in hands for card in hand]
    alike = [n for hand in hands for n in Counter(c // 4 for c in hand if c >= 16).values()]
    return {
        "dealt_wilds": ranks.count(1) + ranks.count(2),
        "dealt_red_threes": ranks.count(0),
        "dealt_pairs": alike.count(2),
        "dealt_triples": sum(n >= 3 for n in alike),
        "dealt_longest_run": max(map(longest_run, hands)),
        "dealt_points": sum(RANK_POINTS[rank] for rank in ranks),
    }
