"""Reading orders from words: `capture the pile; meld 9 9 9; add 2 to the Qs; discard 5`."""

import contextlib
import re

from simkit.cards import ACE, WILD_RANK, suit_of
from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.notation.card_names import SUITS, in_latin, rank_named
from simkit.notation.card_words import MAX_LENGTH, read_cards
from simkit.notation.cards import ANY_SUIT, UNKNOWN, naturals, rank_in
from simkit.notation.model import MeldName, Order

_WILD_MELD = ("wilds", "wild meld", "wild cards", "jokers", "bolivia")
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


def read_orders(text: str, draws: int = 0) -> list[Order]:
    """The orders of a line. In a record a draw may name its cards, of which `draws` are due."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"a turn may have {MAX_LENGTH:,} characters")
    plain = " ".join(in_latin(text).split())
    found = list(_VERB.finditer(plain))
    if not found or found[0].start():
        raise InputError(
            f"{quoted(text)} should begin with draw, capture, meld, add, join or discard"
        )
    ends = [*(match.start() for match in found[1:]), len(plain)]
    orders: list[Order] = []
    for match, end in zip(found, ends, strict=True):
        words = re.sub(r"(?i)\b(?:and then|then|and)$", "", plain[match.end() : end].strip(" ;,."))
        kind, words = str(match.lastgroup), words.strip(" ;,.")
        if kind in ("top", "pile") and (onto := re.match(r"(?i)(?:onto|on|to) (.*)", words)):
            orders += [Order(kind), Order("with", (), _meld_named(onto[1]))]
        elif kind == "pile" and words:
            orders += [Order(kind)] * (orders != [Order(kind)]) + [_play("with", words)]
        elif kind in ("meld", "add", "join", "discard"):
            orders += [_play(kind, each) for each in _each_play(kind, words)]
        elif words and (kind in ("none", "done") or not draws):
            raise InputError(f"{quoted(words)} can't follow `{match[0]}`")
        else:
            orders.append(Order(kind, tuple(read_cards(words, draws)) if kind == "stock" else ()))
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


def _play(kind: str, words: str) -> Order:
    first, target = [*_TO.split(words, maxsplit=1), ""][:2]
    to = _meld_named(target)
    if kind == "join":
        if not target:
            raise InputError("say which melds, as in: join 4H-6H to 7H-9H")
        return Order(kind, (), to, _meld_named(first))
    is_an_article = to.rank not in (None, ACE) and first.lower().startswith("a ")  # a 2 to the 9s
    cards = read_cards(first, 1 if kind == "discard" or is_an_article else None, is_meld=True)
    if not cards or (UNKNOWN in cards and kind != "discard"):
        raise InputError("say which cards, as in: meld 9H 9S 9D")
    return Order(kind, tuple(cards), to)


def _meld_named(words: str) -> MeldName:
    number = re.search(r"#\s*(\d{1,3})$", words)
    plain = words.partition("#")[0].strip().lower()
    name, cards = re.sub(r"^(?:the|my|our|their|his|her) ", "", plain), []
    rank = WILD_RANK if name in _WILD_MELD else rank_named(name)
    if not (rank and name != plain):  # `the Qs` is never the queen of spades
        with contextlib.suppress(InputError):
            cards = read_cards(name, is_meld=True)
    suit = SUITS.get(re.sub(r" (?:run|samba)$|^run (?:of|in) ", "", name))
    return MeldName(words, int(number[1]) - 1 if number else None, suit, rank, tuple(cards))


def _each_play(kind: str, text: str) -> list[str]:
    """The words of each play, since a verb may serve several, as in `meld A A A, K K K`."""
    first, *rest = _AND.split(text) if kind in ("meld", "add") else [text]
    if len(rest) > 2 * _MOST_PARTS:
        return [text]
    plays = [first]
    for at in range(0, len(rest), 2):
        link, words = rest[at : at + 2]
        if _TO.search(plays[-1]):
            is_next = bool(_TO.search("".join(rest[at:])))
        else:
            is_next = kind == "meld" and _are_two_melds(plays[-1], "".join(rest[at + 1 :]))
        plays[-1:] = [plays[-1], words] if is_next else [plays[-1] + link + words]
    if plays[1:]:
        with contextlib.suppress(InputError):  # a suit may have been named once for several parts
            whole = read_cards(text, is_meld=True)
            if whole != [card for words in plays for card in read_cards(words, is_meld=True)]:
                return [text]
    return plays


def _are_two_melds(first: str, rest: str) -> bool:
    """Whether `first` is a whole meld, and the `rest` begins with a card that can't go on it."""
    try:
        meld, more = (read_cards(words, is_meld=True) for words in (first, _AND.split(rest)[0]))
    except InputError:
        return False
    own, new = naturals(meld), naturals(more)
    ranks = sorted(map(rank_in, own + new))
    suits = {suit_of(card) for card in own + new if card < ANY_SUIT}
    if len(meld) < 3 or not new or (own and ranks[0] == ranks[-1]):
        return False
    return not own or len(suits) > 1 or ranks != list(range(ranks[0], ranks[-1] + 1))
