"""Candidate turns, and what they come to when a sampled world is played out."""

from typing import Annotated

from simkit.cards import NO_CARD
from simkit.engine.cards_and_sides import side_of
from simkit.engine.pack.rng import branch
from simkit.engine.plans.captures import can_capture
from simkit.engine.scoring import margin_of
from simkit.engine.state import AFTER_TAKE, MAX_MOVES, PILE, Position, Table, own_side
from simkit.engine.turn import end_turn, make_take
from simkit.engine.turn_loop import TO_THE_END, Player, ask, ask_discard, play_on
from simkit.engine.worlds import sample_world
from simkit.engine.written_turns import make_moves
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Int8, Record, copy, scratch
from simkit.strategies.expert.judging import kept_for_samba
from simkit.view import View
from simkit.view.lowering import view_of

FREE = -2  # left to the player of the rollout
WAYS_TO_PLAY = 8
USUAL, GO_OUT, NOTHING, OPEN, NATURALS, CANASTAS, SPARE_RUNS, EVERYTHING = range(WAYS_TO_PLAY)


class Candidate(Record):
    """The start of a turn, or all of it."""

    take: int
    moves_made: int
    discard: int
    outcome: int  # a hash of where the plays lead, by which to pass over twins
    moves: Annotated[Array[Int8], MAX_MOVES]


@inline
def leave_free(candidate: Candidate) -> None:
    candidate.take = candidate.moves_made = candidate.discard = FREE


@routine
def margin_in_world(position: Position, candidate: Candidate, player: Player, key: int) -> int:
    """The mover's margin at the end of the deal, in the world of `key`."""
    table = scratch(Table)
    sample_world(table, position, key)
    world = table.position
    # With part of the pile forgotten, a capture may be legal in some worlds only.
    if candidate.take != FREE and (candidate.take != PILE or can_capture(world)):
        make_take(table, candidate.take)
    if candidate.moves_made != FREE and world.phase == AFTER_TAKE:
        make_moves(world, candidate.moves, candidate.moves_made)
        free = candidate.discard == FREE
        end_turn(table, ask_discard(player, world) if free else candidate.discard)
    if not play_on(table, player, player, TO_THE_END):
        raise RuntimeError("a rollout made an illegal turn")
    return margin_of(table, side_of(position.seat))


@inline
def table_naturals(view: View, reach: float) -> None:
    """Table all that needs no wild, but for cards within `reach` cards of a samba."""
    view.extend_runs()
    view.lay_runs()
    for rank in view.playable_ranks:
        kept = kept_for_samba(view, rank, reach) if reach >= 0 else 0
        view.table_rank(rank, view.held(rank) - kept)
    view.join_melds()


@inline
def _play_one_way(view: View, way: int) -> None:
    if (way == GO_OUT and view.go_out()) or (way <= NOTHING and not view.capturing):
        return
    if not view.open() or way <= OPEN:
        return
    if way == EVERYTHING:
        view.table_everything()
        return
    table_naturals(view, view.rules.canasta_size / 2 if way == SPARE_RUNS else -1.0)
    if way != NATURALS:
        view.finish_canastas()


@routine
def plan_plays(
    position: Position, player: Player, way: int, candidate: Candidate, after: Position
) -> None:
    """Plan the plays in one of the `WAYS_TO_PLAY`, of which the first is `player`'s own."""
    copy(after, position)
    after.recording = True
    if way != USUAL:
        _play_one_way(view_of(after), way)
    else:
        ask(player.play, after)
    leave_free(candidate)
    candidate.moves_made = after.turn.moves - position.turn.moves
    for place in range(candidate.moves_made):
        candidate.moves[place] = after.moves[position.turn.moves + place]
    has, hand = own_side(after).has, after.hand
    outcome = branch(branch(branch(hand.once, hand.ranks), has.canastas), has.run_cards)
    candidate.outcome = branch(outcome, has.unfinished)
    if not hand.size:
        candidate.discard = NO_CARD
