"""Rules that can't be had: those that aren't built, and those under which nobody could go out."""

import re
from typing import Any

from simkit.errors import InputError
from simkit.inputs.messages import counted, key_name, listed, quoted, switch_text
from simkit.inputs.values import parse_name, plain_name
from simkit.rules.presets import GAMES, preset

_TWO_SIDES = "only games of two sides are supported"
_ONE_HAND = "in every game here a player has only one hand"
_GAMES = {
    r"hand(and|n)?foot": f"Hand and Foot is not supported: {_ONE_HAND}. The nearest is classic",
    r"pennies(fromheaven)?": (
        f"Pennies from Heaven is not supported: {_ONE_HAND}. The nearest is classic"
    ),
    r"modern(american)?|american": (
        "Modern American Canasta, with its special hands, is not supported. The nearest is "
        "classic, and American Samba is samba-american"
    ),
    r"": "Canasta is a family of games. The usual one is classic, and the others are "
    + listed([game for game in GAMES if game != "classic"], "and"),
}
_CARD = r"(ace|king|queen|jack|joker|two|deuce|wild|card|ten|nine|eight|seven|six|five|four)s?"
_OPTIONS = {
    r"sides|teams|partnerships": _TWO_SIDES,
    rf"({_CARD}|black_three)_(point|value)s?": (
        "the cards' values can't be changed. The nearest options are red_three_points, "
        "black_three_penalty and the bonuses"
    ),
    r"(max_|number_of_)?(rounds|deals|hands)": (
        "a match of a fixed number of deals is not supported. It ends at a total, which is the "
        "option target"
    ),
    r"foot(_size)?": f"a foot is not supported: {_ONE_HAND}",
    r"(pile|capture|pick_?up)_(limit|size|cards)": (
        "taking part of the pile is not supported. The nearest option is top_onto_run"
    ),
}

NATURAL_RANKS, SUITS = 11, 4


def parse_game(value: object) -> str:
    """The preset that a name or a title means, as in `samba-american` or `American Samba`."""
    letters = _letters(value)
    for game in GAMES:
        if letters and letters in (_letters(game), _letters(preset(game).title)):
            return game
    for pattern, why in _GAMES.items():
        if re.fullmatch(pattern, letters) and (letters or plain_name(value) == "canasta"):
            raise InputError(why)
    return parse_name(value, GAMES, "game")


def _letters(name: object) -> str:
    return re.sub(r"canasta|[\s_&'-]", "", plain_name(name)[:80])


def refuse_unsupported_option(key: object) -> None:
    """Raise an error if this is a common house rule that no option gives."""
    for pattern, why in _OPTIONS.items():
        if re.fullmatch(pattern, plain_name(key)):
            raise InputError(f"{quoted(key)}: {why}")


def why_no_table(game: str, players: int) -> str:
    """A sentence to follow the refusal of a table size, or nothing if there is no more to say."""
    seated = [other for other in GAMES if players in preset(other).table_sizes]
    if players == 6 and preset(game).based_on:
        return f". Its six play as three sides, and {_TWO_SIDES}. In samba they play as two"
    if seated:
        return f". The nearest game for {players} is {'classic' if players == 4 else seated[0]}"
    return f". Here {_TWO_SIDES}, and they must be of one size" if players in (3, 5) else ""


def check_kinds(rules: Any) -> None:
    """Refuse `Rules`, whose other options are checked, if they ask for an impossible canasta."""
    size, alike, wilds = rules.canasta_size, SUITS * rules.decks, 4 * rules.decks + rules.jokers
    of_a_rank = f"a canasta has {size} cards, and the game has {alike} of each rank"
    fewest_wilds = _fewest_wilds(rules)
    limits = [
        ("sambas", not rules.runs, f"a samba is a run, and {switch_text('runs', False)}"),
        (
            "wild",
            not rules.wild_melds,
            f"a wild canasta is a wild meld, and {switch_text('wild_melds', False)}",
        ),
        (
            "sambas",
            rules.sambas_to_go_out > SUITS * (NATURAL_RANKS * rules.decks // size),
            f"the game has too few cards for so many runs of {size}",
        ),
        ("clean", alike < size, of_a_rank),
        (
            "dirty",
            not fewest_wilds,
            f"{key_name('max_wilds')}, {key_name('naturals_per_wild')} and the game's cards allow "
            "no canasta with a wild in it",
        ),
        (
            "wild",
            rules.wild_to_go_out > 1 and not rules.twin_groups,
            f"a side has only one wild meld unless {switch_text('twin_groups', True)}",
        ),
    ]
    needed = rules.wild_to_go_out * size + rules.dirty_to_go_out * fewest_wilds
    too_few = f"that takes {counted(needed, 'wild')}, and the game has {wilds}"
    limits += [(kind, needed > wilds, too_few) for kind in ("wild", "dirty")]
    for kind, is_impossible, cause in limits:
        if is_impossible and getattr(rules, option := f"{kind}_to_go_out"):
            raise InputError(f"{key_name(option)}: nobody could ever go out, because {cause}")


def _fewest_wilds(rules: Any) -> int:
    """The fewest wilds in a dirty canasta, or 0 if there can be none."""
    size = rules.canasta_size
    naturals = min(SUITS * rules.decks, size - 1 if rules.after_canasta == "closed" else 12)
    wilds = max(size - naturals, 1)
    takes_any = rules.after_canasta == "any" and naturals >= size - rules.max_wilds
    fits = (wilds <= rules.max_wilds or takes_any) and wilds * rules.naturals_per_wild <= naturals
    return wilds if fits else 0
