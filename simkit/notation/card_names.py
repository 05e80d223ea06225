"""The single words that name a rank, a suit, a card or a number of cards."""

import re
import unicodedata
from typing import NamedTuple

from simkit.cards import JOKER, RANK_NAMES, SUIT_NAMES, TWO
from simkit.errors import InputError
from simkit.inputs.messages import quoted

# English and Serbian, from the joker up, and with the accents left off.
_ONE = (
    "joker jk dzoker", "two deuce dvojka dvica", "three trojka trica", "four cetvorka",
    "five petica", "six sestica", "seven sedmica", "eight osmica", "nine devetka", "ten desetka",
    "jack zandar pub", "queen dama", "king kralj pop", "ace kec",
)  # fmt: skip
_SEVERAL = (
    "jokers jks jk's dzokeri dzokera", "twos deuces dvojke dvice", "threes trojke trice",
    "fours cetvorke", "fives petice", "sixes sestice", "sevens sedmice", "eights osmice",
    "nines devetke", "tens desetke", "jacks zandara puba", "queens dame", "kings kralja popa",
    "aces keca",
)  # fmt: skip
_SUIT_WORDS = (
    "club clubs tref detelina ♣ ♧", "diamond diamonds karo ♦ ♢", "heart hearts herc srce ♥ ♡",
    "spade spades pik ♠ ♤",
)  # fmt: skip
_COUNT_WORDS = (
    "one an jedan jedna", "two pair both dva dve", "three tri", "four cetiri", "five pet",
    "six sest", "seven sedam", "eight osam", "nine devet", "ten deset",
)  # fmt: skip


def _numbered(lines: tuple[str, ...], first: int) -> dict[str, int]:
    return {word: number for number, words in enumerate(lines, first) for word in words.split()}


FACES = {name.lower(): rank for rank, name in enumerate(RANK_NAMES) if rank >= TWO} | {"t": 10}
RANKS = _numbered(_ONE, JOKER)
PLURALS = _numbered(_SEVERAL, JOKER) | {f"{face}'s": rank for face, rank in FACES.items()}
SUITS = _numbered(_SUIT_WORDS, 0)
COUNTS = _numbered(_COUNT_WORDS, 1) | {str(number): number for number in range(1, 11)}

DASHES = "–—−\N{HYPHEN}\N{NON-BREAKING HYPHEN}"
_CYRILLIC = dict(zip("абвгдежзијклмнопрстћуфхцчш", "abvgdezzijklmnoprstcufhccs", strict=True))
_CYRILLIC |= {"љ": "lj", "њ": "nj", "џ": "dz"}
_LATIN = str.maketrans(
    _CYRILLIC
    | {letter.upper(): latin.upper() for letter, latin in _CYRILLIC.items()}
    | dict.fromkeys(DASHES, "-")
    | {"\N{RIGHT SINGLE QUOTATION MARK}": "'"}
)
_FACE, _SYMBOL = "(?:10|[2-9tjqka])", "[♣♧♦♢♥♡♠♤]"
_PICTURE = "[\U0001f0a1-\U0001f0df]"
_FOREIGN = {
    "d": "a queen (dama) in some languages and diamonds in English",
    "b": "a jack (Bube) in some languages",
    "v": "a jack (valet) in some languages",
    "r": "a king (roi) in some languages",
}
_NOT_CARDS = ("at", "that")  # though their letters spell some


class Name(NamedTuple):
    """A rank, a suit or both. With neither it is a forgotten card."""

    rank: int | None = None
    suit: int | None = None

    @property
    def is_suit(self) -> bool:
        return self.rank is None and self.suit is not None


def in_latin(text: str) -> str:
    """The text in Latin letters, with no accents and nothing that a phone adds unseen."""
    apart = unicodedata.normalize("NFKD", text.translate(_LATIN))
    return "".join(c for c in apart if unicodedata.category(c) not in ("Mn", "Cf"))


def rank_named(word: str) -> int | None:
    """The rank of `q`, `qs` or `queens`, in lower case."""
    return RANKS.get(word) or PLURALS.get(word) or FACES.get(word.removesuffix("s"))


def names_in(typed: str, given: str) -> list[Name]:
    """What one word names: `king`, `♥`, `7H`, `66TK942` or `♠K75`. Messages quote it as `given`."""
    word = typed.lower()
    if word in ("?", "??", "x"):
        return [Name()]
    if word in RANKS or word in SUITS:
        return [Name(RANKS.get(word), SUITS.get(word))]
    if re.fullmatch(f"{_PICTURE}+", word):
        return [_pictured(picture) for picture in word]
    if re.fullmatch(f"[cdhs]{_FACE}", word):
        return [Name(FACES[word[1:]], SUIT_NAMES.index(word[0].upper()))]
    if re.fullmatch(f"(?:{_FACE}[cdhs]?|{_SYMBOL})++", word) and typed not in _NOT_CARDS:
        if "jk" in word:
            raise InputError(f"in {quoted(given)}, JK may be a joker or two cards: add spaces")
        return _run_together(word)
    if re.fullmatch(f"[dbvr](?:[cdhs]|{_SYMBOL})?|{_SYMBOL}[dbvr]", word):
        letter = re.sub(_SYMBOL, "", word)[0]
        raise InputError(
            f"unknown card {quoted(given)}: {letter.upper()} is {_FOREIGN[letter]}. "
            "Write J, Q and K, or the words"
        )
    raise unknown_card(given)


def unknown_card(given: object) -> InputError:
    return InputError(
        f"unknown card {quoted(given)}: write a rank and a suit, as in 7H, 10S or QD, or JK"
    )


def _run_together(word: str) -> list[Name]:
    """Read a word of several cards. A symbol suits the ranks before it, unless one comes first."""
    parts = re.findall(f"({_FACE})([cdhs]?)|({_SYMBOL})", word)
    step = 1 if parts[0][2] else -1
    names, suit = list[Name](), None
    for face, letter, symbol in parts[::step]:
        if symbol:
            suit = SUITS[symbol]
        elif letter:
            names.append(Name(FACES[face], SUIT_NAMES.index(letter.upper())))
            suit = None
        else:
            names.append(Name(FACES[face], suit))
    if not names or (step < 0 and re.search(f"(?:[cdhs]|{_SYMBOL}){_SYMBOL}", word)):
        raise InputError("a suit has no rank to go with")
    return names[::step]


def _pictured(picture: str) -> Name:
    _, _, *words = unicodedata.name(picture, "a b ?").lower().split()
    if words[-1] == "joker":
        return Name(JOKER)
    if words[0] not in RANKS:
        raise InputError(f"{picture} is not a card of this game")
    return Name(RANKS[words[0]], SUITS[words[-1]])
