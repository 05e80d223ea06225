"""Deals of practice. Each leaves the learner's choices in a journal, with what they came to."""

from typing import Annotated

from simkit.cards import NO_CARD
from simkit.engine.cards_and_sides import side_of
from simkit.engine.kernel import deal_by_key
from simkit.engine.pack.rng import Stream, below, branch
from simkit.engine.plans.captures import can_capture
from simkit.engine.state import MAX_SEATS, OVER, Game, Options, Position, Table
from simkit.engine.stock import can_draw
from simkit.engine.turn import end_turn
from simkit.engine.turn_loop import Player, play_take, play_to_discard, play_turn
from simkit.learning.opponent_model import Gradients, any_natural, learn_hands, learn_risk
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, clear, scratch
from simkit.native.structs import record_at
from simkit.strategies.master.decision import (
    MAX_ENTRIES,
    Decision,
    NetworkContext,
    NetworkJournal,
    begin_decision,
    note,
)
from simkit.strategies.master.endings import final_worth
from simkit.strategies.master.network import Accumulator, Network, reads_hands
from simkit.strategies.master.parts import drawing_value

MAX_OPPONENTS = 40
ROOM_FOR_A_DEAL = 4096  # entries
WHOLE = 256  # shares are counted in 256ths
LEVEL_SHARE = 96  # of the deals, which start a match. The others start from random totals
HANDOVER_SHARE = 170  # of its deals against itself, if there are starters
HANDOVER_ROUNDS = 8  # they play about this many at most, and usually far fewer
DRAW_SHARE = 40  # of the forced draws, which are noted so that their value is learnt too
LESSON_SHARE, STARTER_LESSON_SHARE = 40, 20
"""Of the turns, from which it learns habits. People play more like the starters than like it."""


class Practice(Record):
    """Deals `first` to `stop - 1` of a training, and who plays them."""

    key: int
    first: int
    stop: int
    carry: int  # λ: the share of a later surprise that is laid to an earlier choice
    learner: Player
    own_share: int  # of the deals, in which the learner plays both sides
    opponent_count: int
    opponents: Annotated[Array[Player], MAX_OPPONENTS]
    opponent: int  # in the latest deal, or -1
    starter_count: int
    starters: Annotated[Array[Player], MAX_OPPONENTS]  # who may begin a deal that it takes over
    gradients: Gradients


@inline
def _starting_totals(rules: Options, stream: Stream) -> tuple[int, int]:
    if below(stream, WHOLE) < LEVEL_SHARE:
        return 0, 0
    leader = below(stream, rules.target)
    other = leader - below(stream, 1 + below(stream, 1 + rules.target // 2))
    return (leader, other) if below(stream, 2) else (other, leader)


@inline
def begin_deal(table: Table, game: Game, practice: Practice, stream: Stream) -> Player:
    """Deal number `practice.first`, seed the stream for it, and give the learner's opponent."""
    key = branch(practice.key, practice.first)
    stream.state = branch(key, MAX_SEATS + 1)
    totals = _starting_totals(game.rules, stream)
    other, practice.opponent = practice.learner, -1
    if below(stream, WHOLE) >= practice.own_share:
        practice.opponent = below(stream, practice.opponent_count)
        other = practice.opponents[practice.opponent]
    deal_by_key(table, game, totals, key, below(stream, game.rules.players))
    return other


@inline
def _note_draw(position: Position, context: NetworkContext) -> None:
    decision, accumulator = scratch(Decision), scratch(Accumulator)
    begin_decision(decision, position, context, 0)
    decision.best = drawing_value(decision, position, accumulator)
    note(decision, position.seat, accumulator)


@inline
def _set_targets(table: Table, journal: NetworkJournal, first: int, carry: int) -> None:
    """Give each of a deal's choices its target, by TD(λ) over that seat's own choices.

    What noise cost isn't charged to earlier ones.
    """
    position = table.position
    worth = final_worth(table, 0)
    for seat in range(position.rules.players):
        target = -worth if side_of(seat) else worth
        for place in range(journal.size - 1, first - 1, -1):
            entry = journal.entries[place]
            if entry.seat == seat:
                entry.target = target
                target = entry.best + (target - entry.value) * carry // WHOLE


@routine
def _play_studied_turn(
    table: Table, player: Player, practice: Practice, stream: Stream, share: int
) -> None:
    """Play a turn, and in a share of them pause before the discard to learn the opponent model."""
    position, gradients = table.position, practice.gradients
    network = record_at(Network, record_at(NetworkContext, practice.learner.take.context).network)
    if not (reads_hands(network) and below(stream, WHOLE) < share):
        play_turn(table, player)
        return
    if not play_take(table, player):
        return
    card = play_to_discard(player, position)
    if not position.fault and card != NO_CARD:
        learn_risk(table, network.opponent_model, card, gradients)
        learn_risk(table, network.opponent_model, any_natural(table, stream), gradients)
        learn_hands(table, network.opponent_model, stream, gradients)
    end_turn(table, card)


@inline
def _hand_over(table: Table, practice: Practice, stream: Stream) -> None:
    """Let others begin the deal, so that the learner finds what their positions are worth."""
    one = practice.starters[below(stream, practice.starter_count)]
    other = practice.starters[below(stream, practice.starter_count)]
    most = 1 + below(stream, HANDOVER_ROUNDS * (table.position.rules.players + 2))
    own_side = below(stream, 4)  # or none
    one = practice.learner if own_side == 0 else one
    other = practice.learner if own_side == 1 else other
    position, until = table.position, 1 + below(stream, most)
    while position.turns < until and position.phase != OVER and not position.fault:
        player = other if side_of(position.seat) else one
        _play_studied_turn(table, player, practice, stream, STARTER_LESSON_SHARE)


@routine
def practise(table: Table, game: Game, practice: Practice) -> bool:
    """Play until `practice.stop`, or until the journal is nearly full. False on a fault."""
    position, stream, learner = table.position, scratch(Stream), practice.learner
    context = record_at(NetworkContext, learner.take.context)
    journal = record_at(NetworkJournal, context.journal)
    journal.size = 0
    clear(practice.gradients)
    while practice.first < practice.stop and journal.size + ROOM_FOR_A_DEAL <= MAX_ENTRIES:
        other, entries = begin_deal(table, game, practice, stream), journal.size
        can_hand_over = practice.starter_count and practice.opponent < 0
        if can_hand_over and below(stream, WHOLE) < HANDOVER_SHARE:
            _hand_over(table, practice, stream)
            journal.size = entries
        while position.phase != OVER:
            learns = practice.opponent < 0 or side_of(position.seat) == 0
            wanted = learns and below(stream, WHOLE) < DRAW_SHARE
            if wanted and can_draw(position) and not can_capture(position):
                _note_draw(position, context)
            _play_studied_turn(table, learner if learns else other, practice, stream, LESSON_SHARE)
            if position.fault:
                return False
        _set_targets(table, journal, entries, practice.carry)
        practice.first += 1
    return True
