"""A turn as a person types it: `capture the pile; meld 9 9 9; add 2 to the Qs; discard 5`."""

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from simkit.cards import (
    BLACK_THREE,
    NO_CARD,
    RANK_NAMES,
    TAKES,
    TWO,
    WILD_RANK,
    card_name,
    rank_of,
    side_of,
    suit_of,
)
from simkit.engine import faults
from simkit.engine.capturing import take_from_pile
from simkit.engine.convert import cards_of, fill, listed as listed_cards, members
from simkit.engine.pack.cardsets import remove
from simkit.engine.plans.laying import loosest_card
from simkit.engine.state import AFTER_TAKE, PILE, TOP, Position
from simkit.engine.stock import take_fault
from simkit.engine.worlds import FORGOTTEN
from simkit.errors import InputError
from simkit.inputs.messages import listed, quoted
from simkit.logs.checking import reason_for
from simkit.logs.reading import Play, Turn
from simkit.logs.recording import make_plays
from simkit.logs.tabled import TabledMelds
from simkit.positions.card_words import (
    ANY_SUIT,
    UNKNOWN,
    plain_words,
    rank_named,
    read_cards,
    suit_named,
)

MAX_LENGTH = 2000
_WILD_MELD = ("wilds", "wild meld", "wild cards", "jokers", "bolivia")
_TOP_CARD = "that card"  # what `top onto 5H-7H` adds
_VERBS = {
    "top": r"(?:takes? |took )?(?:the )?top(?: card)?",
    "none": r"(?:takes?|took) nothing(?:,? and (?:end the deal|lay down))?|pass(?:es|ed)?",
    "pile": r"(?:capture[sd]?|takes?|took|pick(?:s|ed)? up)(?: the)?(?: pile)?(?: with)?|pile",
    "stock": r"(?:draws?|drew)(?: from the stock| a card| cards)?|stock",
    "meld": r"meld(?:s|ed)?|(?:lays?|laid)(?: down)?|play(?:s|ed)?",
    "add": r"add(?:s|ed)?|puts?",
    "join": r"join(?:s|ed)?",
    "discard": r"discard(?:s|ed)?|throws?|threw",
    "done": r"(?:go|goes|went) out|done|table nothing",
}
_VERB = re.compile("|".join(rf"\b(?P<{verb}>{words})\b" for verb, words in _VERBS.items()))


class Order(NamedTuple):
    """One thing to do: a key of `_VERBS`, and the words after it."""

    verb: str
    words: str


