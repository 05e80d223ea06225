"""The terms that the search makes its lines of, each with its plain English.

They use only facts that a person can see or quickly count, and round numbers.
"""

from collections.abc import Iterable

from simkit_analysis.discovering.plan import Line

ALWAYS = "true"
Terms = dict[str, str]
"""Phrases by their conditions."""


def _switch(fact: str, yes: str, no: str) -> Terms:
    return {fact: yes, f"not {fact}": no}


def _steps(fact: str, phrase: str, steps: Iterable[int], none: str = "", some: str = "") -> Terms:
    """Both sides of each step. `none` and `some` are the phrases for a step at 1."""
    terms: Terms = {}
    for step in steps:
        if step == 1:
            terms |= {f"{fact} = 0": none, f"{fact} > 0": some}
        else:
            terms[f"{fact} < {step}"] = phrase.format(f"under {step}")
            terms[f"{fact} >= {step}"] = phrase.format(f"{step} or more")
    return terms


COUNTS = {
    "pile_size": "the pile has {} cards",
    "stock_size": "the stock has {} cards",
    "hand_size": "you hold {} cards",
    "next_hand": "the next player holds {} cards",
}
SITUATIONS = {
    ALWAYS: "",
    **_steps("pile_size", COUNTS["pile_size"], (2, 3, 4, 6, 8, 10, 14, 20)),
    **_steps("stock_size", COUNTS["stock_size"], (3, 6, 12, 20, 50)),
    **_steps("hand_size", COUNTS["hand_size"], (5, 8, 12)),
    **_steps("next_hand", COUNTS["next_hand"], (3, 4, 6, 10)),
    **_steps("wilds", "you hold {} wilds", (1, 2), "you hold no wild", "you hold a wild"),
    **_steps("pairs", "you hold {} pairs", (2,)),
    **_switch("we_opened", "you have opened", "you have not opened"),
    **_switch("they_opened", "they have opened", "they have not opened"),
    **_switch("frozen", "the pile is frozen", "the pile is not frozen"),
    "we_need = 0": "you have the canastas to go out",
    "we_need > 0": "you lack a canasta to go out",
    "they_need = 0": "they have the canastas to go out",
    "they_need > 0": "they lack a canasta to go out",
    "they_need <= 1": "they lack at most one canasta",
}
_OF_A_RANK = {
    **_switch("our_group", "you have a group of its rank", "you have no group of its rank"),
    **_switch("their_group", "they have a group of its rank", "they have no group of its rank"),
}
_SAMBAS = {
    "samba_gap <= 1": "a samba that you almost have (one card short) needs it",
    "samba_gap <= 2": "a near samba needs it",
    "samba_gap <= 3": "a samba that lacks at most three cards needs it",
    "samba_gap > 2": "no near samba needs it",
    "samba_gap > 3": "no samba that lacks at most three cards needs it",
}
_DISCARDS = {
    **_switch("wild", "it is wild", "it is not wild"),
    "natural": "it is a natural",
    "not natural": "it is wild or a black three",
    "black_three": "it is a black three",
    "joker": "it is a joker",
    "points = 5": "it is worth only 5 points",
    "rank >= 8": "it is an 8 or higher",
    "rank = 14": "it is an ace",
    "held = 1": "it is a single",
    "held = 2": "it is one of a pair",
    "held >= 2": "you hold two or more of its rank",
    "held >= 3": "you hold three or more of its rank",
    "held >= 4": "you hold four or more of its rank",
    **_OF_A_RANK,
    **_steps("in_pile", "", (1,), "its rank is not in the pile", "its rank is in the pile"),
    **_steps(
        "unseen",
        "{} of its rank are unseen",
        (1, 2, 3, 5, 7),
        "you have seen all of its rank",
        "some of its rank are unseen",
    ),
    "dead": "it is dead",
    **_switch(
        "next_threw", "the next player has thrown its rank", "the next player never threw its rank"
    ),
    "just_thrown": "the next player has just thrown its rank",
    "just_refused": "the next player has just left its rank on the pile",
    "next_holds > 0": "you saw the next player pick up its rank",
    "next_holds >= 2": "you know that the next player has a pair of it",
    **_SAMBAS,
    "neighbours = 0": "it is a spare copy, or has no neighbour in its suit",
    "neighbours > 0": "it is your only copy and has a neighbour in its suit",
    "our_run_gap <= 1": "it is at most one card away from a run of yours",
    "their_run_gap = 0": "it fits a run of theirs",
}
_TAKES = {
    ALWAYS: "",
    **_switch("or_end", "the deal would end otherwise", "you could draw instead"),
    "top_only": "you would take only the top card",
    "wild": "the top card is wild",
    "held >= 3": "you hold three or more of the top card's rank",
    "our_group": "you have a group of the top card's rank",
    **_steps("useful", "you could meld {} of the cards that you take", (3, 5)),
    "useful > 0": "you could meld something that you take",
    "canastas > 0": "it gives you the cards for a canasta",
    "opening_wilds = 0": "you need no wild to open",
    "opening_wilds > 0": "you need a wild to open",
    "final_lead < 0": "ending now would leave you behind",
    "samba_gap <= 2": "it brings a card for what is then a near samba",
}
PLAYS = {
    "opens": "opening",
    "goes_out": "going out",
    "everything": "tabling all that you can, late in the deal",
    "run": "laying or lengthening a run",
    "group": "tabling naturals in a group",
    "wilds_used > 0": "any play with a wild",
    "canastas > 0": "any play that makes a canasta",
}
"""Each line of the play begins with one of these."""
_OF_A_MELD = {
    **_switch("new_meld", "it is a new meld", "the meld is already down"),
    "short <= 1": "the meld then lacks at most one card",
    "short <= 2": "the meld then lacks at most two cards",
    "short > 2": "the meld then lacks three cards or more",
}
_OF_PLAYS = {
    "opens": {
        "opening_wilds = 0": "you need no wild for it",
        "opening_wilds > 0": "you need a wild for it",
    },
    "goes_out": {
        "final_lead < 0": "you would lose the deal",
        "final_lead >= 0": "you would win the deal",
    },
    "run": {
        **_OF_A_MELD,
        "suit_gap <= 2": "your samba in that suit lacks at most two cards",
        "suit_gap > 2": "your samba in that suit lacks three cards or more",
        "pairs_broken > 0": "it breaks up a pair",
    },
    "group": {
        **_OF_A_MELD,
        "kept = 0": "it leaves you none of that rank",
        "kept >= 2": "it leaves you a pair of that rank",
        "cards >= 4": "it tables four cards or more",
        "pairs_broken > 0": "it breaks up a pair",
        "samba_gap <= 2": "it uses a card of a near samba",
        "samba_gap <= 3": "it uses a card of a samba that lacks at most three",
        "samba_gap > 3": "it uses no card of a samba that lacks at most three",
    },
    "wilds_used > 0": {"new_meld": "it is a new meld", "wild_meld": "it is a meld of wilds alone"},
}
_WITH_ANY_PLAY = {"canastas > 0": "that makes a canasta", "canastas = 0": "that makes no canasta"}
_WORDS = {
    "held = 1": "A single is your only card of its rank.",
    "dead": "A natural is dead if you have seen so many of its rank that the next player can't "
    "hold two.",
    **dict.fromkeys(
        ("samba_gap <= 2", "samba_gap > 2"), "A samba is near if you lack at most two of its cards."
    ),
    **dict.fromkeys(
        [term for term in SITUATIONS | _DISCARDS if "they_" in term or "their_" in term],
        "“They” are the other side.",
    ),
}


