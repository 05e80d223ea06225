"""What a column is, and the columns that the kernel writes and a run stores.

The kernel's records, the files' schemas and the words on charts are all made from these. Nothing
here needs Numba or Polars.
"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from simkit.cards import CAPTURE_WAYS, ENDS, SUIT_NAMES

MISSING = -1
"""How compiled code writes null."""
MELD_KINDS = ("group", "run", "wild")


@dataclass(frozen=True)
class Column:
    """A column of a table. It takes its name from the attribute that it is declared as."""

    kind: str | tuple[str | None, ...]
    """A NumPy type's name, `text`, or the words for which compiled code writes their places."""
    meaning: str
    words: str = ""
    """What a chart calls it, if not its name: a noun, or a clause for what is true or false."""
    unit: str = ""
    nullable: bool = False
    """Whether `MISSING` stands for null."""
    older: int | None = None
    """Its value in the files of releases that didn't write it."""

    if TYPE_CHECKING:  # in a record it is a number or an array of them

        def __set__(self, record: object, value: float) -> None: ...
        def __getitem__(self, row: int) -> int: ...
        def __setitem__(self, row: int, value: int) -> None: ...


def columns_of(table: type) -> dict[str, Column]:
    """The columns that a class declares, in their order."""
    return {
        name: replace(column, words=column.words or name.replace("_", " "))
        for name, column in vars(table).items()
        if isinstance(column, Column)
    }


def fields_of(table: type) -> dict[str, str]:
    """The NumPy type in which compiled code holds each of a class's columns."""
    columns = columns_of(table).items()
    return {name: c.kind if isinstance(c.kind, str) else "int8" for name, c in columns}


class StoredDeals:
    deal = Column("int64", "the deal's number, from 0, in order of cell, unit, leg and index")
    cell = Column("int16", "the pairing or setting", "pairing or setting")
    unit = Column("int64", "the independent observation that the deal belongs to")
    leg = Column("int8", "0: the cell's first policy plays side 0; 1: it plays side 1")
    index = Column("int16", "the deal's place within its match, from 0", "place in the match")
    first = Column("int8", "the seat that moved first", "first seat to move")
    turns = Column("int16", "turns, as the deal log counts them", "length of the deal", "turns")
    end = Column(ENDS, "how the deal ended", "ending")
    out_seat = Column("int8", "the seat that went out, or null", "seat going out", nullable=True)
    concealed = Column("bool", "whether it went out concealed", "a player went out concealed")
    pile_turned = Column("bool", "whether the pile became a new stock", "the pile became a stock")


class StoredSides:
    """The columns that a row of `deals` has for each side, as in `score_0` and `score_1`."""

    total = Column("int32", "the side's total before the deal", "total before the deal", "points")
    score = Column("int32", "its score for the deal", unit="points")
    table_points = Column("int16", "points of its tabled cards", "points on the table", "points")
    hand_points = Column(
        "int32", "points left in its hands, which count against it", "points left in hand", "points"
    )
    clean = Column("int8", "clean canastas", "clean canastas")
    dirty = Column("int8", "dirty canastas", "dirty canastas")
    sambas = Column("int8", "sambas")
    red_threes = Column("int8", "red threes laid out")
    red_three_points = Column(
        "int32", "their score: below zero if they are not covered", "score for red threes", "points"
    )
    minimum = Column("int16", "its opening minimum", "opening minimum", "points")
    opened_turn = Column(
        "int16", "the turn, from 0, in which it opened, or null", "turn of opening", nullable=True
    )
    groups = Column("int8", "groups on the table at the end, canastas included")
    runs = Column("int8", "runs on the table at the end, sambas included")
    joins = Column("int8", "joins made")
    captures = Column("int16", "piles captured", "piles captured")
    captured_points = Column(
        "int32", "points of the cards in those piles", "points captured", "points"
    )
    wild_melds = Column(
        "int8", "wild melds on the table at the end, wild canastas included", older=0
    )
    wild_canastas = Column("int8", "wild canastas", older=0)


class StoredMelds:
    deal = StoredDeals.deal
    side = Column("int8", "the side that owns the meld")
    kind = Column(MELD_KINDS, "group, run or wild", "kind of meld")
    rank = Column(
        "int8", "a group's rank or a run's lowest: 2 (wilds), 3 (black threes) to 14 (aces)"
    )
    suit = Column(tuple(SUIT_NAMES), "a run's suit, or null")
    length = Column("int8", "cards in the meld at the end of the deal", "length", "cards")
    wilds = Column("int8", "wilds among them", "wilds in the meld")
    joins = Column("int8", "other melds that were joined into it", "melds joined into it")


class StoredCaptures:
    deal = StoredDeals.deal
    side = Column("int8", "the side that captured")
    size = Column("int16", "cards in the pile, the top one included", "size of the pile", "cards")
    by = Column(
        CAPTURE_WAYS,
        "the first play: two naturals of the top card's rank (`pair`), a new run (`run`), "
        "a new group with one natural and wilds (`wild`), or any other add to a meld (`add`)",
        "way of capturing",
    )
