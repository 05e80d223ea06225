"""What the engine's tests share: cells, their logs, and the referee's word on them."""

from collections import Counter

import referee
from referee import Deal
from referee.cards import all_cards, is_red_three
from referee.options import rules_for
from referee.table import TabledMeld
from simkit.cards import RED_THREE
from simkit.engine.convert import cards_of, counted_in, fill, listed
from simkit.engine.matches import Schedule
from simkit.engine.pack.cardsets import put
from simkit.engine.pack.rng import as_signed
from simkit.engine.state import OVER
from simkit.notation.logs.writing import Dealer
from simkit.policies import load_policy
from simkit.policies.players import player_of
from simkit.rules.ruleset import load_rules
from simkit.runs.request.spec import Cell
from simkit.runs.workers.chunk import log_deal, play_chunk

TABLES = [("manzana", 2), ("samba", 2), ("samba", 4), ("samba", 6), ("classic", 2), ("classic", 4)]
FAMILY = [(game, players) for game in referee.options.VARIANTS for players in (2, 4)]


def cell_of(game, players=None, one="club", other=None, options=None, seed=1, **more):
    rules = load_rules(game, players, options)
    policies = tuple(load_policy(name, rules=rules) for name in (one, other or one))
    return Cell(rules, policies, seed, **more)


def logs_of(cell, units):
    """Each deal's stored row with its log."""
    for row in play_chunk(cell, 0, units)["deals"].iter_rows(named=True):
        totals = (row["total_0"], row["total_1"])
        yield row, log_deal(cell, row["unit"], row["leg"], row["index"], totals)


def assert_refereed(cell, units):
    for row, log in logs_of(cell, units):
        verdict = referee.judge(log)
        assert verdict.legal, (verdict, log)
        assert list(verdict.scores) == [row["score_0"], row["score_1"]]
        assert (verdict.end, len(log["turns"])) == (row["end"], row["turns"])


def tables_of(cell, unit):
    """One table, as it stands before each turn of a deal and at its end."""
    schedule = Schedule.new()
    schedule.seed, schedule.unit = as_signed(cell.seed), unit
    schedule.totals[:] = cell.totals
    dealer = Dealer(cell.rules, schedule)
    for _ in dealer.turns([player_of(policy, cell.rules) for policy in cell.policies]):
        yield dealer.table
    assert not dealer.table.position.fault
    yield dealer.table


def positions_of(cell, units):
    """The table before each turn of some deals."""
    for unit in range(units):
        yield from (table for table in tables_of(cell, unit) if table.position.phase != OVER)


def referee_position(game, hand, pile="", stock="", melds=(), **options):
    """Seat 0 of two to move, with these cards. A side with melds has opened."""
    rules = rules_for(game, 2, options)
    cards = [card for card in all_cards(rules) if not is_red_three(card)]
    cards += ["3D", "3H"] * rules.decks
    size = rules.hand_size
    log = {"game": game, "rules": options | {"upcard": "none"}, "pile": []}
    deal = Deal(log | {"hands": [cards[:size], cards[size : 2 * size]], "stock": cards[2 * size :]})
    deal.hands[0], deal.pile, deal.stock = hand.split(), pile.split(), stock.split() + deal.stock
    deal.side.melds = {
        number: TabledMeld(tuple(meld.split()), 0) for number, meld in enumerate(melds)
    }
    if melds:
        deal.side.opened_at, deal.have_played, deal.turn = 0, frozenset({0}), 2
    return deal


def reshuffle_hidden(table, rng):
    """Deal anew all that the mover can't see, but for the cards that it is about to draw."""
    position, twin = table.position, table.copied()
    others = [seat for seat in range(position.rules.players) if seat != position.seat]
    stock = listed(table.stock)
    fixed = len(stock) if position.renewed else position.rules.draw + 2 * position.rules.decks
    free = [at for at, card in enumerate(stock[:-fixed]) if card // 4 != RED_THREE]
    known = {s: Counter(counted_in(position.seats[s].known)) for s in others}
    secret = {s: list((Counter(cards_of(table.hands[s])) - known[s]).elements()) for s in others}
    pool = [stock[at] for at in free] + [card for cards in secret.values() for card in cards]
    rng.shuffle(pool)
    for at in free:
        stock[at] = pool.pop()
    fill(twin.stock, stock)
    for seat in others:
        twin.hands[seat].memory[:] = 0
        for card in [*known[seat].elements(), *(pool.pop() for _ in secret[seat])]:
            put(twin.hands[seat], card)
    return twin
