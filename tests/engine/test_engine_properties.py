"""What must hold in every deal, whoever plays it."""

import random
from collections import Counter
from math import comb

import pytest
from hypothesis import given, settings, strategies as st
from scipy.stats import chisquare

from playing import TABLES, cell_of, positions_of, reshuffle_hidden, tables_of
from referee.mutate import random_options
from simkit.cards import ACE, JOKER_CARD, RED_THREE, all_cards
from simkit.engine.convert import cards_of, counted_in, game_of, listed
from simkit.engine.kernel import start_deal
from simkit.engine.matches import Schedule
from simkit.engine.pack.cardsets import put
from simkit.engine.scoring import final_score
from simkit.engine.state import OVER, STOCK, Table
from simkit.engine.stock import can_draw, stock_is_public
from simkit.engine.turn import make_take
from simkit.engine.turn_loop import TO_THE_END, play_on
from simkit.engine.worlds import sample_world
from simkit.policies.players import player_of
from simkit.runs.rows import frames
from simkit.runs.workers.chunk import play_chunk

POLICIES = ["random", "greedy", "club", "expert"]


def loose_cards(table):
    """All cards that are not on the table, which must be between turns."""
    players = table.position.rules.players
    hands = [card for seat in range(players) for card in cards_of(table.hands[seat])]
    return hands + listed(table.stock) + listed(table.position.pile)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 2**64 - 1), st.sampled_from(POLICIES), st.sampled_from(POLICIES))
@pytest.mark.slow
def test_cards_are_conserved_and_deals_end(seed, one, other):
    game, players, options = random_options(random.Random(seed))
    cell = cell_of(game, players, one, other, options, seed)
    pack = Counter(all_cards(cell.rules.decks, cell.rules.jokers))
    for table in tables_of(cell, 0):
        sides = [table.position.sides[side] for side in (0, 1)]
        melds = [s.melds[n] for s in sides for n in range(s.has.laid) if s.has.live >> n & 1]
        tabled = sum(meld.naturals + meld.wilds for meld in melds)
        loose = Counter(loose_cards(table))
        assert loose <= pack
        assert loose.total() + tabled + sum(s.has.red_threes for s in sides) == pack.total()
    assert table.position.phase == OVER


@pytest.mark.parametrize("game", ["manzana", "samba"])
@pytest.mark.slow
def test_dealt_hands_are_hypergeometric(game):
    rules = cell_of(game).rules
    pack, size, deals = all_cards(rules.decks, rules.jokers), rules.hand_size, 20_000
    kinds = {
        "aces": lambda card: card // 4 == ACE,
        "jokers": lambda card: card == JOKER_CARD,
        "red threes": lambda card: card // 4 == RED_THREE,
    }
    table, job, seen = Table.new(), Schedule.new(), Counter()
    for job.unit in range(deals):
        start_deal(table, game_of(rules), job)
        cards = listed(table.stock)
        for place, hand in (("first", cards[-size:]), ("bottom", cards[:size])):
            for name, is_kind in kinds.items():
                seen[place, name, min(sum(map(is_kind, hand)), 2)] += 1
    for name, is_kind in kinds.items():
        alike = sum(map(is_kind, pack))
        ways = [comb(alike, k) * comb(len(pack) - alike, size - k) for k in (0, 1)]
        expected = [deals * w / comb(len(pack), size) for w in ways]
        for place in ("first", "bottom"):
            counts = [seen[place, name, k] for k in range(3)]
            assert chisquare(counts, [*expected, deals - sum(expected)]).pvalue > 0.001


READERS = ["club:discard=wary", "grandmaster", "grandmaster:worlds=16"]


@pytest.mark.parametrize(
    "policy", [*POLICIES, "blitz", "master", "club:discard=safest", "search:worlds=8", *READERS]
)
@pytest.mark.parametrize("game", ["manzana", "samba"])
@pytest.mark.slow
def test_hidden_cards_never_change_a_decision(game, policy):
    cell, rng, changed = cell_of(game, one=policy), random.Random(3), 0
    player = player_of(cell.policies[0], cell.rules)
    for table in positions_of(cell, 6):
        twins = [table.copied(), reshuffle_hidden(table, rng)]
        changed += loose_cards(twins[0]) != loose_cards(twins[1])
        turns = []
        for twin in twins:
            position, seat = twin.position, table.position.seat
            assert play_on(twin, player, player, position.turns + 1)
            moves = position.moves[: position.last_moves].tolist()
            turns.append((moves, listed(position.pile), cards_of(twin.hands[seat])))
        assert turns[0] == turns[1]
    assert changed > 50


@pytest.mark.parametrize("options", [{}, {"stock_end": "shuffle_pile"}])
def test_sampled_worlds_agree_with_all_that_the_seat_knows(options):
    cell = cell_of("samba", 4, "club:min_pile=20", "random", options | {"canastas_to_go_out": 5})
    renewed = 0
    for key, table in enumerate(positions_of(cell, 8)):
        position, world = table.position, Table.new()
        sample_world(world, position, key)
        for card in cards_of(position.hand):
            put(world.hands[position.seat], card)
        assert Counter(loose_cards(world)) == Counter(loose_cards(table))
        for seat in range(4):
            hand = cards_of(world.hands[seat])
            assert len(hand) == table.hands[seat].size
            assert all(card // 4 != RED_THREE for card in hand)
            assert Counter(counted_in(position.seats[seat].known)) <= Counter(hand)
        if position.renewed:
            renewed += 1
            assert Counter(listed(world.stock)) <= Counter(listed(position.turned))
            assert not stock_is_public(position) or listed(world.stock) == listed(table.stock)
    assert renewed > 20


def test_play_goes_on_from_before_and_after_any_take():
    cell = cell_of("samba", one="club:min_pile=60")
    player = player_of(cell.policies[0], cell.rules)
    row = play_chunk(cell, 0, 1)["deals"].row(0, named=True)
    for table in positions_of(cell, 1):
        before, after = table.copied(), table.copied()
        if can_draw(after.position):
            make_take(after, STOCK)
        for twin in (before, after):
            assert play_on(twin, player, player, TO_THE_END)
            assert [final_score(twin, 0), final_score(twin, 1)] == [row["score_0"], row["score_1"]]


@pytest.mark.parametrize(
    ("better", "worse"), [("greedy", "random"), ("club", "greedy"), ("expert", "club")]
)
@pytest.mark.parametrize(("game", "players"), TABLES)
@pytest.mark.slow
def test_each_policy_beats_the_last(game, players, better, worse):
    deals = play_chunk(cell_of(game, players, better, worse, legs=2), 0, 4000)["deals"]
    margins = ((deals["score_0"] - deals["score_1"]) * (1 - 2 * deals["leg"])).to_numpy()
    pairs = margins.reshape(-1, 2).mean(axis=1)
    assert pairs.mean() - 1.96 * pairs.std(ddof=1) / len(pairs) ** 0.5 > 0


def test_a_chunk_that_outgrows_its_room_keeps_every_row(monkeypatch):
    cell = cell_of("manzana", one="greedy")
    roomy = play_chunk(cell, 0, 20_000)
    monkeypatch.setattr(frames, "SPARE_ROOM", 0.3)
    assert all(table.equals(roomy[name]) for name, table in play_chunk(cell, 0, 20_000).items())
