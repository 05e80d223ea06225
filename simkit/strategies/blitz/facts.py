"""Every fact that `blitz` and strategy cards look at. Each constant is a place in an array.

The shipped tables rest on these, so a fact must never change its meaning. New ones may be added.
"""

from typing import NamedTuple

OPTION_PLACES, PLACES = 64, 96
"""The facts of one option come first, and those of the situation after them."""
FAR = 5  # cards lacking, from which one samba is as hopeless as another
MOST_POINTS = 5000


class Fact(NamedTuple):
    name: str
    place: int
    meaning: str
    parts: tuple[str, ...]
    """The parts of a turn in which it is known."""
    low: int
    high: int

    @property
    def is_switch(self) -> bool:
        return self.high == 1

    @property
    def of_situation(self) -> bool:
        return self.place >= OPTION_PLACES


FACTS: dict[str, Fact] = {}
_ALL = ("take", "play", "discard")


def _fact(first: int, name: str, meaning: str, parts: tuple[str, ...], low: int, high: int) -> int:
    place = first + sum(fact.of_situation == bool(first) for fact in FACTS.values())
    FACTS[name] = Fact(name, place, meaning, parts, low, high)
    return place


def _situation(name: str, high: int, meaning: str, low: int = 0) -> int:
    return _fact(OPTION_PLACES, name, meaning, _ALL, low, high)


def _option(name: str, high: int, parts: str, meaning: str, low: int = 0) -> int:
    return _fact(0, name, meaning, tuple(parts.split()) or _ALL, low, high)


PILE_SIZE = _situation("pile_size", 165, "Cards in the pile.")
PILE_WILDS = _situation("pile_wilds", 21, "Wilds in the pile.")
FROZEN = _situation("frozen", 1, "The pile is frozen for both sides.")
STOCK_SIZE = _situation("stock_size", 165, "Cards in the stock.")
ROUNDS_LEFT = _situation("rounds_left", 82, "Times that everybody can still draw from the stock.")
LAST_STOCK = _situation("last_stock", 1, "The pile won't be turned over when the stock runs out.")
HAND_SIZE = _situation("hand_size", 165, "Cards in your hand.")
WILDS_HELD = _situation("wilds", 21, "Wilds in your hand.")
PAIRS = _situation("pairs", 11, "Ranks of which you hold two naturals or more.")
LOOSE = _situation(
    "loose", 165, "Cards in your hand that are in no pair and fit none of your melds."
)
WE_OPENED = _situation("we_opened", 1, "Your side has opened.")
THEY_OPENED = _situation("they_opened", 1, "The other side has opened.")
TO_OPEN = _situation("to_open", 1000, "Points that your side must still table in order to open.")
THEIR_MINIMUM = _situation("their_minimum", 1000, "Points that the other side still needs to open.")
WE_NEED = _situation("we_need", 20, "Canastas that your side still needs in order to go out.")
THEY_NEED = _situation("they_need", 20, "Canastas that the other side still needs.")
OUR_NEAR = _situation("our_near", 11, "Ranks in which wilds could finish a canasta for you.")
THEIR_NEAR = _situation(
    "their_near", 11, "The other side's groups within two naturals of a canasta."
)
NEAREST_SAMBA = _situation(
    "nearest_samba", FAR, "Cards that you lack for your nearest samba, up to 5."
)
NEXT_HAND = _situation("next_hand", 165, "Cards in the next player's hand.")
NEXT_KNOWN = _situation("next_known", 165, "Cards that the next player is known to hold.")
LAST_HAND = _situation("last_hand", 165, "Cards in the hand of the player before you.")
PARTNER_HAND = _situation("partner_hand", 165, "Cards in your next partner's hand, or 0 with none.")
LEAD = _situation(
    "lead", MOST_POINTS, "Your side's points on the table, less theirs.", -MOST_POINTS
)

