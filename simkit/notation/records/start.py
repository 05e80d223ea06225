"""The start of a typed deal: its seats, hand, red threes, first pile and totals."""

from collections import Counter
from collections.abc import Sequence

from simkit.cards import DIAMONDS, HEARTS, RED_THREE, all_cards, side_of
from simkit.errors import InputError
from simkit.inputs.messages import counted, listed, naming, quoted
from simkit.notation.card_names import COUNTS
from simkit.notation.card_words import read_cards
from simkit.notation.cards import ANY_RED_THREE, ANY_SUIT, is_red_three
from simkit.notation.model import DealLog
from simkit.notation.records.guesses import PILE, Guesses
from simkit.notation.records.lines import ME, RecordLine, TypedDeal, seat_word
from simkit.rules.ruleset import Rules

RED_THREES = (4 * RED_THREE + DIAMONDS, 4 * RED_THREE + HEARTS)
MOST_IN_A_LINE = 60  # cards


def seat_called(name: str, names: Sequence[str]) -> int:
    if name not in (*names, ME):
        raise InputError(f"no seat is called {quoted(name)}: they are {listed(names, 'and')}")
    return names.index(name) if name in names else 0


def first_seen(
    typed: Sequence[int],
    line: int,
    holder: int,
    near: Sequence[int] | None,
    guesses: Guesses,
    left: Counter[int],
) -> list[int]:
    """Take typed cards from those `left`. With no cards `near`, runs don't matter."""
    cards = list(typed)
    if len(cards) > MOST_IN_A_LINE:
        raise InputError("there are too many cards here")
    for place in sorted(range(len(cards)), key=lambda at: (cards[at] < 0, cards[at] >= ANY_SUIT)):
        beside = [] if near is None else [*near, *cards]
        cards[place] = guesses.settle(cards[place], line, holder, left, beside)
    return cards


def laid_out(line: RecordLine, names: Sequence[str]) -> tuple[int, list[int]]:
    """The seat and the typed cards of a line that has a name, and then a number or the cards."""
    name, words = line.words.replace(":", " "), ""
    while " " in name and seat_word(name) not in (*names, ME):
        name, _, word = name.rpartition(" ")
        words = f"{word} {words}".strip()
    seat = seat_called(seat_word(name), names)
    if number := COUNTS.get(words.lower()):
        return seat, [ANY_RED_THREE] * number
    cards = [] if words == "0" else read_cards(words)
    if not words or not all(map(is_red_three, cards)):
        raise InputError("give the number of red threes, or 3D and 3H")
    return seat, cards


def _beyond(counted: list[int], in_hand: list[int]) -> list[int]:
    """The seat's own red threes that its hand doesn't list as well."""
    if len(counted) < len(in_hand) and ANY_RED_THREE in counted:
        raise InputError(f"the hand has {len(in_hand)} red threes")
    rest = list(counted)
    for card in sorted(in_hand):
        if same := [each for each in sorted(rest) if each == card or ANY_RED_THREE in (each, card)]:
            rest.remove(same[0])
    return rest


def _red_threes(
    deal: TypedDeal, names: Sequence[str], in_hand: list[int], guesses: Guesses, left: Counter[int]
) -> list[list[int]]:
    """For each seat, the red threes that the `red threes` lines add."""
    threes, counted_for = [list[int]() for _ in names], set[int]()
    for line in deal.all("red threes"):
        with naming(line.place):
            seat, typed = laid_out(line, names)
            if seat in counted_for and ANY_RED_THREE in typed:
                raise InputError(f"the red threes of {names[seat]} are given twice")
            counted_for.add(seat)
            typed = _beyond(typed, in_hand) if seat == seat_called(ME, names) else typed
            threes[seat] += first_seen(typed, line.number, seat, None, guesses, left)
            if any(left[card] < 0 for card in threes[seat]):
                raise InputError("these are more red threes of a suit than the game has")
    return threes


def start_of(deal: TypedDeal, rules: Rules, names: Sequence[str], guesses: Guesses) -> DealLog:
    """A seat's log with no turns yet."""
    seat, left = seat_called(ME, names), Counter(all_cards(rules.decks, rules.jokers))
    if not (hand := deal.one("hand")):
        raise InputError("a typed record needs the `hand` that you were dealt")
    with naming(hand.place):
        typed = read_cards(hand.words, rules.hand_size)
        own = first_seen(typed, hand.number, seat, [] if rules.runs else None, guesses, left)
        if (size := sum(not is_red_three(card) for card in own)) != rules.hand_size:
            raise InputError(
                f"the hand has {counted(size, 'card')} beside any red threes, "
                f"where {rules.hand_size} are dealt"
            )
    threes = _red_threes(deal, names, list(filter(is_red_three, typed)), guesses, left)
    own = sorted(threes[seat] + own, key=lambda card: not is_red_three(card))
    threes[seat] = list(filter(is_red_three, own))
    line = deal.one("pile") or RecordLine(0, "pile", "" if rules.upcard == "none" else "?")
    with naming(line.place):
        typed = read_cards(line.words, 1)
        pile = first_seen(typed, line.number, PILE, own if rules.runs else None, guesses, left)

    def by_side(key: str) -> tuple[int, int] | None:
        pair = deal.points(key)
        return (pair[1], pair[0]) if pair and side_of(seat) else pair

    return DealLog(
        rules=rules,
        first=next((names.index(turn.key) for turn in deal.turns[:1] if turn.key in names), seat),
        totals=by_side("totals") or (0, 0),
        hands=tuple(tuple(own[: rules.hand_size]) if s == seat else () for s in range(len(names))),
        pile=tuple(pile),
        scores=by_side("scores"),
        seat=seat,
        red_threes=tuple(map(tuple, threes)),
        replacements=tuple(own[rules.hand_size :]),
        suitless=tuple(sorted({g.card for g in guesses.made if g.typed >= ANY_SUIT})),
    )
