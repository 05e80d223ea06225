"""What a seat knows of the cards: its hand, the pile, the stock and the other hands."""

from simkit.cards import ACE, FOUR, NO_CARD, TWO
from simkit.engine.capturing import is_frozen, top_card
from simkit.engine.cards_and_sides import is_natural, suit_of
from simkit.engine.pack.cardsets import (
    BLACK_THREES,
    NATURALS,
    at_least,
    copies,
    count,
    points_of,
    ranks_in,
    span,
    whole_rank,
    whole_suit,
    wild_count,
)
from simkit.engine.plans.laying import loosest_card
from simkit.engine.state import SHUFFLE_PILE, own_side
from simkit.engine.stock import can_draw, stock_is_public
from simkit.engine.worlds import unseen_copies
from simkit.inference.weights import OpponentModel
from simkit.native.bit_sets import members
from simkit.native.bits import bit_count, lowest_bit
from simkit.native.jit import inline
from simkit.native.structs import record_at
from simkit.view import odds
from simkit.view.arguments import checked_card, checked_rank, checked_seat
from simkit.view.lowering import Numbers, Ranks, Sight, numbers_of, position_of, ranks_of


class Hand(Sight):
    """Your hand"""

    @property
    @inline
    def cards(self) -> Numbers:
        """The different cards in it."""
        return numbers_of(position_of(self).hand.once)

    @property
    @inline
    def ranks(self) -> Ranks:
        """The natural ranks in it."""
        return ranks_of(ranks_in(position_of(self).hand.ranks & NATURALS))

    @property
    @inline
    def hand_size(self) -> int:
        """How many cards it has."""
        return position_of(self).hand.size

    @property
    @inline
    def hand_points(self) -> int:
        """What they are worth."""
        return points_of(position_of(self).hand.ranks)

    @property
    @inline
    def wilds(self) -> int:
        """How many are wild."""
        return wild_count(position_of(self).hand.ranks)

    @inline
    def held(self, rank: int) -> int:
        """How many are of a rank."""
        return count(position_of(self).hand.ranks, checked_rank(rank))

    @inline
    def copies(self, card: int) -> int:
        """How many are this very card."""
        return copies(position_of(self).hand, checked_card(card))

    @inline
    def ranks_with(self, least: int) -> Ranks:
        """The natural ranks of which it has `least` cards or more, up to 8."""
        return ranks_of(at_least(position_of(self).hand.ranks & NATURALS, min(max(least, 1), 8)))

    @inline
    def links(self, card: int, distance: int = 1) -> int:
        """How many of the two cards of its suit at this distance in rank, 1 or 2, are in the
        hand or in your open runs. Always 0 in a game without runs."""
        position = position_of(self)
        if not (is_natural(checked_card(card)) and position.rules.runs):
            return 0
        cards = (position.hand.once | own_side(position).has.run_cards) & NATURALS
        step = 4 if distance == 1 else 8
        return bit_count(cards >> card - step & (1 | 1 << 2 * step))

    @inline
    def samba_gap(self, card: int) -> int:
        """The fewest cards that the hand and your open runs lack for a samba with this card in it,
        or 9 if there can be none."""
        position = position_of(self)
        if not (position.rules.runs and is_natural(checked_card(card))):
            return 9
        side, size = own_side(position), position.rules.canasta_size
        suit_runs = side.has.runs & side.has.open if side.has.run_cards & whole_suit(card) else 0
        lowest = max(card - 4 * (size - 1), 4 * FOUR + suit_of(card))
        most = 0
        for low in range(lowest, min(card, 4 * (ACE - size + 1) + 3) + 1, 4):
            window = span(low, size)
            cards = held = position.hand.once | 1 << card
            for number in members(suit_runs):
                run = side.melds[number].cards
                cards |= 0 if run & (~window | 1 << card) else run
                if not position.rules.joins_runs:  # each run must do alone
                    most, cards = max(most, bit_count(cards & window)), held
            most = max(most, bit_count(cards & window))
        return size - most

    @inline
    def loosest(self, rank: int) -> int:
        """The card of a rank that runs would miss least, or `NO_CARD`."""
        position = position_of(self)
        return loosest_card(position, position.hand, checked_rank(rank))

    @property
    @inline
    def rarest_card(self) -> int:
        """The lowest card of the lowest of the least-held ranks; a wild only if all are wild."""
        hand = position_of(self).hand
        ranks = hand.ranks & (NATURALS | BLACK_THREES)
        if not ranks:
            twos = hand.once & whole_rank(TWO)
            return lowest_bit(twos if twos else hand.once) if hand.size else NO_CARD
        held = ranks_in(ranks)
        rarest = held & ~at_least(ranks, 2)
        while not rarest:
            ranks -= held
            rarest = held & ~at_least(ranks, 2)
        return lowest_bit(hand.once >> lowest_bit(rarest)) + lowest_bit(rarest)


