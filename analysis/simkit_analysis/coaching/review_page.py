"""The page of a review, on which a deal is stepped through turn by turn."""

import base64
import hashlib
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from simkit.cards import rank_of, side_of
from simkit.engine.convert import cards_of, listed
from simkit.engine.state import OVER, Table
from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.notation.logs.forgetting import forget, suitless_after, suitless_draw
from simkit.notation.logs.reading import DealLog
from simkit.notation.logs.seat_logs import drawn_from, tables_seen
from simkit.notation.logs.tabled import BothMelds, TabledMelds
from simkit.notation.logs.transcript import ending_told, turn_told
from simkit.notation.positions.card_words import ANY_SUIT
from simkit.store.files import write_whole
from simkit_analysis.coaching.review import scores_of
from simkit_analysis.coaching.review_rows import DealReview
from simkit_analysis.report.position import DrawnPosition, Zone, drawn_table, hand_zone, sorted_fan
from simkit_analysis.report.templates import templates
from simkit_analysis.tables.subjects import game_title

MAX_DEALS = 100


def page_for(source: FilePath, deals: range | None, out: Path | None) -> Path:
    """Within `out`, or within a folder that is reviewed, or beside a file."""
    path = Path("deal" if source == "-" else source)
    numbers = (
        "".join(f"-{number}" for number in dict.fromkeys((deals[0], deals[-1]))) if deals else ""
    )
    if path.is_dir():
        return (out or path) / f"review{numbers}.html"
    return (out or path.parent) / f"{path.stem}-review{numbers}.html"


def write_review(reviews: Iterable[DealReview], file: str | os.PathLike[str]) -> Path:
    """Write one page that needs no other file or network, and return its path."""
    path, text = Path(file), review_html(list(reviews))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path.parent, path.name, text.encode(errors="replace"))
    except OSError as error:
        raise InputError(
            f"Can't write {path}: {error.strerror}. Name a folder with --out."
        ) from error
    return path


def review_html(
    reviews: Sequence[DealReview], links: Sequence[tuple[str, str]] = (), notice: str = ""
) -> str:
    """`links` are pairs of an address and its text."""
    if not 0 < len(reviews) <= MAX_DEALS:
        raise InputError(f"A page holds 1 to {MAX_DEALS} deals.")
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    pages, pieces = templates(__package__), dict[str, int]()
    macros: Any = pages.get_template("position.html").module

    def drawing(table: DrawnPosition) -> list[int]:
        """Turn after turn shows the same cards, so each line of HTML is kept only once."""
        lines = str(macros.position(table)).splitlines()
        return [pieces.setdefault(line, len(pieces)) for line in lines]

    return pages.get_template("review_page.html").render(
        title=game_title(reviews[0].log.rules),
        deals=[_deal(review, drawing) for review in reviews],
        pieces=list(pieces),
        links=links,
        notice=notice,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _deal(review: DealReview, drawing: Callable[[DrawnPosition], list[int]]) -> dict[str, Any]:
    log = review.log
    tables = [table.copied() for table in tables_seen(log)]
    scores = scores_of(log, tables[-1])
    about = {"side": side_of(log.seat or 0), "totals": log.totals, "scores": scores}
    steps = [{"table": drawing(table), "told": told} for table, told in _steps(log, tables)]
    return review.data() | about | {"steps": steps}


def _steps(log: DealLog, tables: list[Table]) -> Iterator[tuple[DrawnPosition, str]]:
    """The table as the mover saw it at its choice, and then as the deal ended."""
    melds = TabledMelds(), TabledMelds()
    for number, turn in enumerate(log.turns):
        before, is_seen = tables[number], log.seat in (None, turn.seat)
        hands = _hands(log, before)
        hands[turn.seat].marks = "moving"
        if turn.take == "stock" and is_seen and number not in log.forgotten:
            drew = sorted_fan(_as_given(drawn_from(before), suitless_draw(log, number)))
            drew.mark((card.name for card in drew.cards), "new")
            drew.marks, drew.caption = "drawn", "the draw"
            hands[turn.seat].fans.append(drew)
        drawn = _table(log, before, melds, hands)
        told = turn_told(turn, before, tables[number + 1], melds[side_of(turn.seat)], is_seen, log)
        yield drawn, f"Seat {turn.seat} {told}."
    is_over = tables[-1].position.phase == OVER
    told = "\n".join(ending_told(log, tables[-1])).strip() if is_over else "The log stops here."
    yield _table(log, tables[-1], melds, _hands(log, tables[-1])), told


def _as_given(cards: Iterable[int], bare: Collection[int]) -> list[int]:
    return [4 * rank_of(card) + ANY_SUIT if card in bare else card for card in cards]


def _hands(log: DealLog, table: Table) -> list[Zone]:
    bare = suitless_after(log, table.position.turns).hand
    held = (_as_given(cards_of(table.hands[seat]), bare) for seat in range(log.rules.players))
    return [
        hand_zone(
            f"Seat {seat} (side {side_of(seat)})",
            cards if log.seat in (None, seat) else (),
            len(cards),
        )
        for seat, cards in enumerate(held)
    ]


def _table(log: DealLog, table: Table, melds: BothMelds, hands: list[Zone]) -> DrawnPosition:
    seat, position = log.seat or 0, forget(log, table).position
    sides = f"Side {side_of(seat)}", f"Side {side_of(seat + 1)}"
    bare = suitless_after(log, position.turns)
    tabled = [[_as_given(meld, bare.melds[side]) for meld in melds[side].cards] for side in (0, 1)]
    pile = _as_given(listed(position.pile), bare.pile)
    return drawn_table(position, log.rules, tabled, hands, seat, sides, pile)
