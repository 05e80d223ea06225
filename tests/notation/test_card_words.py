"""Known cards, spelt as people type them, are read as those cards or refused. Never as others."""

import random
from collections import Counter

import pytest

from simkit import InputError
from simkit.notation.card_words import read_cards
from simkit.notation.cards import name_of, names
from simkit.notation.orders import read_orders

FACES = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
ENGLISH = [
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king",
    "ace",
]  # fmt: skip
SERBIAN = [
    "dvojka", "trojka", "četvorka", "petica", "šestica", "sedmica", "osmica", "devetka", "desetka",
    "žandar", "dama", "kralj", "kec",
]  # fmt: skip
SUITS = {
    "C": ("♣", "clubs", "tref", 0x1F0D0),
    "D": ("♦", "diamonds", "karo", 0x1F0C0),
    "H": ("♥", "hearts", "herc", 0x1F0B0),
    "S": ("♠", "spades", "pik", 0x1F0A0),
}
JOKER = ("JK", "")


def english(face):
    return "joker" if face == "JK" else ENGLISH[FACES.index(face)]


def some_cards(dice, size, with_suits):
    return [
        JOKER
        if dice.random() < 0.1
        else (dice.choice(FACES), dice.choice("CDHS" if with_suits else [""]))
        for _ in range(size)
    ]


def spaced(dice, words):
    return dice.choice([" ", "  ", ", ", ",", " , ", "\t", "\N{NO-BREAK SPACE}"]).join(words)


def sentence(dice, phrases):
    last = dice.choice([", ", " and ", ", and ", " & "])
    return last.join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def letters(dice, size):
    cards = [some_cards(dice, 1, dice.random() < 0.5)[0] for _ in range(size)]
    joker, ten = dice.choice(["JK", "joker", "Joker"]), dice.choice(["10", "T"])
    text = spaced(
        dice, [(face + suit).replace("10", ten).replace("JK", joker) for face, suit in cards]
    )
    return cards, dice.choice([str, str, str.lower, str.upper])(text)


def symbols(dice, size):
    cards = some_cards(dice, size, True)
    form = dice.choice(["{0}{1}", "{0} {1}", "{1}{0}", "{1} {0}", "{0}{1}\ufe0f"])
    if form == "{1} {0}":
        cards.sort(key=JOKER.__eq__)
    return cards, spaced(dice, [form.format(f, SUITS[s][0]) if s else f for f, s in cards])


def by_suit(dice, size):
    cards = sorted(some_cards(dice, size, True), key=lambda card: card[1], reverse=True)
    gap, held = (
        dice.choice(["", " "]),
        {suit: [f for f, s in cards if s == suit] for _, suit in cards},
    )
    parts = [gap.join([SUITS[s][0], *held[s]]) if s else " ".join(held[s]) for s in held]
    return cards, " ".join(parts)


def run_together(dice, size):
    cards = [card for card in some_cards(dice, size, False) if card != JOKER] or [("4", "")]
    cards.sort(key=lambda card: card[0] == "J")  # since JK is the joker
    return cards, "".join(face for face, _ in cards).replace("10", "T")


def pictures(dice, size):
    cards, places = some_cards(dice, size, True), [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 1]
    shown = [chr(SUITS[s][3] + places[FACES.index(f)]) if s else "🃏" for f, s in cards]
    return cards, dice.choice(["", " "]).join(shown)


def words(dice, size):
    cards = some_cards(dice, size, dice.random() < 0.5)
    if dice.random() < 0.5:
        named = [f"{english(f)} of {SUITS[s][1]}" if s else english(f) for f, s in cards]
    else:
        ranks = ["džoker" if f == "JK" else SERBIAN[FACES.index(f)] for f, _ in cards]
        named = [f"{r} {SUITS[s][2]}" if s else r for r, (_, s) in zip(ranks, cards, strict=True)]
    return cards, dice.choice([str, str.title, str.upper])(spaced(dice, named))


