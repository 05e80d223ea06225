"""Luck and skill in a comparison, in words."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from simkit_analysis.comparing import wording
from simkit_analysis.comparing.comparison import Comparison
from simkit_analysis.comparing.luck_tally import NOT_KEPT, knows_luck
from simkit_analysis.stats.series import complement
from simkit_analysis.tables.figures import estimate_of
from simkit_analysis.tables.numbers import Shown, TextTable, show

TITLE = "Luck and skill"
NOTE = (
    "These are about ordinary deals, each with new cards. The spread is the standard deviation of "
    "one deal's margin. After the number “to show”, the better policy leads 19 times in 20, and a "
    "dash means that neither is shown to be better."
)
_HEADINGS = {
    "deals_won": "deals won",
    "spread": "spread",
    "deals_to_show": "deals to show",
    "matches_to_show": "matches to show",
}


def figures(comparison: Comparison) -> pl.DataFrame:
    return comparison.pairs.select("a", "b", pl.col(f"^({'|'.join(_HEADINGS)}).*$"))


def table(comparison: Comparison, only: str | None = None) -> TextTable:
    """Every pairing, or those of the one policy, with the better policy first."""
    rows: list[list[str | Shown]] = []
    for row in comparison.pairs.to_dicts():
        if only in (None, row["a"], row["b"]):
            ahead, behind, found = _for_the_better(row)
            rows.append([ahead, behind, *found.values()])
    headings = [heading for name, heading in _HEADINGS.items() if name in comparison.pairs]
    note = NOTE if knows_luck(comparison.run) else f"{NOTE} {NOT_KEPT}"
    return TextTable(TITLE, ["policy", "against", *headings], rows, 2, note)


def sentences(comparison: Comparison) -> list[str]:
    """Of the leading pairing."""
    row = wording.leading_pairing(comparison)
    ahead, behind, found = _for_the_better(row)
    said = [NOT_KEPT]
    if knows_luck(comparison.run):
        spread = _with_noun(found["spread"], "point", "points")
        said = [
            f"{ahead} wins {found['deals_won']} of single deals against {behind}, and one deal's "
            f"margin has a standard deviation of {spread}."
        ]
    if row["deals_to_show"] is not None:
        deals = _with_noun(found["deals_to_show"], "ordinary deal", "ordinary deals")
        said.append(f"It takes {deals} for {ahead} to lead 19 times in 20.")
    if row.get("matches_to_show") is not None:
        matches = _with_noun(found["matches_to_show"], "match", "matches")
        better = row["a" if row["win_rate"] > 0.5 else "b"]
        said.append(f"It takes {matches} for {better} to have won more of them, 19 times in 20.")
    return said


def _for_the_better(row: Mapping[str, Any]) -> tuple[str, str, dict[str, Shown]]:
    found = {
        name: estimate_of({"value": row[name], **{e: row[f"{name}_{e}"] for e in ("low", "high")}})
        for name in _HEADINGS
        if name in row
    }
    ahead, behind = row["a"], row["b"]
    if row["margin"] < 0:
        ahead, behind, found["deals_won"] = behind, ahead, complement(found["deals_won"])
    return ahead, behind, {name: show(e, percent=name == "deals_won") for name, e in found.items()}


def _with_noun(shown: Shown, one: str, many: str) -> str:
    return f"{shown.value} {one if shown.value == '1' else many} ({shown.interval})"
