"""A row for each turn of some deals, which are played again for it."""

from simkit.cards import NO_CARD
from simkit.engine.capturing import top_card
from simkit.engine.cards_and_sides import other_side, side_of
from simkit.engine.dealing import deal
from simkit.engine.kernel import USUAL_DRAWS, start_deal
from simkit.engine.matches import Schedule, first_player
from simkit.engine.melds import length_of
from simkit.engine.pack.cardsets import CARD_LIMIT
from simkit.engine.plans.captures import can_capture
from simkit.engine.scoring import margin_of
from simkit.engine.state import (
    AFTER_TAKE,
    OVER,
    WENT_OUT,
    Game,
    Side,
    Table,
    own_side,
    past_turn,
)
from simkit.engine.turn import end_turn, take_cards
from simkit.engine.turn_loop import Player, ask, ask_discard, ask_take
from simkit.habits.weights import Habits
from simkit.native.bits import lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Float32, Int8, Int16, Int32, Record, scratch
from simkit.tracing.situations import last_discard_kind, stage_of
from simkit.view import THEM, US, View
from simkit.view.lowering import view_of
from simkit.view.odds import capture_chance, read_capture_chance


class StoredDeal(Record):
    """A stored deal."""

    unit: int
    leg: int
    index: int
    total_0: int
    total_1: int
    turns: int
    margin: int  # side 0's


class TurnRow(Record):
    turn: Int16
    seat: Int8
    stage: Int8
    stock_size: Int16
    hand_size: Int16
    wilds: Int8
    lead: Int32
    pile_size: Int16
    top_card: Int8
    opened: bool
    they_opened: bool
    can_capture: bool
    take: Int8
    can_go_out: bool
    goes_out: bool
    tabled_cards: Int16
    tabled_wilds: Int8
    tabled_points: Int16
    canastas: Int8
    discard: Int8
    discard_kind: Int8
    capture_risk: Float32
    read_risk: Float32


@inline
def _cards_on(side: Side) -> tuple[int, int]:
    """All of them, and the wilds."""
    cards, wilds, melds = 0, 0, side.has.live
    while melds:
        cards += length_of(side.melds[lowest_bit(melds)])
        wilds += side.melds[lowest_bit(melds)].wilds
        melds = without_lowest(melds)
    return cards, wilds


@inline
def _takes_and_can_go_out(table: Table, player: Player) -> bool:
    position = table.position
    take = ask_take(player, position)
    if position.fault or not take_cards(table, take):
        return False
    view: View = view_of(position)
    return view.can_go_out()


@inline
def _finish_turn(table: Table, player: Player, habits: Habits, row: TurnRow) -> None:
    position = table.position
    ask(player.play, position)
    card = ask_discard(player, position)
    if NO_CARD < card < CARD_LIMIT:
        row.read_risk = read_capture_chance(position, habits, card)
        row.capture_risk = capture_chance(position, card, True)
    end_turn(table, card)


@inline
def _trace_turn(table: Table, player: Player, habits: Habits, row: TurnRow) -> bool:
    position, side = table.position, own_side(table.position)
    row.turn, row.seat, row.stage = position.turns, position.seat, stage_of(position)
    row.stock_size, row.hand_size = position.stock_size, position.hand.size
    row.pile_size, row.top_card = position.pile.size, top_card(position)
    row.opened = side.has.laid > 0
    row.they_opened = position.sides[other_side(position.seat)].has.laid > 0
    row.can_capture = can_capture(position)
    view: View = view_of(position)
    row.wilds, row.lead = view.wilds, view.table_score(US) - view.table_score(THEM)
    (cards, wilds), points = _cards_on(side), side.has.points
    row.can_go_out = _takes_and_can_go_out(table, player)
    if position.phase == AFTER_TAKE and position.turns == row.turn:
        _finish_turn(table, player, habits, row)
    if position.fault or table.halted:
        return False
    past = past_turn(position, position.turns - 1)
    row.take, row.discard, row.discard_kind = past.take, past.discard, last_discard_kind(table)
    cards_after, wilds_after = _cards_on(side)
    row.tabled_cards, row.tabled_wilds = cards_after - cards, wilds_after - wilds
    row.tabled_points = side.has.points - points
    row.goes_out = position.phase == OVER and position.end == WENT_OUT
    row.canastas = side.has.canastas
    return True


@routine
def trace_deals(
    table: Table,
    game: Game,
    seed: int,
    one: Player,
    other: Player,
    habits: Habits,
    deals: Array[StoredDeal],
    rows: Array[TurnRow],
) -> int:
    """Returns how many of the deals came out as they are stored, before the first that didn't."""
    position, schedule, row = table.position, scratch(Schedule), 0
    schedule.seed = seed
    for number in range(len(deals)):
        place = deals[number]
        schedule.unit, schedule.index = place.unit, place.index
        schedule.totals[0], schedule.totals[1] = place.total_0, place.total_1
        start_deal(table, game, schedule, USUAL_DRAWS)
        deal(table, first_player(game, schedule))
        first, second = (other, one) if place.leg else (one, other)
        for _ in range(place.turns):
            player = second if side_of(position.seat) else first
            if position.phase == OVER or not _trace_turn(table, player, habits, rows[row]):
                return number
            row += 1
        if position.phase != OVER or margin_of(table, 0) != place.margin:
            return number
    return len(deals)
