"""What a meld may be, and how a side's melds grow."""

from simkit.cards import BLACK_THREE, FOUR, WILD_RANK
from simkit.engine import faults
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.pack.cardsets import (
    flag,
    is_one_rank,
    lowest_rank,
    neighbours,
    span,
    whole_rank,
    whole_ranks,
)
from simkit.engine.state import MAX_MELDS, NO_LIMIT, Holdings, Meld, Options, Side
from simkit.native.bit_sets import members
from simkit.native.bits import bit_count, contains, either, lowest_bit
from simkit.native.jit import inline
from simkit.native.records import clear

NEW_MELD = -1
KINDS = 4
CLEAN_CANASTA, DIRTY_CANASTA, SAMBA, WILD_CANASTA = range(KINDS)


@inline
def length_of(meld: Meld) -> int:
    return meld.naturals + meld.wilds


@inline
def is_canasta(rules: Options, meld: Meld) -> bool:
    return (length_of(meld) >= rules.canasta_size) & (meld.rank != BLACK_THREE)


@inline
def is_wild_rank(rules: Options, rank: int) -> bool:
    """Whether a meld of this rank is a wild meld. The engine keeps those as it keeps groups."""
    return rules.wild_melds and rank == WILD_RANK


@inline
def wild_melds_of(rules: Options, has: Holdings) -> int:
    return has.groups[WILD_RANK] if rules.wild_melds else 0


@inline
def canastas_of_kind(rules: Options, has: Holdings, kind: int) -> int:
    """The set of a side's canastas of one kind."""
    if kind == CLEAN_CANASTA:
        return has.finished & ~has.runs & ~has.with_wilds
    if kind == DIRTY_CANASTA:
        return has.finished & has.with_wilds & ~wild_melds_of(rules, has)
    return has.finished & (has.runs if kind == SAMBA else wild_melds_of(rules, has))


@inline
def refuses_wilds(rules: Options, meld: Meld) -> bool:
    return not rules.wilds_on_canasta and is_canasta(rules, meld)


