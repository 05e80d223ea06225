"""A comparison's tables and notes in words, for the terminal and the page alike."""

import math
from collections.abc import Iterator
from typing import Any

import polars as pl

from simkit.inputs.messages import counted
from simkit.policies.policy import Policy
from simkit_analysis.comparing import verdicts
from simkit_analysis.comparing.comparison import Comparison
from simkit_analysis.comparing.design import design_of
from simkit_analysis.stats.intervals import Estimate
from simkit_analysis.tables.names import own_names
from simkit_analysis.tables.numbers import Shown, TextTable, margin_shown, show

MOST_CYCLES = 5
_NAME = 16
_PILES = "Captured piles: the points in the piles that it took, less those in its opponent's."


def text_tables(comparison: Comparison, width: int) -> Iterator[TextTable]:
    """What the terminal shows. A field's tables are too wide there for all their intervals."""
    if len(comparison.policies) == 2:
        yield pair_parts(comparison)
        return
    yield ranking(comparison)
    if comparison.against is None:
        yield from _matrix(comparison, width)
    yield _brief(ranking_parts(comparison), rated_parts(comparison))


def field(comparison: Comparison) -> dict[str, Policy]:
    """The policies by name."""
    played = zip(design_of(comparison.run).pairings, comparison.run.cells, strict=True)
    return {
        comparison.policies[place]: policy
        for pairing, cell in played
        for place, policy in zip(pairing, cell.policies, strict=True)
    }


def entries(comparison: Comparison) -> list[str]:
    """Best first, and without the policy that they all played against."""
    return [name for name in comparison.ranking["policy"] if name != comparison.against]


def leading_pairing(comparison: Comparison) -> dict[str, Any]:
    """The row of `pairs` for the best entry, and the second best or the one that all played."""
    names = {entries(comparison)[0], comparison.against or entries(comparison)[1]}
    return next(row for row in comparison.pairs.to_dicts() if {row["a"], row["b"]} == names)


def own(comparison: Comparison) -> set[str]:
    return own_names(list(field(comparison).items()))


def ranks_discards(comparison: Comparison) -> bool:
    """Whether the entries are several, and differ in nothing but the discard."""
    policies = field(comparison)
    first, *others = (policies[name] for name in entries(comparison))
    alike = all((other.take, other.play) == (first.take, first.play) for other in others)
    return alike and any(other.discard != first.discard for other in others)


def ranking(comparison: Comparison) -> TextTable:
    yours = own(comparison)
    rows: list[list[str | Shown]] = [
        [str(row["tier"]), row["policy"], *margin_shown(row)]
        for row in comparison.ranking.to_dicts()
    ]
    title = "Ranking of discard strategies" if ranks_discards(comparison) else "Ranking"
    header = ["tier", "policy", *_headings(comparison)]
    if yours:
        header, rows = [*header, ""], [[*row, "yours" if row[1] in yours else ""] for row in rows]
    return TextTable(
        f"{title}, against {comparison.against}" if comparison.against else title,
        header,
        rows,
        labels=2,
        note="Each tier is above the next. Tiers and intervals hold all at once, at 95%.",
    )


def leading_differences(comparison: Comparison) -> pl.DataFrame:
    """Those of the best entry from each other one."""
    return comparison.differences.filter(pl.col("a") == pl.col("a").first())


def difference_verdicts(comparison: Comparison) -> list[str]:
    """Of the two best entries."""
    first = comparison.differences.head(1).to_dicts()
    return [verdicts.of_difference(row, str(comparison.against)) for row in first]


def differences(comparison: Comparison, frame: pl.DataFrame) -> TextTable:
    rows: list[list[str | Shown]] = []
    for row in frame.to_dicts():
        gain = [row[name] for name in frame.columns if name.startswith("win_gain")]
        wins = [show(Estimate.of_finite(*gain), percent=True, signed=True)] if gain else []
        rows.append([row["a"], row["b"], *wins, *margin_shown(row)])
    return TextTable(
        f"How much better one does than another against {comparison.against}",
        ["policy", "less", *_headings(comparison)],
        rows,
        labels=2,
        note="Both had the same cards. The intervals hold all at once, at 95%.",
    )


def pairs(comparison: Comparison) -> TextTable:
    rows: list[list[str | Shown]] = [
        [row["a"], row["b"], *margin_shown(row)] for row in comparison.pairs.to_dicts()
    ]
    note = "The intervals hold all at once, at 95%."
    return TextTable("Every pairing", ["policy", "against", *_headings(comparison)], rows, 2, note)


def pair_parts(comparison: Comparison) -> TextTable:
    """The parts of the only pairing's margin, from the side of the policy that leads."""
    parts = _leader_parts(comparison)
    rows: list[list[str | Shown]] = [[row["part"], *margin_shown(row)] for row in parts.to_dicts()]
    total = comparison.ranking.select("margin", "low", "high").filter(
        comparison.ranking["policy"] == parts["policy"][0]
    )
    return TextTable(
        f"Where the margin of {parts['policy'][0]} comes from",
        ["part", "points a deal (95% interval)"],
        [*rows, ["In all", *margin_shown(total.row(0, named=True))]],
        note=_PILES,
    )


def ranking_parts(comparison: Comparison) -> TextTable:
    parts = rated_parts(comparison)
    rows: list[list[str | Shown]] = [
        [str(policy), *(margin_shown(row)[0] for row in its.to_dicts())]
        for (policy,), its in parts.group_by("policy", maintain_order=True)
    ]
    return TextTable(
        "Where each policy's margin comes from, in points a deal",
        ["policy", *parts["part"].unique(maintain_order=True)],
        rows,
    )


