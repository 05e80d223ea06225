"""A game against the computer players, in the folder that `simkit play` uses too."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from simkit.cards import NO_CARD, card_name
from simkit.engine.convert import cards_of, counted_in, members
from simkit.engine.plans.captures import legal_takes
from simkit.engine.state import AFTER_TAKE, NONE, TOP
from simkit.engine.stock import in_lay_down
from simkit.errors import InputError
from simkit.notation.card_words import parse_card
from simkit.notation.cards import names
from simkit.notation.logs.reading import parse_log
from simkit.notation.logs.scenes import Scene, scenes_of
from simkit.notation.logs.score_sheet import score_lines
from simkit.notation.logs.transcript import how_it_ended
from simkit.notation.logs.writing import Dealer
from simkit.notation.moves import drawn_from
from simkit.runs.request.caveats import caveats
from simkit.runs.workers.jobs import Threads
from simkit.store.folder import reopened
from simkit_analysis.coaching.saved_game import SEAT, SavedGame
from simkit_analysis.report.position import Button, DrawnPosition, drawn_table, hand_zone
from simkit_analysis.sitting.live import LiveSitting
from simkit_analysis.sitting.wording import prompt_for, seat_name
from simkit_analysis.tables.subjects import game_title
from simkit_cli.table.clicks import clicked_orders, let_melds_take_cards
from simkit_cli.table.review import review_of
from simkit_cli.table.session import Form, Session


class GameSession(Session):
    """The folder is locked only during a request, so a terminal can take over between two."""

    TEMPLATE = "game.html"

    def __init__(self, folder: Path, trust: bool, pool: Threads) -> None:
        with reopened(folder, SavedGame, trust) as (_, saved):
            super().__init__(f"{game_title(saved.rules)}, against {saved.against.name}", folder)
        self._folder, self._trust, self._pool = folder, trust, pool
        self._stored = b""  # what the folder held when `_sitting` was last in step with it

    @contextmanager
    def locked(self) -> Iterator[None]:
        file = self._folder / SavedGame.FILE
        with super().locked(), reopened(self._folder, SavedGame, self._trust) as (_, saved):
            stored, self._stored = self._stored, b""
            if stored != file.read_bytes():
                self._sitting = LiveSitting(self._folder, saved, self._pool)
                self._play_on()
                self.step += 1
            yield
            self._stored = file.read_bytes()

    def _play_on(self) -> None:
        self.drop_answers()
        for _ in self._sitting.play_on():
            pass

    def apply(self, order: str, form: Form) -> Session | None:
        sitting = self._sitting
        if order == "review":
            return review_of(self, self._folder, SEAT)
        if order == "hint":
            self.ask(sitting.hint_to_come())
            return None
        if order == "undo":
            if not sitting.undo():
                raise InputError("there is nothing to take back. A draw stands, once it is seen")
        elif order == "follow":
            if not (self.job and self.job.result):
                raise InputError("there is no hint to follow")
            sitting.follow(self.job.result)
        else:
            chosen = list(map(parse_card, form.getlist("card")))
            sitting.apply(*clicked_orders(order, chosen, form, lambda meld: f"#{meld + 1}"))
        self._play_on()
        return None

    def page(self) -> dict[str, Any]:
        sitting, drawn = self._sitting, self._drawn()
        turns, since = self._turns(sitting.scenes), self._since
        prompt = sitting.waits and f"Your turn: {prompt_for(sitting.position, 'end the turn')}."
        return {
            "table": drawn,
            "prompt": prompt or sitting.outcome,
            "buttons": self._buttons(drawn),
            "finished": sitting.finished,
            "can_join": sitting.waits and sitting.rules.has_joins,
            "news": turns[since:],
            "turns": turns,
            "sheets": [self._sheet(deal) for deal in sitting.over],
            "shows_sheet": sitting.finished or not (since or sitting.begun),
            "target": sitting.rules.target if sitting.saved.match else None,
            "totals": sitting.totals,
            "notes": caveats([sitting.saved.cell]),
            "trust": any(policy.runs_user_code for policy in sitting.saved.policies),
        }

    @property
    def _since(self) -> int:
        """The number of the turn after the person's last."""
        own = (scene.number + 1 for scene in self._sitting.scenes[:-1] if scene.turn.seat == SEAT)
        return max(own, default=0)

    def _turns(self, scenes: list[Scene]) -> list[tuple[str, str]]:
        players = self._sitting.rules.players
        return [
            (
                seat_name(scene.turn.seat, players),
                scene.told(False, "" if scene.turn.seat == SEAT else "s"),
            )
            for scene in scenes[:-1]
        ]

    def _sheet(self, deal: Dealer) -> dict[str, Any]:
        scenes, players = list(scenes_of(parse_log(deal.log))), self._sitting.rules.players
        seat = deal.table.position.seat
        return {
            "ending": how_it_ended(deal.table.position, seat_name(seat, players), seat == SEAT),
            "last": self._turns(scenes[-players - 1 :]),
            "scores": deal.log["scores"],
            "lines": [score_lines(scenes[-1], side) for side in (0, 1)],
        }

    def _drawn(self) -> DrawnPosition:
        """This alone reads the cards, and of the hands it takes only the person's own."""
        sitting, dealt = self._sitting, self._sitting.scenes[-1].table
        position = sitting.position if sitting.waits else dealt.position
        own = cards_of(position.hand if sitting.waits else dealt.hands[SEAT])
        hands = [hand_zone("Your hand", own, len(own))]
        for seat in range(1, sitting.rules.players):
            public, name = position.seats[seat], seat_name(seat, sitting.rules.players)
            hands.append(hand_zone(name, counted_in(public.known), public.hand_size))
        melds = sitting.melds
        drawn = drawn_table(
            position, sitting.rules, melds, hands, SEAT, ("Your side", "Their side")
        )
        for zone, now, left in zip(
            (drawn.ours, drawn.theirs), melds, sitting.scenes[self._since].melds, strict=True
        ):
            for fan in zone.fans:
                was = Counter(*left[fan.number - 1 : fan.number])
                fan.mark(names((Counter(now[fan.number - 1]) - was).elements()), "new")
        if sitting.waits:
            is_drawn = sitting.begun and sitting.begun.take == "stock"
            top = [] if position.turn.top == NO_CARD else [card_name(position.turn.top)]
            drawn.hand.fans[0].mark(names(drawn_from(dealt)) if is_drawn else top, "new")
            drawn.hand.fans[0].can_choose = True
        return drawn

    def _buttons(self, drawn: DrawnPosition) -> list[Button]:
        """The stock, the pile and the melds of `drawn` become buttons too."""
        if self._sitting.finished:
            return []
        position, (stock,), (pile,) = self._sitting.position, drawn.stock.fans, drawn.pile.fans
        if position.phase != AFTER_TAKE:
            stock.button = Button("draw", "Draw", "D")
            pile.button = Button("capture", "Capture", "C")
            rare = {TOP: Button("top", "Take the top card", "T"), NONE: Button("pass", "Pass", "P")}
            legal = members(legal_takes(position))
            own = [stock.button, pile.button, *(rare[take] for take in rare if take in legal)]
        else:
            let_melds_take_cards(drawn.ours)
            if not in_lay_down(position):
                pile.button = Button("discard", "Discard", "X")
            own = [Button("meld", "Meld", "M"), pile.button or Button("done", "End the turn", "X")]
        return [*own, Button("undo", "Undo", "U"), Button("hint", "Hint", "H")]
