"""The values that a question is about, a batch at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from simkit.errors import InputError
from simkit.expressions.reading import Expression, columns_in, read_condition, read_expression
from simkit.inputs.messages import quoted
from simkit.inputs.values import parse_name
from simkit.runs.reading.derived import schema_of
from simkit.runs.reading.folder import Run

TABLES = ("deals", "sides", "turns", "matches", "melds", "captures", "discards")
MAX_GROUPS = 200
MAX_GROUPINGS = 8


@dataclass(frozen=True)
class Query:
    """A question that has been read, for one run."""

    run: Run
    table: str
    columns: list[str]
    value: Expression
    condition: Expression
    groups: list[Expression]

    @property
    def keys(self) -> dict[str, pl.DataType]:
        """The columns of a batch that together name a row's group."""
        return {f"group_{at}": group.kind for at, group in enumerate(self.groups)}

    def batches(self) -> Iterator[tuple[int, pl.DataFrame]]:
        """A cell's number, and whole units of it as the `keys`, `unit` and the value `y`."""
        keys, seen = self.keys, set()
        for batch in filter(len, self.run.batches(self.table, self.columns)):
            groups = {key: group.expr for key, group in zip(keys, self.groups, strict=True)}
            rows = (
                batch.lazy().filter(self.condition.expr).with_columns(y=self.value.expr, **groups)
            )
            found = rows.select(
                # Adding 0 makes -0 and 0 one group.
                *(pl.col(key) + 0.0 if kind.is_float() else key for key, kind in keys.items()),
                "unit",
                pl.col("y").cast(pl.Float64),
            ).collect()
            seen |= {*found.drop_nulls("y").select(*keys).unique().head(MAX_GROUPS + 1).rows()}
            if len(seen) > MAX_GROUPS:
                by = " with ".join(quoted(group.text) for group in self.groups)
                raise InputError(
                    f"{by} makes more than {MAX_GROUPS} groups. Put its values in bands, as in: "
                    "floor(score / 500) * 500"
                )
            yield batch["cell"][0], found


def read_query(
    run: Run, expression: str, of: str | None, where: str | None, by: Sequence[str]
) -> Query:
    if len(by) > MAX_GROUPINGS:
        raise InputError(f"Group by at most {MAX_GROUPINGS} things, not {len(by)}.")
    texts = [text for text in (expression, where, *by) if text is not None]
    named = {name for text in texts for name in columns_in(text)}
    if of:
        table = parse_name(of, TABLES, "table")
    else:
        whole = next((table for table in TABLES if named <= {*schema_of(table)}), None)
        table = whole or max(TABLES, key=lambda table: len(named & {*schema_of(table)}))
    run.batches(table)  # which refuses a table that the run can't give
    schema = schema_of(table)
    value = read_expression(expression, schema)
    if not (value.kind.is_numeric() or value.kind == pl.Boolean):
        raise InputError(
            f"Can't use {quoted(expression)}: it is neither a number nor true or false. "
            "Group by it with --by"
        )
    return Query(
        run,
        table,
        sorted(named & {*schema} | {"cell", "unit"}),
        value,
        read_condition("true" if where is None else where, schema),
        [read_expression(text, schema) for text in by or ["0"]],
    )
