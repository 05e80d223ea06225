"""A shard's deals by unit and by policy, with the columns that derive from the stored ones."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from simkit.rules.ruleset import Rules
from simkit.runs.cell import Cell
from simkit.runs.columns import CAPTURED_BY
from simkit_analysis.tables.measures import BOTH, TABLE, base_of, column_of, owners
from simkit_analysis.tables.reduce import Integers, Keyed, by_unit

_ONE = pl.repeat(1, pl.len(), dtype=pl.Int8)
# One deal's score stays under 2^21 even for both sides, so this many squares fit 64 bits.
_NARROW_ROWS = 2**20
# Products of these fit 16 bits, since a deal has at most 55 melds, and Polars sums them in 64.
_TINY = (pl.Boolean, pl.Int8)


@lru_cache(maxsize=1024)
def _side_column(name: str, side: int, rules: Rules) -> pl.Expr:
    """What one side did in each deal."""

    def own(column: str) -> pl.Expr:
        return _side_column(column, side, rules)

    def other(column: str) -> pl.Expr:
        return _side_column(column, 1 - side, rules)

    def uncovered() -> pl.Expr:
        cover = own("canastas") + own("sambas") if rules.red_three_cover else own("laid")
        return own("any_red_threes") & (cover < max(rules.red_three_cover, 1))

    def wins() -> pl.Expr:
        mine, theirs = own("total") + own("score"), other("total") + other("score")
        return pl.col("last") & (mine >= rules.target) & (mine > theirs)

    derived: dict[str, Callable[[], pl.Expr]] = {
        "deals": lambda: _ONE,
        "matches": lambda: pl.col("last"),
        "out": lambda: (pl.col("out_seat") & 1).eq_missing(side),
        "concealed": lambda: own("out") & pl.col("concealed"),
        "canastas": lambda: own("clean") + own("dirty"),
        "laid": lambda: own("groups").cast(pl.Int16) + own("runs") + own("joins"),
        "finished": lambda: own("canastas") + own("sambas") + own("joined_canastas"),
        "all_red_threes": lambda: own("red_threes") == 2 * rules.decks,
        "uncovered": uncovered,
        "opened": lambda: own("opened_turn").is_not_null(),
        "opening_turn": lambda: (own("opened_turn") + 1).fill_null(0),
        "captured_cards": lambda: pl.sum_horizontal(
            own(f"cards_by_{way}") for way in CAPTURED_BY.categories
        ),
        "lead": lambda: own("total") - other("total"),
        "wins": wins,
        "wins_later": lambda: pl.when("last").then(wins()).backward_fill(),
    }
    if name.startswith("any_"):
        return own(name.removeprefix("any_")) > 0
    return derived[name]() if name in derived else pl.col(f"{name}_{side}")


@lru_cache(maxsize=256)
def _table_column(name: str, rules: Rules) -> pl.Expr:
    """What happened in each deal, whichever side did it."""
    if name.startswith("ended_"):
        return pl.col("end") == name.removeprefix("ended_")
    wins = [_side_column("wins", side, rules) for side in (0, 1)]
    first_margin = (pl.col("score_0") - pl.col("score_1")) * (1 - 2 * (pl.col("first") & 1))
    # The first player moves one seat on with each deal, and seats alternate between sides.
    side_0_began = (pl.col("first") - pl.col("index")) % 2 == 0
    derived = {
        "deals": _ONE,
        "units": (pl.col("leg") == 0) & (pl.col("index") == 0),
        "matches": pl.col("last"),
        "unfinished": pl.col("last") & ~wins[0] & ~wins[1],
        "first_margin": first_margin,
        "first_ahead": first_margin > 0,
        "first_wins": pl.when(side_0_began).then(wins[0]).otherwise(wins[1]),
    }
    return derived.get(name, pl.col(name))


class UnitRows:
    """Whole units of one cell, in the order in which they were played."""

    def __init__(self, deals: pl.DataFrame, cell: Cell) -> None:
        self.cell = cell
        self._pooled = owners(cell) == (BOTH,)
        self.single = cell.legs == 1 and not cell.matches
        self._numbers = deals["unit"]
        self.deals = deals.with_columns(
            unit=pl.col("unit").rle_id().cast(pl.Int32),
            last=pl.col("index").shift(-1, fill_value=0) == 0,
        )

    @cached_property
    def base(self) -> pl.Series:
        """Deals in each unit."""
        return self.deals["unit"].rle().struct.field("len").cast(pl.Int64)

    @cached_property
    def _ends(self) -> Integers:
        return np.cumsum(self.base.to_numpy(), dtype=np.int64) - 1

    @property
    def unit_numbers(self) -> pl.Series:
        """Each unit's number within its cell."""
        return self._numbers.gather(self._ends)

    def units(self, owner: int, measures: Iterable[str]) -> pl.DataFrame:
        """A row for each unit, with the sums that these measures and their bases need."""
        names = dict.fromkeys(name for m in measures for name in (column_of(m), base_of(m)))
        deals = self.deals.select(**{name: self._column(name, owner) for name in names})
        units = deals if self.single else pl.DataFrame([by_unit(y, self._ends) for y in deals])
        narrow = not self.cell.matches and len(deals) <= _NARROW_ROWS // self.cell.legs
        wide = pl.Int64 if narrow else pl.Int128
        return pl.DataFrame([y.cast(pl.Int16 if y.dtype in _TINY else wide) for y in units])

    def _column(self, name: str, owner: int) -> pl.Expr:
        rules = self.cell.rules
        if owner == TABLE:
            return _table_column(name, rules)
        seated = _side_column(name, owner, rules)
        if self.cell.legs == 1:
            return seated
        swapped = _side_column(name, 1 - owner, rules)
        return pl.when(pl.col("leg") == 0).then(seated).otherwise(swapped)

    def sides(self, *names: str) -> pl.DataFrame:
        """A row for each side of each deal, with its `unit` and `owner`."""
        return pl.concat(
            self.deals.select(
                "unit",
                owner=pl.lit(BOTH if self._pooled else owner, pl.Int8),
                **{name: self._column(name, owner) for name in names},
            )
            for owner in (0, 1)
        ).rechunk()

    def locate(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Melds or captures, with their deal's `row`, their `unit` and their `owner`."""
        numbers = self.deals["deal"].to_numpy()
        row_of = np.zeros(numbers[-1] - numbers[0] + 1, np.int32)
        row_of[numbers - numbers[0]] = np.arange(len(numbers))
        row = pl.Series(row_of[rows["deal"].to_numpy() - numbers[0]])
        owner = pl.Series(np.full(len(row), BOTH, np.int8)) if self._pooled else rows["side"]
        if self.cell.legs == 2 and not self._pooled:
            owner ^= self.deals["leg"].gather(row)
        unit = row if self.single else self.deals["unit"].gather(row)
        return rows.drop("deal").hstack(
            [row.alias("row"), unit.alias("unit"), owner.alias("owner")]
        )

    def add_sums(self, located: pl.DataFrame, values: Mapping[str, pl.Series]) -> None:
        """Add up values of located rows for each deal and side, as new columns of the deals."""
        count = len(self.deals)
        place = located["side"].to_numpy().astype(np.intp) * count + located["row"].to_numpy()
        for name, column in values.items():
            sums = np.bincount(place, column.to_numpy(), 2 * count).astype(np.int16)
            self.deals = self.deals.hstack(
                [pl.Series(f"{name}_0", sums[:count]), pl.Series(f"{name}_1", sums[count:])]
            )

    def keyed(self, rows: pl.DataFrame, key: pl.Series) -> Keyed:
        """Rows to count on the base of their owner's deals. Without one they are the table's."""
        if "owner" not in rows.columns:
            return Keyed(
                rows["unit"], pl.Series(np.full(len(rows), TABLE, np.int8)), key, self.base
            )
        return Keyed(rows["unit"], rows["owner"], key, self.base * (2 if self._pooled else 1))
