"""`discovery.json`: what a search for a card was asked, and the card after each round."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from simkit.policies.policy import ROLES, Policy
from simkit.policies.strategy_cards import MAX_LINES, card_part
from simkit.runs.request.limits import MAX_UNITS
from simkit.store.saved import Plan, SavedSearch

FITTING_ROUNDS, ROUNDS = 3, 11
"""The first rounds fit a card to a teacher, and the rest improve it by play."""


class Line(NamedTuple):
    part: str
    condition: str
    points: int


Card = tuple[Line, ...]


class DiscoveryPlan(Plan, frozen=True, kw_only=True):
    """All that decides the outcome of a search."""

    start: Policy
    """It plays the parts that the card doesn't, and any lines of its own are the first card."""
    part: Literal["discard", "all"]
    lines: Annotated[int, msgspec.Meta(ge=1, le=MAX_LINES)]
    race_pairs: Annotated[int, msgspec.Meta(ge=1, le=MAX_UNITS)]
    check_pairs: Annotated[int, msgspec.Meta(ge=1, le=MAX_UNITS)]

    @property
    def parts(self) -> tuple[str, ...]:
        return ROLES if self.part == "all" else (self.part,)

    def playing(self, card: Iterable[Line]) -> Policy:
        """The policy of a card."""
        card = tuple(card)
        parts: dict[str, Any] = {
            part: card_part(
                part, {each.condition: each.points for each in card if each.part == part}
            )
            for part in self.parts
        }
        return replace(self.start, name="the card", stands_for="", **parts)


class SavedDiscovery(SavedSearch, kw_only=True):
    FILE, KIND, NOUN, COUNTED = "discovery.json", "discover", "discovery", "rounds"
    plan: DiscoveryPlan
    cards: list[Card] = msgspec.field(default_factory=list)

    @property
    def steps(self) -> tuple[int, int, str]:
        return len(self.cards), ROUNDS, "rounds"
