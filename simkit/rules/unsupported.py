"""Games and house rules that people ask for and that can't be had, each with what is nearest."""

import re

from simkit.errors import InputError
from simkit.inputs.messages import listed, quoted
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
