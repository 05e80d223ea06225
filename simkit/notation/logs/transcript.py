"""A deal log told the way a card player would tell it."""

import textwrap
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping

from simkit.cards import ENDS, RED_THREE, card_name, rank_of, side_of
from simkit.engine.convert import cards_of, listed
from simkit.engine.state import OVER, Options, Position, Table
from simkit.engine.worlds import FORGOTTEN
from simkit.inputs.messages import counted
from simkit.notation.logs.forgetting import forget, suitless_after, suitless_draw
from simkit.notation.logs.reading import DealLog, Turn, in_hand_order, parse_log
from simkit.notation.logs.score_sheet import score_lines
from simkit.notation.logs.seat_logs import tables_seen
from simkit.notation.logs.suitless import rank_name
from simkit.notation.logs.tabled import BothMelds, TabledMelds, canasta_kind, meld_name
from simkit.rules.presets import preset

WIDTH = 100
_ENDINGS = {"stock": "The stock has run out.", "stalled": "The deal has stalled."}


def cards_text(cards: Iterable[int], bare: Collection[int] = ()) -> str:
    """The cards in the order of a hand. Those in `bare` are named without their suits."""
    return " ".join(name_of(card, bare) for card in in_hand_order(cards))


def _wrapped(text: str, indent: int) -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent=" " * indent)


def transcript_of(log: DealLog | Mapping[str, object]) -> str:
    """Raises `InputError` if the deal is illegal."""
    log = log if isinstance(log, DealLog) else parse_log(log)
    tables = [table.copied() for table in tables_seen(log)]
    melds = TabledMelds(), TabledMelds()
    lines = list(_start(log, tables[0]))
    for number, turn in enumerate(log.turns):
        before, after = tables[number : number + 2]
        is_seen = log.seat in (None, turn.seat)
        told = turn_told(turn, before, after, melds[side_of(turn.seat)], is_seen, log)
        lines.append(_wrapped(f"{number:4}  seat {turn.seat}  {told}.", 14))
        if turn.plays and after.hands[turn.seat].size and is_seen:
            bare = suitless_after(log, number + 1).hand
            held = cards_text(cards_of(after.hands[turn.seat]), bare)
            lines.append(_wrapped(f"{'':14}Holds {held}.", 14))
    if tables[-1].position.phase == OVER:
        lines += ending_told(log, tables[-1], melds)
    return "\n".join(lines)


def turn_told(
    turn: Turn,
    before: Table,
    after: Table,
    melds: TabledMelds,
    is_seen: bool,
    log: DealLog | None = None,
) -> str:
    """It makes the turn's plays on the side's `melds`. It hides what the `log` made up."""
    is_forgotten = bool(log and before.position.turns in log.forgotten)
    before = forget(log, before) if log and log.forgotten else before
    number, pile, drawn, tabled = before.position.turns, set[int](), set[int](), set[int]()
    if log and log.seat is not None:  # the cards that were given without suits
        pile, drawn = suitless_after(log, number).pile, suitless_draw(log, number)
        tabled = suitless_after(log, number + 1).melds[side_of(turn.seat)]
    told = [_take(turn, before, after, is_seen and not is_forgotten, pile, drawn)]
    told += _plays(turn, melds, before.position.rules, tabled)
    if turn.discard is not None:
        told.append(
            f"discards {name_of(FORGOTTEN if is_forgotten else turn.discard, turn.suitless)}"
        )
    return "; ".join(told)


def name_of(card: int, bare: Collection[int] = ()) -> str:
    if card == FORGOTTEN:
        return "?"
    return rank_name(card) if card in bare else card_name(card)


