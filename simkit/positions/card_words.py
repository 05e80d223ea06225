"""Cards as people write them: `7H`, `5H-9H`, `♠ K 7 5`, `66TK942`, `kralj herc`."""

import re
import unicodedata
from typing import NamedTuple

from simkit.cards import (
    ACE,
    FOUR,
    JOKER,
    JOKER_CARD,
    RANK_NAMES,
    SUIT_NAMES,
    TWO,
    card_name,
    rank_of,
    suit_of,
)
from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.logs.reading import parse_card

UNKNOWN = -1
ANY_SUIT = 64  # added to a card that was typed without its suit

# English and Serbian, from the two up, and with the accents left off.
_RANK_WORDS = (
    "two deuce dvojka dvojke dvica", "three trojka trojke trica", "four cetvorka cetvorke",
    "five petica petice", "six sixes sestica sestice", "seven sedmica sedmice",
    "eight osmica osmice", "nine devetka devetke", "ten desetka desetke", "jack zandar pub",
    "queen dama dame", "king kralj pop", "ace kec",
)  # fmt: skip
_SUIT_WORDS = ("club tref detelina ♣ ♧", "diamond karo ♦ ♢", "heart herc srce ♥ ♡", "spade pik ♠ ♤")
_RANKS = {
    form: rank
    for rank, words in enumerate(_RANK_WORDS, TWO)
    for word in words.split()
    for form in (word, word + "s")
} | dict.fromkeys(("jk", "joker", "jokers", "dzoker", "dzokeri"), JOKER)
_SUITS = {
    form: suit
    for suit, words in enumerate(_SUIT_WORDS)
    for word in words.split()
    for form in (word, word + "s")
}
_FACES = {name.lower(): rank for rank, name in enumerate(RANK_NAMES) if rank >= TWO} | {"t": 10}
_FILLERS = ("none", "empty", "-", "of", "and", "the", "i")
_LATIN = str.maketrans(
    dict(zip("абвгдежзијклмнопрстћуфхцчш–—−", "abvgdezzijklmnoprstcufhccs---", strict=True))
    | {"љ": "lj", "њ": "nj", "џ": "dz"}
)
_FACE, _SYMBOL = "(?:10|[2-9tjqka])", "[♣♧♦♢♥♡♠♤]"
_PICTURE = "[\U0001f0a1-\U0001f0df]"
_FOREIGN = {
    "d": "a queen (dama) in some languages and diamonds in English",
    "b": "a jack (Bube) in some languages",
    "v": "a jack (valet) in some languages",
    "r": "a king (roi) in some languages",
}


class _Piece(NamedTuple):
    """A rank, a suit or both. With neither it is a forgotten card, or a dash."""

    rank: int | None = None
    suit: int | None = None
    is_dash: bool = False


def typed_name(card: int) -> str:
    """What `read_cards` reads back as this card."""
    if card < 0:
        return "?"
    return RANK_NAMES[rank_of(card - ANY_SUIT)] if card >= ANY_SUIT else card_name(card)


def plain_words(text: str) -> str:
    """In lower case and Latin letters, with no accents and nothing that a phone adds unseen."""
    apart = unicodedata.normalize("NFKD", text.lower().translate(_LATIN))
    return "".join(c for c in apart if unicodedata.category(c) not in ("Mn", "Cf"))


def rank_named(word: str) -> int | None:
    """The rank of `q`, `qs` or `queens`, in plain words."""
    return _RANKS.get(word, _FACES.get(word.removesuffix("s").removesuffix("'")))


def suit_named(word: str) -> int | None:
    """The suit of `hearts` or `♥`."""
    return _SUITS.get(word)


def _pictured(picture: str) -> _Piece:
    _, _, *words = unicodedata.name(picture, "a b ?").lower().split()
    if words[-1] == "joker":
        return _Piece(JOKER)
    if words[0] not in _RANKS:
        raise InputError(f"{picture} is not a card of this game")
    return _Piece(_RANKS[words[0]], _SUITS[words[-1]])