class Pile(Sight):
    """The pile and the stock"""

    @property
    @inline
    def pile_size(self) -> int:
        """How many cards are in the pile."""
        return position_of(self).pile.size

    @property
    @inline
    def pile_points(self) -> int:
        """What they are worth."""
        return points_of(position_of(self).pile_ranks)

    @property
    @inline
    def top_card(self) -> int:
        """The top one, or `NO_CARD`."""
        return top_card(position_of(self))

    @property
    @inline
    def frozen(self) -> bool:
        """Whether the pile is frozen for you."""
        return is_frozen(position_of(self))

    @inline
    def in_pile(self, rank: int) -> int:
        """How many cards of a rank are in the pile."""
        return count(position_of(self).pile_ranks, checked_rank(rank))

    @inline
    def pile_card(self, depth: int) -> int:
        """The card under `depth` others."""
        pile = position_of(self).pile
        if not 0 <= depth < pile.size:
            raise IndexError("the pile has no card that deep")
        return pile.cards[pile.size - 1 - depth]

    @property
    @inline
    def stock_size(self) -> int:
        """How many cards are in the stock."""
        return position_of(self).stock_size

    @property
    @inline
    def can_draw(self) -> bool:
        """Whether a card can be drawn, if need be by turning the pile."""
        return can_draw(position_of(self))

    @property
    @inline
    def pile_turned(self) -> bool:
        """Whether the pile has already been made a new stock."""
        return position_of(self).renewed

    @inline
    def stock_card(self, depth: int) -> int:
        """The stock's card under `depth` others if a turned pile makes it known, or `NO_CARD`."""
        position = position_of(self)
        if not (stock_is_public(position) and 0 <= depth < position.stock_size):
            return NO_CARD
        return position.turned.cards[position.stock_size - 1 - depth]

    @inline
    def shuffled_in(self, card: int) -> int:
        """How many copies of a card were in a pile that was shuffled to make the stock."""
        position = position_of(self)
        found = 0
        for place in range(position.turned.size * int(position.rules.stock_end == SHUFFLE_PILE)):
            found += int(position.turned.cards[place] == card)
        return found


class Counting(Sight):
    """The other hands. A card is *unseen* if you don't know where it is."""

    @inline
    def cards_held(self, seat: int) -> int:
        """The size of a seat's hand."""
        position = position_of(self)
        if seat == position.seat:
            return position.hand.size
        return position.seats[checked_seat(position, seat)].hand_size

    @inline
    def known(self, seat: int, rank: int) -> int:
        """How many cards of a rank a seat was seen to pick up, and has not played since."""
        position = position_of(self)
        return odds.known_of_rank(position, checked_seat(position, seat), checked_rank(rank))

    @inline
    def known_copies(self, seat: int, card: int) -> int:
        """The same for one card."""
        position = position_of(self)
        return position.seats[checked_seat(position, seat)].known.copies[checked_card(card)]

    @inline
    def thrown(self, seat: int, rank: int) -> int:
        """How many cards of a rank a seat has discarded in this deal."""
        position = position_of(self)
        return position.seats[checked_seat(position, seat)].thrown[checked_rank(rank)]

    @inline
    def unseen(self, rank: int) -> int:
        """How many cards of a rank are unseen."""
        return odds.unseen_of_rank(position_of(self), checked_rank(rank))

    @inline
    def unseen_copies(self, card: int) -> int:
        """How many copies of a card are unseen."""
        return unseen_copies(position_of(self), checked_card(card))

    @property
    @inline
    def unseen_total(self) -> int:
        """How many cards are unseen in all."""
        return odds.unseen_cards(position_of(self))

    @inline
    def capture_risk(self, card: int, by_run: bool = True) -> float:
        """The chance that the next player holds the cards to capture with, if you discard this
        one. It counts cards, and takes no account of habits or of the opening minimum."""
        position = position_of(self)
        odds.update_odds(position)
        return odds.capture_chance(position, checked_card(card), by_run)

    @inline
    def sure_capture(self, card: int) -> bool:
        """Whether that chance is 1, as when the card fits their meld. It is quicker to ask."""
        return odds.is_sure_capture(position_of(self), checked_card(card))

    @inline
    def read_risk(self, card: int) -> float:
        """The chance that the next player could capture the pile, if you discard this card.
        It allows for what that player has thrown, refused and melded, and for the opening
        minimum, by the habits that `grandmaster` learnt."""
        position = position_of(self)
        if not position.opponent_model:
            raise ValueError("`read_risk` must be named in the policy's own files")
        model = record_at(OpponentModel, position.opponent_model)
        return odds.read_capture_chance(position, model, checked_card(card))
