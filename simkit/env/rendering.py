"""Showing a table as text."""

from simkit.env.table_batch import TableBatch
from simkit.errors import InputError
from simkit.inputs.values import parse_name
from simkit.notation.positions.writing import position_text

RENDER_MODES = ["ansi", "human"]


class RenderModeError(InputError, TypeError):
    """A mode that there isn't. Stable-Baselines3 does without pictures only after a `TypeError`."""


def render_mode_from(mode: str | None) -> str | None:
    try:
        return mode and parse_name(mode, RENDER_MODES, "render mode")
    except InputError as error:
        raise RenderModeError(str(error)) from None


def rendered(tables: TableBatch, mode: str | None) -> str | None:
    """What the seat to move knows, in the form of a position file. `human` prints it instead."""
    position = tables.dealt(0).table.position
    text = f"# player_{position.seat}, turn {position.turns}\n"
    text += position_text(position, tables.rules)
    if mode != "human":
        return text
    print(text)
    return None
