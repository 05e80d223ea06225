"""Cards as people write them: `7H`, `5H-9H`, `♠ K 7 5`, `kralj herc`, `two kings and a joker`.

Some words are a card in a list and a number in a sentence, such as `a` and `two`. Where their
neighbours don't tell which, the text is read both ways, and refused if the cards differ.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, takewhile
from typing import NamedTuple

from simkit.cards import (
    ACE,
    BLACK_THREE,
    DIAMONDS,
    FOUR,
    HEARTS,
    JOKER,
    JOKER_CARD,
    RED_THREE,
)
from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.notation.card_names import (
    COUNTS,
    DASHES,
    FACES,
    PLURALS,
    RANKS,
    SUITS,
    Name,
    in_latin,
    names_in,
    unknown_card,
)
from simkit.notation.cards import ANY_SUIT, MOST_CARDS, UNKNOWN, cards_line, is_red_three

MAX_LENGTH = 2000  # characters, of a list of cards or of a turn

_TOKEN = re.compile(rf"""[,;&+{DASHES}-]|[^\s,;&+:\[\]"“”{DASHES}-]+""")
_LINKS = {",": ",", ";": ",", "-": "-"} | dict.fromkeys(("and", "plus", "&", "+", "i"), "and")
_FILLERS = ("", "none", "empty", "the")
_SENTENCE_WORDS = {*PLURALS, "one", "an", "pair"}
_COLOURS = {"red": RED_THREE, "black": BLACK_THREE}


class _Word(NamedTuple):
    typed: str
    link: str
    """What parts it from the word before: one of `_LINKS`, `of`, or nothing but a space."""
    given: str = ""
    """As it was before it was put into Latin letters."""

    @property
    def plain(self) -> str:
        return self.typed.lower()

    @property
    def is_spelt_out(self) -> bool:
        return self.plain in (*RANKS, *PLURALS, *COUNTS, *_COLOURS) and not (
            self.plain.isdecimal() or self.plain == "jk"
        )

    @property
    def may_be_plural(self) -> bool:
        """Whether it may be a plural, as `9s` is nines or else the nine of spades."""
        return self.typed.endswith("s") and self.plain[:-1] in FACES


_END = _Word("", ",")


class _Style(NamedTuple):
    """What a whole text shows of the way that its writer puts cards."""

    is_sentence: bool
    has_small_a: bool
    mixes_forms: bool
    """It is more than a list of letters in one case, so an `a` in it may be a word."""
    counts_letters: bool
    """As in `2 Ks, 3 Qs`, where no other card shows that suits are being written."""


@dataclass
class _Item:
    """A name with the link before it. One that was counted has its number of copies."""

    name: Name
    link: str
    copies: int | None = None


def read_cards(text: str, size: int | None = None, is_meld: bool = False) -> list[int]:
    """The cards that a text names. Each is a card, a card plus `ANY_SUIT`, or `UNKNOWN`.

    `size` is how many there must be beside red threes, and settles words that mean two things.
    In a meld, a run needs no suit.
    """
    if len(text) > MAX_LENGTH:
        raise InputError(f"a list of cards may have {MAX_LENGTH:,} characters")
    words = list(_words(text))
    style = _style_of(words)
    listed, counted = (_cards(list(_items(words, style, way)), is_meld) for way in (False, True))
    if max(len(listed), len(counted)) > MOST_CARDS:
        raise InputError(f"these are more than the {MOST_CARDS} cards of the largest game")
    if listed == counted:
        return listed
    fitting = [
        cards for cards in (listed, counted) if sum(not is_red_three(c) for c in cards) == size
    ]
    if len(fitting) == 1:
        return fitting[0]
    one, other = map(cards_line, (listed, counted))
    raise InputError(f"{quoted(text)} may mean {one}, or {other}: write the one that you mean")


def parse_card(text: object) -> int:
    """The one whole card that a log names: `10S`, `ts`, `10 ♠`, `JK` or `Joker`."""
    if not isinstance(text, str) or (card := _whole_card(text)) is None:
        raise unknown_card(text)
    return card


@lru_cache(maxsize=512)
def _whole_card(text: str) -> int | None:
    try:
        cards = read_cards("".join(text.split()))
    except InputError:
        return None
    return cards[0] if len(cards) == 1 and 0 <= cards[0] < ANY_SUIT else None


