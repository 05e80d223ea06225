"""Playing a candidate turn on in sampled worlds, and the events that are counted there."""

from typing import Annotated, Any, NamedTuple

from simkit.cards import ACE, FOUR, NO_CARD, RANK_NAMES, SUIT_WORDS
from simkit.engine.cards_and_sides import other_side, side_of, suit_of
from simkit.engine.pack.rng import branch
from simkit.engine.scoring import (
    Score,
    final_score,
    going_out_score,
    margin_of,
    refusing_score,
    score_table,
)
from simkit.engine.state import AFTER_TAKE, BEFORE_TAKE, MAX_SEATS, OVER, WENT_OUT, Position, Table
from simkit.engine.stock import in_lay_down
from simkit.engine.turn import end_turn, make_take
from simkit.engine.turn_loop import (
    TO_THE_END,
    Player,
    play_on,
    play_take,
    play_to_discard,
    play_turn,
)
from simkit.engine.worlds import sample_world
from simkit.engine.written_turns import make_moves
from simkit.inference.weights import OpponentModel
from simkit.inference.worlds import Beliefs, form_beliefs, make_likely
from simkit.native.bit_sets import members
from simkit.native.bits import contains, lowest_bit
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, clear, scratch
from simkit.native.structs import record_at
from simkit.rules.ruleset import Rules
from simkit.strategies.master.decision import NetworkContext
from simkit.strategies.master.endings import ending_value
from simkit.strategies.master.fixed_features import FixedFeatures, fix_features
from simkit.strategies.master.network import POINT
from simkit.strategies.master.parts import discard_points
from simkit.strategies.rollouts import FREE, Candidate
from simkit.view.lowering import view_of

LOSES_AT_ONCE = "the next player captures at once"
GOES_OUT_FIRST = "we go out first"


class Advisor(Record):
    """A learned player, which both plays the rollouts and values positions."""

    player: Player
    context: NetworkContext
    target: int  # of the matches that it learnt
    opponent_model: int  # its address, or 0 if all worlds are equally likely


class Outcome(Record):
    """One rollout, for the mover's side. If it was truncated, only the first two are known."""

    estimate: float  # of the margin. It is the margin itself if the deal ended sooner
    is_estimate: bool
    ours: int
    theirs: int
    loses_at_once: bool  # whether the next seat captures in its coming turn
    loses_pile: bool  # whether the next capture is theirs
    wins_pile: bool
    goes_out: bool
    they_go_out: bool
    their_clean: int
    their_sambas: int
    clean: int  # made since the position
    dirty: int
    sambas: int
    wild_canastas: int
    canasta_ranks: int  # masks
    samba_suits: int


class HeldRanks(Record):
    ranks: Annotated[Array[int], MAX_SEATS]  # the counts of each seat's hand


@routine
def worth_of(position: Position, advisor: Advisor, card: int) -> float:
    """What the mover expects if it ends its turn with this discard, or with none."""
    if card != NO_CARD:
        return discard_points(view_of(position), card, advisor.context)
    fixed = scratch(FixedFeatures)
    fix_features(position, fixed)
    goes_out = position.phase == AFTER_TAKE and not in_lay_down(position)
    score = going_out_score(position) if goes_out else refusing_score(position)
    return ending_value(position, fixed, score)[0] / POINT


@inline
def forget_match(position: Position, advisor: Advisor) -> None:
    """Put the totals at 0, where the player cares only for points. The opening minimums stay."""
    position.rules.target = advisor.target
    position.sides[0].has.total = position.sides[1].has.total = 0


@routine
def margin_expected(position: Position, advisor: Advisor, card: int) -> float:
    """The margin that the mover expects after this discard, with nothing added for the match."""
    one, other = position.sides[0].has, position.sides[1].has
    match = position.rules.target, one.total, other.total
    forget_match(position, advisor)
    points = worth_of(position, advisor, card)
    position.rules.target, one.total, other.total = match
    return points


@inline
def _begin(table: Table, candidate: Candidate) -> None:
    world = table.position
    if candidate.take != FREE:
        make_take(table, candidate.take)
    if candidate.moves_made != FREE and world.phase == AFTER_TAKE:
        make_moves(world, candidate.moves, candidate.moves_made)
        if candidate.discard != FREE:
            end_turn(table, candidate.discard)


@inline
def _play_to_truncation(table: Table, advisor: Advisor, seat: int, outcome: Outcome) -> None:
    """Play to the seat's next discard, and value that. No other seat sees what it has kept."""
    world, player = table.position, advisor.player
    while world.phase != OVER and not (world.fault or outcome.is_estimate):
        if world.seat != seat:
            play_turn(table, player)
        elif world.phase != BEFORE_TAKE or play_take(table, player):
            card = play_to_discard(player, world)
            if card != NO_CARD and world.hand.size > 1:
                outcome.estimate = margin_expected(world, advisor, card)
                outcome.is_estimate = True
            end_turn(table, card)


@inline
def _captures(position: Position) -> int:
    return position.sides[0].has.captures + position.sides[1].has.captures


