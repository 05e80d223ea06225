"""Where a margin comes from, turn by turn.

Let v(k) be a side's margin when policy A plays its first k turns and B plays all else. Turn k is
worth v(k + 1) - v(k), which is 0 where both make the same turn. A *fork* is a turn where they
don't. The worths add up to A's margin less v(0), and v(0) cancels between the legs of a pair.
"""

from typing import Annotated

from simkit.engine.cards_and_sides import side_of
from simkit.engine.kernel import deal_scheduled
from simkit.engine.matches import Schedule
from simkit.engine.scoring import margin_of
from simkit.engine.state import NONE, OVER, Game, Side, Table, own_side, past_turn, their_side
from simkit.engine.turn_loop import TO_THE_END, Player, play_on, play_turn
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, copy, scratch
from simkit.tracing.situations import DISCARD_KINDS, STAGES, last_discard_kind, stage_of

SPLITS = {
    "decision": ("take", "tabling", "going out", "discard", "random numbers"),
    "pile": ("0 to 2", "3 to 5", "6 to 9", "10 or more"),
    "stage": STAGES,
    "opened": ("neither", "its own side", "the other side", "both"),
    "a_threw": DISCARD_KINDS,
    "b_threw": DISCARD_KINDS,
}
"""The ways of sorting forks, each with its buckets."""
BUCKETS = [(split, bucket) for split, buckets in SPLITS.items() for bucket in buckets]
EXAMPLES = 3

TAKE, TABLING, GOING_OUT, DISCARD, RANDOM_NUMBERS = (
    BUCKETS.index(("decision", name))
    for name in ("take", "tabling", "going out", "discard", "random numbers")
)
_PILE, _STAGE, _OPENED, _A_THREW, _B_THREW = (
    BUCKETS.index((split, SPLITS[split][0]))
    for split in ("pile", "stage", "opened", "a_threw", "b_threw")
)
NO_FORK, _COUNT = -1, len(BUCKETS)


class CostlyFork(Record):
    unit: int
    leg: int
    turn: int
    cost: int  # to the policy that trails


class Bucket(Record):
    """Sums over units, of the worth of their forks and of their number."""

    points: int
    point_squares: int
    forks: int
    fork_squares: int
    turns: int  # all of A's that were in this situation, forks or not
    unit_points: int  # of the unit that is being played
    unit_forks: int
    unit_costliest: CostlyFork
    examples: Annotated[Array[CostlyFork], EXAMPLES]  # the costliest first, and one a unit at most


class Buckets(Record):
    a_leads: bool
    each: Annotated[Array[Bucket], _COUNT]


@inline
def _same_melds(one: Side, other: Side) -> bool:
    if (one.has.laid, one.has.live, one.has.points) != (
        other.has.laid,
        other.has.live,
        other.has.points,
    ):
        return False
    for number in range(one.has.laid):
        left, right = one.melds[number], other.melds[number]
        if (left.cards, left.naturals, left.wilds) != (right.cards, right.naturals, right.wilds):
            return False
    return True


@inline
def _first_difference(table: Table, twin: Table, seat: int) -> int:
    """The first decision that differs between the turns just played on two copies of a table."""
    one, other, side = table.position, twin.position, side_of(seat)
    mine, theirs = past_turn(one, one.turns - 1), past_turn(other, other.turns - 1)
    if mine.take != theirs.take:
        return TAKE
    hand, twin_hand = table.hands[seat], twin.hands[seat]
    if (hand.size == 0) != (twin_hand.size == 0) and mine.take != NONE:
        return GOING_OUT
    if (mine.tabled or theirs.tabled) and not _same_melds(one.sides[side], other.sides[side]):
        return TABLING
    if mine.discard != theirs.discard:
        return DISCARD
    if (hand.once, hand.twice, hand.thrice) != (twin_hand.once, twin_hand.twice, twin_hand.thrice):
        return TABLING
    return RANDOM_NUMBERS if one.streams[seat].state != other.streams[seat].state else NO_FORK


@inline
def _credit(bucket: Bucket, points: int, is_fork: bool, place: CostlyFork) -> None:
    bucket.unit_points += points
    bucket.unit_forks += int(is_fork)
    if is_fork and place.cost > bucket.unit_costliest.cost:
        copy(bucket.unit_costliest, place)


@inline
def _end_unit(bucket: Bucket) -> None:
    bucket.points += bucket.unit_points
    bucket.point_squares += bucket.unit_points * bucket.unit_points
    bucket.forks += bucket.unit_forks
    bucket.fork_squares += bucket.unit_forks * bucket.unit_forks
    for rank in range(EXAMPLES - 1, -1, -1):
        if bucket.unit_costliest.cost > bucket.examples[rank].cost:
            if rank + 1 < EXAMPLES:
                copy(bucket.examples[rank + 1], bucket.examples[rank])
            copy(bucket.examples[rank], bucket.unit_costliest)
    bucket.unit_points = bucket.unit_forks = bucket.unit_costliest.cost = 0


@inline
def _play_leg(
    table: Table, a: Player, b: Player, margin: int, place: CostlyFork, to: Buckets
) -> int:
    """Play a leg with A on side `place.leg`, and credit its forks. Returns any fault.

    `margin` is that side's if B plays all.
    """
    position, twin, side = table.position, scratch(Table), place.leg
    while position.phase != OVER:
        seat, place.turn = position.seat, position.turns
        if side_of(seat) != side:
            if not play_turn(table, b):
                return position.fault
            continue
        cards, stage = position.pile.size, stage_of(position)
        opened = int(own_side(position).has.laid > 0) + 2 * int(their_side(position).has.laid > 0)
        copy(twin, table)
        if not (play_turn(table, a) and play_turn(twin, b)):
            return position.fault or twin.position.fault
        situations = (
            _PILE + int(cards >= 3) + int(cards >= 6) + int(cards >= 10),
            _STAGE + stage,
            _OPENED + opened,
            _A_THREW + last_discard_kind(table),
            _B_THREW + last_discard_kind(twin),
        )
        for number in situations:
            to.each[number].turns += 1
        decision = _first_difference(table, twin, seat)
        if decision == NO_FORK:
            continue
        copy(twin, table)
        if not play_on(twin, b, b, TO_THE_END):
            return twin.position.fault
        points, is_fork = margin_of(twin, side) - margin, decision != RANDOM_NUMBERS
        margin += points
        place.cost = points if to.a_leads else -points
        _credit(to.each[decision], points, True, place)
        for number in situations:
            _credit(to.each[number], points, is_fork, place)
    return 0


@routine
def split_units(
    table: Table, game: Game, schedule: Schedule, a: Player, b: Player, to: Buckets
) -> int:
    """Add the forks of the units up to `schedule.stop`. Returns any fault."""
    place = scratch(CostlyFork)
    while schedule.unit < schedule.stop:
        place.unit, margin = schedule.unit, 0
        for leg in range(-1, 2):  # first with B on both sides
            deal_scheduled(table, game, schedule)
            place.leg = leg
            if leg < 0:
                play_on(table, b, b, TO_THE_END)
                fault, margin = table.position.fault, margin_of(table, 0)
            else:
                fault = _play_leg(table, a, b, -margin if leg else margin, place, to)
            if fault:
                return fault
        for number in range(_COUNT):
            _end_unit(to.each[number])
        schedule.unit += 1
    return 0
