"""A row for each turn of some deals, which are played again for it."""

import math

from simkit.cards import NO_CARD, TAKES, all_cards, card_name
from simkit.engine.capturing import top_card
from simkit.engine.cards_and_sides import side_of
from simkit.engine.columns import Column, fields_of
from simkit.engine.kernel import deal_scheduled
from simkit.engine.matches import Schedule
from simkit.engine.melds import length_of
from simkit.engine.pack.cardsets import CARD_LIMIT
from simkit.engine.plans.captures import can_capture
from simkit.engine.scoring import margin_of
from simkit.engine.state import OVER, WENT_OUT, Game, Side, Table, own_side, past_turn, their_side
from simkit.engine.turn import end_turn
from simkit.engine.turn_loop import Player, play_take, play_to_discard
from simkit.inference.weights import OpponentModel
from simkit.native.bit_sets import members
from simkit.native.jit import inline, routine
from simkit.native.records import Array, Record, scratch
from simkit.tracing.situations import DISCARD_KINDS, STAGES, last_discard_kind, stage_of
from simkit.view import THEM, US, View
from simkit.view.lowering import view_of
from simkit.view.odds import capture_chance, read_capture_chance

_NAMES = {card: card_name(card) for card in all_cards(1, 1)}
CARD = tuple(map(_NAMES.get, range(CARD_LIMIT)))


class StoredDeal(Record):
    """Where a stored deal is among the seed's, and how it came out."""

    unit: int
    leg: int
    index: int
    total_0: int
    total_1: int
    turns: int
    score_0: int
    score_1: int


class Turns:
    turn = Column("int16", "the turn's number, from 0")
    seat = Column("int8", "the seat that played it")
    stage = Column(
        STAGES, "rounds 1 to 3, rounds 4 to 7, later, or the stock has run out", "stage of the deal"
    )
    stock_size = Column("int16", "cards in the stock before the turn", "size of the stock", "cards")
    hand_size = Column("int16", "cards in the hand before the turn", "size of the hand", "cards")
    wilds = Column("int8", "wilds among them", "wilds in the hand")
    lead = Column(
        "int32", "the side's score on the table before the turn, less the other's", unit="points"
    )
    pile_size = Column("int16", "cards in the pile before the turn", "size of the pile", "cards")
    top_card = Column(CARD, "the pile's top card then, or null")
    opened = Column("bool", "whether the side had opened before the turn", "the side has opened")
    they_opened = Column("bool", "whether the other side had", "the other side has opened")
    can_capture = Column(
        "bool", "whether a legal turn began with the pile", "the pile can be captured"
    )
    take = Column(TAKES, "what was taken")
    can_go_out = Column(
        "bool", "whether the seat could go out after that take", "the player can go out"
    )
    goes_out = Column("bool", "whether it did", "the player goes out")
    tabled_cards = Column("int16", "cards tabled in the turn", "cards tabled", "cards")
    tabled_points = Column("int16", "their points", "points tabled", "points")
    tabled_wilds = Column("int8", "wilds among them", "wilds tabled")
    canastas = Column("int8", "the side's canastas and sambas after the turn")
    discard = Column(CARD, "the card discarded, or null")
    discard_kind = Column(DISCARD_KINDS, "the first of these kinds that fits it", "kind of discard")
    capture_risk = Column("float32", "its `view.capture_risk`, or null", "risk of a capture")
    read_risk = Column(
        "float32",
        "its `view.read_risk`, by `grandmaster`'s habits, or null",
        "risk of a capture, with hands read",
    )


class TurnRow(Record, Turns, fields=fields_of(Turns)):
    pass


class Costly(Record):
    """Which of the columns that take time to work out are wanted."""

    can_capture: bool
    can_go_out: bool
    capture_risk: bool
    read_risk: bool
    opponent_model: OpponentModel


@inline
def _cards_on(side: Side) -> tuple[int, int]:
    """How many cards a side has on the table, and how many of them are wild."""
    cards = wilds = 0
    for number in members(side.has.live):
        cards += length_of(side.melds[number])
        wilds += side.melds[number].wilds
    return cards, wilds


@inline
def deal_again(table: Table, game: Game, seed: int, stored: StoredDeal) -> None:
    schedule = scratch(Schedule)
    schedule.seed, schedule.unit, schedule.index = seed, stored.unit, stored.index
    schedule.totals[0], schedule.totals[1] = stored.total_0, stored.total_1
    deal_scheduled(table, game, schedule)


@inline
def ended_as(table: Table, stored: StoredDeal) -> bool:
    """Whether the deal on the table is over, with the stored length and margin."""
    position, margin = table.position, stored.score_0 - stored.score_1
    is_over = position.phase == OVER and not position.fault
    return is_over and position.turns == stored.turns and margin_of(table, 0) == margin


@inline
def _finish_turn(table: Table, player: Player, wanted: Costly, row: TurnRow) -> None:
    position = table.position
    view: View = view_of(position)
    row.can_go_out = wanted.can_go_out and view.can_go_out()
    card = play_to_discard(player, position)
    if wanted.read_risk and NO_CARD < card < CARD_LIMIT:
        row.read_risk = read_capture_chance(position, wanted.opponent_model, card)
    if wanted.capture_risk and NO_CARD < card < CARD_LIMIT:
        row.capture_risk = capture_chance(position, card, True)
    end_turn(table, card)


@inline
def _trace_turn(table: Table, player: Player, wanted: Costly, row: TurnRow) -> bool:
    position, side = table.position, own_side(table.position)
    row.turn, row.seat, row.stage = position.turns, position.seat, stage_of(position)
    row.stock_size, row.hand_size = position.stock_size, position.hand.size
    row.pile_size, row.top_card = position.pile.size, top_card(position)
    row.opened = side.has.laid > 0
    row.they_opened = their_side(position).has.laid > 0
    row.can_capture = wanted.can_capture and can_capture(position)
    row.capture_risk = row.read_risk = math.nan
    view: View = view_of(position)
    row.wilds, row.lead = view.wilds, view.table_score(US) - view.table_score(THEM)
    (cards, wilds), points = _cards_on(side), side.has.points
    if play_take(table, player):
        _finish_turn(table, player, wanted, row)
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
def trace_turns(
    table: Table,
    game: Game,
    seed: int,
    one: Player,
    other: Player,
    deals: Array[StoredDeal],
    wanted: Costly,
    rows: Array[TurnRow],
) -> int:
    """Write a row for each turn, and return how many deals in a row came out as stored."""
    position, row = table.position, 0
    for number in range(len(deals)):
        stored = deals[number]
        deal_again(table, game, seed, stored)
        for _ in range(stored.turns):
            player = other if side_of(position.seat) ^ stored.leg else one
            if position.phase == OVER or not _trace_turn(table, player, wanted, rows[row]):
                return number
            row += 1
        if not ended_as(table, stored):
            return number
    return len(deals)