def _start(log: DealLog, table: Table) -> Iterator[str]:
    rules = log.rules
    changes = "".join(f", {name} = {value}" for name, value in rules.changes().items())
    yield _wrapped(f"{preset(rules.game).title} for {rules.players} players{changes}.", 0)
    for side in (0, 1):
        seats = ", ".join(map(str, range(side, rules.players, 2)))
        minimum = table.position.sides[side].has.minimum
        seats = f"seats {seats}" if rules.players > 2 else f"seat {seats}"
        yield f"Side {side} ({seats}) has {log.totals[side]:,}, and needs {minimum} to open."
    yield ""
    for seat, dealt in enumerate(log.hands):
        held = cards_text(cards_of(table.hands[seat]), log.suitless)
        if log.seat not in (None, seat):
            held, dealt = "not seen", (*log.red_threes, *[()] * rules.players)[seat]
        threes = cards_text((card for card in dealt if rank_of(card) == RED_THREE), log.suitless)
        yield _wrapped(f"Seat {seat}: {held}{threes and f'  (dealt {threes})'}", 8)
    pile = [name_of(card, log.suitless) for card in listed(forget(log, table).position.pile)]
    yield f"Pile: {' '.join(pile) or 'empty'}\n\nturn"


def _take(
    turn: Turn,
    before: Table,
    after: Table,
    is_seen: bool,
    bare_pile: Collection[int],
    bare_drawn: Collection[int],
) -> str:
    pile = [name_of(card, bare_pile) for card in listed(before.position.pile)]
    if turn.take == "pile":
        return f"captures {counted(len(pile), 'card')} ({' '.join(pile[::-1])})"
    if turn.take == "top":
        return f"takes the top card, {pile[-1]}"
    if turn.take == "none":
        return "takes nothing"
    used = [card for play in turn.plays for card in play.cards]
    used += [] if turn.discard is None else [turn.discard]
    drawn = Counter(cards_of(after.hands[turn.seat]) + used)
    drawn.subtract(cards_of(before.hands[turn.seat]))
    told = f"draws {cards_text(drawn.elements(), bare_drawn) or 'no card'}" if is_seen else "draws"
    side = side_of(turn.seat)
    threes = after.position.sides[side].has.red_threes - before.position.sides[side].has.red_threes
    if threes:
        told += f" and lays out {'a red three' if threes == 1 else f'{threes} red threes'}"
    if after.position.renewed != before.position.renewed:
        told = f"makes the pile of {len(pile)} a new stock, {told}"
    return told


def _plays(turn: Turn, melds: TabledMelds, rules: Options, bare: Collection[int]) -> Iterator[str]:
    for play in turn.plays:
        cards = cards_text(play.cards, turn.suitless)
        told, was = f"melds {cards}", ""
        if play.kind != "meld":
            grown = melds.cards[play.to]
            shows_suit = not set(play.cards) <= set(turn.suitless)
            name, was = meld_name(grown, () if shows_suit else bare), canasta_kind(grown, rules)
            told = f"adds {cards} to {name}"
            if play.kind == "join":
                told = f"joins {cards_text(melds.cards[play.source], bare)} to {name}"
        now = canasta_kind(melds.cards[melds.make(play)], rules)
        yield told if now == was else f"{told} ({now})"


def how_it_ended(position: Position, mover: str) -> str:
    out = f"{mover} goes out{' concealed' if position.concealed else ''}."
    return _ENDINGS.get(ENDS[position.end], out)


def ending_told(log: DealLog, table: Table, melds: BothMelds | None = None) -> Iterator[str]:
    """Each side's score, and under it any `melds`."""
    yield "\n" + how_it_ended(table.position, f"Seat {table.position.seat}")
    less = ", less the cards in hand" if log.seat is not None and not log.scores else ""
    for side in (0, 1):
        lines = score_lines(log, table, side)
        yield f"\nSide {side} scores {sum(line.points for line in lines):,}{less}"
        yield from (f"  {line.points:+7,}  {line.item}" for line in lines)
        if melds:
            bare = suitless_after(log, len(log.turns)).melds[side]
            tabled = " | ".join(cards_text(meld, bare) for meld in melds[side])
            yield _wrapped(f"  Melds: {tabled or 'none'}", 9)
