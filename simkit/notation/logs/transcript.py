"""A deal log told the way a card player would tell it, with each side's score line by line."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from simkit.cards import BLACK_THREE, ENDS, RANK_POINTS, RED_THREE, rank_of, side_of
from simkit.engine.convert import cards_of, counted_in
from simkit.engine.scoring import Score, score_side
from simkit.engine.state import OVER, Position, Table
from simkit.errors import InputError
from simkit.inputs.messages import counted
from simkit.notation.cards import as_given, cards_line, cards_text, is_red_three
from simkit.notation.logs.checking import IllegalDealError
from simkit.notation.logs.reading import parse_log
from simkit.notation.logs.scenes import Scene, scenes_of
from simkit.notation.logs.seat_logs import tables_seen
from simkit.notation.melds import KIND_NAMES, NO_MELDS, canasta_kind
from simkit.notation.model import DealLog, StandIns
from simkit.notation.telling import YOU
from simkit.rules.presets import preset
from simkit.rules.ruleset import Rules

WIDTH = 100
_ENDINGS = {"stock": "The stock has run out.", "stalled": "The deal has stalled."}


class ScoreLine(NamedTuple):
    item: str
    points: int
    why: str
    cards: Sequence[Sequence[int]] = ()
    """The melds or the hands that it counts."""


def score_lines(end: Scene, side: int) -> list[ScoreLine]:
    """The lines that add up to a score. A seat's log without `scores` omits the cards in hand."""
    log, rules, score = end.log, end.log.rules, Score.new()
    score_side(end.table, side, score)
    on_table, in_hand = score.score + score.hand_points, score.hand_points
    if log.seat is not None:  # the hands on this table are made up
        in_hand = on_table - log.scores[side] if log.scores else 0
    size, melds = rules.canasta_size, list(filter(None, end.melds[side]))
    hands = [end.hand(seat) for seat in range(side, rules.players, 2) if log.seat is None]
    kinds = (
        (score.clean, rules.clean_bonus, f"{size} or more cards of a rank, with no wild"),
        (score.dirty, rules.dirty_bonus, f"{size} or more cards of a rank, with a wild"),
        (score.sambas, rules.samba_bonus, f"a run of {size} cards in one suit"),
        (score.wild_canastas, rules.wild_bonus, f"{size} wilds"),
    )
    lines = [
        ScoreLine(
            "cards on the table", score.table_points, "the points of all melded cards", melds
        ),
        *(
            ScoreLine(
                counted(number, name),
                number * bonus,
                f"{bonus:,} each for {what}",
                [meld for meld in melds if canasta_kind(meld, rules) == name],
            )
            for name, (number, bonus, what) in zip(KIND_NAMES, kinds, strict=True)
        ),
        ScoreLine(
            counted(score.red_threes, "red three"),
            score.red_three_points,
            _red_threes(rules, score),
        ),
    ]
    bonus = on_table - sum(line.points for line in lines)
    how = " and doing so concealed" if bonus > rules.going_out_bonus else ""
    lines += [
        ScoreLine(
            "cards in hand",
            -in_hand,
            "the cards that were not melded count minus",
            list(filter(None, hands)),
        ),
        ScoreLine("going out", bonus, f"for emptying a hand first{how}"),
    ]
    return [line for line in lines if line.points]


def legal_part(log: DealLog) -> tuple[DealLog, InputError | None]:
    """The log without its first illegal turn and what follows, or without false scores.

    The fault comes with it, and is raised if no turn is good.
    """
    try:
        *_, table = tables_seen(log)
        check_scores(log, table)
    except IllegalDealError as fault:
        if not fault.turn:
            raise
        return replace(log, turns=log.turns[: fault.turn], end=None, scores=None), fault
    except InputError as fault:
        return replace(log, scores=None), fault
    return log, None


def check_scores(log: DealLog, table: Table) -> None:
    """Refuse the `scores` of a seat's log if no cards in the other hands would give them.

    `table` is the one after the log's last turn.
    """
    if log.seat is None or not log.scores or table.position.phase != OVER:
        return
    rules, position = log.rules, Scene(log, table, NO_MELDS, StandIns()).known()

    def costs(cards: list[int]) -> list[int]:
        ranks = (rank for rank in map(rank_of, cards) if rank != RED_THREE)
        return [rules.black_three_penalty if r == BLACK_THREE else RANK_POINTS[r] for r in ranks]

    known = [counted_in(position.seats[seat].known) for seat in range(rules.players)]
    own = cards_of(table.hands[log.seat])
    unseen = Counter(counted_in(position.hidden) + known[log.seat]) - Counter(own)
    if log.forgotten or log.suitless or any(turn.suitless for turn in log.turns):
        # A stand-in that was picked up may since have been played under its true name.
        unseen += Counter(c for seat, cards in enumerate(known) if seat != log.seat for c in cards)
        known = [[] for _ in known]
    known[log.seat] = own
    sums, secrets, owed = _sums(costs(list(unseen.elements()))), [0, 0], [0, 0]
    for side in (side_of(log.seat), side_of(log.seat + 1)):
        score, seats = Score.new(), range(side, rules.players, 2)
        score_side(table, side, score)
        most = score.score + score.hand_points - sum(sum(costs(known[seat])) for seat in seats)
        secrets[side] = sum(table.hands[seat].size - len(known[seat]) for seat in seats)
        owed[side], possible = most - log.scores[side], sums[secrets[side]]
        if owed[side] not in possible:
            low, high = most - max(possible), most - min(possible)
            allowed = f"give {low:,}" if low == high else f"allow {low:,} to {high:,}"
            gaps = ", but not every number between" if low < log.scores[side] < high else ""
            whose = "your side" if side == side_of(log.seat) else "the other side"
            raise InputError(
                f"{whose} can't have scored {log.scores[side]:,}: the cards {allowed}{gaps}"
            )
    if sum(owed) not in sums[sum(secrets)]:
        raise InputError("the cards that were not seen can't give both of these scores at once")


def _sums(values: list[int]) -> list[set[int]]:
    """For each number of the values, all that so many of them can add up to."""
    sums: list[set[int]] = [{0}]
    for value, copies in Counter(values).items():
        grown = [set[int]() for _ in range(len(sums) + copies)]
        for number, totals in enumerate(sums):
            for more in range(copies + 1):
                grown[number + more].update(total + more * value for total in totals)
        sums = grown
    return sums


def _red_threes(rules: Rules, score: Score) -> str:
    is_each = abs(score.red_three_points) == score.red_threes * rules.red_three_points
    worth = f"{rules.red_three_points:,} each" if is_each else "the bonus for having all of them"
    cover = counted(rules.red_three_cover, "canasta") if rules.red_three_cover else "a meld"
    return worth if score.red_three_points > 0 else f"{worth}, counted minus for lack of {cover}"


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
