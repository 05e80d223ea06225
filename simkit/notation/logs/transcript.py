"""A deal log told the way a card player would tell it."""

import textwrap
from collections.abc import Iterator, Mapping
from itertools import pairwise

from simkit.cards import ENDS
from simkit.engine.state import Position
from simkit.notation.cards import as_given, cards_line, cards_text, is_red_three
from simkit.notation.logs.reading import parse_log
from simkit.notation.logs.scenes import Scene, scenes_of
from simkit.notation.logs.score_sheet import score_lines
from simkit.notation.model import DealLog
from simkit.notation.telling import YOU
from simkit.rules.presets import preset

WIDTH = 100
_ENDINGS = {"stock": "The stock has run out.", "stalled": "The deal has stalled."}


def _wrapped(text: str, indent: int) -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent=" " * indent)


def transcript_of(log: DealLog | Mapping[str, object]) -> str:
    """Tell a deal turn by turn, or raise `InputError` if it is illegal."""
    scenes = list(scenes_of(log if isinstance(log, DealLog) else parse_log(log)))
    lines = list(_start(scenes[0]))
    for scene, after in pairwise(scenes):
        seat = scene.turn.seat
        lines.append(_wrapped(f"{scene.number:4}  seat {seat}  {scene.told()}.", 14))
        if scene.turn.plays and scene.log.seat in (None, seat) and (held := after.hand(seat)):
            lines.append(_wrapped(f"{'':14}Holds {cards_text(held)}.", 14))
    return "\n".join([*lines, *ending_told(scenes[-1])] if scenes[-1].is_over else lines)


def _start(scene: Scene) -> Iterator[str]:
    log, rules = scene.log, scene.log.rules
    changes = "".join(f", {name} = {value}" for name, value in rules.changes().items())
    yield _wrapped(f"{preset(rules.game).title} for {rules.players} players{changes}.", 0)
    for side in (0, 1):
        seats = ", ".join(map(str, range(side, rules.players, 2)))
        minimum = scene.table.position.sides[side].has.minimum
        seats = f"seats {seats}" if rules.players > 2 else f"seat {seats}"
        yield f"Side {side} ({seats}) has {log.totals[side]:,}, and needs {minimum} to open."
    yield ""
    for seat, dealt in enumerate(log.hands):
        held = cards_text(scene.hand(seat))
        if log.seat not in (None, seat):
            held, dealt = "not seen", (*log.red_threes, *[()] * rules.players)[seat]
        threes = cards_text(as_given(filter(is_red_three, dealt), log.suitless))
        yield _wrapped(f"Seat {seat}: {held}{threes and f'  (dealt {threes})'}", 8)
    yield f"Pile: {cards_line(scene.pile) or 'empty'}\n\nturn"


def how_it_ended(position: Position, mover: str) -> str:
    goes = "go" if mover == YOU else "goes"
    out = f"{mover} {goes} out{' concealed' if position.concealed else ''}."
    return _ENDINGS.get(ENDS[position.end], out)


def ending_told(end: Scene) -> Iterator[str]:
    """The lines that tell how a deal ended, with each side's score and melds."""
    yield "\n" + how_it_ended(end.table.position, f"Seat {end.table.position.seat}")
    less = ", less the cards in hand" if end.log.seat is not None and not end.log.scores else ""
    for side, melds in enumerate(end.melds):
        lines = score_lines(end, side)
        yield f"\nSide {side} scores {sum(line.points for line in lines):,}{less}"
        yield from (f"  {line.points:+7,}  {line.item}" for line in lines)
        yield _wrapped(f"  Melds: {' | '.join(map(cards_text, filter(None, melds))) or 'none'}", 9)