def _pieces(word: str, typed: str) -> list[_Piece]:
    if word in ("?", "??", "x"):
        return [_Piece()]
    if word in _RANKS or word in _SUITS:
        return [_Piece(_RANKS.get(word), _SUITS.get(word))]
    if re.fullmatch(f"{_PICTURE}+", word):
        return [_pictured(picture) for picture in word]
    if re.fullmatch(f"[cdhs]{_FACE}", word):
        return [_Piece(_FACES[word[1:]], SUIT_NAMES.index(word[0].upper()))]
    if re.fullmatch(f"(?:{_FACE}[cdhs]?|{_SYMBOL})++", word):
        if "jk" in word:
            raise InputError(f"in {quoted(typed)}, JK may be a joker or two cards: add spaces")
        pieces = [
            _Piece(
                _FACES.get(face), SUIT_NAMES.index(letter.upper()) if letter else _SUITS.get(sign)
            )
            for face, letter, sign in re.findall(f"({_FACE})([cdhs]?)|({_SYMBOL})", word)
        ]
        return _with_suits(pieces)
    if re.fullmatch(f"[dbvr](?:[cdhs]|{_SYMBOL})?|{_SYMBOL}[dbvr]", word):
        letter = re.sub(_SYMBOL, "", word)[0]
        raise InputError(
            f"unknown card {quoted(typed)}: {letter.upper()} is {_FOREIGN[letter]}. "
            "Write J, Q and K, or the words"
        )
    card = parse_card(typed)
    return [_Piece(rank_of(card), suit_of(card))]


def _all_pieces(text: str) -> list[_Piece]:
    pieces: list[_Piece] = []
    words = [
        word for word in re.split(r"[\s,:\[\]]+", text) if plain_words(word) not in ("", *_FILLERS)
    ]
    for typed, following in zip(words, [*words[1:], ""], strict=False):
        word = plain_words(typed)
        if word == "as" and plain_words(following) in _SUITS and following.isalpha():
            word = "ace"  # in Serbian, and not the ace of spades
        low, dash, high = word.partition("-")
        if low and high:
            pieces += [*_pieces(low, typed), _Piece(is_dash=bool(dash)), *_pieces(high, typed)]
        else:
            pieces += _pieces(word, typed)
    return pieces


def _with_suits(pieces: list[_Piece]) -> list[_Piece]:
    """A suit alone goes to the ranks after it if one comes first, and else to those before it."""
    is_suit = [piece.rank is None and piece.suit is not None for piece in pieces]
    cards: list[_Piece] = []
    suit = None
    for piece, alone in zip(pieces, is_suit, strict=True):
        if not alone:
            suit = piece.suit if is_suit[0] and piece.suit is not None else suit
            cards.append(piece._replace(suit=suit) if piece.rank and piece.suit is None else piece)
        elif is_suit[0]:
            suit = piece.suit
        elif cards[-1].rank is None or cards[-1].suit is not None:
            raise InputError("a suit has no rank to go with")
        else:
            at = len(cards) - 1
            cards[at] = cards[at]._replace(suit=piece.suit)
            while at and cards[at - 1] == _Piece((cards[at].rank or 0) - 1) != _Piece(TWO):
                at -= 1  # as in `5 6 7 of hearts`
                cards[at] = cards[at]._replace(suit=piece.suit)
    return cards


def _card(piece: _Piece) -> int:
    if piece.rank is None:
        return UNKNOWN
    if piece.rank == JOKER:
        return JOKER_CARD
    card = parse_card(RANK_NAMES[piece.rank] + SUIT_NAMES[piece.suit or 0])
    return card + ANY_SUIT if piece.suit is None else card


def _run(low: _Piece, high: _Piece) -> list[_Piece]:
    suits = {low.suit, high.suit} - {None}
    if len(suits) != 1 or not FOUR <= (low.rank or 0) < (high.rank or 0) <= ACE:
        raise InputError("a dash stands for a run of one suit from low to high, as in 5H-9H")
    return [_Piece(rank, next(iter(suits))) for rank in range(low.rank or 0, (high.rank or 0) + 1)]


def read_cards(text: str) -> list[int]:
    """Each is a card, a card plus `ANY_SUIT`, or `UNKNOWN`."""
    cards: list[_Piece] = []
    rest = iter(_with_suits(_all_pieces(text)))
    for piece in rest:
        cards += _run(cards.pop(), next(rest, _Piece())) if piece.is_dash and cards else [piece]
    return [_card(piece) for piece in cards]
