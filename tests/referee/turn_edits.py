"""Ways to change one turn of a deal log."""

from copy import deepcopy

from .cards import JOKER, PACK, WILD, height, is_natural, is_wild, meld_rank, rank, suit
from .table import Illegal
from .turn import cards_of

TAKES = ("stock", "pile", "top", "none")
ANY_CARD = (*PACK, JOKER)


def _neighbours(natural, card):
    same_suit = is_natural(card) and suit(card) == suit(natural)
    return same_suit and abs(height(card) - height(natural)) == 1


class TurnEdit:
    """Ways to change a logged turn in place. One that does not apply changes nothing."""

    def __init__(self, deal, turn, rng):
        self.deal, self.turn, self.rng = deal, turn, rng
        self.plays = turn.setdefault("plays", [])
        with_cards = [play for play in self.plays if "join" not in play]
        self.play = rng.choice(with_cards) if with_cards else {}
        self.cards = cards_of(self.play)
        self.melds = deal.side.melds
        self.spare = self._spare_cards()

    def _spare_cards(self):
        """The hand after the plays."""
        try:
            turn = self.deal.begin(self.turn["take"])
            for play in self.plays:
                turn.make(play)
        except Illegal:
            return list(self.deal.hand)
        return turn.hand

    def tidy(self):
        self.plays[:] = [play for play in self.plays if "join" in play or cards_of(play)]
        if not self.plays:
            del self.turn["plays"]

    def _card(self, like=lambda card: True):
        """Usually a card that the player holds, since any other is refused too easily."""
        held = [card for card in self.spare if like(card)]
        if held and self.rng.random() < 0.9:
            return self.rng.choice(held)
        return self.rng.choice([card for card in ANY_CARD if like(card)])

    def _number(self):
        laid = len(self.melds) + self.deal.side.joins + sum("meld" in p for p in self.plays)
        return self.rng.randrange(max(1, laid + (self.rng.random() < 0.2)))

    def _insert(self, play):
        anywhere = self.rng.randint(0, len(self.plays))
        self.plays.insert(self.rng.choice([anywhere, len(self.plays)]), play)

    def _pop(self, items):
        return items.pop(self.rng.randrange(len(items)))

    def _meld_around(self, card, held):
        """Three or more cards that look like a group or a run."""
        if self.rng.random() < 0.3 and card != JOKER:
            same_suit = [each for each in PACK if suit(each) == suit(card)]
            low = min(max(same_suit.index(card) - self.rng.randrange(3), 0), 10)
            return same_suit[low : low + 3]
        mates = [each for each in held if rank(each) == rank(card)]
        wilds = [each for each in held if is_wild(each)]
        return [card, *(mates + wilds)[: self.rng.choice([2, 2, 3, 8])]]

    def _canastas(self):
        return [number for number, meld in self.melds.items() if meld.canasta(self.deal.rules)]

    def _of_rank(self, group):
        return [number for number, meld in self.melds.items() if meld.rank == group]

    def _begin_with(self, take, first):
        """Another take and first play, and a discard that the player still holds after it."""
        used = cards_of(first)[1:]
        left = [card for card in self.deal.hand if card not in used]
        rest = self.plays if self.rng.random() < 0.2 else []
        self.plays[:] = [first, *rest]
        self.turn |= {"take": take, "discard": self.rng.choice(left or ANY_CARD)}

    def change_seat(self):
        self.turn["seat"] = self.rng.randrange(self.deal.rules.players)

    def change_take(self):
        self.turn["take"] = self.rng.choice(TAKES)

    def change_to_a_pass(self):
        self.turn["take"] = "none"
        self.plays.clear()
        self.turn.pop("discard", None)

    def change_to_a_capture(self):
        if not self.deal.pile:
            return
        top, held = self.deal.pile[-1], self.deal.hand
        homes = [number for number, meld in self.melds.items() if meld.rank in (rank(top), None)]
        first = {"meld": self._meld_around(top, held)}
        if homes and self.rng.random() < 0.7:
            first = {"add": first["meld"][: self.rng.randint(1, 3)], "to": self.rng.choice(homes)}
        rest = self.plays if self.rng.random() < 0.4 else []
        self.plays[:] = [first, *rest]
        self.turn |= {"take": "pile", "discard": self.rng.choice(held or [top])}

    def change_to_a_capture_onto_a_canasta(self):
        if not self.deal.pile:
            return
        top = self.deal.pile[-1]
        homes = [number for number in self._canastas() if self.melds[number].rank == rank(top)]
        if homes:
            mates = [card for card in self.deal.hand if rank(card) == rank(top)]
            cards = [top, *mates[: self.rng.choice([0, 2])]]
            self._begin_with("pile", {"add": cards, "to": self.rng.choice(homes)})

    def change_to_a_capture_without_a_pair(self):
        if self.deal.frozen or not self.deal.pile:
            return
        top, held = self.deal.pile[-1], self.deal.hand
        mate = [card for card in held if rank(card) == rank(top)][:1]
        wild = [card for card in held if is_wild(card)][:1]
        firsts = [{"meld": [top, *mate, *wild]}] if mate and wild else []
        for number in self._of_rank(rank(top)):
            firsts += [{"add": [top, *more], "to": number} for more in ([], mate, wild)]
        if firsts:
            self._begin_with("pile", self.rng.choice(firsts))

    def change_to_top_onto_a_meld(self):
        """Mostly onto a run that it fits. The near misses are a group, and a card too many."""
        if not self.deal.pile or not is_natural(top := self.deal.pile[-1]):
            return
        runs = [
            number
            for number in self._of_rank(None)
            if any(_neighbours(top, card) for card in self.melds[number].cards)
        ]
        homes = runs * 3 + self._of_rank(rank(top))
        if homes and (runs or self.deal.rules.top_onto_run):
            beside = [card for card in self.deal.hand if _neighbours(top, card)]
            cards = [top, *beside[: self.rng.choice([0, 0, 1])]]
            take = self.rng.choice(["top", "top", "top", "pile"])
            self._begin_with(take, {"add": cards, "to": self.rng.choice(homes)})

    def change_discard(self):
        self.turn["discard"] = self._card()

    def change_discard_to_any_card(self):
        self.turn["discard"] = self.rng.choice(ANY_CARD)

    def change_to_no_discard(self):
        self.turn.pop("discard", None)

    def change_discard_into_an_add(self):
        if "discard" in self.turn:
            self.plays.append({"add": [self.turn.pop("discard")], "to": self._number()})

    def change_by_dropping_a_card(self):
        if self.cards:
            dropped = self._pop(self.cards)
            if self.rng.random() < 0.5:
                self.turn.setdefault("discard", dropped)

    def change_by_an_extra_card(self):
        if self.cards:
            first = self.cards[0]
            likes = [is_wild, lambda c: rank(c) == rank(first), lambda c: suit(c) == suit(first)]
            self.cards.append(self._card(self.rng.choice(likes)))

    def change_a_card(self):
        if self.cards:
            self._pop(self.cards)
            self.cards.append(self._card())

    def change_a_card_to_a_wild(self):
        if self.cards:
            self._pop(self.cards)
            self.cards.append(self._card(is_wild))

    def change_card_order(self):
        self.rng.shuffle(self.cards)

    def change_a_card_to_another_play(self):
        others = [play for play in self.plays if play is not self.play and "join" not in play]
        if others:
            cards_of(self.rng.choice(others)).append(self._pop(self.cards))

    def change_by_splitting_a_play(self):
        if len(self.cards) > 1:
            to = self.play.get("to", self._number())
            self._insert({"add": [self._pop(self.cards)], "to": to})

    def change_kind_of_play(self):
        if self.cards:
            was_add = "add" in self.play
            self.play.clear()
            self.play |= (
                {"meld": self.cards} if was_add else {"add": self.cards, "to": self._number()}
            )

    def change_target(self):
        aimed = [play for play in self.plays if "to" in play]
        if aimed:
            play = self.rng.choice(aimed)
            play[self.rng.choice([key for key in ("to", "join") if key in play])] = self._number()

    def change_by_dropping_a_play(self):
        if self.plays:
            self._pop(self.plays)

    def change_by_stopping_the_plays(self):
        del self.plays[self.rng.randint(0, len(self.plays)) :]

    def change_by_repeating_a_play(self):
        if self.plays:
            self._insert(deepcopy(self.rng.choice(self.plays)))

    def change_play_order(self):
        self.rng.shuffle(self.plays)

    def change_by_a_new_meld(self):
        held = list(self.spare)
        if held:
            self._insert({"meld": self._meld_around(self._pop(held), held)})

    def change_by_black_threes(self):
        threes = [card for card in self.spare if rank(card) == "3"]
        if len(threes) >= 2:
            self._insert({"meld": threes + [self._card(is_wild)] * (len(threes) == 2)})

    def change_by_an_add(self):
        number = self._number()
        group = self.melds[number].rank if number in self.melds else None
        card = self._card(lambda card: group in (None, meld_rank(card)))
        self._insert({"add": [card], "to": number})

    def change_by_adding_wilds(self):
        wilds = [card for card in self.spare if is_wild(card)]
        if wilds:
            self._insert({"add": wilds[: self.rng.randint(1, len(wilds))], "to": self._number()})

    def change_by_a_wild_on_a_canasta(self):
        if canastas := self._canastas():
            self._insert({"add": [self._card(is_wild)], "to": self.rng.choice(canastas)})

    def change_by_a_wild_meld(self):
        wilds = [card for card in self.spare if is_wild(card)]
        if len(wilds) >= 3:
            self._insert({"meld": wilds[: self.rng.randint(3, len(wilds))]})

    def change_wilds_into_a_wild_meld(self):
        """Players seldom keep three wilds, so these come out of the turn's other plays too."""
        plays = [cards_of(play) for play in self.plays]
        wilds = [card for cards in (*plays, self.spare) for card in cards if is_wild(card)]
        if len(wilds) >= 3:
            for cards in plays:
                cards[:] = [card for card in cards if not is_wild(card)]
            self.plays.append({"meld": wilds})

    def change_by_naturals_on_a_wild_meld(self):
        """All of a rank, so that the cards together may look like a group."""
        if numbers := self._of_rank(WILD):
            card = self._card(is_natural)
            cards = [each for each in self.spare if rank(each) == rank(card)] or [card]
            self._insert({"add": cards, "to": self.rng.choice(numbers)})

    def change_by_joining_a_canasta_or_wild_meld(self):
        melds = self.melds
        pairs = [(a, b) for a in self._canastas() for b in self._of_rank(melds[a].rank) if a != b]
        pairs += [(a, b) for a in self._of_rank(WILD) for b in melds if a != b]
        if pairs:
            source, target = self.rng.sample(self.rng.choice(pairs), 2)
            self._insert({"join": source, "to": target})

    def change_by_a_join(self):
        melds = self.melds
        alike = [(a, b) for a in melds for b in melds if a != b and melds[a].rank == melds[b].rank]
        source, target = self.rng.choice([*alike, (self._number(), self._number())])
        self._insert({"join": source, "to": target})


TURN_CHANGES = [method for name, method in vars(TurnEdit).items() if name.startswith("change")]
