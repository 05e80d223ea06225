"""What a side has on the table: which melds are legal, and what they score."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from .cards import (
    JOKER,
    WILD,
    height,
    is_black_three,
    is_natural,
    is_wild,
    points,
    rank,
    suit,
    value,
)


class Illegal(Exception):
    """Something that the rules forbid. The message says what."""


def require(condition, reason):
    if not condition:
        raise Illegal(reason)


def is_run(cards):
    return len({rank(card) for card in cards if not is_wild(card)}) > 1


@lru_cache(maxsize=4096)  # the search asks this at every step
def _group_rank(cards):
    ranks = (rank(card) for card in cards if not is_wild(card))
    return None if is_run(cards) else next(ranks, WILD)


def check_meld(rules, cards):
    require(len(cards) >= 3, "a meld needs three cards")
    if is_run(cards):
        _check_run(rules, cards)
    elif rules.wild_melds and all(map(is_wild, cards)):
        require(len(cards) <= rules.canasta_size, "a wild canasta is closed")
    else:
        _check_group(rules, cards)


def _check_run(rules, cards):
    require(rules.runs, "this game has no runs")
    require(all(is_natural(card) for card in cards), "a run takes no wilds or threes")
    require(len({suit(card) for card in cards}) == 1, "a run has one suit")
    heights = sorted(height(card) for card in cards)
    require(heights == list(range(heights[0], heights[0] + len(cards))), "a run is consecutive")
    require(len(cards) <= rules.canasta_size, "a samba is closed")


def _check_group(rules, cards):
    wilds = sum(is_wild(card) for card in cards)
    naturals = len(cards) - wilds
    if any(is_black_three(card) for card in cards):
        require(rules.meld_black_threes, "black threes are never melded")
        require(all(is_black_three(card) for card in cards), "black threes take no wilds")
    require(naturals >= 2, "a group needs two naturals")
    unlimited = rules.after_canasta == "any" and naturals >= rules.canasta_size - rules.max_wilds
    require(unlimited or wilds <= rules.max_wilds, "too many wilds")
    require(naturals >= rules.naturals_per_wild * wilds, "too few naturals for the wilds")
    if rules.after_canasta == "closed":
        require(len(cards) <= rules.canasta_size, "a canasta is closed")


class TabledMeld(NamedTuple):
    cards: tuple[str, ...]
    laid_at: int  # the turn's index
    joined: int = 0  # how many other melds went into it, directly or not

    @property
    def rank(self):
        """A group's rank, `WILD` for a wild meld, or None for a run."""
        return _group_rank(self.cards)

    @property
    def wilds(self):
        return sum(is_wild(card) for card in self.cards)

    def canasta(self, rules):
        """Its kind of canasta ("clean", "dirty", "samba" or "wild"), or None."""
        if len(self.cards) < rules.canasta_size or self.rank == "3":
            return None
        if self.rank is None:
            return "samba"
        if self.rank == WILD:
            return "wild"
        return "dirty" if self.wilds else "clean"


def kinds_to_go_out(rules):
    """How many canastas of each kind going out needs."""
    return {
        "clean": rules.clean_to_go_out,
        "dirty": rules.dirty_to_go_out,
        "samba": rules.sambas_to_go_out,
        "wild": rules.wild_to_go_out,
    }


def possible_canastas(rules):
    """The kinds of which the game's cards can make at least one canasta."""
    kinds = {"samba"} if rules.runs else set()
    for naturals in range(4 * rules.decks + 1):
        for wilds in range(4 * rules.decks + rules.jokers + 1):
            meld = TabledMeld(("KS",) * naturals + (JOKER,) * wilds, 0)
            try:
                check_meld(rules, meld.cards)
            except Illegal:
                continue
            kinds.add(meld.canasta(rules))
    return kinds - {None}


class SideScore(NamedTuple):
    """The parts of a side's score, each with its sign, so that they sum to it."""

    tabled: int
    canastas: int
    going_out: int
    concealed: int
    red_threes: int
    hands: int


@dataclass
class Team:
    minimum: int
    melds: dict[int, TabledMeld] = field(
        default_factory=dict
    )  # by number, without those joined away
    red_threes: tuple[str, ...] = ()
    opened_at: int | None = None  # the turn's index
    joins: int = 0

    def copy(self):
        return Team(**vars(self) | {"melds": dict(self.melds)})

    def canastas(self, rules):
        """The kind of each canasta."""
        return [kind for meld in self.melds.values() if (kind := meld.canasta(rules))]

    def score(self, rules, held, went_out, concealed):
        bonus = {
            "clean": rules.clean_bonus,
            "dirty": rules.dirty_bonus,
            "samba": rules.samba_bonus,
            "wild": rules.wild_bonus,
        }
        costs = [rules.black_three_penalty if is_black_three(c) else value(c) for c in held]
        return SideScore(
            tabled=sum(points(meld.cards) for meld in self.melds.values()),
            canastas=sum(bonus[kind] for kind in self.canastas(rules)),
            going_out=rules.going_out_bonus if went_out else 0,
            concealed=rules.concealed_bonus if went_out and concealed else 0,
            red_threes=self._red_three_score(rules),
            hands=-sum(costs),
        )

    def _red_three_score(self, rules):
        count = len(self.red_threes)
        worth = rules.all_red_threes if count == 2 * rules.decks else count * rules.red_three_points
        if rules.red_three_cover == 0:
            covered = bool(self.melds)
        else:
            covered = len(self.canastas(rules)) >= rules.red_three_cover
        if covered:
            return worth
        return -count * rules.red_three_points if rules.flat_red_three_penalty else -worth
