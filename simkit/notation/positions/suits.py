"""Suits for cards that were named without. People remember a suit that makes a run."""

from collections import Counter
from collections.abc import Iterable, Sequence

from simkit.cards import (
    FOUR,
    RANK_NAMES,
    RED_THREE,
    all_cards,
    card_name,
    rank_of,
    suit_of,
)
from simkit.errors import InputError
from simkit.inputs.messages import Problems, key_name
from simkit.notation.cards import ANY_SUIT, UNKNOWN, is_run, suits_of
from simkit.notation.positions.position_file import Cards, TypedPosition

_NEARNESS = {4: 3, 8: 1}  # by the difference between two cards of a suit


def least_connected(cards: Iterable[int], near: Sequence[int], left: Counter[int]) -> int:
    """The card that does least for a run with the cards `near`, and then the most plentiful."""

    def links(card: int) -> int:
        naturals = {other for other in near if rank_of(other) >= FOUR and other < ANY_SUIT}
        return sum(_NEARNESS.get(abs(card - other), 0) for other in naturals)

    return min(cards, key=lambda card: (left[card] <= 0, links(card), -left[card]))


def place_cards(typed: TypedPosition, problems: Problems) -> Counter[int]:
    """Give suits to the cards that were typed without, and return the cards that are unseen."""
    rules = typed.rules
    everything = Counter(all_cards(rules.decks, rules.jokers))
    left, guessed = everything.copy(), []
    lists = {"our_melds": typed.melds[0], "their_melds": typed.melds[1], "hand": [typed.hand]}
    lists |= {"known": typed.known, "pile": [typed.pile], "stock": [typed.stock]}
    places = [(key, cards, at) for key in lists for cards in lists[key] for at in range(len(cards))]
    places = [(key, cards, at) for key, cards, at in places if cards[at] != UNKNOWN]
    # Cards with suits come first, and then those of runs, which have the least choice.
    places.sort(key=lambda place: (place[1][place[2]] >= ANY_SUIT, not _is_run(*place[:2])))
    for key, cards, at in places:
        with problems.noting(key):
            if (card := cards[at]) >= ANY_SUIT:
                cards[at] = _suit_for(card, key, cards, typed, left)
                is_in_group = key.endswith("melds") and not _is_run(key, cards)
                if rules.runs and rank_of(cards[at]) >= FOUR and not is_in_group:
                    guessed.append((key, cards[at]))
            left[cards[at]] -= 1
            if left[cards[at]] >= 0:
                continue
            if card >= ANY_SUIT and not _is_run(key, cards):
                name = RANK_NAMES[rank_of(cards[at])]
                raise InputError(f"there are more {name}s than the game has")
            raise InputError(
                f"{card_name(cards[at])} is there too often: "
                f"the game has only {everything[cards[at]]}"
            )
    threes = [card for card in left.elements() if rank_of(card) == RED_THREE]
    if sum(typed.red_threes) > len(threes):
        problems.found.append(f"the game has only {2 * rules.decks} red threes")
    for _ in range(min(sum(typed.red_threes), len(threes))):
        left[max(sorted(set(threes)), key=left.__getitem__)] -= 1
    for key in dict.fromkeys(key for key, _ in guessed):
        names = " ".join(card_name(card) for own, card in guessed if own == key)
        typed.assumed.append(
            f"{key_name(key, '`')} is taken to have {names}, so as to make few runs."
        )
    return left


def _is_run(key: str, cards: Cards) -> bool:
    return key.endswith("melds") and is_run(cards)


def _suit_for(card: int, key: str, cards: Cards, typed: TypedPosition, left: Counter[int]) -> int:
    runs = [each for side in typed.melds for meld in side if is_run(meld) for each in meld]
    near = [*typed.hand, *runs] if typed.rules.runs and rank_of(card - ANY_SUIT) >= FOUR else []
    options = suits_of(card)
    if not _is_run(key, cards):
        return least_connected(options, [] if key.endswith("melds") else near, left)
    if given := [suit_of(each) for each in cards if 4 * FOUR <= each < ANY_SUIT]:
        return card - ANY_SUIT + given[0]
    whole = [each - ANY_SUIT for each in cards if each >= ANY_SUIT]
    free = [o for o in options if all(left[each + suit_of(o)] > 0 for each in whole)]
    return least_connected(free or options, near, left)
