"""Plain ways of tabling cards. None leaves the hand too small to end the turn."""

from simkit.engine.going_out import cards_to_keep, kind_lacking
from simkit.engine.melds import (
    DIRTY_CANASTA,
    NEW_MELD,
    SAMBA,
    WILD_CANASTA,
    fitting_cards,
    is_canasta,
    is_run,
    join_fault,
    length_of,
    may_start_group,
    refuses_wilds,
    wild_limit,
    wild_melds_of,
)
from simkit.engine.pack.cardsets import (
    BLACK_THREES,
    NATURAL_RANKS,
    NATURALS,
    WILDS,
    at_least,
    count,
    flag,
    highest_rank,
    lowest_rank,
    neighbours,
    ranks_in,
    run_starts,
    span,
    whole_rank,
    wild_count,
)
from simkit.engine.plans.bounds import canasta_ranks
from simkit.engine.plans.laying import (
    NO_HOME,
    add_wilds,
    build_group,
    longest_open_group,
    needs_checks,
    only_home,
    play_cards,
    put_whole,
)
from simkit.engine.plans.wild_melds import build_wild_meld, finish_wild_canasta
from simkit.engine.plays import join
from simkit.engine.state import NO_LIMIT, Holdings, Meld, Options, Position, Side, own_side
from simkit.engine.stock import in_lay_down
from simkit.native.bit_sets import members
from simkit.native.bits import (
    alone,
    bit_count,
    contains,
    either,
    highest_bit,
    is_below,
    lowest_bit,
    rarely,
    without_lowest,
)
from simkit.native.jit import inline, routine


@inline
def spare_cards(position: Position) -> int:
    return position.hand.size - cards_to_keep(position)


@inline
def wild_room(rules: Options, meld: Meld) -> int:
    """How many more wilds a group can take."""
    if refuses_wilds(rules, meld):
        return 0
    by_rule = wild_limit(rules, meld.rank, meld.naturals) - meld.wilds
    return min(by_rule, rules.largest_group - length_of(meld))


@inline
def _homes_for_wilds(rules: Options, has: Holdings) -> int:
    """A set of melds that holds every group with room for a wild."""
    full = has.with_wilds & ~has.finished & ~wild_melds_of(rules, has)
    return has.open & ~has.runs & ~(full if rules.max_wilds == 1 else 0)


@routine
def _kept_clean(rules: Options, side: Side) -> int:
    kept, groups = 0, side.has.live & ~side.has.runs & ~side.has.with_wilds
    for _ in range(min(rules.clean_to_go_out, bit_count(groups))):
        best = 0
        for number in members(groups & ~kept):
            best = max(best, _ranked(length_of(side.melds[number]), number))
        kept |= 1 << _winner(best)[1]
    return kept


@inline
def kept_clean(rules: Options, side: Side) -> int:
    """The set of the longest clean groups, of which going out needs so many as canastas."""
    return _kept_clean(rules, side) if rules.clean_to_go_out else 0


@inline
def wilds_for_groups(position: Position) -> int:
    """The hand's wilds, unless they are saved for a wild canasta that going out needs."""
    rules = position.rules
    saves = rules.wild_to_go_out and kind_lacking(rules, own_side(position).has, WILD_CANASTA)
    return 0 if saves and not in_lay_down(position) else wild_count(position.hand.ranks)


@routine
def _table_rank(position: Position, rank: int, most: int) -> None:
    """Table up to `most` naturals of a rank: on its groups, longest first, and then as new ones."""
    rules, side = position.rules, own_side(position)
    left = min(min(most, count(position.hand.ranks, rank)), spare_cards(position))
    while left > 0 and not position.fault:
        number = longest_open_group(position, rank)
        if number != NEW_MELD:
            naturals = min(left, rules.largest_group - length_of(side.melds[number]))
        elif left >= 3 and may_start_group(rules, side, rank):
            naturals = min(left, rules.largest_group)
        else:
            return
        build_group(position, number, rank, naturals, 0)
        left -= naturals


@inline
def _table_whole(position: Position, side: Side, rank: int, most: int) -> bool:
    """Table all of a rank in one play, which is the usual case. False if that won't do."""
    held = count(position.hand.ranks, rank)
    if needs_checks(position) or not 0 < held <= min(most, position.hand.size - 2):
        return False
    number = only_home(position.rules, side, rank, held)
    if number == NO_HOME:
        return False
    put_whole(position, side, number, rank, held, 0)
    return True


@inline
def _table_ranks(position: Position, ranks: int, most: int) -> None:
    """Table up to `most` naturals of each flagged rank, from the highest down."""
    side = own_side(position)
    while ranks:
        rank = highest_rank(ranks)
        if not _table_whole(position, side, rank, most):
            rarely()
            _table_rank(position, rank, most)
        ranks -= flag(rank)


