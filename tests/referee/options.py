"""The games, as presets of the options."""

from collections import namedtuple

from .table import kinds_to_go_out, possible_canastas

GAMES = ("manzana", "samba", "classic")
PLAYERS = {
    "manzana": (2,),
    "samba": (2, 4, 6),
    "classic": (2, 4),
    "samba-international": (2, 4),
    "samba-american": (2, 4),
    "bolivia": (2, 4),
}

# One value for each of GAMES.
PRESETS = {
    "decks": (1, 3, 2),
    "jokers": (2, 6, 4),
    "hand_size": (7, 15, 11),
    "draw": (1, 2, 1),
    "upcard": ("none", "any", "covered"),
    "canasta_size": (4, 7, 7),
    "max_wilds": (1, 2, 3),
    "after_canasta": ("any", "closed", "grows"),
    "runs": (False, True, False),
    "twin_groups": (False, True, False),
    "meld_black_threes": (False, True, True),
    "always_frozen": (True, True, False),
    "capture_with_run": (False, True, False),
    "opening_points": ((30,), (15, 50, 90, 120, 150), (15, 50, 90, 120)),
    "opening_from": ((), (0, 1500, 3000, 7000), (0, 1500, 3000)),
    "canastas_to_go_out": (1, 2, 1),
    "stock_end": ("single_draws", "turn_pile", "captures"),
    "stall_turns": (4, 4, 4),
    "red_three_cover": (1, 1, 0),
    "red_three_points": (100, 100, 100),
    "all_red_threes": (400, 1200, 800),
    "clean_bonus": (500, 500, 500),
    "dirty_bonus": (300, 300, 300),
    "samba_bonus": (0, 1500, 0),
    "going_out_bonus": (200, 200, 100),
    "concealed_bonus": (0, 0, 100),
    "target": (10000, 10000, 5000),
}
TWO_PLAYER_CLASSIC = {"hand_size": 15, "draw": 2, "canastas_to_go_out": 2}

# The options that are the same in all of GAMES.
DEFAULTS = {
    "naturals_per_wild": 0,
    "wilds_on_canasta": True,
    "wild_melds": False,
    "wild_bonus": 0,
    "unfrozen_needs_pair": False,
    "capture_onto_canasta": True,
    "top_onto_run": False,
    "clean_to_go_out": 0,
    "dirty_to_go_out": 0,
    "sambas_to_go_out": 0,
    "wild_to_go_out": 0,
    "black_three_penalty": 5,
    "flat_red_three_penalty": False,
    "joins": "all",
}

_ELSEWHERE = {
    "upcard": "covered",
    "after_canasta": "grows",
    "capture_with_run": False,
    "stock_end": "captures",
    "red_three_cover": 2,
    "all_red_threes": 1000,
}
_AMERICAN = {
    **_ELSEWHERE,
    "always_frozen": False,
    "unfrozen_needs_pair": True,
    "capture_onto_canasta": False,
    "opening_points": (15, 50, 90, 120, 160),
    "joins": "groups",
}
# Samba as it is played elsewhere: what each game changes in "samba".
VARIANTS = {
    "samba-international": {
        **_ELSEWHERE,
        "naturals_per_wild": 2,
        "top_onto_run": True,
        "flat_red_three_penalty": True,
        "joins": "none",
    },
    "samba-american": _AMERICAN,
    "bolivia": {
        **_AMERICAN,
        "opening_points": (15, 50, 90, 120, 150),
        "wild_melds": True,
        "wild_bonus": 2500,
        "sambas_to_go_out": 1,
        "black_three_penalty": 100,
        "target": 15000,
    },
}

Rules = namedtuple("Rules", ["game", "players", *PRESETS, *DEFAULTS])


def rules_for(game, players, options=None):
    """A game's preset with `options` on top. Their ranges are not checked."""
    column = GAMES.index("samba" if game in VARIANTS else game)
    values = {name: row[column] for name, row in PRESETS.items()}
    values |= DEFAULTS | VARIANTS.get(game, {})
    if game == "classic" and players == 2:
        values |= TWO_PLAYER_CLASSIC
    for name, value in (options or {}).items():
        values[name] = tuple(value) if isinstance(value, list) else value
    return Rules(game, players, **values)


def has_enough_cards(rules):
    upcards = {"none": 0, "any": 1, "covered": 4 * rules.decks + rules.jokers + 1}[rules.upcard]
    needed = rules.players * rules.hand_size + 2 * rules.decks + upcards
    return 52 * rules.decks + rules.jokers >= needed


def is_possible(rules):
    """Whether a rule set whose options are each in their range is accepted."""
    asked = {kind for kind, count in kinds_to_go_out(rules).items() if count}
    seated = rules.players in PLAYERS[rules.game]
    return seated and has_enough_cards(rules) and asked <= possible_canastas(rules)


def opening_minimum(rules, total):
    return rules.opening_points[sum(total >= limit for limit in rules.opening_from)]