def _words(text: str) -> Iterator[_Word]:
    link = ","
    for given in _TOKEN.findall(text):
        typed = in_latin(given).strip("'").removesuffix(".")
        if (plain := typed.lower()) in _LINKS:
            link = _LINKS[plain] if link != "," or plain != "-" else link
        elif plain == "of":
            link = "of"
        elif plain not in _FILLERS:
            yield _Word(typed, link, given)
            link = ""


def _items(words: list[_Word], style: _Style, in_doubt_count: bool) -> Iterator[_Item]:
    """The words' names, with each number and colour folded into the card that follows it."""
    copies, colour, link = None, None, ""
    for at, (word, following) in enumerate(pairwise([*words, _END])):
        link = word.link if copies is None and colour is None else link
        is_number = _is_number(words, at, style) if colour is None else False
        if word.plain in ("a", "one") and following.plain == "pair":
            copies = 1
        elif copies is None and (in_doubt_count if is_number is None else is_number):
            copies = COUNTS.get(word.plain, 1)
        elif word.plain == "pair" and is_number:
            copies = 2
        elif word.plain in _COLOURS and not following.link:
            colour = _COLOURS[word.plain]
        else:
            names = _names(word, following, copies)
            if colour is not None and names != [Name(BLACK_THREE)]:
                raise InputError("only a three goes by its colour: name the suit, or leave it out")
            if copies is not None and (len(names) > 1 or names[0].is_suit):
                raise InputError(f"a number can't go with {quoted(word.typed)}")
            for name in names if colour is None else [Name(colour)]:
                yield _Item(name, link, copies)
                link = ""
            copies = colour = None


def _names(word: _Word, following: _Word, copies: int | None) -> list[Name]:
    if word.plain == "as" and following.plain in SUITS and following.plain.isalpha():
        return [Name(ACE)]  # in Serbian, and not the ace of spades
    if (copies or 0) > 1 and word.may_be_plural:
        return [Name(FACES[word.plain[:-1]])]
    if word.plain not in PLURALS:
        return names_in(word.typed, word.given)
    if (copies or 0) < 2:
        raise InputError(f"say how many {word.plain}, as in: two {word.plain}")
    return [Name(PLURALS[word.plain])]


def _is_number(words: list[_Word], at: int, style: _Style) -> bool | None:
    """Whether a word counts the card after it. None if it may, and may be a card itself."""
    word, following, third = [*words[at : at + 3], _END, _END][:3]
    if following.link not in ("", "of") or following.plain in SUITS:
        return False
    if word.plain == "a":
        return False if following.link or following.plain == "a" else _is_article(words, at, style)
    if word.plain not in COUNTS:
        return False
    counted = third if following.plain in _COLOURS else following
    if counted.plain in PLURALS or (counted is third and counted.may_be_plural):
        return True
    if word.plain == "1":
        return following.is_spelt_out
    if word.plain.isdecimal():
        return None if following.may_be_plural and style.counts_letters else False
    if word.plain not in RANKS or following.may_be_plural:
        return True
    return False if following.is_spelt_out or following.plain in ("a", "as") else None


def _style_of(words: list[_Word]) -> _Style:
    pairs = list(pairwise([_END, *words]))
    is_sentence = any(
        word.plain in _SENTENCE_WORDS
        or (before.plain in COUNTS and before.is_spelt_out and not word.link and word.may_be_plural)
        for before, word in pairs
    )
    has_capitals = any(each.typed != each.plain and not each.is_spelt_out for each in words)
    is_every_other = len(words) > 3 and all(each.plain == "a" for each in words[::2])
    numbers = [
        COUNTS.get(before.plain, 0) if word.may_be_plural and not word.link else 0
        for before, word in pairs
        if re.fullmatch(r"(?:10|[2-9tjqka])[cdhs]", word.plain)
    ]
    return _Style(
        is_sentence,
        any(each.typed == "a" for each in words),
        is_sentence or has_capitals or is_every_other or any(each.link == "of" for each in words),
        0 < min(numbers, default=0) <= FOUR,
    )