@inline
def wild_limit(rules: Options, rank: int, naturals: int) -> int:
    limit = either(naturals >= rules.naturals_for_any_wilds, NO_LIMIT, rules.max_wilds)
    if rules.naturals_per_wild:
        limit = min(limit, naturals // rules.naturals_per_wild)
    if is_wild_rank(rules, rank):
        return rules.canasta_size
    return either(rank == BLACK_THREE, 0, limit)


@inline
def may_start_group(rules: Options, side: Side, rank: int) -> bool:
    return rules.twin_groups or not side.has.groups[rank]


@inline
def shape_fault(rules: Options, cards: int, naturals: int, wilds: int) -> int:
    """Why these naturals (a mask and its number of cards) and wilds are no meld, or 0."""
    if naturals + wilds < 3:
        return faults.TOO_SHORT
    if rules.wild_melds and not naturals:
        return faults.WILD_CANASTA_CLOSED if wilds > rules.canasta_size else 0
    if naturals < 2:
        return faults.TOO_FEW_NATURALS
    lowest = lowest_bit(cards)
    rank = rank_of(lowest)
    if is_one_rank(cards):
        if rank == BLACK_THREE and not rules.meld_black_threes:
            return faults.NO_BLACK_THREES
        if wilds > wild_limit(rules, rank, naturals):
            if rank != BLACK_THREE and wilds * rules.naturals_per_wild > naturals:
                return faults.WILDS_OUTWEIGH
            return faults.WILD_ON_THREES if rank == BLACK_THREE else faults.TOO_MANY_WILDS
        return faults.CANASTA_CLOSED if naturals + wilds > rules.largest_group else 0
    if not rules.runs:
        return faults.MIXED_RANKS
    if rank < FOUR or bit_count(cards) != naturals or naturals > 11:
        return faults.NOT_A_RUN
    if cards != span(lowest, naturals):
        return faults.NOT_A_RUN
    if wilds:
        return faults.WILD_IN_RUN
    return faults.SAMBA_CLOSED if naturals > rules.canasta_size else 0


@inline
def add_fault(rules: Options, meld: Meld, naturals: int, wilds: int) -> int:
    """Why a meld can't take such cards, whatever shape they would give it, or 0."""
    if naturals and is_wild_rank(rules, meld.rank):
        return faults.NATURAL_IN_WILD_MELD
    return faults.WILD_ON_CANASTA if wilds and refuses_wilds(rules, meld) else 0


@inline
def join_fault(rules: Options, one: Meld, other: Meld) -> int:
    """Why two melds can't be joined, or 0."""
    if not rules.joins_groups:
        return faults.NO_JOINS
    if not rules.joins_runs and one.cards & ~whole_rank(one.rank):
        return faults.NO_RUN_JOINS  # and if only the other is a run, they make no meld
    if is_wild_rank(rules, one.rank) != is_wild_rank(rules, other.rank):
        return faults.NATURAL_IN_WILD_MELD
    if (other.wilds and refuses_wilds(rules, one)) or (one.wilds and refuses_wilds(rules, other)):
        return faults.WILD_ON_CANASTA
    cards = one.cards | other.cards
    return shape_fault(rules, cards, one.naturals + other.naturals, one.wilds + other.wilds)


@inline
def is_meld(side: Side, number: int) -> bool:
    return 0 <= number < MAX_MELDS and contains(side.has.live, number)


@inline
def is_run(side: Side, number: int) -> bool:
    return contains(side.has.runs, number)


@inline
def fitting_cards(has: Holdings) -> int:
    """The mask of the naturals that could be added to a meld alone."""
    return whole_ranks(has.open_ranks) | has.run_ends


@inline
def number_for(side: Side, number: int) -> int:
    """A meld's number, or for `NEW_MELD` that of an empty one, which the caller fills."""
    if number == NEW_MELD:
        number = side.has.laid
        clear(side.melds[number])
        side.has.laid += 1
        side.has.live |= 1 << number
        side.has.open |= 1 << number
    return number


@inline
def grow_group(
    rules: Options, side: Side, number: int, rank: int, cards: int, naturals: int, wilds: int
) -> None:
    """Put naturals (a mask and its number of cards) and wilds on a group, with no checks."""
    has, meld = side.has, side.melds[number]
    before = length_of(meld)
    length = before + naturals + wilds
    meld.rank = rank
    meld.cards |= cards
    meld.naturals += naturals
    meld.wilds += wilds
    has.groups[rank] |= 1 << number
    has.with_wilds |= int(wilds > 0) << number
    has.open_ranks |= flag(rank)
    has.unfinished += naturals * flag(rank)
    if length < rules.canasta_size:
        return
    if rank != BLACK_THREE:
        is_new = before < rules.canasta_size
        has.finished |= 1 << number
        has.canastas += int(is_new)
        has.unfinished -= either(is_new, meld.naturals, naturals) * flag(rank)
    if length >= rules.largest_group or is_wild_rank(rules, rank):
        has.open &= ~(1 << number)
        has.open_ranks -= 0 if has.groups[rank] & has.open else flag(rank)


@inline
def grow_run(rules: Options, side: Side, number: int, cards: int) -> None:
    has, meld, bit = side.has, side.melds[number], 1 << number
    meld.cards |= cards
    meld.rank, meld.naturals = lowest_rank(meld.cards), bit_count(meld.cards)
    is_samba = int(meld.naturals >= rules.canasta_size)
    has.canastas += is_samba
    has.finished |= bit * is_samba
    has.runs |= bit
    has.open -= bit * is_samba
    has.run_cards = has.run_ends = 0
    for each in members(has.runs & has.open):
        run = side.melds[each].cards
        has.run_cards |= run
        has.run_ends |= neighbours(run) & ~run


@inline
def merge(rules: Options, side: Side, source: int, target: int) -> None:
    has, gone, others = side.has, side.melds[source], ~(1 << source)
    was_run = has.runs & ~others
    has.live &= others
    has.open &= others
    has.runs &= others
    has.finished &= others
    has.groups[gone.rank] &= others
    side.melds[target].joins += gone.joins + 1
    if was_run:
        grow_run(rules, side, target, gone.cards)
    else:
        finished = is_canasta(rules, gone)
        has.canastas -= int(finished)
        has.unfinished -= 0 if finished else gone.naturals * flag(gone.rank)
        grow_group(rules, side, target, gone.rank, gone.cards, gone.naturals, gone.wilds)