def read_orders(text: str, after_the_fact: bool = False) -> list[Order]:
    """`after_the_fact`, a draw may name its cards."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"a turn may have {MAX_LENGTH:,} characters")
    plain = " ".join(plain_words(text).split())
    found = list(_VERB.finditer(plain))
    if not found or found[0].start():
        raise InputError(
            f"{quoted(text)} should begin with draw, capture, meld, add, join or discard"
        )
    ends = [*(match.start() for match in found[1:]), len(plain)]
    orders = []
    for match, end in zip(found, ends, strict=True):
        words = re.sub(r"\b(?:then|and)$", "", plain[match.end() : end].strip(" ;,."))
        order = Order(str(match.lastgroup), words.strip(" ;,."))
        if order.verb == "top" and re.match(r"(?:onto|on|to) ", order.words):
            orders += [Order("top", ""), Order("add", f"{_TOP_CARD} {order.words}")]
            continue
        if order.words and order.verb in (
            "none",
            "done",
            *(() if after_the_fact else ("top", "stock")),
        ):
            raise InputError(f"{quoted(order.words)} can't follow `{match[0]}`")
        orders.append(order)
    return orders


def _typed_cards(words: str) -> list[int]:
    cards = read_cards(words)
    if not cards or UNKNOWN in cards:
        raise InputError("say which cards, as in: meld 9H 9S 9D")
    return cards


def _from_hand(position: Position, typed: list[int]) -> list[int]:
    """A card without a suit is the captured one, or else the one that runs would miss least."""
    hand, cards = position.hand.copied(), []
    for card in sorted(typed):
        if card >= ANY_SUIT:
            rank, top = rank_of(card - ANY_SUIT), position.turn.top
            is_top = top != NO_CARD and rank_of(top) == rank and top not in cards
            card = top if is_top else loosest_card(position, hand, rank)
            if card == NO_CARD:
                raise InputError(f"the hand has too few {RANK_NAMES[rank]}s for that")
        if card in cards_of(hand):
            remove(hand, card)
        cards.append(card)
    return cards


def _readings(position: Position, typed: list[int]) -> Iterator[tuple[int, ...]]:
    """The cards that may be meant: those for a group, and then those for a run in each suit."""
    yield tuple(_from_hand(position, typed))
    bare = [card - ANY_SUIT for card in typed if card >= ANY_SUIT]
    if position.rules.runs and bare and min(map(rank_of, bare)) > TWO + 1:
        for suit in range(4):
            yield (*(card for card in typed if card < ANY_SUIT), *(card + suit for card in bare))


def _as_named(cards: list[int]) -> set[int]:
    """Each card with its suit, and without."""
    return {*cards, *(card - suit_of(card) + ANY_SUIT for card in cards)}


def _melds_named(position: Position, words: str) -> list[int]:
    """The numbers of the side's melds that some words may mean. No words may mean any."""
    side = position.sides[side_of(position.seat)]
    live, runs = members(side.has.live), members(side.has.runs)
    if number := re.search(r"#\s*(\d{1,3})$", words):
        found = [each for each in live if each == int(number[1]) - 1]
    elif name := re.sub(r"^(?:the|my|our|their|his|her) ", "", words):
        rank = WILD_RANK if name in _WILD_MELD else rank_named(name)
        found = [n for n in live if n not in runs and side.melds[n].rank == rank]
        if (suit := suit_named(re.sub(r" (?:run|samba)$|^run (?:of|in) ", "", name))) is not None:
            found = [n for n in runs if suit_of(members(side.melds[n].cards)[0]) == suit]
        elif not (found or (rank and name != words)):  # `the Qs` is never the queen of spades
            with contextlib.suppress(InputError):
                cards = set(read_cards(name))
                holding = [n for n in runs if cards <= _as_named(members(side.melds[n].cards))]
                found = [n for n in holding if side.melds[n].naturals == len(cards)] or holding
    else:
        found = live
    if not found:
        called = f" called {quoted(words)}" if words else ""
        raise InputError(f"your side has no meld{called}")
    return found


def _cards_and_target(order: Order) -> tuple[str, str]:
    first, _, target = re.sub(r" (?:onto|on|with|into) ", " to ", order.words).partition(" to ")
    return first, target


def _meanings(position: Position, order: Order) -> list[Play]:
    first, target = _cards_and_target(order)
    if order.verb == "join":
        if not target:
            raise InputError("say which melds, as in: join 4H-6H to 7H-9H")
        sources, targets = _melds_named(position, first), _melds_named(position, target)
        return [Play("join", (), to, source) for source in sources for to in targets]
    if first == _TOP_CARD and position.turn.top == NO_CARD:
        raise InputError("the top card can't be taken onto a run now")
    typed = [position.turn.top] if first == _TOP_CARD else _typed_cards(first)
    if order.verb == "pile":
        typed.append(position.turn.top)
    readings = list(_readings(position, typed))
    melds = [Play("meld", cards) for cards in readings]
    is_new = order.verb != "add" and not target
    if is_new and (len(typed) >= 3 or not position.sides[side_of(position.seat)].has.live):
        if order.verb == "meld" and any(not _reason(position, play) for play in melds):
            return melds
        with contextlib.suppress(InputError):
            adds = [Play("add", c, to) for c in readings for to in _melds_named(position, "")]
            return [play for play in adds if not _reason(position, play)][:1] or melds
        return melds
    return [Play("add", cards, to) for cards in readings for to in _melds_named(position, target)]