@inline
def _note_end(table: Table, known: Position, outcome: Outcome) -> None:
    world, ours, before, after = table.position, side_of(known.seat), scratch(Score), scratch(Score)
    outcome.ours = final_score(table, ours)
    outcome.theirs = final_score(table, other_side(known.seat))
    outcome.goes_out = world.end == WENT_OUT and side_of(world.seat) == ours
    outcome.they_go_out = world.end == WENT_OUT and not outcome.goes_out
    score_table(known, other_side(known.seat), before)
    score_table(world, other_side(known.seat), after)
    outcome.their_clean = after.clean - before.clean
    outcome.their_sambas = after.sambas - before.sambas
    score_table(known, ours, before)
    score_table(world, ours, after)
    outcome.clean, outcome.dirty = after.clean - before.clean, after.dirty - before.dirty
    outcome.sambas = after.sambas - before.sambas
    outcome.wild_canastas = after.wild_canastas - before.wild_canastas
    side = world.sides[ours]
    for number in members(side.has.finished & ~known.sides[ours].has.finished):
        meld = side.melds[number]
        if contains(side.has.runs, number):
            outcome.samba_suits |= 1 << suit_of(lowest_bit(meld.cards))
        else:
            outcome.canasta_ranks |= 1 << meld.rank


@routine
def deal_world(table: Table, known: Position, advisor: Advisor, key: int) -> None:
    sample_world(table, known, key)
    if advisor.opponent_model:
        beliefs = scratch(Beliefs)
        form_beliefs(table.position, record_at(OpponentModel, advisor.opponent_model), beliefs)
        make_likely(table, beliefs)


@routine
def count_held(
    versions: Array[Position], advisor: Advisor, key: int, held: Array[HeldRanks]
) -> None:
    """Count what each seat holds, in a world for each item."""
    table = scratch(Table)
    for number in range(len(held)):
        deal_world(table, versions[number % len(versions)], advisor, branch(key, number))
        for seat in range(table.position.rules.players):
            held[number].ranks[seat] = table.hands[seat].ranks


@routine
def play_out_worlds(
    versions: Array[Position],
    candidate: Candidate,
    advisor: Advisor,
    key: int,
    first: int,
    rounds: int,
    in_full: bool,
    outcomes: Array[Outcome],
) -> None:
    """Fill in an outcome for each world from number `first`. It is truncated after `rounds`.

    The worlds go round the `versions` of what the seat knows.
    """
    table, player = scratch(Table), advisor.player
    world = table.position
    for place in range(len(outcomes)):
        outcome, known = outcomes[place], versions[(first + place) % len(versions)]
        clear(outcome)
        deal_world(table, known, advisor, branch(key, first + place))
        _begin(table, candidate)
        play_on(table, player, player, known.turns + 1)
        captures = _captures(world)
        play_on(table, player, player, known.turns + 2)
        outcome.loses_at_once = _captures(world) > captures
        play_on(table, player, player, known.turns + rounds * known.rules.players)
        _play_to_truncation(table, advisor, known.seat, outcome)
        if in_full:
            play_on(table, player, player, TO_THE_END)
        if world.fault:
            raise RuntimeError("a rollout made an illegal turn")
        if not outcome.is_estimate:
            outcome.estimate = margin_of(table, side_of(known.seat))
        if world.phase == OVER:
            _note_end(table, known, outcome)
            was_theirs = table.captures[captures].side != side_of(known.seat)
            outcome.loses_pile = _captures(world) > captures and was_theirs
            outcome.wins_pile = _captures(world) > captures and not was_theirs


class Event(NamedTuple):
    field: str
    """Of an `Outcome`."""
    doing: str
    """The event as what a turn does."""
    bonus: str = ""
    """The option that says what it is worth, if one does."""
    sign: int = 1
    """-1 if that bonus is the other side's."""


EVENTS = {
    LOSES_AT_ONCE: Event("loses_at_once", "loses the pile"),
    "they capture the pile next": Event("loses_pile", "lets them have the next capture"),
    "we capture the pile next": Event("wins_pile", "wins the next capture"),
    "we make a clean canasta": Event("clean", "leads to a clean canasta", "clean_bonus"),
    "we make a dirty canasta": Event("dirty", "leads to a dirty canasta", "dirty_bonus"),
    "we make a samba": Event("sambas", "leads to a samba", "samba_bonus"),
    "we make a wild canasta": Event("wild_canastas", "leads to a wild canasta", "wild_bonus"),
    "they make a clean canasta": Event(
        "their_clean", "lets them make a clean canasta", "clean_bonus", -1
    ),
    "they make a samba": Event("their_sambas", "lets them make a samba", "samba_bonus", -1),
    GOES_OUT_FIRST: Event("goes_out", "leads to going out"),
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
    for suit, name in enumerate(SUIT_WORDS if rules.runs else ()):
        events[f"we make a samba in {name}"] = outcomes["samba_suits"] >> suit & 1
    return {event: found.astype(float) for event, found in events.items()}