# "The card" is the one to discard, the top of the pile, or one that a play would table.
RANK = _option("rank", 14, "", "The card's rank: 4 to 10, then 11 for a jack up to 14 for an ace.")
POINTS = _option("points", 50, "", "What the card is worth.")
NATURAL = _option("natural", 1, "take discard", "The card is a natural.")
WILD = _option("wild", 1, "take discard", "The card is a two or a joker.")
JOKER = _option("joker", 1, "take discard", "The card is a joker.")
BLACK_THREE = _option("black_three", 1, "take discard", "The card is a black three.")
HELD = _option("held", 12, "", "Cards of its rank in your hand.")
UNSEEN = _option("unseen", 12, "", "Cards of its rank that you have not seen.")
IN_PILE = _option("in_pile", 12, "", "Cards of its rank in the pile.")
OUR_GROUP = _option("our_group", 1, "", "Your side has a group that it fits.")
OUR_TABLED = _option("our_tabled", 12, "", "Naturals of its rank in your unfinished groups.")
THEIR_GROUP = _option("their_group", 1, "", "The other side has a group that it fits.")
THEIR_TABLED = _option("their_tabled", 12, "", "Naturals of its rank in their unfinished groups.")
PARTNER_HOLDS = _option(
    "partner_holds", 12, "", "Cards of its rank that your next partner is known to hold."
)
LAST_THREW = _option("last_threw", 1, "", "The player before you has discarded its rank.")
SAMBA_GAP = _option(
    "samba_gap", FAR, "", "Cards that you lack for a samba which needs it, up to 5."
)
SCARCE = _option(
    "scarce", 1, "play discard", "That samba lacks a card of which only one copy is hidden."
)
OUR_RUN_GAP = _option(
    "our_run_gap", 3, "play discard", "Cards missing between it and your nearest run, up to 3."
)
THEIR_RUN_GAP = _option(
    "their_run_gap", 3, "discard", "Cards missing between it and their nearest run, up to 3."
)
NEIGHBOURS = _option(
    "neighbours",
    2,
    "discard",
    "Cards next to it in its suit that you hold, if it is your only one.",
)
NEXT_NEIGHBOURS = _option(
    "next_neighbours",
    2,
    "discard",
    "Cards next to it in its suit that the next player is known to hold.",
)
NEXT_HOLDS = _option(
    "next_holds", 12, "discard", "Cards of its rank that the next player is known to hold."
)
DEAD = _option(
    "dead", 1, "discard", "The card is a natural of which the next player can't hold a pair."
)
NEXT_THREW = _option("next_threw", 1, "discard", "The next player has discarded its rank.")
JUST_THROWN = _option(
    "just_thrown", 1, "discard", "The next player's latest discard was of its rank."
)
JUST_REFUSED = _option(
    "just_refused", 1, "discard", "The next player last left its rank on the pile."
)
DISCARD_PLACES = JUST_REFUSED + 1

TOP_ONLY = _option("top_only", 1, "take", "You would take the top card alone.")
OR_END = _option("or_end", 1, "take", "The deal ends unless you take it.")
USEFUL = _option("useful", 165, "take", "Cards in the pile that are wild, or that you could meld.")
JUNK = _option("junk", 165, "take", "Cards in the pile that would be your only one of their rank.")
OPENING_WILDS = _option(
    "opening_wilds", 3, "take play", "Wilds that your opening would need, up to 3."
)
CANASTAS = _option("canastas", 30, "take play", "Canastas and sambas that you could make by it.")
FINAL_LEAD = _option(
    "final_lead",
    MOST_POINTS,
    "take play",
    "Your likely margin, where it is a choice to end the deal.",
    -MOST_POINTS,
)

OPENS = _option("opens", 1, "play", "The choice is whether to open in this turn.")
GOES_OUT = _option("goes_out", 1, "play", "The choice is whether to go out.")
EVERYTHING = _option(
    "everything", 1, "play", "The choice is whether to table all that you can, late in the deal."
)
RUN = _option("run", 1, "play", "The play lays or lengthens a run.")
GROUP = _option("group", 1, "play", "The play lays or lengthens a group, with naturals alone.")
WILDS_USED = _option("wilds_used", 21, "play", "Wilds that the play tables.")
WILD_MELD = _option("wild_meld", 1, "play", "The play lays or lengthens a meld of wilds.")
NEW_MELD = _option("new_meld", 1, "play", "The play lays a new meld.")
CARDS = _option("cards", 165, "play", "Cards that the play tables.")
KEPT = _option("kept", 165, "play", "Cards of its rank that the play leaves in your hand.")
SHORT = _option("short", 8, "play", "Cards that the meld then lacks for a canasta or a samba.")
CLEAN = _option("clean", 1, "play", "The meld holds no wild before the play.")
SUIT_GAP = _option(
    "suit_gap", FAR, "play", "For a run, cards that you lack for the nearest samba in its suit."
)
PAIRS_BROKEN = _option("pairs_broken", 11, "play", "Pairs in your hand that the play breaks up.")