def _is_article(words: list[_Word], at: int, style: _Style) -> bool | None:
    """Whether an `a` before another card is no ace. None if it may be either."""
    before = words[at - 1] if at else _END
    word, following, third = [*words[at : at + 3], _END][:3]
    follows_a_letter = not (word.link or before.is_spelt_out or before.plain in SUITS)
    is_alone = word.link in (",", "and") and third.link in (",", "and", "of")
    if word.typed == "A":  # which is the ace, unless it may begin a sentence
        if following.is_spelt_out and not follows_a_letter:
            return True if word.link and RANKS.get(following.plain) != JOKER else None
        is_first = not at and (style.is_sentence or style.has_small_a)
        return None if is_first or (is_alone and word.link == "and") else False
    if following.is_spelt_out:
        rest = takewhile(lambda each: not each.link, words[at + 2 :])
        leads_words = style.is_sentence or all(w.is_spelt_out or w.plain == "a" for w in rest)
        return True if leads_words and not follows_a_letter else None
    if is_alone:
        has_suit_word = third.link == "of" and following.plain != "k"
        is_capital = following.typed != following.plain
        is_sure = word.link == "and" or style.is_sentence or has_suit_word or is_capital
        return True if is_sure else None
    return None if style.mixes_forms or before.is_spelt_out else False


def _cards(items: list[_Item], is_meld: bool) -> list[int]:
    items = _with_suits(items)
    names: list[Name] = []
    for at, item in enumerate(items):
        if at and item.link == "-":
            is_chain = any(each.link == "-" for each in (items[at - 1], *items[at + 1 : at + 2]))
            if item.copies or items[at - 1].copies:
                raise InputError("a dash stands for a run, as in 5H-9H: part cards with commas")
            names += _dashed(names.pop(), item.name, is_chain, is_meld)
        else:
            names += [item.name] * (item.copies or 1)
    return [_card(name) for name in names]


def _with_suits(items: list[_Item]) -> list[_Item]:
    """Give each lone suit to the ranks after it if one comes first, and else to those before it."""
    cards: list[_Item] = []
    leads, suit = bool(items) and items[0].name.is_suit, None
    for before, item in pairwise([_Item(Name(), ""), *items]):
        if not item.name.is_suit:
            suit = item.name.suit if leads and item.name.suit is not None else suit
            link = "," if leads and before.name.is_suit else item.link
            cards.append(
                _Item(Name(item.name.rank, suit) if leads else item.name, link, item.copies)
            )
        elif leads and item.link != "of":
            suit = item.name.suit
        elif leads or not _lacks_suit(cards[-1]):
            raise InputError("a suit has no rank to go with")
        else:
            for each in _sharing_a_suit(cards):
                each.name = Name(each.name.rank, item.name.suit)
    return cards


def _lacks_suit(item: _Item) -> bool:
    return item.name.suit is None and item.name.rank not in (None, JOKER, RED_THREE)


def _sharing_a_suit(cards: list[_Item]) -> list[_Item]:
    """The last card, and those before it that make a run with it, as in `Q J 10 of hearts`."""
    run = cards[-1:]
    for before in reversed(cards[:-1]):
        ranks = [each.name.rank or 0 for each in (before, *run)]
        steps = {high - low for low, high in pairwise(ranks)}
        is_next = steps in ({1}, {-1}) or run[0].link == "-"
        if not (is_next and _lacks_suit(before)) or before.copies or run[0].copies:
            break
        run.insert(0, before)
    while len(run) > 1 and run[1].link == "," and (len(run) == 2 or not run[2].link):
        del run[0]  # as in `king, queen of hearts`
    rest = cards[: -len(run)]
    if rest and _lacks_suit(rest[-1]) and not (run[0].link or run[0].copies or rest[-1].copies):
        raise InputError(
            "it isn't clear how many cards a suit goes with: write each with its own, as in 7H, "
            "or put a comma after those that have none"
        )
    return run


def _dashed(low: Name, high: Name, is_chain: bool, is_meld: bool) -> list[Name]:
    """The cards from one to the other. Between neighbours a dash leaves out nothing."""
    first, last, suits = low.rank or 0, high.rank or 0, {low.suit, high.suit} - {None}
    suit = min(suits, key=str, default=None)
    is_run = FOUR <= first < last <= ACE and (len(suits) == 1 or (is_meld and not suits))
    if is_run and (last == first + 1 or not is_chain):
        return [Name(rank, suit) for rank in range(first, last + 1)]
    if first and abs(last - first) <= 1:
        return [low, high]
    raise InputError("a dash stands for a run of one suit from low to high, as in 5H-9H")


def _card(name: Name) -> int:
    if name.rank is None:
        return UNKNOWN
    if name.rank == JOKER:
        return JOKER_CARD
    if name.suit is None:
        return 4 * name.rank + ANY_SUIT
    if name.rank in (RED_THREE, BLACK_THREE):
        return 4 * (RED_THREE if name.suit in (DIAMONDS, HEARTS) else BLACK_THREE) + name.suit
    return 4 * name.rank + name.suit
