"""The page of a review, on which a deal is stepped through turn by turn."""

import base64
import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from simkit.cards import side_of
from simkit.engine.convert import cards_of, listed
from simkit.engine.state import OVER, Table
from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.logs.forgetting import forget
from simkit.logs.reading import DealLog, in_hand_order
from simkit.logs.recording import names
from simkit.logs.seat_logs import drawn_from, tables_seen
from simkit.logs.tabled import BothMelds, TabledMelds
from simkit.logs.transcript import ending_told, name_of, turn_told
from simkit.runs.store.files import write_whole
from simkit_analysis.coaching.review import scores_of
from simkit_analysis.coaching.review_rows import DealReview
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
    path, reviews = Path(file), list(reviews)
    if not 0 < len(reviews) <= MAX_DEALS:
        raise InputError(f"A page holds 1 to {MAX_DEALS} deals.")
    script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    text = (
        templates(__package__)
        .get_template("review_page.html")
        .render(
            title=game_title(reviews[0].log.rules),
            deals=[_deal(review) for review in reviews],
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path.parent, path.name, text.encode(errors="replace"))
    except OSError as error:
        raise InputError(
            f"Can't write {path}: {error.strerror}. Name a folder with --out."
        ) from error
    return path


def _deal(review: DealReview) -> dict[str, Any]:
    log = review.log
    tables = [table.copied() for table in tables_seen(log)]
    scores = scores_of(log, tables[-1])
    about = {"side": side_of(log.seat or 0), "totals": log.totals, "scores": scores}
    return review.data() | about | {"steps": list(_steps(log, tables))}


def _steps(log: DealLog, tables: list[Table]) -> Iterator[dict[str, Any]]:
    """The table as the mover saw it at its choice, and then as the deal ended."""
    melds = TabledMelds(), TabledMelds()
    for number, turn in enumerate(log.turns):
        before, is_seen = tables[number], log.seat in (None, turn.seat)
        step = _table(log, before, melds)
        drew = names(drawn_from(before)) if turn.take == "stock" and is_seen else []
        drew = [] if number in log.forgotten else drew
        told = turn_told(turn, before, tables[number + 1], melds[side_of(turn.seat)], is_seen, log)
        yield step | {"seat": turn.seat, "drew": drew, "told": f"Seat {turn.seat} {told}."}
    is_over = tables[-1].position.phase == OVER
    told = "\n".join(ending_told(log, tables[-1])).strip() if is_over else "The log stops here."
    yield _table(log, tables[-1], melds) | {"seat": None, "drew": [], "told": told}


def _table(log: DealLog, table: Table, melds: BothMelds) -> dict[str, Any]:
    position = forget(log, table).position
    hands = [in_hand_order(cards_of(table.hands[seat])) for seat in range(log.rules.players)]
    return {
        "hands": [
            names(hand) if log.seat in (None, seat) else len(hand)
            for seat, hand in enumerate(hands)
        ],
        "melds": [[names(in_hand_order(meld)) for meld in side] for side in melds],
        "red_threes": [position.sides[side].has.red_threes for side in (0, 1)],
        "canasta": log.rules.canasta_size,
        "pile": list(map(name_of, listed(position.pile))),
        "stock": position.stock_size,
    }
