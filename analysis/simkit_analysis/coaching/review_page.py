"""The page of a review, on which a deal is stepped through turn by turn."""

import base64
import hashlib
import logging
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from simkit.cards import side_of
from simkit.errors import InputError
from simkit.inputs.messages import listed
from simkit.inputs.text import FilePath
from simkit.notation.logs.scenes import Scene, scenes_of
from simkit.notation.logs.transcript import how_it_ended, score_lines
from simkit.notation.telling import YOU, seat_titles
from simkit.store.files import write_whole
from simkit_analysis.coaching.review_rows import DealReview, account_of, total_cost
from simkit_analysis.report.position import (
    DrawnPosition,
    card_symbols,
    drawn_table,
    hand_zone,
    sorted_fan,
    templates,
)
from simkit_analysis.tables.subjects import game_title

MAX_DEALS = 100


def page_for(source: FilePath, deals: range | None, out: Path | None) -> Path:
    """The page's path: within `out`, or within a folder that is reviewed, or beside a file."""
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
    """The page of some reviews. `links` are pairs of an address and its text."""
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
        title=listed(dict.fromkeys(game_title(each.log.rules) for each in reviews), "and"),
        deals=[_deal(review, drawing) for review in reviews],
        pieces=list(pieces),
        links=links,
        notice=notice,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _deal(review: DealReview, drawing: Callable[[DrawnPosition], list[int]]) -> dict[str, Any]:
    log, scenes, own = review.log, list(scenes_of(review.log)), review.log.seat
    titles = review.titles or [f"Seat {seat}" for seat in range(log.rules.players)]
    sides, scores = ["Side 0", "Side 1"], scenes[-1].scores
    if own is not None:
        titles = review.titles or seat_titles(log.rules.players, own)
        sides = ["Your side" if side == side_of(own) else "Their side" for side in (0, 1)]
    owner = "" if own is None else "your" if titles[own] == YOU else f"{titles[own]}’s"
    steps = [
        {"table": drawing(_table(scene, titles, sides)), "told": _told(scene, titles, sides)}
        for scene in scenes
    ]
    data: dict[str, Any] = review.data() | {
        "game": game_title(log.rules),
        "side": side_of(own or 0),
        "titles": titles,
        "sides": sides,
        "totals": log.totals,
        "scores": scores,
        "account": scores and msgspec.to_builtins(account_of(review.seats, scores, owner)),
        "steps": steps,
    }
    for row, turn in zip(data["turns"], review.turns, strict=True):
        row |= {key: row[key] and card_symbols(row[key]) for key in ("reason", "gist")}
        row["played_steps"] = [card_symbols(step.words) for step in turn.played_steps]
        row["best_steps"] = [card_symbols(step.words) for step in turn.best_steps]
    for seat in data["seats"]:
        rows = [row for row in review.turns if row.seat == seat["seat"]]
        seat["parts"] = [
            total_cost(row for row in rows if row.mistake == is_graded)
            for is_graded in (True, False)
        ]
    return data


def _told(scene: Scene, titles: Sequence[str], sides: Sequence[str]) -> str:
    if scene.number < len(scene.log.turns):
        mover = titles[scene.turn.seat]
        return f"{mover} {card_symbols(scene.told(True, mover))}."
    if not scene.is_over:
        return "The deal is not followed beyond here."
    told = [how_it_ended(scene.table.position, titles[scene.table.position.seat])]
    less = "" if scene.scores else ", less the cards in hand"
    for side, name in enumerate(sides):
        lines = score_lines(scene, side)
        items = ", ".join(f"{line.item} {line.points:+,}" for line in lines)
        told.append(f"{name} scores {sum(line.points for line in lines):,}{less}: {items}.")
    return "\n".join(told)


def _table(scene: Scene, titles: Sequence[str], sides: Sequence[str]) -> DrawnPosition:
    """The table as the mover saw it at its choice, or as the deal ended."""
    log, own, hands = scene.log, scene.log.seat or 0, []
    for seat, title in enumerate(titles):
        cards = scene.hand(seat)
        hands.append(hand_zone(title, cards if log.seat in (None, seat) else (), len(cards)))
    if scene.number < len(log.turns):
        mover = scene.turn.seat
        hands[mover].marks = "moving"
        if log.seat in (None, mover) and scene.number not in log.forgotten:
            drew = sorted_fan(scene.drawn)
            drew.mark((card.name for card in drew.cards), "new")
            drew.marks, drew.caption = "drawn", "the draw"
            hands[mover].fans.append(drew)
    names = sides[side_of(own)], sides[side_of(own + 1)]
    return drawn_table(scene.known(), log.rules, scene.melds, hands, own, names, scene.pile)


class ReviewPage:
    """Gathers reviews as they come, for a page in `out` or else beside their source."""

    def __init__(
        self, source: FilePath, deals: range | None = None, out: Path | None = None
    ) -> None:
        if deals and len(deals) > MAX_DEALS:
            raise InputError(f"A page holds at most {MAX_DEALS} deals.")
        self.path = page_for(source, deals, out)
        self._reviews: list[DealReview] = []

    def add(self, review: DealReview) -> None:
        if len(self._reviews) <= MAX_DEALS:
            self._reviews.append(review)

    def write(self) -> Path | None:
        """Write the page and return its path, unless there was no review."""
        if len(self._reviews) > MAX_DEALS:
            logging.getLogger("simkit").warning("The page has only the first %d deals.", MAX_DEALS)
        return write_review(self._reviews[:MAX_DEALS], self.path) if self._reviews else None
