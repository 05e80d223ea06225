"""From a pack to the first turn."""

from simkit.cards import BLACK_THREE, RED_THREE
from simkit.engine.cards_and_sides import rank_of, side_of
from simkit.engine.opening import opening_minimum
from simkit.engine.pack.card_counts import strike, strike_rank
from simkit.engine.pack.cardsets import Cards, copy_cards, count, flag, pop, push, put, remove_rank
from simkit.engine.pack.rng import branch
from simkit.engine.pack.shuffling import shuffle_some
from simkit.engine.state import COVERED_UPCARD, NO_UPCARD, Game, Table, seat_after
from simkit.engine.turn import begin_turn
from simkit.native.jit import inline
from simkit.native.records import clear, copy, scratch


@inline
def deal_key(seed: int, unit: int, index: int) -> int:
    return branch(branch(branch(seed, 0), unit), index)


@inline
def seed_streams(table: Table, key: int) -> None:
    table.shuffler.state = branch(key, 0)
    for seat in range(table.position.rules.players):
        table.position.streams[seat].state = branch(key, 1 + seat)


@inline
def shuffle_pack(table: Table, game: Game, key: int, draws: int) -> None:
    """Shuffle all that the deal itself could use, and enough for so many draws."""
    rules = game.rules
    seed_streams(table, key)
    copy(table.stock, game.pack)
    cards = rules.players * rules.hand_size + 6 * rules.decks + rules.jokers + 1
    table.unshuffled = shuffle_some(
        table.stock, table.shuffler, game.pack.size, cards + draws * rules.draw
    )


@inline
def clear_table(table: Table, game: Game, total_0: int, total_1: int) -> None:
    """Reset a table for a deal, with no card anywhere but in `table.stock`."""
    position = table.position
    copy(position.rules, game.rules)
    position.fault = position.turns = position.pile.size = position.pile_ranks = 0
    position.lay_down_turns = position.idle_turns = position.turned.size = position.evidence.key = 0
    position.renewed = position.concealed = False
    copy(position.hidden, game.cards)
    for side in range(2):
        has = position.sides[side].has
        clear(has)
        has.total = total_1 if side else total_0
        has.minimum = opening_minimum(game, has.total)
        has.opened_turn = -1
    for seat in range(game.rules.players):
        clear(position.seats[seat])
        clear(table.hands[seat])


@inline
def _turn_upcard(table: Table) -> None:
    position = table.position
    while position.rules.upcard != NO_UPCARD:
        card = pop(table.stock)
        push(position.pile, card)
        position.pile_ranks += flag(rank_of(card))
        strike(position.hidden, card)
        if position.rules.upcard != COVERED_UPCARD or rank_of(card) >= BLACK_THREE:
            break


@inline
def _replace_red_threes(table: Table, seat: int) -> None:
    position, hand = table.position, table.hands[seat]
    while count(hand.ranks, RED_THREE):
        laid = count(hand.ranks, RED_THREE)
        position.sides[side_of(seat)].has.red_threes += laid
        strike_rank(position.seats[seat].known, position.hidden, hand, RED_THREE)
        remove_rank(hand, RED_THREE)
        for _ in range(laid):
            put(hand, pop(table.stock))


@inline
def deal(table: Table, first: int) -> None:
    """Deal `table.stock` on a cleared table: whole hands in seat order, then the upcard."""
    position = table.position
    for seat in range(position.rules.players):
        hand = scratch(Cards)
        clear(hand)
        for place in range(position.rules.hand_size):
            put(hand, table.stock.cards[table.stock.size - 1 - place])
        table.stock.size -= hand.size
        copy_cards(table.hands[seat], hand)
        position.seats[seat].hand_size = hand.size
    _turn_upcard(table)
    seat = first
    for _ in range(position.rules.players):
        _replace_red_threes(table, seat)
        seat = seat_after(position, seat)
    position.stock_size = table.stock.size
    begin_turn(table, first)
