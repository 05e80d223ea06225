"""The plays and the ending of one turn."""

from copy import copy

from .cards import WILD, is_black_three, is_red_three, is_wild, points, rank
from .table import TabledMeld, check_meld, is_run, kinds_to_go_out, require


def cards_of(play):
    return play.get("meld") or play.get("add") or []


class TurnInPlay:
    """A turn whose take is made. It changes its own copies of the hand and the side, only."""

    def __init__(self, deal, take, captured=(), bare=False):
        self.rules = deal.rules
        self.index = deal.turn
        self.take = take
        self.bare = bare  # no plays or discard may follow this take
        self.hand = list(deal.hands[deal.seat])
        self.side = deal.sides[deal.seat % 2].copy()
        self.opened_before = self.side.opened_at is not None
        self.top = captured[-1] if captured else None  # None again once it is played
        self.buried = tuple(captured[:-1])  # until they come into the hand
        self.frozen = deal.frozen
        self.plays = ()
        self.points = 0
        self.unseen = deal.seat not in deal.have_played  # until an older meld is touched

    def copy(self):
        twin = copy(self)
        twin.hand = list(self.hand)
        twin.side = self.side.copy()
        return twin

    @property
    def short_of_minimum(self):
        return not self.opened_before and self.points < self.side.minimum

    @property
    def has_black_threes(self):
        return any(is_black_three(meld.cards[0]) for meld in self.side.melds.values())

    def make(self, play):
        """Make one play. After `Illegal` this turn is spoilt, so try plays on a copy."""
        require(not self.bare, "no play may follow this take")
        cards = cards_of(play)
        if self.top:
            check = self._check_capture if self.take == "pile" else self._check_top_onto_run
            check(play)
            self.hand.append(self.top)
            self.top = None
        for card in cards:
            require(card in self.hand, "card not in hand")
            self.hand.remove(card)

        if "meld" in play:
            self._meld(cards)
        elif "add" in play:
            self._add(cards, play["to"])
        else:
            self._join(play["join"], play["to"])
        self.plays += (play,)
        self.points += points(cards)
        if not self.opened_before:
            self.side.opened_at = self.index

        if not self.short_of_minimum:
            self.hand += [card for card in self.buried if not is_red_three(card)]
            self.side.red_threes += tuple(card for card in self.buried if is_red_three(card))
            self.buried = ()

    def _check_capture(self, play):
        cards = cards_of(play)
        require(self.top in cards, "the first play lacks the top card")
        if "add" in play and not self.rules.capture_onto_canasta:
            require(not self._touch(play["to"]).canasta(self.rules), "no capture onto a canasta")
        alone = "add" in play and len(cards) == 1
        if "meld" in play and is_run(cards):
            require(self.rules.capture_with_run, "no capture with a run")
        elif self.frozen:
            self._check_pair(cards, "a frozen pile")
        elif self.rules.unfrozen_needs_pair and not alone:
            self._check_pair(cards, "an unfrozen pile")

    def _check_pair(self, cards, pile):
        require(not any(map(is_wild, cards)), f"no wild in a capture of {pile}")
        of_rank = sum(rank(card) == rank(self.top) for card in cards)
        require(of_rank >= 3, f"{pile} needs a pair")

    def _check_top_onto_run(self, play):
        fits = list(play.get("add", ())) == [self.top] and self._touch(play["to"]).rank is None
        require(fits, "the top card alone must go onto a run")

    def _meld(self, cards):
        check_meld(self.rules, cards)
        meld = TabledMeld(tuple(cards), self.index)
        if meld.rank and not self.rules.twin_groups:
            ranks = [other.rank for other in self.side.melds.values()]
            require(meld.rank not in ranks, "a second group of a rank")
        self.side.melds[len(self.side.melds) + self.side.joins] = meld

    def _add(self, cards, number):
        require(cards, "an add needs a card")
        meld = self._touch(number)
        self._check_takes(meld, cards)
        grown = meld._replace(cards=meld.cards + tuple(cards))
        check_meld(self.rules, grown.cards)
        self.side.melds[number] = grown

    def _join(self, source, target):
        require(source != target, "a meld can't join itself")
        moved, meld = self._touch(source), self._touch(target)
        require(self.rules.joins != "none", "nothing is joined in this game")
        require(self.rules.joins == "all" or (moved.rank and meld.rank), "no run is joined")
        self._check_takes(meld, moved.cards)
        self._check_takes(moved, meld.cards)
        both = meld._replace(cards=meld.cards + moved.cards, joined=meld.joined + moved.joined + 1)
        check_meld(self.rules, both.cards)
        self.side.melds[target] = both
        del self.side.melds[source]
        self.side.joins += 1

    def _check_takes(self, meld, cards):
        """What a meld refuses even where the cards together would be a legal meld."""
        if meld.rank == WILD:
            require(all(map(is_wild, cards)), "a wild meld takes only wilds")
        if not self.rules.wilds_on_canasta and meld.canasta(self.rules):
            require(not any(map(is_wild, cards)), "a canasta takes no wild")

    def _touch(self, number):
        require(number in self.side.melds, "no such meld")
        meld = self.side.melds[number]
        if meld.laid_at != self.index:
            self.unseen = False
        return meld

    def check_ending(self, discard):
        """Whether ending so is (going out, concealed). Raises `Illegal`, and changes nothing."""
        taking = "a capture" if self.take == "pile" else "the top card"
        require(self.top is None, f"{taking} needs a play")
        out = concealed = False
        if self.bare or self.take == "none":
            require(discard is None, "no discard may follow this take")
        else:
            require(discard is None or discard in self.hand, "card not in hand")
            out = len(self.hand) == (0 if discard is None else 1)
            require(out or discard is not None, "the turn needs a discard")
        if out:
            canastas = self.side.canastas(self.rules)
            require(len(canastas) >= self.rules.canastas_to_go_out, "too few canastas to go out")
            for kind, count in kinds_to_go_out(self.rules).items():
                require(canastas.count(kind) >= count, f"too few {kind} canastas to go out")
            new = [meld for meld in self.side.melds.values() if meld.laid_at == self.index]
            new_canasta = any(meld.canasta(self.rules) for meld in new)
            concealed = self.rules.concealed_bonus > 0 and self.unseen and new_canasta
        require(out or not self.has_black_threes, "black threes only when going out")
        if self.plays and not (concealed and self.take == "stock"):
            require(not self.short_of_minimum, "the opening is too small")
        return out, concealed
