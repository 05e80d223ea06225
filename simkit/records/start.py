"""The start of a typed deal: its seats, hand, red threes, first pile and totals."""

import re
from collections import Counter
from collections.abc import Sequence

from simkit.cards import DIAMONDS, HEARTS, RED_THREE, all_cards, rank_of, side_of
from simkit.errors import InputError
from simkit.inputs.messages import counted, listed, naming, quoted
from simkit.inputs.values import parse_integer
from simkit.logs.reading import DealLog
from simkit.positions.card_words import ANY_SUIT, UNKNOWN, plain_words, read_cards
from simkit.records.guesses import PILE, Guesses
from simkit.records.lines import ME, Line, TypedDeal, seat_word
from simkit.rules.ruleset import Rules, parse_totals

RED_THREES = (4 * RED_THREE + DIAMONDS, 4 * RED_THREE + HEARTS)
A_RED_THREE = re.compile(r"\b(?:a )?red (?:three|3)\b")
MOST_IN_A_LINE = 60  # cards


def seat_called(name: str, names: Sequence[str]) -> int:
    if name not in (*names, ME):
        raise InputError(f"no seat is called {quoted(name)}: they are {listed(names, 'and')}")
    return names.index(name) if name in names else 0


def first_seen(
    line: Line, holder: int, near: Sequence[int] | None, guesses: Guesses, left: Counter[int]
) -> list[int]:
    """Cards that come from those `left`. With no cards `near`, runs don't matter."""
    words, threes = A_RED_THREE.subn("", plain_words(line.words))
    cards = read_cards(words)
    if len(cards) + threes > MOST_IN_A_LINE:
        raise InputError("there are too many cards here")
    for place in sorted(range(len(cards)), key=lambda at: (cards[at] < 0, cards[at] >= ANY_SUIT)):
        beside = [] if near is None else [*near, *cards]
        cards[place] = guesses.settle(cards[place], line.number, holder, left, beside)
    return [*_red_threes([UNKNOWN] * threes, left), *cards]


def _red_threes(cards: list[int], left: Counter[int]) -> list[int]:
    for place, card in enumerate(cards):
        cards[place] = max(RED_THREES, key=left.__getitem__) if card == UNKNOWN else card
        left[cards[place]] -= 1
    return cards


def laid_out(line: Line, names: Sequence[str], left: Counter[int]) -> tuple[int, list[int]]:
    """A seat's name, and then a number or the cards."""
    name, words = line.words.replace(":", " "), ""
    while " " in name and seat_word(name) not in (*names, ME):
        name, _, word = name.rpartition(" ")
        words = f"{word} {words}".strip()
    seat = seat_called(seat_word(name), names)
    if words.isdecimal():
        return seat, _red_threes([UNKNOWN] * min(parse_integer(words), MOST_IN_A_LINE), left)
    if not (cards := read_cards(words)) or set(cards) - set(RED_THREES):
        raise InputError("give the number of red threes, or 3D and 3H")
    return seat, _red_threes(cards, left)


def start_of(deal: TypedDeal, rules: Rules, names: Sequence[str], guesses: Guesses) -> DealLog:
    """A seat's log with no turns yet."""
    seat, left = seat_called(ME, names), Counter(all_cards(rules.decks, rules.jokers))
    threes = [list[int]() for _ in names]
    if not (hand := deal.one("hand")):
        raise InputError("a typed record needs the `hand` that you were dealt")
    for line in deal.all("red threes"):
        with naming(f"line {line.number}"):
            holder, cards = laid_out(line, names, left)
        threes[holder] += cards
    with naming(f"line {hand.number}"):
        own = threes[seat] + first_seen(hand, seat, [] if rules.runs else None, guesses, left)
        own.sort(key=lambda card: rank_of(card) != RED_THREE)
        threes[seat] = [card for card in own if rank_of(card) == RED_THREE]
        if (size := len(own) - len(threes[seat])) != rules.hand_size:
            raise InputError(
                f"the hand has {counted(size, 'card')} beside any red threes, "
                f"where {rules.hand_size} are dealt"
            )
    line = deal.one("pile") or Line(0, "pile", "" if rules.upcard == "none" else "?")
    with naming(f"line {line.number}"):
        pile = first_seen(line, PILE, own if rules.runs else None, guesses, left)

    def by_side(key: str) -> tuple[int, int] | None:
        if not (line := deal.one(key)):
            return None
        with naming(f"line {line.number}"):
            ours, theirs = parse_totals(line.words)
        return (theirs, ours) if side_of(seat) else (ours, theirs)

    return DealLog(
        rules=rules,
        first=next((names.index(turn.key) for turn in deal.turns[:1] if turn.key in names), seat),
        totals=by_side("totals") or (0, 0),
        hands=tuple(tuple(own[: rules.hand_size]) if s == seat else () for s in range(len(names))),
        pile=tuple(pile),
        stock=(),
        reshuffled=None,
        turns=(),
        end=None,
        scores=by_side("scores"),
        seat=seat,
        red_threes=tuple(map(tuple, threes)),
        replacements=tuple(own[rules.hand_size :]),
    )
