"""Rule sets drawn at random."""

from .options import DEFAULTS, GAMES, PLAYERS, PRESETS, VARIANTS, is_possible, rules_for
from .table import kinds_to_go_out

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

FAMILY_RANGES = {
    "naturals_per_wild": (0, 3),
    "wild_bonus": (0, 10_000),
    "black_three_penalty": (0, 10_000),
}
FAMILY_FLAGS = [name for name, default in DEFAULTS.items() if isinstance(default, bool)]
KINDS_TO_GO_OUT = [name for name in DEFAULTS if name.endswith("_to_go_out")]
# What an option needs beside it to make a difference, once it is off its default.
COMPANIONS = {
    "wild_bonus": {"wild_melds": True},
    "wild_to_go_out": {"wild_melds": True},
    "sambas_to_go_out": {"runs": True},
    "top_onto_run": {"runs": True},
    "unfrozen_needs_pair": {"always_frozen": False},
}


def random_options(rng):
    """An accepted rule set, (game, players, options), from near a preset to nothing like one."""
    while True:
        game = rng.choice((*GAMES, *VARIANTS))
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
        if game in VARIANTS or rng.random() < 0.6:
            options |= _random_family(rng)
            if rng.random() < 0.85:  # an option must also be harmless where it has no effect
                options |= _companions(rng, rules_for(game, players, options))
        if is_playable(rules_for(game, players, options)):
            return game, players, options


def is_playable(rules):
    """Whether the rule set is accepted, and one side could make all the kinds that it asks for."""
    dirty, wild = rules.dirty_to_go_out, rules.wild_to_go_out
    wilds = wild * rules.canasta_size + dirty * max(1, rules.canasta_size - 4 * rules.decks)
    return (
        wilds <= 4 * rules.decks + rules.jokers
        and sum(kinds_to_go_out(rules).values()) * rules.canasta_size <= 20 * rules.decks
        and (wild <= 1 or rules.twin_groups)
        and (dirty == 0 or rules.max_wilds > 0)
        and is_possible(rules)
    )


def _random_family(rng):
    drawn = {name: _within(rng, *ends) for name, ends in FAMILY_RANGES.items()}
    drawn |= {name: DEFAULTS[name] != (rng.random() < 0.75) for name in FAMILY_FLAGS}
    drawn["joins"] = rng.choice(["all", "groups", "none"])
    share = rng.choice([0.15, 0.5, 1])
    options = {name: value for name, value in drawn.items() if rng.random() < share}
    # Few kinds and few of each, or hardly any side would ever go out.
    for name in rng.sample(KINDS_TO_GO_OUT, rng.choice([0, 0, 1, 1, 1, 2])):
        options[name] = rng.choice([1, 1, 1, 2, _within(rng, 0, 5)])
    return options


def _companions(rng, rules):
    options = {}
    for name, needs in COMPANIONS.items():
        if getattr(rules, name) != DEFAULTS[name]:
            options |= needs
    guards_canastas = not (rules.wilds_on_canasta and rules.capture_onto_canasta)
    if guards_canastas and rules.after_canasta == "closed":
        options["after_canasta"] = rng.choice(["grows", "any"])
    if rules.max_wilds == 0 and (rules.naturals_per_wild or not rules.wilds_on_canasta):
        options["max_wilds"] = rng.randint(1, rules.canasta_size - 2)
    return options


def _within(rng, low, high):
    """Either end of the range one time in six, else anything in it."""
    return rng.choice([low, high, *[rng.randint(low, high)] * 4])


def _random_openings(rng):
    # Mostly small minimums and limits, or hardly any side would ever open.
    most, reach = rng.choice([60, 150, 150, 1000]), rng.choice([3000, 1_000_000])
    limits = sorted({_within(rng, -reach, reach) for _ in range(rng.randint(0, 7))})
    minimums = [_within(rng, 0, most) for _ in range(len(limits) + 1)]
    return {"opening_from": limits, "opening_points": minimums}
