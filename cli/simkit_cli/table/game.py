"""A game against the computer players, as the person may see it, in `simkit play`'s folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, Self

from simkit.cards import NO_CARD
from simkit.engine.convert import cards_of, counted_in
from simkit.engine.opening import points_to_open
from simkit.engine.plans.captures import legal_takes
from simkit.engine.state import AFTER_TAKE, NONE, PILE, STOCK, TOP, Position
from simkit.engine.stock import in_lay_down
from simkit.errors import InputError
from simkit.inputs.messages import counted, listed
from simkit.native.bit_sets import members
from simkit.notation.card_words import parse_card
from simkit.notation.cards import name_of, names
from simkit.notation.logs.reading import parse_log
from simkit.notation.logs.scenes import Scene, scenes_of
from simkit.notation.logs.transcript import ScoreLine, how_it_ended, score_lines
from simkit.notation.melds import BothMelds
from simkit.notation.moves import drawn_from
from simkit.notation.telling import seat_titles
from simkit.runs.playing.searches import started
from simkit.runs.workers.jobs import Threads
from simkit.store.folder import reopened
from simkit_analysis.coaching.saved_game import SEAT, SavedGame
from simkit_analysis.report.position import (
    Button,
    DrawnPosition,
    Zone,
    drawn_table,
    hand_zone,
    sorted_fan,
)
from simkit_analysis.sitting.live import LiveSitting
from simkit_analysis.sitting.play import SittingRequest
from simkit_cli.table.clicks import clicked_orders, let_melds_take_cards
from simkit_cli.table.review import review_of
from simkit_cli.table.rule_words import plain_notes
from simkit_cli.table.saved_work import title_of
from simkit_cli.table.session import Form, Session


def _drawn(
    scene: Scene, position: Position, melds: BothMelds, own: Sequence[int], by_suit: bool
) -> DrawnPosition:
    """Draw a game's table. This alone reads the other hands, and only once the deal is over."""
    rules = scene.log.rules
    hands = [Zone("Your hand", [sorted_fan(own, by_suit)], counted(len(own), "card"))]
    for seat, title in list(enumerate(seat_titles(rules.players, SEAT)))[1:]:
        public = position.seats[seat]
        shown = scene.hand(seat) if scene.is_over else counted_in(public.known)
        hands.append(hand_zone(title, shown, public.hand_size))
    return drawn_table(position, rules, melds, hands, SEAT)


def _mark_new(drawn: DrawnPosition, melds: BothMelds, earlier: BothMelds, mark: str) -> None:
    for zone, now, then in zip((drawn.ours, drawn.theirs), melds, earlier, strict=True):
        for fan in zone.fans:
            was = Counter(*then[fan.number - 1 : fan.number])
            fan.mark(names((Counter(now[fan.number - 1]) - was).elements()), mark)


def table_after(before: Scene, after: Scene, by_suit: bool) -> DrawnPosition:
    """The table as a turn left it, with marks on its mover and on the cards that it played."""
    drawn = _drawn(after, after.table.position, after.melds, after.hand(SEAT), by_suit)
    _mark_new(drawn, after.melds, before.melds, "new played")
    [drawn.hand, *drawn.others][before.turn.seat].marks = f"moving took-{before.turn.take}"
    if before.turn.discard is not None:
        drawn.pile.fans[0].cards[-1].marks += " played"
    return drawn


def final_table(end: Scene, by_suit: bool) -> DrawnPosition:
    """The table at a deal's end, with every hand open and the new totals."""
    drawn = _drawn(end, end.table.position, end.melds, end.hand(SEAT), by_suit)
    scores = end.log.scores or (0, 0)
    for zone, total, score in zip((drawn.ours, drawn.theirs), end.log.totals, scores, strict=True):
        zone.facts = f"total {total + score:,} · {score:+,} in this deal".replace("-", "−")
    return drawn


