"""Which columns of a block must be multiplied, for the sums of each measure without a key."""

import functools
from collections import Counter
from collections.abc import Iterator
from itertools import product

from simkit.cards import CAPTURE_WAYS
from simkit.counting.measures import BOTH, TABLE, base_of, column_of
from simkit.counting.totals import Block
from simkit.native.records import Record

Terms = Counter[tuple[int, int]]
"""A sum of products of columns: how often each pair is in it."""

_SIDE = (
    "deals", "score", "red_three_points", "clean", "dirty", "sambas", "out", "concealed", "groups",
    "runs", "captures", "table_points", "hand_points", "any_clean", "any_dirty", "any_sambas",
    "red_threes", "any_red_threes", "all_red_threes", "uncovered", "joins", "canastas/groups",
    "sambas/runs", "laid", "finished/laid", "opened", "opening_turn/opened", "captured_points",
    "any_captures", "captured_cards/captures",
    *(name for way in CAPTURE_WAYS for name in (f"by_{way}", f"cards_by_{way}/by_{way}")),
)  # fmt: skip
_WILD = ("wild_melds", "wild_canastas", "any_wild_canastas", "wild_canastas/wild_melds")
_TABLE = (
    "units", "deals", "turns", "first_margin", "ended_out", "ended_stock", "ended_stalled",
    "pile_turned", "first_ahead",
)  # fmt: skip
_MATCH_SIDE = ("matches", "wins/matches")
_MATCH_TABLE = ("matches", "deals/matches", "unfinished/matches", "first_wins/matches")
_BLOCK = Block.new()


def _start(name: str, owner: int) -> int:
    """Where a column begins among the block's numbers. Some are the same for either owner."""
    home: Record = _BLOCK if name in Block.__annotations__ else _BLOCK.owners[owner]
    stem, _, way = name.rpartition("_")
    if way in CAPTURE_WAYS:
        home, name = _BLOCK.owners[owner].ways[CAPTURE_WAYS.index(way)], stem
    column = getattr(home, name)
    return int((column.ctypes.data - _BLOCK.pointer) // column.itemsize)


@functools.cache
def terms_of(
    parts: tuple[str, ...], legs: int, matches: bool, wild_melds: bool
) -> dict[tuple[str, int], list[Terms]]:
    """For each measure and owner: its total, its squares and its cross-products.

    `parts` are the measures that make up a score.
    """

    def columns(name: str, owner: int) -> list[int]:
        if name == "deals" and not matches:  # which spares a product for every measure
            return [_start("units", TABLE)] * legs * (2 if owner == BOTH else 1)
        return [_start(name, each) for each in ((0, 1) if owner == BOTH else (owner,))]

    def sums(measure: str, owner: int) -> Iterator[Terms]:
        own = columns(column_of(measure), owner)
        for other in (columns("units", TABLE), own, columns(base_of(measure), owner)):
            yield Counter((min(pair), max(pair)) for pair in product(own, other))

    side, table = [*_SIDE, *(f"{part}/score" for part in parts)], list(_TABLE)
    if matches:
        side += _MATCH_SIDE
        table += _MATCH_TABLE
    if wild_melds:
        side += _WILD
    measures = [*product(side, (0, 1, BOTH)), *product(table, [TABLE])]
    return {(measure, owner): list(sums(measure, owner)) for measure, owner in measures}
