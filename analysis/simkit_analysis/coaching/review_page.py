"""The page of a review, on which a deal is stepped through turn by turn."""

import base64
import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from simkit.cards import side_of
from simkit.errors import InputError
from simkit.inputs.text import FilePath
from simkit.notation.logs.scenes import Scene, scenes_of
from simkit.notation.logs.transcript import ending_told
from simkit.store.files import write_whole
from simkit_analysis.coaching.review import scores_of
from simkit_analysis.coaching.review_rows import DealReview
from simkit_analysis.report.position import DrawnPosition, drawn_table, hand_zone, sorted_fan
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
    log, scenes = review.log, list(scenes_of(review.log))
    about = {"side": side_of(log.seat or 0), "totals": log.totals, "scores": scores_of(scenes[-1])}
    told = [f"Seat {scene.turn.seat} {scene.told()}." for scene in scenes[:-1]]
    told.append(
        "\n".join(ending_told(scenes[-1])).strip() if scenes[-1].is_over else "The log stops here."
    )
    steps = [
        {"table": drawing(_table(scene)), "told": text}
        for scene, text in zip(scenes, told, strict=True)
    ]
    return review.data() | about | {"steps": steps}


def _table(scene: Scene) -> DrawnPosition:
    """The table as the mover saw it at its choice, or as the deal ended."""
    log, own, hands = scene.log, scene.log.seat or 0, []
    for seat in range(log.rules.players):
        cards, title = scene.hand(seat), f"Seat {seat} (side {side_of(seat)})"
        hands.append(hand_zone(title, cards if log.seat in (None, seat) else (), len(cards)))
    if scene.number < len(log.turns):
        mover = scene.turn.seat
        hands[mover].marks = "moving"
        if log.seat in (None, mover) and scene.number not in log.forgotten:
            drew = sorted_fan(scene.drawn)
            drew.mark((card.name for card in drew.cards), "new")
            drew.marks, drew.caption = "drawn", "the draw"
            hands[mover].fans.append(drew)
    sides = f"Side {side_of(own)}", f"Side {side_of(own + 1)}"
    return drawn_table(scene.known(), log.rules, scene.melds, hands, own, sides, scene.pile)