def own_table(
    sitting: LiveSitting, left: Scene, by_suit: bool
) -> tuple[DrawnPosition, list[Button]]:
    """The table in the person's turn, and its buttons. Marks show what is new since `left`."""
    position, now = sitting.position, sitting.scenes[-1]
    drawn = _drawn(now, position, sitting.melds, cards_of(position.hand), by_suit)
    _mark_new(drawn, sitting.melds, left.melds, "new")
    (hand,), (stock,), (pile,) = drawn.hand.fans, drawn.stock.fans, drawn.pile.fans
    has_drawn = sitting.begun and sitting.begun.take == "stock"
    hand.mark(names(drawn_from(now.table) if has_drawn else [position.turn.top]), "new")
    hand.can_choose = True
    if position.phase == AFTER_TAKE:
        let_melds_take_cards(drawn.ours)
        pile.button = None if in_lay_down(position) else Button("discard", "Discard", "X")
        buttons = [Button("meld", "Meld", "M"), pile.button or Button("done", "End the turn", "X")]
        return drawn, [*buttons, Button("undo", "Undo", "U"), Button("hint", "Hint", "H")]
    legal = members(legal_takes(position))
    stock.button = Button("draw", "Draw", "D") if STOCK in legal else None
    pile.button = Button("capture", "Capture", "C")
    rare = {
        TOP: Button("top", "Take the top card", "T"),
        NONE: Button("pass", "Pass, and end the deal", "P"),
    }
    takes = [stock.button, pile.button, *(rare[take] for take in rare if take in legal)]
    return drawn, [*filter(None, takes), Button("hint", "Hint", "H")]


def prompt_in(position: Position) -> str:
    """What the person may do next."""
    if position.phase != AFTER_TAKE:
        legal = members(legal_takes(position))
        ways = {
            STOCK: "draw",
            PILE: "capture the pile",
            TOP: "take its top card",
            NONE: "pass, which ends the deal",
        }
        told = f"Your turn: {listed(ways[take] for take in legal)}."
        if position.stock_size:
            return told
        return (
            f"The stock is empty{', so a draw makes the pile a new one' * (STOCK in legal)}. {told}"
        )
    if position.turn.top != NO_CARD:
        return (
            f"Choose the {name_of(position.turn.top)} and the cards that go with it, and meld them."
        )
    if position.turn.plays and (points := points_to_open(position)):
        return f"Meld {points} points more to open, or undo."
    if in_lay_down(position):
        return "The stock is spent, so this is your last turn. Meld what you can, with no discard."
    return "Meld if you wish, and then discard one card."


class ScoreSheet(NamedTuple):
    """A deal that is over."""

    scenes: list[Scene]
    ending: str
    lines: list[list[ScoreLine]]


