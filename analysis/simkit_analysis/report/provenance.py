"""What a page ends with: the rules, the policies, and how to play the run again."""

from collections.abc import Sequence

import polars as pl

from simkit.inputs.messages import listed
from simkit.inputs.shells import stored_command_line
from simkit.policies.policy import ROLES, Part
from simkit.rules.rule_sheet import option_rows, readings
from simkit.runs.reading.folder import Run
from simkit_analysis.document.blocks import Block, DataTable, Section, SmallPrint, Verbatim
from simkit_analysis.tables.subjects import policy_names


def provenance(runs: Sequence[Run], names: Sequence[str]) -> Section:
    values = [f"value in {name}" for name in names] if len(runs) > 1 else ["value"]
    header, options = ["option", *values, "meaning"], _options(runs)
    key = "* differs from the game’s preset. † is a reading."
    frame = pl.DataFrame(options, header, orient="row")
    policies = [
        (
            f"{name}, which is {policy.stands_for}" if policy.stands_for else name,
            *map(_part, policy.parts.values()),
        )
        for name, policy in policy_names([cell for run in runs for cell in run.cells])
    ]
    versions = sorted({f"{k} {v}" for run in runs for k, v in run.manifest.versions.items()})
    unclear = "† Readings, where the game’s sources are silent or unclear"
    blocks: list[Block] = [
        DataTable("The options in force", header, options, key, "rules", frame, folded=True),
        Section(unclear, _readings(runs, names), folded=True),
        DataTable("The policies’ parts", ["policy", *ROLES], policies, folded=True),
        *(Verbatim(stored_command_line(r.manifest.command)) for r in runs if r.manifest.command),
        SmallPrint(
            "The same seed, rules and policies give the same deals. Played with "
            f"{', '.join(versions)}. Beside this page, charts/ has each chart as PNG and SVG, and "
            "tables/ has each table as CSV, side by side and with every count."
        ),
    ]
    return Section("Rules, policies and command", blocks)


def _options(runs: Sequence[Run]) -> list[tuple[str, ...]]:
    def values(texts: list[str]) -> str:
        distinct = list(dict.fromkeys(texts))
        return " / ".join(distinct) if len(distinct) <= 4 else f"{distinct[0]} … {distinct[-1]}"

    rule_sets = [list(dict.fromkeys(cell.rules for cell in run.cells)) for run in runs]
    sheets = [[option_rows(rules) for rules in sets] for sets in rule_sets]
    players = [values([str(rules.players) for rules in sets]) for sets in rule_sets]
    return [("players", *players, "Players at the table.")] + [
        (row.name, *(values([sheet[place].marked for sheet in run]) for run in sheets), row.meaning)
        for place, row in enumerate(sheets[0][0])
    ]


def _readings(runs: Sequence[Run], names: Sequence[str]) -> list[str]:
    """Each reading once, with the runs or the settings that it holds in, if not in all."""
    holders: dict[str, dict[str, None]] = {}
    for run, name in zip(runs, names, strict=True):
        by_rules = {rules: readings(rules) for rules in {cell.rules for cell in run.cells}}
        each = [by_rules[cell.rules] for cell in run.cells]
        for sentence in dict.fromkeys(sentence for own in each for sentence in own):
            cells = [cell for cell, own in enumerate(each) if sentence in own]
            if len(cells) < len(each):
                labels = [run.spec.labels[cell] for cell in cells]
                where = listed(labels, "and") if len(labels) <= 3 else f"{len(labels)} settings"
                sentence = f"Only at {where}: {sentence}"
            holders.setdefault(sentence, {})[name] = None
    return [
        sentence if len(where) == len(runs) else f"{sentence} ({', '.join(where)})"
        for sentence, where in holders.items()
    ]


def _part(part: Part) -> str:
    settings = ", ".join(
        f"{name} = {value:.4g}" if isinstance(value, float) else f"{name} = {str(value).lower()}"
        for name, value in part.parameters.items()
    )
    if part.network:
        settings = ", ".join(filter(None, [f"network {part.network.digest[:16]}", settings]))
    return f"{part.name} ({settings})" if settings else part.name
