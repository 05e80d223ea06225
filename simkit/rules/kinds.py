"""Whether the kinds of canasta that going out needs can be made at all."""

from typing import Any

from simkit.errors import InputError
from simkit.inputs.messages import counted

NATURAL_RANKS, SUITS = 11, 4


def check_kinds(rules: Any) -> None:
    """`rules` are `Rules` whose other options have been checked."""
    size, alike, wilds = rules.canasta_size, SUITS * rules.decks, 4 * rules.decks + rules.jokers
    of_a_rank = f"a canasta has {size} cards, and the game has {alike} of each rank"
    fewest_wilds = _fewest_wilds(rules)
    limits = [
        ("sambas", not rules.runs, "a samba is a run, and runs = false"),
        ("wild", not rules.wild_melds, "a wild canasta is a wild meld, and wild_melds = false"),
        (
            "sambas",
            rules.sambas_to_go_out > SUITS * (NATURAL_RANKS * rules.decks // size),
            f"the game has too few cards for so many runs of {size}",
        ),
        ("clean", alike < size, of_a_rank),
        (
            "dirty",
            not fewest_wilds,
            "max_wilds, naturals_per_wild and the game's cards allow no canasta with a wild in it",
        ),
        (
            "wild",
            rules.wild_to_go_out > 1 and not rules.twin_groups,
            "a side has only one wild meld unless twin_groups = true",
        ),
    ]
    needed = rules.wild_to_go_out * size + rules.dirty_to_go_out * fewest_wilds
    too_few = f"that takes {counted(needed, 'wild')}, and the game has {wilds}"
    limits += [(kind, needed > wilds, too_few) for kind in ("wild", "dirty")]
    for kind, is_impossible, cause in limits:
        if is_impossible and getattr(rules, option := f"{kind}_to_go_out"):
            raise InputError(f"{option}: nobody could ever go out, because {cause}")


def _fewest_wilds(rules: Any) -> int:
    """In a dirty canasta, or 0 if there can be none."""
    size = rules.canasta_size
    naturals = min(SUITS * rules.decks, size - 1 if rules.after_canasta == "closed" else 12)
    wilds = max(size - naturals, 1)
    takes_any = rules.after_canasta == "any" and naturals >= size - rules.max_wilds
    fits = (wilds <= rules.max_wilds or takes_any) and wilds * rules.naturals_per_wild <= naturals
    return wilds if fits else 0
