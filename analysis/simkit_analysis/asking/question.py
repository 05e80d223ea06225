"""The values that a question is about, a batch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.inputs.values import parse_name
from simkit.runs.reading.expressions import Expression, columns_in, read_condition, read_expression
from simkit.runs.reading.folder import Run, schema_of

TABLES = ("deals", "sides", "turns", "matches")
MAX_GROUPS = 200


@dataclass(frozen=True)
class Question:
    run: Run
    table: str
    columns: list[str]
    value: Expression
    condition: Expression
    group: Expression

    def batches(self) -> Iterator[tuple[int, pl.DataFrame]]:
        """A cell's number, and whole units of it as `group`, `unit` and the value `y`."""
        key, seen = pl.col("group"), set()
        for batch in self.run.batches(self.table, self.columns):
            rows = self.condition.add_to(batch.lazy(), "met").filter("met")
            rows = self.group.add_to(self.value.add_to(rows, "y"), "group")
            found = rows.select(
                key + 0.0 if self.group.kind.is_float() else key,  # so that -0 is 0
                "unit",
                pl.col("y").cast(pl.Float64),
            ).collect()
            seen |= {*found.drop_nulls("y")["group"].unique().head(MAX_GROUPS + 1)}
            if len(seen) > MAX_GROUPS:
                raise InputError(
                    f"{quoted(self.group.text)} makes more than {MAX_GROUPS} groups. Put its "
                    "values in bands, as in: floor(score / 500) * 500"
                )
            yield batch["cell"][0], found


def read_question(
    run: Run, expression: str, of: str | None, where: str | None, by: str | None
) -> Question:
    texts = [text for text in (expression, where, by) if text is not None]
    named = {name for text in texts for name in columns_in(text)}
    if of:
        table = parse_name(of, TABLES, "table")
    else:
        table = max(TABLES, key=lambda table: len(named & {*schema_of(table)}))
    schema = schema_of(table)
    value = read_expression(expression, schema, row_by_row=True)
    if not (value.kind.is_numeric() or value.kind == pl.Boolean):
        raise InputError(
            f"Can't use {quoted(expression)}: it is neither a number nor true or false. "
            "Group by it with --by"
        )
    return Question(
        run,
        table,
        sorted(named & {*schema} | {"cell", "unit"}),
        value,
        read_condition("true" if where is None else where, schema, row_by_row=True),
        read_expression("0" if by is None else by, schema, row_by_row=True),
    )
