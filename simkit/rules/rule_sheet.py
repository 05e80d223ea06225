"""A set of rules written out: its † readings, its rows for a table, and a rule file to edit.

A reading is what this program decides where a game's sources are silent or unclear.
"""

import json
import textwrap

import msgspec

from simkit.inputs.messages import key_name, listed, switch_text
from simkit.rules.option import Value, value_text
from simkit.rules.presets import preset
from simkit.rules.ruleset import OPTIONS, Rules, usual_options


def option_readings(rules: Rules) -> dict[str, str]:
    """The options that stand at a preset's † value, each with its sentence."""
    idle = {*rules.changes(), *(["stall_turns"] if rules.stock_end != "single_draws" else [])}
    return {name: text for name, text in preset(rules.game).readings.items() if name not in idle}


def surprises(rules: Rules) -> list[str]:
    """What a house rule leaves as it was, where whoever set it probably expects otherwise."""
    changed = rules.changes()

    def alone(option: str, companion: str) -> bool:
        return option in changed and companion not in changed

    def unless(option: str, switch: str) -> str:
        return f"{key_name(option)} changes nothing unless {switch_text(switch, True)}."

    no_bonus = "earns no bonus in this game. To give it one, set"
    notes = {
        f"A side with every red three still scores {rules.all_red_threes:,} for them, whatever "
        f"{key_name('red_three_points')} is. To change that too, set "
        f"{key_name('all_red_threes')}.": alone("red_three_points", "all_red_threes"),
        f"A canasta of wilds {no_bonus} {key_name('wild_bonus')}.": (
            alone("wild_melds", "wild_bonus") and rules.wild_melds and not rules.wild_bonus
        ),
        f"A samba {no_bonus} {key_name('samba_bonus')}.": (
            alone("runs", "samba_bonus") and rules.runs and not rules.samba_bonus
        ),
        unless("wild_bonus", "wild_melds"): (
            alone("wild_bonus", "wild_melds") and not rules.wild_melds
        ),
    }
    for option in ("samba_bonus", "capture_with_run", "top_onto_run"):
        notes[unless(option, "runs")] = alone(option, "runs") and not rules.runs
    return [note for note, holds in notes.items() if holds]


def readings(rules: Rules) -> list[str]:
    """The † readings that bear on play under these rules, a sentence each."""
    renews = rules.lay_down
    single_draws = rules.stock_end == "single_draws"
    free_wilds = rules.after_canasta == "any"
    general = {
        "The first card of the pile stays, even a wild or a three.": rules.upcard == "any",
        "The wilds in a group may outnumber its naturals.": (
            (rules.max_wilds > 2 or free_wilds) and not rules.naturals_per_wild
        ),
        "A group needs its naturals for each wild at every size, also as a canasta.": (
            rules.naturals_per_wild > 0
        ),
        "A side has several wild melds only if it may have several groups of a rank.": (
            rules.wild_melds
        ),
        "The top card may go onto a run whenever the stock allows a capture, and never has to.": (
            rules.top_onto_run and rules.runs
        ),
        "A black three in the hand costs its penalty however the deal ends.": (
            rules.black_three_penalty != 5
        ),
        f"A group needs {rules.canasta_size - rules.max_wilds} naturals before it takes "
        "any number of wilds.": free_wilds,
        "A wild added to a clean canasta makes it dirty.": (
            rules.wilds_on_canasta
            and (free_wilds or (rules.after_canasta == "grows" and rules.max_wilds > 0))
        ),
        "Only the points of the tabled cards count towards an opening.": True,
        "A player who doesn't go out must keep a card after discarding.": True,
        "A wild or a black three blocks the pile only while it lies on top.": True,
        "The top card and the pair that captures it may go onto a group already tabled.": True,
        "A red three that comes with a captured pile is not replaced.": rules.upcard != "none",
        "The stock is renewed as soon as a card is needed, even within a draw.": renews,
        "The pile becomes the new stock unshuffled.": rules.stock_end == "turn_pile",
        "A draw from a stock that can't be renewed may bring fewer cards.": renews,
        "When nothing can be drawn, every player has one turn to lay cards down.": renews,
        "The opening minimum still applies in the lay-down.": renews,
        "A hand emptied in the lay-down earns no bonus for going out.": renews,
        "With no stock left, any top card of the pile may be drawn.": single_draws,
        "A deal in which single draws lead to no play ends as stalled.": single_draws,
        "A draw that brings nothing but red threes ends the turn.": True,
        "In a match, the first turn passes to the next seat with each deal.": True,
        "A match that is level at or above the target goes on for another deal.": True,
    }
    return [*option_readings(rules).values(), *(text for text, holds in general.items() if holds)]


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