def rated_parts(comparison: Comparison) -> pl.DataFrame:
    """The parts of the margins that say something: not those of a yardstick, nor a mirror image."""
    if len(comparison.policies) == 2:
        return _leader_parts(comparison)
    return comparison.ranking_parts.filter(pl.col("policy").ne_missing(comparison.against))


def cycles(comparison: Comparison) -> list[str]:
    named = [f"A cycle: {verdicts.of_cycle(ring)}" for ring in comparison.cycles[:MOST_CYCLES]]
    more = len(comparison.cycles) - MOST_CYCLES
    return named + ([f"There {'is' if more == 1 else 'are'} {more} more."] if more > 0 else [])


def precision(comparison: Comparison) -> str:
    goal, cap = f"±{comparison.precision:g} points", counted(comparison.cap or 0, "pair")
    if comparison.precision_met:
        return f"Play stopped once every margin was within {goal}, with a cap of {cap} each."
    if comparison.run.complete:
        return f"Play stopped at the cap of {cap}, before every margin was within {goal}."
    return f"Play was interrupted before every margin was within {goal}."


def played(comparison: Comparison) -> str:
    run = comparison.run
    fewest, most = min(run.units_played), max(run.units_played)
    words = f"{counted(most, 'pair')} of {run.spec.counted}"
    if fewest < most:
        words = f"{fewest:,} to {words}"
    if len(run.cells) > 1:
        words += f" in each of {len(run.cells)} pairings"
    words += f", {counted(run.deal_count, 'deal')} in all."
    if run.spec.matches and (unfinished := int(comparison.pairs["unfinished"].sum())):
        words += (
            f" Unfinished, and counted as half a win: {counted(unfinished, 'match', 'matches')}."
        )
    return f"{words} {precision(comparison)}" if comparison.precision_met else words


def payoffs(comparison: Comparison) -> dict[tuple[str, str], tuple[float, bool]]:
    """Each policy's lead over each opponent, in points or in win rate, and whether it is clear."""
    columns = ["margin", "low", "high"]
    even = 0.0
    if comparison.run.spec.matches:
        columns, even = ["win_rate", "win_low", "win_high"], 0.5
    found = {}
    for a, b, value, low, high in comparison.pairs.select("a", "b", *columns).rows():
        clear = low is not None and not low <= even <= high
        found[a, b], found[b, a] = (value - even, clear), (even - value, clear)
    return found


def whole_points(points: float) -> str:
    return f"{round(points):+,}".replace("-", "−") if round(points) else "0"


def parts_note(parts: pl.DataFrame) -> str:
    reach = parts.select(((pl.col("high") - pl.col("low")) / 2).max()).item()
    return (
        ""
        if reach is None
        else f"No part's 95% interval reaches over {_up(reach)} points either way."
    )


def payoff_text(comparison: Comparison, lead: float, clear: bool) -> str:
    text = f"{0.5 + lead:.0%}" if comparison.run.spec.matches else whole_points(lead)
    return text if clear else f"({text})"


def payoff_note(comparison: Comparison) -> str:
    matches = comparison.run.spec.matches
    low, high = ("win_low", "win_high") if matches else ("low", "high")
    reach = comparison.pairs.select(((pl.col(high) - pl.col(low)) / 2).max()).item()
    if reach is None:
        return "There was too little play for intervals."
    within = f"{_up(100 * reach)} percentage points" if matches else f"{_up(reach)} points"
    return (
        f"Each figure may be off by up to {within}: no 95% interval reaches further. "
        "One in brackets can't be told from an even game."
    )


def _up(reach: float) -> str:
    return f"{math.ceil(reach):,}" if reach >= 10 else f"{math.ceil(10 * reach) / 10:g}"


def _matrix(comparison: Comparison, width: int) -> Iterator[TextTable]:
    """In as many blocks of columns as it takes to fit."""
    names, found = comparison.ranking["policy"].to_list(), payoffs(comparison)
    labels = [
        f"{place} {name if len(name) <= _NAME else '…' + name[1 - _NAME :]}"
        for place, name in enumerate(names, 1)
    ]
    cells = [
        ["" if a == b else payoff_text(comparison, *found[a, b]) for b in names] for a in names
    ]
    needed = sum(max(map(len, column)) + 2 for column in zip(*cells, strict=True))
    blocks = math.ceil(needed / max(width - max(map(len, labels)), _NAME))
    size = math.ceil(len(names) / blocks)
    title = f"Payoffs: the row's {_headings(comparison)[0]} against the column"
    note = "\n".join([payoff_note(comparison), *(cycles(comparison) or ["No cycle is shown."])])
    for start in range(0, len(names), size):
        stop = min(start + size, len(names))
        yield TextTable(
            "" if start else title,
            ["", *(str(column + 1) for column in range(start, stop))],
            [[label, *row[start:stop]] for label, row in zip(labels, cells, strict=True)],
            note=note if stop == len(names) else "",
        )


def _brief(shown: TextTable, parts: pl.DataFrame) -> TextTable:
    rows: list[list[str | Shown]] = [
        [str(policy), *map(whole_points, its["margin"])]
        for (policy,), its in parts.group_by("policy", maintain_order=True)
    ]
    header = ["\n".join(heading.rsplit(" ", 2)) for heading in shown.header]
    return shown._replace(header=header, rows=rows, note=f"{_PILES}\n{parts_note(parts)}".strip())


def _leader_parts(comparison: Comparison) -> pl.DataFrame:
    return comparison.ranking_parts.filter(policy=entries(comparison)[0])


def _headings(comparison: Comparison) -> list[str]:
    return [*(["matches won"] if comparison.run.spec.matches else []), "points a deal"]
