"""A deal from its cards to its score, and the verdict on a deal log."""

from copy import copy
from typing import NamedTuple

from .cards import all_cards, is_natural, is_red_three, is_wild
from .options import opening_minimum, rules_for
from .table import Illegal, Team, require
from .turn import TurnInPlay


class PileCaptured(NamedTuple):
    turn: int
    seat: int
    side: int
    pile: tuple[str, ...]  # bottom first, with the top card and any red threes
    first_play: dict


def freezes(card):
    return is_wild(card) or is_red_three(card)


class Deal:
    """A log's deal before its first turn, red threes replaced. Wrong cards raise `Illegal`."""

    def __init__(self, log):
        players = log.get("players", len(log["hands"]))
        self.rules = rules_for(log["game"], players, {"joins": "all"} | (log.get("rules") or {}))
        self.hands = [list(hand) for hand in log["hands"]]
        self.pile = list(log["pile"])  # bottom first
        self.stock = list(log["stock"])  # top first
        self.reshuffled = log.get("reshuffled")
        self.sides = [Team(opening_minimum(self.rules, t)) for t in log.get("totals", (0, 0))]
        self.seat = log.get("first", 0)
        self.turn = 0  # the index of the next turn
        self.have_played = frozenset()  # seats that made a play
        self.captures = ()
        self.turned = False  # the pile became the stock, shuffled or not
        self.lay_down_turns = 0
        self.idle_turns = 0
        self.end = None
        self.went_out = None  # a seat
        self.concealed = False
        self._check_cards()
        for step in range(players):
            self._replace_red_threes((self.seat + step) % players)

    def _check_cards(self):
        rules, pile = self.rules, self.pile
        sizes = [len(hand) for hand in self.hands]
        require(sizes == [rules.hand_size] * rules.players, "the hands have the wrong sizes")
        cards = [card for place in (*self.hands, pile, self.stock) for card in place]
        require(sorted(cards) == sorted(all_cards(rules)), "these are not the game's cards")
        if rules.upcard == "covered":
            fits = pile and all(map(freezes, pile[:-1])) and not freezes(pile[-1])
        else:
            fits = len(pile) == (1 if rules.upcard == "any" else 0)
        require(fits, "the pile does not fit the upcard rule")

    def _replace_red_threes(self, seat):
        hand = self.hands[seat]
        while threes := [card for card in hand if is_red_three(card)]:
            for three in threes:
                hand.remove(three)
                self.sides[seat % 2].red_threes += (three,)
                hand.append(self.stock.pop(0))

    def copy(self):
        twin = copy(self)
        twin.hands = [list(hand) for hand in self.hands]
        twin.pile, twin.stock = list(self.pile), list(self.stock)
        twin.sides = [side.copy() for side in self.sides]
        return twin

    @property
    def over(self):
        return self.end is not None

    @property
    def hand(self):
        return self.hands[self.seat]

    @property
    def side(self):
        return self.sides[self.seat % 2]

    @property
    def frozen(self):
        """Whether the pile is frozen for the seat to move."""
        unopened = self.side.opened_at is None
        return self.rules.always_frozen or unopened or any(map(freezes, self.pile))

    @property
    def renews_stock(self):
        return self.rules.stock_end in ("turn_pile", "shuffle_pile")

    @property
    def can_draw(self):
        return bool(self.stock or (self.renews_stock and not self.turned and self.pile))

    @property
    def stock_allows_capture(self):
        return self.can_draw or self.rules.stock_end == "captures"

    @property
    def top_is_for_a_run(self):
        """Whether the take `top` now means a card for a run, rather than a single draw."""
        return self.rules.top_onto_run and self.stock_allows_capture

    def score_parts(self, side):
        held = [card for hand in self.hands[side::2] for card in hand]
        went_out = self.went_out is not None and self.went_out % 2 == side
        return self.sides[side].score(self.rules, held, went_out, self.concealed)

    @property
    def scores(self):
        return [sum(self.score_parts(side)) for side in (0, 1)]

    def begin(self, take):
        """The `TurnInPlay` that follows this take, to try plays on. The deal does not change."""
        return self.copy()._take(take)

    def play(self, turn):
        """Play one turn of a log, or raise `Illegal` and change nothing."""
        after = self.copy()
        after._play(turn)
        vars(self).update(vars(after))

    def _play(self, logged):
        pile = tuple(self.pile)
        turn = self._take(logged["take"])
        require(logged["seat"] == self.seat, "wrong seat")
        for play in logged.get("plays", ()):
            turn.make(play)
        discard = logged.get("discard")
        out, self.concealed = turn.check_ending(discard)

        self.hands[self.seat], self.sides[self.seat % 2] = turn.hand, turn.side
        if discard is not None:
            self.hand.remove(discard)
            self.pile.append(discard)
        if turn.plays:
            self.have_played |= {self.seat}
        if turn.take == "pile":
            self.captures += (
                PileCaptured(self.turn, self.seat, self.seat % 2, pile, turn.plays[0]),
            )
        self._move_on(turn, out)

    def _move_on(self, turn, out):
        self.turn += 1
        self.idle_turns = self.idle_turns + 1 if turn.take == "top" and not turn.plays else 0
        only_red_threes = turn.take == "stock" and turn.bare
        if out:
            self.end, self.went_out = "out", self.seat
        elif self.idle_turns == self.rules.stall_turns:
            self.end = "stalled"
        elif turn.take == "none":
            self.lay_down_turns += self.renews_stock
            if not self.renews_stock or self.lay_down_turns == self.rules.players:
                self.end = "stock"
        elif only_red_threes and self.rules.stock_end == "captures":
            self.end = "stock"
        if not only_red_threes:
            self.seat = (self.seat + 1) % self.rules.players

    def _take(self, take):
        require(not self.over, "the deal is over")
        takes = {"stock": self._draw, "pile": self._capture, "top": self._top, "none": self._none}
        return takes[take]()

    def _receive(self, card):
        if is_red_three(card):
            self.side.red_threes += (card,)
        else:
            self.hand.append(card)

    def _draw(self):
        require(self.can_draw, "nothing to draw")
        held = len(self.hand)
        while len(self.hand) < held + self.rules.draw and self.can_draw:
            if not self.stock:
                self._turn_pile()
            self._receive(self.stock.pop(0))
        return TurnInPlay(self, "stock", bare=len(self.hand) == held)

    def _turn_pile(self):
        order = self.pile
        if self.rules.stock_end == "shuffle_pile":
            order = self.reshuffled or []
            require(sorted(order) == sorted(self.pile), "the reshuffled cards are not the pile's")
        self.stock, self.pile, self.turned = list(order), [], True

    def _capture(self):
        require(self.stock_allows_capture, "no capture once the stock is spent")
        require(self.pile, "the pile is empty")
        require(is_natural(self.pile[-1]), "the pile is blocked")
        require(len(self.hand) > 1 or len(self.pile) > 1, "one card may not capture one card")
        turn = TurnInPlay(self, "pile", captured=self.pile)
        self.pile = []
        return turn

    def _top(self):
        if self.top_is_for_a_run:
            require(self.pile, "the pile is empty")
            return TurnInPlay(self, "top", captured=[self.pile.pop()])
        may = self.rules.stock_end == "single_draws" and not self.stock
        require(may and self.pile, "the top card can't be drawn")
        self._receive(self.pile.pop())
        return TurnInPlay(self, "top")

    def _none(self):
        require(not self.can_draw, "the player must take something")
        if self.rules.stock_end == "captures":
            require(not self._must_capture(), "the capture is compulsory")
        return TurnInPlay(self, "none", bare=not self.renews_stock)

    def _must_capture(self):
        if self.frozen or not self.pile:
            return False
        for number in self.side.melds:
            try:
                turn = self.begin("pile")
                turn.make({"add": [self.pile[-1]], "to": number})
                turn.check_ending(turn.hand[0])
            except Illegal:
                continue
            return True
        return False


class Ruling(NamedTuple):
    """`turn` and `reason` are for an illegal deal, `end` and `scores` for a legal one."""

    legal: bool
    turn: int | None = None
    reason: str | None = None
    end: str | None = None
    scores: list[int] | None = None


def replay(log):
    """The deal after all the log's turns."""
    deal = Deal(log)
    for turn in log["turns"]:
        deal.play(turn)
    return deal


def judge(log):
    """The verdict on a well-formed deal log."""
    try:
        deal = Deal(log)
    except Illegal as fault:
        return Ruling(False, None, str(fault))
    try:
        for turn in log["turns"]:
            deal.play(turn)
        require(deal.over, "the log stops early")
    except Illegal as fault:
        return Ruling(False, deal.turn, str(fault))
    if log.get("end", deal.end) != deal.end:
        return Ruling(False, None, f"the end is {deal.end}")
    if list(log.get("scores", deal.scores)) != deal.scores:
        return Ruling(False, None, f"the scores are {deal.scores}")
    return Ruling(True, end=deal.end, scores=deal.scores)