@routine
def table_rank(position: Position, rank: int, most: int) -> None:
    _table_ranks(position, flag(rank), most)


@inline
def extend_run_with(position: Position, card: int) -> bool:
    """Add a card to the longest run that it extends."""
    side, best = own_side(position), NEW_MELD
    for number in members(side.has.runs & side.has.open):
        run = side.melds[number]
        fits = contains(neighbours(run.cards) & ~run.cards, card)
        if fits and (best == NEW_MELD or run.naturals > side.melds[best].naturals):
            best = number
    return best != NEW_MELD and play_cards(position, best, 1 << card)


@inline
def extend_runs(position: Position) -> None:
    has = own_side(position).has
    while position.hand.once & has.run_ends and spare_cards(position) > 0:
        if not extend_run_with(position, highest_bit(position.hand.once & has.run_ends)):
            return


@inline
def lay_runs(position: Position, least: int) -> None:
    """Lay every run of `least` cards or more, from the highest down, each as long as it can be."""
    while position.rules.runs and run_starts(position.hand.once, least):
        most = min(position.rules.canasta_size, spare_cards(position))
        if most < least:
            return
        low, length = highest_bit(run_starts(position.hand.once, least)), least
        while length < most and neighbours(1 << low) & position.hand.once & (1 << low) - 1:
            low -= 4
            length += 1
        if not play_cards(position, NEW_MELD, span(low, length)):
            return


@routine
def _join_a_pair(position: Position, melds: int) -> bool:
    rules, side = position.rules, own_side(position)
    while melds:
        target = lowest_bit(melds)
        melds = without_lowest(melds)
        kept = side.melds[target]
        alike = side.has.runs if is_run(side, target) else side.has.groups[kept.rank]
        others = melds & alike
        while others and not is_canasta(rules, kept):
            gone = side.melds[lowest_bit(others)]
            if not is_canasta(rules, gone) and not join_fault(rules, gone, kept):
                return join(position, lowest_bit(others), target)
            others = without_lowest(others)
    return False


@inline
def _might_join(rules: Options, has: Holdings) -> bool:
    twins = bit_count(has.open & ~has.runs) > bit_count(has.open_ranks)
    runs_meet = has.run_cards & has.run_ends != 0
    return twins & rules.twin_groups & rules.joins_groups | runs_meet & rules.joins_runs


@inline
def join_melds(position: Position) -> None:
    """Make every join of two unfinished melds that the rules allow."""
    has = own_side(position).has
    while _might_join(position.rules, has) and _join_a_pair(position, has.open):
        pass


@inline
def _ranked(merit: int, number: int) -> int:
    """A meld as one integer, so that `max` finds the best, and on a tie the first, with no jump."""
    return merit << 6 | 63 - number


@inline
def _winner(ranked: int) -> tuple[int, int]:
    return ranked >> 6, 63 - (ranked & 63)


@inline
def finish_canastas(position: Position, most_each: int, spare: int) -> None:
    """Spend up to `spare` wilds on canastas, the nearest first and `most_each` on any one."""
    rules, side = position.rules, own_side(position)
    spare = min(spare, wilds_for_groups(position))
    while spare > 0 and not position.fault:
        most, best = min(most_each, spare), 0
        groups, ranks = 0, canasta_ranks(rules, side.has.unfinished)
        while ranks:
            groups |= side.has.groups[lowest_rank(ranks)] & ~side.has.finished
            ranks = without_lowest(ranks)
        groups &= ~kept_clean(rules, side)
        for each in members(groups):
            meld = side.melds[each]
            short = rules.canasta_size - length_of(meld)
            fits = is_below(short - 1, max(min(most, wild_room(rules, meld)), 0))
            best = max(best, _ranked(length_of(meld) * alone(fits), each))
        length, number = _winner(best)
        if not length:
            return
        add_wilds(position, number, rules.canasta_size - length)
        spare -= rules.canasta_size - length


@inline
def lay_pairs(position: Position) -> None:
    """Lay each natural pair with a wild, from the highest down."""
    pairs = (
        at_least(position.hand.ranks, 2) & NATURAL_RANKS if position.rules.pair_takes_wild else 0
    )
    while pairs and wilds_for_groups(position) and spare_cards(position) >= 3:
        rank = highest_rank(pairs)
        if may_start_group(position.rules, own_side(position), rank):
            build_group(position, NEW_MELD, rank, 2, 1)
        pairs &= ~whole_rank(rank)