def pairs_of(part: str) -> list[tuple[str, str]]:
    """What a line may say about an option: two terms, or one of them twice."""
    if part == "play":
        return [
            (play, term)
            for play in PLAYS
            for term in dict.fromkeys([play, *_OF_PLAYS.get(play, {}), *_WITH_ANY_PLAY])
        ]
    terms = list(_TAKES if part == "take" else _DISCARDS)
    return [(one, other) for at, one in enumerate(terms) for other in terms[at:]]


def condition_of(terms: Iterable[str]) -> str:
    return " and ".join(term for term in dict.fromkeys(terms) if term != ALWAYS) or ALWAYS


def terms_of(condition: str) -> list[str]:
    return [] if condition == ALWAYS else condition.split(" and ")


def in_english(line: Line) -> str:
    """What a line gives its points for. One that a person wrote is quoted as it stands."""
    terms, start = terms_of(line.condition), ""
    phrases = SITUATIONS | {"take": _TAKES, "discard": _DISCARDS}.get(line.part, {})
    if line.part == "play" and terms and terms[0] in PLAYS:
        phrases |= _OF_PLAYS.get(terms[0], {}) | _WITH_ANY_PLAY
        start = f"for {PLAYS[terms.pop(0)]}"
    if not all(term in phrases for term in terms):
        return f"if {line.condition}"
    ifs, whens = (
        [phrases[t] for t in terms if (t in SITUATIONS) == flag] for flag in (False, True)
    )
    said = [f"{word} {' and '.join(each)}" for word, each in (("if", ifs), ("when", whens)) if each]
    return ", ".join(filter(None, [start, *said])) or "always"


def glossary(conditions: Iterable[str]) -> list[str]:
    """What the words mean that some lines use, and that not every player knows."""
    terms = {term for condition in conditions for term in terms_of(condition)}
    return list(dict.fromkeys(sentence for term, sentence in _WORDS.items() if term in terms))