def _reason(position: Position, play: Play) -> str:
    trial = position.copied()
    make_plays(trial, [play])
    return reason_for(trial) if trial.fault else ""


def cards_named(order: Order) -> list[int]:
    """Those that an order takes from the hand, as they were typed."""
    first = _cards_and_target(order)[0]
    return [] if order.verb == "join" or first == _TOP_CARD else _typed_cards(first)


def play_meant(position: Position, order: Order, any_suit: bool = False) -> Play:
    """The legal play that an order asks for, or an `InputError` that says what is wrong.

    With `any_suit`, a run whose suit is in doubt gets the first that will do.
    """
    meanings = _meanings(position, order)
    legal = [play for play in meanings if not _reason(position, play)]
    if not legal:
        targets = {play.to for play in meanings}
        reason = _reason(position, meanings[0])
        is_vague = len(targets) > 1 and " is " not in reason[:8] and " to " not in order.words
        raise InputError("that fits none of your side's melds" if is_vague else reason)
    if any_suit and len({frozenset(play.cards) for play in legal}) > 1:
        legal = [play for play in legal if play.cards == legal[0].cards]
    places = {frozenset((play.to, play.source)): play.to for play in legal}
    if len(places) > 1:
        melds = TabledMelds.of_mover(position)
        names = dict.fromkeys(melds.name(number, position.rules) for number in places.values())
        raise InputError(f"say which meld you mean: {listed(list(names))}")
    is_run = len({rank_of(card) for card in legal[0].cards if rank_of(card) > TWO}) > 1
    if is_run and len({frozenset(play.cards) for play in legal}) > 1:
        raise InputError("say which suit you mean")
    return legal[0]


def discard_meant(position: Position, words: str) -> int:
    typed = _typed_cards(words)
    if len(typed) > 1:
        raise InputError("a turn has one discard")
    (card,) = _from_hand(position, typed)
    if card not in cards_of(position.hand):
        raise InputError(f"{card_name(card)} is not in the hand")
    return card


def read_turn(text: str, position: Position) -> Turn:
    """What can be told of a turn in advance. Nothing may follow a draw, whose cards are unknown."""
    orders, position = read_orders(text), position.copied()
    pile = listed_cards(position.pile)
    is_forgotten = FORGOTTEN in pile and position.phase != AFTER_TAKE and orders[0].verb == "pile"
    if is_forgotten:  # any card will do in their place, since none can be played
        fill(position.pile, [4 * BLACK_THREE if card == FORGOTTEN else card for card in pile])
    take, plays, discard = TAKES[position.turn.take], [], None
    if position.phase != AFTER_TAKE:
        take = orders[0].verb
        if take not in TAKES:
            raise InputError("the turn must begin with its take: draw, or capture the pile")
        if fault := take_fault(position, TAKES.index(take)):
            raise InputError(faults.REASONS[fault])
        if TAKES.index(take) in (PILE, TOP):
            take_from_pile(position, TAKES.index(take))
        elif len(orders) > 1:
            raise InputError("what follows a draw depends on the cards, so name the draw alone")
        orders = orders if orders[0].words else orders[1:]
    for place, order in enumerate(orders):
        if order.verb == "done":
            continue
        if discard is not None:
            raise InputError("the discard ends the turn")
        if is_forgotten and not position.turn.buried:
            raise InputError(
                "what follows depends on the forgotten cards, so name only the capture and opening"
            )
        if order.verb in TAKES and (place or position.turn.top == NO_CARD):
            raise InputError("the take of this turn has been made")
        if order.verb == "discard":
            discard = discard_meant(position, order.words)
        else:
            plays.append(play_meant(position, order))
            make_plays(position, plays[-1:])
    return Turn(position.seat, take, tuple(plays), discard)