@inline
def shed_wilds(position: Position, spare: int, soil_canastas: bool) -> None:
    """Put up to `spare` wilds on the longest groups with room, and on clean canastas last."""
    rules, side = position.rules, own_side(position)
    for _ in range(min(spare, wilds_for_groups(position))):
        best = 0
        for each in members(_homes_for_wilds(rules, side.has) & ~kept_clean(rules, side)):
            meld = side.melds[each]
            as_canasta = either(meld.wilds > 0, 2, int(soil_canastas))
            merit = either(is_canasta(rules, meld), as_canasta, 2 + length_of(meld))
            best = max(best, _ranked(either(wild_room(rules, meld) > 0, merit, 0), each))
        merit, number = _winner(best)
        if not merit:
            return
        add_wilds(position, number, 1)


@inline
def _make_one_dirty(position: Position) -> None:
    """Put a wild on the longest clean group that going out can spare."""
    rules, side, best = position.rules, own_side(position), 0
    groups = side.has.open & ~side.has.runs & ~side.has.with_wilds & ~kept_clean(rules, side)
    for number in members(groups):
        meld = side.melds[number]
        if wild_room(rules, meld) > 0 and length_of(meld) >= rules.canasta_size - 2:
            best = max(best, _ranked(length_of(meld), number))
    if best and wilds_for_groups(position) and spare_cards(position) > 0:
        add_wilds(position, _winner(best)[1], 1)


@routine
def table_for_kinds(position: Position) -> None:
    """Give the kinds of canasta that the side lacks for going out the first call on the hand."""
    rules, has = position.rules, own_side(position).has
    if kind_lacking(rules, has, SAMBA):
        extend_runs(position)
        lay_runs(position, 3)
        join_melds(position)
    if kind_lacking(rules, has, WILD_CANASTA):
        build_wild_meld(position, 3, spare_cards(position))
    for _ in range(kind_lacking(rules, has, DIRTY_CANASTA)):
        _make_one_dirty(position)


@routine
def table_everything(position: Position, soil_canastas: bool) -> None:
    """Play until no single meld or add is left that keeps enough cards to end the turn."""
    if position.rules.asks_for_kinds:
        table_for_kinds(position)
    open_ranks = own_side(position).has.open_ranks & NATURAL_RANKS
    _table_ranks(position, ranks_in(position.hand.ranks) & open_ranks, NO_LIMIT)
    extend_runs(position)
    _table_ranks(position, at_least(position.hand.ranks, 3) & NATURAL_RANKS, NO_LIMIT)
    lay_runs(position, 3)
    join_melds(position)
    if wild_count(position.hand.ranks) and spare_cards(position) > 0:
        if position.rules.wild_melds:
            finish_wild_canasta(position, spare_cards(position))
        if canasta_ranks(position.rules, own_side(position).has.unfinished):
            finish_canastas(position, position.rules.canasta_size, spare_cards(position))
        if position.rules.wild_melds:
            build_wild_meld(position, 3, spare_cards(position))
        if position.hand.once & WILDS and at_least(position.hand.ranks, 2) & NATURAL_RANKS:
            lay_pairs(position)
        if position.hand.once & WILDS:
            shed_wilds(position, spare_cards(position), soil_canastas)
        join_melds(position)


@inline
def can_table_any(position: Position) -> bool:
    """Whether an opened side may have a meld or an add to make. Only False is certain."""
    hand, has = position.hand, own_side(position).has
    found = hand.once & (fitting_cards(has) | WILDS)
    if not found:
        found = at_least(hand.ranks, 3) & NATURAL_RANKS
        found |= run_starts(hand.once, 3) * int(position.rules.runs)
    return found != 0 and spare_cards(position) > 0


@inline
def _might_play(position: Position, homes_for_wilds: int) -> bool:
    rules, hand, has = position.rules, position.hand, own_side(position).has
    # With a wild, a pair will do for a new group.
    wild = int(hand.once & WILDS != 0)
    found = at_least(hand.ranks & (NATURALS | BLACK_THREES), 3 - wild) | homes_for_wilds * wild
    found |= hand.once & fitting_cards(has)
    if rules.wild_melds:
        found |= int(wild_count(hand.ranks) >= 3)
    if rules.runs | rules.twin_groups:
        found |= run_starts(hand.once, 3) | int(_might_join(rules, has))
    return alone(found) != 0  # one jump, since each would be hard to guess


@inline
def might_play(position: Position) -> bool:
    """Whether the seat may have a meld, an add or a join to make. Only False is certain."""
    return _might_play(position, own_side(position).has.open)


@inline
def is_likely_to_play(position: Position) -> bool:
    """Whether the seat may have a play to make, by a closer test than `might_play`.

    That one stays as it is, because policies have seen it.
    """
    return _might_play(position, _homes_for_wilds(position.rules, own_side(position).has))
