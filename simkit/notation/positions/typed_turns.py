"""A turn as a person types it: `capture the pile; meld 9 9 9; add 2 to the Qs; discard 5`."""

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from simkit.cards import (
    ACE,
    BLACK_THREE,
    NO_CARD,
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
from simkit.notation.logs.checking import reason_for
from simkit.notation.logs.reading import Play, Turn
from simkit.notation.logs.recording import make_plays
from simkit.notation.logs.suitless import rank_name
from simkit.notation.logs.tabled import TabledMelds
from simkit.notation.positions.card_names import SUITS, in_latin, rank_named
from simkit.notation.positions.card_words import ANY_SUIT, MAX_LENGTH, UNKNOWN, read_cards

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
_VERB = re.compile(
    "|".join(rf"\b(?P<{verb}>{words})\b" for verb, words in _VERBS.items()), re.IGNORECASE
)
_TO = re.compile(r" (?:to|onto|on|with|into) ", re.IGNORECASE)
_AND = re.compile(r"((?:\s*(?:[,;|&+]|\band\b))+\s*)", re.IGNORECASE)
_MELD_NUMBER = re.compile(
    rf"#\d{{1,3}}(?=\s*(?:$|[;,.#]|(?:to|onto|on|with|into|and|then)\b|{_VERB.pattern}))",
    re.IGNORECASE,
)
_MOST_PARTS = 40  # of one order, between its commas


class Order(NamedTuple):
    """One thing to do: a key of `_VERBS`, and the words after it."""

    verb: str
    words: str


def read_orders(text: str, after_the_fact: bool = False) -> list[Order]:
    """`after_the_fact`, a draw may name its cards."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"a turn may have {MAX_LENGTH:,} characters")
    plain = " ".join(in_latin(text).split())
    found = list(_VERB.finditer(plain))
    if not found or found[0].start():
        raise InputError(
            f"{quoted(text)} should begin with draw, capture, meld, add, join or discard"
        )
    ends = [*(match.start() for match in found[1:]), len(plain)]
    orders = []
    for match, end in zip(found, ends, strict=True):
        words = re.sub(r"(?i)\b(?:and then|then|and)$", "", plain[match.end() : end].strip(" ;,."))
        order = Order(str(match.lastgroup), words.strip(" ;,."))
        if order.verb == "top" and re.match(r"(?i)(?:onto|on|to) ", order.words):
            orders += [Order("top", ""), Order("add", f"{_TOP_CARD} {order.words}")]
            continue
        if order.words and order.verb in (
            "none",
            "done",
            *(() if after_the_fact else ("top", "stock")),
        ):
            raise InputError(f"{quoted(order.words)} can't follow `{match[0]}`")
        orders += [Order(order.verb, words) for words in _each_play(order)]
    return orders


def begins_with_verb(text: str) -> bool:
    return bool(_VERB.match(text.lstrip()))


def without_comment(line: str) -> str:
    """The line up to its first `#`, unless that numbers a meld as in `add 2 to #3`."""
    start, verb = 0, ""
    while (at := line.find("#", start)) >= 0:
        for found in _VERB.finditer(line, start, at):
            start, verb = found.end(), str(found.lastgroup)
        words = line[start:at]
        wants_meld = verb and ";" not in words and (verb == "join" or _TO.search(f"{words} "))
        if not (wants_meld and (number := _MELD_NUMBER.match(line, at))):
            return line[:at]
        start = number.end()
    return line


def _each_play(order: Order) -> list[str]:
    """One verb may serve several, as in `meld A A A, K K K` and `add 2 to the 9s, K to the Ks`."""
    first, *rest = _AND.split(order.words) if order.verb in ("meld", "add") else [order.words]
    if len(rest) > 2 * _MOST_PARTS:
        return [order.words]
    plays = [first]
    for at in range(0, len(rest), 2):
        link, words = rest[at : at + 2]
        if _TO.search(plays[-1]):
            is_next = bool(_TO.search("".join(rest[at:])))
        else:
            is_next = order.verb == "meld" and _are_two_melds(plays[-1], "".join(rest[at + 1 :]))
        plays[-1:] = [plays[-1], words] if is_next else [plays[-1] + link + words]
    if plays[1:]:
        with contextlib.suppress(InputError):  # a suit may have been named once for several parts
            whole = read_cards(order.words, is_meld=True)
            if whole != [card for words in plays for card in read_cards(words, is_meld=True)]:
                return [order.words]
    return plays


def _are_two_melds(first: str, rest: str) -> bool:
    """Whether `first` is a whole meld, and the `rest` begins with a card that can't go on it."""
    try:
        meld, more = (read_cards(words, is_meld=True) for words in (first, _AND.split(rest)[0]))
    except InputError:
        return False
    own, new = (
        [card for card in cards if card >= 0 and rank_of(card % ANY_SUIT) > TWO]
        for cards in (meld, more)
    )
    ranks = sorted(rank_of(card % ANY_SUIT) for card in own + new)
    suits = {suit_of(card) for card in own + new if card < ANY_SUIT}
    if len(meld) < 3 or not new or (own and ranks[0] == ranks[-1]):
        return False
    return not own or len(suits) > 1 or ranks != list(range(ranks[0], ranks[-1] + 1))


def _typed_cards(words: str, size: int | None = None) -> list[int]:
    cards = read_cards(words, size, is_meld=True)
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
                raise InputError(f"the hand has too few {rank_name(4 * rank)}s for that")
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


def _without_owner(words: str) -> str:
    return re.sub(r"^(?:the|my|our|their|his|her) ", "", words.lower())


def _melds_named(position: Position, words: str) -> list[int]:
    """The numbers of the side's melds that some words may mean. No words may mean any."""
    side = position.sides[side_of(position.seat)]
    live, runs = members(side.has.live), members(side.has.runs)
    if number := re.search(r"#\s*(\d{1,3})$", words):
        found = [each for each in live if each == int(number[1]) - 1]
    elif name := _without_owner(words):
        rank = WILD_RANK if name in _WILD_MELD else rank_named(name)
        found = [n for n in live if n not in runs and side.melds[n].rank == rank]
        if (suit := SUITS.get(re.sub(r" (?:run|samba)$|^run (?:of|in) ", "", name))) is not None:
            found = [n for n in runs if suit_of(members(side.melds[n].cards)[0]) == suit]
        elif not (
            found or (rank and name != words.lower())
        ):  # `the Qs` is never the queen of spades
            with contextlib.suppress(InputError):
                cards = set(read_cards(name, is_meld=True))
                holding = [n for n in runs if cards <= _as_named(members(side.melds[n].cards))]
                found = [n for n in holding if side.melds[n].naturals == len(cards)] or holding
    else:
        found = live
    if not found:
        called = f" called {quoted(words)}" if words else ""
        raise InputError(f"your side has no meld{called}")
    return found


def _cards_and_target(order: Order) -> tuple[str, str]:
    first, target = [*_TO.split(order.words, maxsplit=1), ""][:2]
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
    typed = [position.turn.top] if first == _TOP_CARD else cards_named(order)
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
    first, target = _cards_and_target(order)
    if order.verb == "join" or first == _TOP_CARD:
        return []
    takes_no_ace = order.verb == "discard" or rank_named(_without_owner(target)) not in (None, ACE)
    is_one = takes_no_ace and first.lower().startswith("a ")  # as in `add a 2 to the 9s`
    return _typed_cards(first, 1 if is_one else None)


def cards_pointed_at(order: Order) -> list[int]:
    """Those by which an order names the runs that it plays on, as they were typed."""
    first, target = _cards_and_target(order)
    cards: list[int] = []
    for words in (first, target) if order.verb == "join" else (target,):
        with contextlib.suppress(InputError):
            name = _without_owner(words.partition("#")[0].strip())
            cards += read_cards(name, is_meld=True) if rank_named(name) is None else []
    return cards


def play_meant(position: Position, order: Order, any_suit: bool = False) -> Play:
    """The legal play that an order asks for, or an `InputError` that says what is wrong.

    With `any_suit`, a run whose suit is in doubt gets the first that will do.
    """
    meanings = _meanings(position, order)
    legal = [play for play in meanings if not _reason(position, play)]
    if not legal:
        targets = {play.to for play in meanings}
        reason = _reason(position, meanings[0])
        is_vague = len(targets) > 1 and " is " not in reason[:8] and not _TO.search(order.words)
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
    typed = _typed_cards(words, 1)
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