def counts_and_articles(dice, size):
    cards, phrases, has_suits = [], [], dice.random() < 0.3
    for face, suit in some_cards(dice, (size + 1) // 2, has_suits):
        copies, word = dice.choice([1, 1, 2, 3, 4]), english(face)
        cards += [(face, suit)] * copies
        if copies == 1:
            number = dice.choice(["an" if word[0] in "ae" else "a"] * 3 + ["one"])
            name = dice.choice([word, word, face])
        else:
            number = dice.choice([ENGLISH[copies - 2], str(copies), *["a pair of"] * (copies == 2)])
            name = word + ("es" if word == "six" else "s")
            if not (suit or number.isdecimal()) and dice.random() < 0.4:
                name = face + dice.choice(["s", "'s"])
        phrases.append(f"{number} {name}" + (f" of {SUITS[suit][1]}" if suit else ""))
    text = sentence(dice, phrases) if dice.random() < 0.8 else " ".join(phrases)
    if phrases[1:] and dice.random() < 0.25:  # alone, `A 7` is the usual way to write two cards
        return cards, text[0].upper() + text[1:]
    return cards, dice.choice([str, str, str.lower])(text)


def runs(dice, size):
    low, suit = dice.randrange(2, 11), dice.choice("CDHS")
    faces = FACES[low : low + dice.randint(3, 7)]
    dash, symbol, name = dice.choice(["-", " - ", "- ", " -", "–", " — "]), *SUITS[suit][:2]
    order = faces[:: dice.choice([1, -1])]
    run = dice.choice(
        [
            f"{faces[0]}{suit}{dash}{faces[-1]}{suit}",
            f"{faces[0]}{dash}{faces[-1]}{symbol}",
            f"{faces[0]}{dash}{faces[-1]} of {name}",
            f"{' '.join(order)} of {name}",
            f"{'-'.join(order)} of {name}",
            f"{sentence(dice, order)} of {name}",
        ]
    )
    others = some_cards(dice, size - 1, True)
    parts = [face + suit for face, suit in others]
    parts.insert(dice.randint(0, len(parts)), run)
    return [*others, *((face, suit) for face in faces)], dice.choice([" ", ", "]).join(parts)


FLOORS = {
    letters: 0.9,
    symbols: 0.98,
    by_suit: 0.85,
    run_together: 0.85,
    pictures: 1,
    words: 0.98,
    counts_and_articles: 0.8,
    runs: 1,
}


def share_read(spelling, read, sizes, tries=400):
    dice, right = random.Random(spelling.__name__), 0
    for _ in range(tries):
        cards, text = spelling(dice, dice.choice(sizes))
        try:
            found = read(text, dice)
        except InputError:
            continue
        assert Counter(map(name_of, found)) == Counter(map("".join, cards)), text
        right += 1
    return right / tries


@pytest.mark.parametrize("spelling", FLOORS)
def test_a_hand_is_read_as_its_cards_or_refused(spelling):
    assert share_read(spelling, lambda text, _: read_cards(text), range(1, 14)) >= FLOORS[spelling]


@pytest.mark.parametrize("spelling", FLOORS)
def test_a_turn_is_read_as_its_cards_or_refused(spelling):
    def read(text, dice):
        play = dice.choice(["meld {}", "Laid down {}", "add {} to #2", "capture with {}"])
        turn = play.format(text) + dice.choice(["; ", ", then ", " and ", ". "]) + "discard a 5"
        *plays, discard = read_orders(turn)
        assert names(discard.cards) == ["5"]
        return [card for order in plays for card in order.cards]

    assert share_read(spelling, read, range(2, 7)) >= FLOORS[spelling] - 0.05


@pytest.mark.parametrize(
    ("typed", "plays"),
    [
        ("meld A A A, K K K", ["A A A", "K K K"]),
        ("meld three aces and two kings and a joker", ["A A A", "K K JK"]),
        ("meld 9, 9, 9 and a two", ["9 9 9 2"]),
        ("meld 5H 6H 7H, 8H 9H 10H", ["5H 6H 7H 8H 9H 10H"]),
        ("meld 5H-7H; 8S-10S", ["5H 6H 7H", "8S 9S 10S"]),
        ("add a 2 to the 9s and K, K to the kings", ["2", "K K"]),
        ("add a joker to the aces", ["JK"]),
        ("add A 2 to the aces", ["A 2"]),
    ],
)
def test_one_verb_may_serve_several_plays(typed, plays):
    assert [" ".join(map(name_of, order.cards)) for order in read_orders(typed)] == plays
