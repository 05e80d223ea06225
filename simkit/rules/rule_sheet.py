"""A set of rules written out: as rows for a table, and as a rule file to edit."""

import json
import textwrap

import msgspec

from simkit.inputs.messages import listed
from simkit.rules.option import Value, value_text
from simkit.rules.presets import preset
from simkit.rules.readings import option_readings
from simkit.rules.ruleset import OPTIONS, Rules, usual_options


class OptionRow(msgspec.Struct, frozen=True):
    """One option as it stands in a set of rules."""

    name: str
    value: Value
    preset: Value
    meaning: str
    range: str
    reading: str | None
    """Why the value has a †, if it has one."""

    @property
    def marked(self) -> str:
        """The value, with † for a reading or * for a change from the preset."""
        mark = "†" if self.reading else "*" if self.value != self.preset else ""
        return value_text(self.value) + mark


def option_rows(rules: Rules) -> list[OptionRow]:
    """Every option with its value and its meaning."""
    usual = usual_options(rules.game, rules.players)
    marked = option_readings(rules)
    return [
        OptionRow(
            name, getattr(rules, name), usual[name], about.meaning, about.allowed, marked.get(name)
        )
        for name, about in OPTIONS.items()
    ]


def rules_toml(rules: Rules) -> str:
    """A commented rule file that `load_rules` reads back as these rules.

    Options at their preset value are commented out, so that they follow the table size.
    """
    game = preset(rules.game)
    blocks = [
        _comment(
            f"House rules for {game.title}. To change an option, remove the # before its name "
            "and set its value. Then give this file in place of the game: simkit run FILE"
        ),
        f'game = "{rules.game}"',
        f"{_comment(f'Players at the table: {listed(game.table_sizes)}.')}\n"
        f"players = {rules.players}",
    ]
    for row in option_rows(rules):
        reading = " The sources leave this open." if row.reading else ""
        about = _comment(f"{row.meaning} ({row.range}){reading}")
        value = json.dumps(row.value) if isinstance(row.value, str) else value_text(row.value)
        blocks.append(f"{about}\n{'# ' if row.value == row.preset else ''}{row.name} = {value}")
    return "\n\n".join(blocks) + "\n"


def _comment(text: str) -> str:
    return textwrap.fill(text, 100, initial_indent="## ", subsequent_indent="## ")
