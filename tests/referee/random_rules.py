"""Rule sets drawn at random."""

from .options import GAMES, PLAYERS, PRESETS, has_enough_cards, rules_for

CHOICES = {
    "upcard": ("none", "any", "covered"),
    "after_canasta": ("closed", "grows", "any"),
    "stock_end": ("turn_pile", "shuffle_pile", "single_draws", "captures"),
}
RANGES = {
    "decks": (1, 3),
    "jokers": (0, 9),
    "hand_size": (3, 20),
    "draw": (1, 3),
    "canasta_size": (4, 8),
    "canastas_to_go_out": (1, 5),
    "stall_turns": (1, 100),
    "red_three_cover": (0, 5),
    "red_three_points": (0, 10_000),
    "all_red_threes": (0, 10_000),
    "clean_bonus": (0, 10_000),
    "dirty_bonus": (0, 10_000),
    "samba_bonus": (0, 10_000),
    "going_out_bonus": (0, 10_000),
    "concealed_bonus": (0, 10_000),
    "target": (1, 1_000_000),
}
FLAGS = [name for name, row in PRESETS.items() if isinstance(row[0], bool)]


def random_options(rng):
    """An accepted rule set, (game, players, options), from near a preset to nothing like one."""
    while True:
        game = rng.choice(GAMES)
        players = rng.choice(PLAYERS[game])
        drawn = {name: _within(rng, *ends) for name, ends in RANGES.items()}
        drawn |= {name: rng.choice(values) for name, values in CHOICES.items()}
        drawn |= {name: rng.random() < 0.5 for name in FLAGS}
        share = rng.choice([0.15, 0.5, 1])
        options = {name: value for name, value in drawn.items() if rng.random() < share}
        if rng.random() < share:
            options |= _random_openings(rng)
        rules = rules_for(game, players, options)
        if rng.random() < share or rules.max_wilds > rules.canasta_size - 2:
            options["max_wilds"] = _within(rng, 0, rules.canasta_size - 2)
        if has_enough_cards(rules):
            return game, players, options


def _within(rng, low, high):
    """Either end of the range one time in six, else anything in it."""
    return rng.choice([low, high, *[rng.randint(low, high)] * 4])


def _random_openings(rng):
    # Mostly small minimums and limits, or hardly any side would ever open.
    most, reach = rng.choice([60, 150, 150, 1000]), rng.choice([3000, 1_000_000])
    limits = sorted({_within(rng, -reach, reach) for _ in range(rng.randint(0, 7))})
    minimums = [_within(rng, 0, most) for _ in range(len(limits) + 1)]
    return {"opening_from": limits, "opening_points": minimums}
