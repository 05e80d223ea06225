"""The one screen that a run ends with."""

from typing import TYPE_CHECKING

from simkit_cli import output

if TYPE_CHECKING:
    import polars as pl

    from simkit.runs.reading.folder import Run

_NUMBERS = ("value", "low", "high", "count", "of", "unit")


def summary_data(run: "Run") -> dict[str, object]:
    """The summary as JSON values: `sides` holds sides 0 and 1, and `both` their average."""
    from simkit_analysis.tables.summary import summary

    frame, cell = summary(run), run.cells[0]

    def figures(side: str) -> dict[str, object]:
        rows = frame.filter(side=side).iter_rows(named=True)
        return {row["name"]: {key: row[key] for key in _NUMBERS} for row in rows}

    return {
        "folder": run.path,
        "game": cell.rules.game,
        "players": cell.rules.players,
        "rules": cell.rules.changes(),
        "policies": cell.names,
        "seed": cell.seed,
        "deals": run.deal_count,
        "matches": sum(run.units_played) if cell.matches else None,
        "complete": run.complete,
        "sides": [figures("0"), figures("1")],
        "both": figures("both") or None,
        "table": figures(""),
    }


def print_summary(run: "Run") -> None:
    import polars as pl

    from simkit_analysis.tables.summary import description, shortfall, summary

    frame = summary(run)
    output.print_text(" ".join([description(run), shortfall(run)]).strip())
    sides = frame.filter(pl.col("side") != "")
    if "both" in sides["side"]:  # pooled, the two sides win half the matches by definition
        sides = sides.filter((pl.col("side") == "both") & (pl.col("name") != "wins"))
    _print_figures("For one side", sides)
    _print_figures("At the table", frame.filter(side=""))


def _print_figures(heading: str, frame: "pl.DataFrame") -> None:
    from simkit_analysis.tables.figures import shown

    subjects = frame["subject"].unique(maintain_order=True).to_list()
    rows: dict[str, list[str]] = {}
    for row in frame.iter_rows(named=True):
        text = shown(row)
        rows.setdefault(row["figure"], []).extend([text.value, text.interval])
    names = subjects if len(subjects) > 1 else [""]
    output.print_text()
    output.print_table(
        [heading.ljust(23), *(text for name in names for text in (name, "95% interval"))],
        [[label, *cells] for label, cells in rows.items()],
        align="l" + "rl" * len(names),
    )