class GameSession(Session):
    """A game. Its folder is locked only during a request, so a terminal can take over."""

    TEMPLATE = "game.html"

    def __init__(self, folder: Path, trust: bool, pool: Threads) -> None:
        with reopened(folder, SavedGame, trust) as (_, saved):
            super().__init__(title_of(saved), folder)
        self.begun_as = saved
        self._folder, self._trust, self._pool = folder, trust, pool
        self._titles, self.by_suit = seat_titles(saved.players, SEAT), False
        self._stored = b""  # what the folder held when `_sitting` was last in step with it
        self._sheets: list[ScoreSheet] = []
        self._deal = 0  # the one that is shown, which waits at its end for the person

    @classmethod
    def begin(cls, request: SittingRequest, pool: Threads) -> Self:
        """Make a new game's folder, and open it."""
        saved = request.new_game()
        with started(request.out, saved) as (folder, _):
            has_code = saved.runs_user_code
        return cls(folder, has_code, pool)

    @contextmanager
    def locked(self) -> Iterator[None]:
        file = self._folder / SavedGame.FILE
        with super().locked(), reopened(self._folder, SavedGame, self._trust) as (_, saved):
            stored, self._stored = self._stored, b""
            if stored != file.read_bytes():
                self._sitting, self._sheets = LiveSitting(self._folder, saved, self._pool), []
                sitting = self._play_on()
                has_moved = sitting.waits and (sitting.begun or _own_turns(sitting.scenes))
                self._deal = max(len(sitting.over) - (not has_moved), 0)
                self.step += 1
            yield
            self._stored = file.read_bytes()

    def _play_on(self) -> LiveSitting:
        self.drop_answers()
        for _ in self._sitting.play_on():
            pass
        for deal in self._sitting.over[len(self._sheets) :]:
            scenes, position = list(scenes_of(parse_log(deal.log))), deal.table.position
            ending = how_it_ended(position, self._titles[position.seat])
            self._sheets.append(
                ScoreSheet(scenes, ending, [score_lines(scenes[-1], side) for side in (0, 1)])
            )
        return self._sitting

    def apply(self, order: str, form: Form) -> Session | None:
        sitting = self._sitting
        if order == "review":
            return review_of(self, self._folder, SEAT)
        if order == "again":
            saved = sitting.saved
            alike = {key: getattr(saved, key) for key in ("against", "partner", "match", "totals")}
            following = self.begin(SittingRequest(saved.rules, **alike), self._pool)
            following.by_suit = self.by_suit
            return following
        if order == "sort":
            self.by_suit = not self.by_suit
        elif self._deal < len(self._sheets):
            if order != "next" or self._deal + sitting.finished == len(self._sheets):
                raise InputError("this deal is over")
            self._deal += 1
        elif order == "hint":
            self.ask(sitting.hint_to_come())
        else:
            self._move(order, form)
            self._play_on()
        return None

    def _move(self, order: str, form: Form) -> None:
        if order == "undo":
            if not self._sitting.undo():
                raise InputError("there is nothing to take back. A draw stands, once it is seen")
        elif order == "follow":
            if not (self.job and self.job.result):
                raise InputError("there is no hint to follow")
            self._sitting.follow(self.job.result)
        else:
            chosen = list(map(parse_card, form.getlist("card")))
            self._sitting.apply(*clicked_orders(order, chosen, form, lambda meld: f"#{meld + 1}"))

    def page(self) -> dict[str, Any]:
        sitting, sheets = self._sitting, self._sheets[: self._deal + 1]
        sheet = sheets[-1] if self._deal < len(sheets) else None
        scenes = sheet.scenes if sheet else sitting.scenes
        last = max(_own_turns(scenes), default=-1)
        is_last = sitting.finished and len(sheets) == len(self._sheets)
        if sheet:
            table, buttons = final_table(scenes[-1], self.by_suit), list[Button]()
            prompt = sitting.outcome if is_last else sheet.ending
        else:
            table, buttons = own_table(sitting, scenes[last + 1], self.by_suit)
            prompt = prompt_in(sitting.position)
            table.hand.buttons = [
                Button("sort", f"Sort by {'rank' if self.by_suit else 'suit'}", "S")
            ]
        moves = pairwise(scenes[max(last, 0) :] if sheet or not sitting.begun else ())
        movers = [self._titles[scene.turn.seat] for scene in scenes[:-1]]
        turns = [(who, scene.told(False, who)) for who, scene in zip(movers, scenes, strict=False)]
        return {
            "table": table,
            "frames": [table_after(*move, self.by_suit) for move in moves],
            "buttons": buttons,
            "prompt": prompt,
            "turns": turns,
            "last": last,
            "deal": self._deal + 1,
            "sheet": sheet,
            "sheets": sheets,
            "is_last": is_last,
            "has_won": is_last and sitting.lead > 0,
            "saved": sitting.saved,
            "rules": sitting.rules,
            "notes": plain_notes(sitting.rules, sitting.saved.policies),
        }


def _own_turns(scenes: list[Scene]) -> list[int]:
    return [scene.number for scene in scenes[:-1] if scene.turn.seat == SEAT]
