"""What is counted in a rollout beside its score, in the words that advice uses."""

from typing import Any, NamedTuple

from simkit.cards import ACE, FOUR, RANK_NAMES
from simkit.rules.ruleset import Rules

SUITS = ("clubs", "diamonds", "hearts", "spades")
LOSES_AT_ONCE = "the next player captures at once"


class Event(NamedTuple):
    field: str
    """Of an `Outcome`."""
    doing: str
    """The event as what a turn does."""
    bonus: str = ""
    """The option that says what it is worth, if one does."""


EVENTS = {
    LOSES_AT_ONCE: Event("loses_at_once", "loses the pile"),
    "they capture the pile next": Event("loses_pile", "lets them have the next capture"),
    "we capture the pile next": Event("wins_pile", "wins the next capture"),
    "we make a clean canasta": Event("clean", "leads to a clean canasta", "clean_bonus"),
    "we make a dirty canasta": Event("dirty", "leads to a dirty canasta", "dirty_bonus"),
    "we make a samba": Event("sambas", "leads to a samba", "samba_bonus"),
    "we make a wild canasta": Event("wild_canastas", "leads to a wild canasta", "wild_bonus"),
    "they make a clean canasta": Event(
        "their_clean", "lets them make a clean canasta", "clean_bonus"
    ),
    "they make a samba": Event("their_sambas", "lets them make a samba", "samba_bonus"),
    "we go out first": Event("goes_out", "leads to going out"),
    "they go out first": Event("they_go_out", "lets them go out"),
}


def events_of(rules: Rules, outcomes: Any) -> dict[str, Any]:
    """Whether each happened, by world. Those that the rules don't allow are left out."""
    allowed = {"sambas": rules.runs, "their_sambas": rules.runs, "wild_canastas": rules.wild_melds}
    events = {
        name: outcomes[e.field] > 0 for name, e in EVENTS.items() if allowed.get(e.field, True)
    }
    for rank in range(FOUR, ACE + 1):
        events[f"we make a canasta of {RANK_NAMES[rank]}s"] = outcomes["canasta_ranks"] >> rank & 1
    for suit, name in enumerate(SUITS if rules.runs else ()):
        events[f"we make a samba in {name}"] = outcomes["samba_suits"] >> suit & 1
    return {event: found.astype(float) for event, found in events.items()}
