"""`blitz`'s tables: which entries an option's facts pick, and the points that they add up to.

An entry has a *row*, which is one band of a fact of the situation, and a *key*, which is a few
facts of the option. An option's points are the entries of all its keys in all the situation's rows.
"""

from typing import Annotated

from simkit.cards import ACE, FOUR
from simkit.engine.state import Options
from simkit.native.bits import bit_count, either
from simkit.native.grids import Grids
from simkit.native.jit import inline
from simkit.native.lanes import Shorts64, filled, lane_max, lane_min, load, store
from simkit.native.records import Array, Int16, Record
from simkit.strategies.blitz import facts as f
from simkit.strategies.blitz.looking import Facts

Keys = tuple[int, int, int, int, int, int, int]
"""0 stands for no key."""

TICKS = 4  # to a point
KEYS = 7  # that an option has at most
SLOTS = 16  # rows that a situation picks
MAX_ENTRY = 32767 // SLOTS
BLOCK = 64  # keys that are summed at once


def _edges(*firsts: int) -> int:
    """Make bands for `_band`, from the first value of each but the lowest."""
    return sum(1 << first for first in firsts)


@inline
def _band(edges: int, value: int) -> int:
    return bit_count(edges << 63 - min(max(value, 0), 63))


_rows = Grids()
_PILE = _rows.add(size=10)
_OPENED = _rows.add(ours=4, theirs=3)
_NEEDS = _rows.add(ours=3, theirs=3)
_HAND = _rows.add(size=9)
_NEXT_HAND = _rows.add(size=8)
_OTHER_HANDS = _rows.add(partner=4, last=3)
_WILDS = _rows.add(held=5)
_STOCK = _rows.add(is_last=2, rounds=6)
_LOOSE = _rows.add(cards=5, needs=2)
_PAIRS = _rows.add(pairs=7)
_PRIZE = _rows.add(frozen=2, wilds=2, known=3)
_NEAR = _rows.add(ours=3, theirs=3)
_SAMBA = _rows.add(gap=f.FAR + 1)
_THREAT = _rows.add(needs=3, fewest=4)
_RISK = _rows.add(pile=3, next_hand=3, opened=2)
ROWS = _rows.rows

_PILES, _BIG_PILES = _edges(1, 2, 3, 4, 6, 8, 11, 15, 21), _edges(4, 9)
_HANDS, _NEXT_HANDS = _edges(3, 4, 5, 7, 9, 12, 15, 19), _edges(2, 3, 4, 6, 8, 11, 15)
_FEW, _SOME, _FEWEST = _edges(1, 4, 9), _edges(4, 8), _edges(2, 4, 7)
_OUR_MINIMUMS, _THEIR_MINIMUMS = _edges(1, 6, 11), _edges(1, 11)  # in fives
_ROUNDS, _KNOWN = _edges(1, 2, 4, 7, 11), _edges(1, 4)
_LOOSE_CARDS = _edges(1, 2, 3, 5)
_FINAL_LEADS = _edges(8, 20, 26, 30, 34, 38, 44, 52, 62)  # in fifties, from -1,600


@inline
def _in_fifties(lead: int) -> int:
    return (lead + 1600) // 50


@inline
def slots_used(rules: Options) -> int:
    """How many rows count. The last four say little with two players and no runs."""
    return SLOTS if rules.runs or rules.players > 2 else SLOTS - 4


@inline
def pick_rows(rules: Options, facts: Facts, rows: Array[Int16]) -> None:
    """Fill in the rows that the situation in `facts` picks."""
    next_hand, last_hand = facts[f.NEXT_HAND], facts[f.LAST_HAND]
    minimums = (
        _band(_OUR_MINIMUMS, (facts[f.TO_OPEN] + 4) // 5),
        _band(_THEIR_MINIMUMS, (facts[f.THEIR_MINIMUM] + 4) // 5),
    )
    big_pile = _band(_BIG_PILES, facts[f.PILE_SIZE])
    rows[0] = 0
    rows[1] = _PILE((_band(_PILES, facts[f.PILE_SIZE]),))
    rows[2] = _OPENED(minimums)
    rows[3] = _NEEDS((facts[f.WE_NEED], facts[f.THEY_NEED]))
    rows[4] = _HAND((_band(_HANDS, facts[f.HAND_SIZE]),))
    rows[5] = _NEXT_HAND((_band(_NEXT_HANDS, next_hand),))
    rows[6] = _WILDS((facts[f.WILDS_HELD],))
    rows[7] = _STOCK((facts[f.LAST_STOCK], _band(_ROUNDS, facts[f.ROUNDS_LEFT])))
    rows[8] = _LOOSE((_band(_LOOSE_CARDS, facts[f.LOOSE]), facts[f.WE_NEED] // 2))
    rows[9] = _PAIRS((facts[f.PAIRS],))
    rows[10] = _PRIZE((facts[f.FROZEN], facts[f.PILE_WILDS], _band(_KNOWN, facts[f.NEXT_KNOWN])))
    rows[11] = _NEAR((facts[f.OUR_NEAR], facts[f.THEIR_NEAR]))
    if slots_used(rules) < SLOTS:
        return
    rows[12] = _OTHER_HANDS((_band(_FEW, facts[f.PARTNER_HAND]), _band(_SOME, last_hand)))
    rows[13] = _SAMBA((facts[f.NEAREST_SAMBA],))
    rows[14] = _THREAT((facts[f.THEY_NEED], _band(_FEWEST, min(next_hand, last_hand))))
    rows[15] = _RISK((big_pile, _band(_SOME, next_hand), facts[f.THEY_OPENED]))


KINDS = 6
TAKING, WHOLE_TURN, RUNS, GROUPS, WILDS, DISCARDING = range(KINDS)
"""The kinds of choice. Each has keys of its own."""
_keys = [Grids() for _ in range(KINDS)]


@inline
def _unseen_scale(rules: Options) -> int:
    """The factor, in 64ths, that puts a rank's unseen cards on one scale for any packs."""
    return (128 + rules.decks) // (rules.decks + 1)


@inline
def _unseen(rules: Options, facts: Facts) -> int:
    return facts[f.UNSEEN] * _unseen_scale(rules) >> 6


@inline
def _worth(facts: Facts) -> int:
    return facts[f.POINTS] >> 3


@inline
def _samba_grade(facts: Facts) -> int:
    """The gap, with a half step at 1 to 3 for a samba that lacks a scarce card."""
    gap = facts[f.SAMBA_GAP]
    return gap + min(max(gap - 1, 0), 3) + facts[f.SCARCE]


_GRADES = f.FAR + 4
_WAY = _keys[TAKING].add(way=4, opening=5)
_TOP = _keys[TAKING].add(held=4, our_group=2, canastas=3)
_BURIED = _keys[TAKING].add(useful=6, junk=5)
_FOR_A_SAMBA = _keys[TAKING].add(gap=f.FAR + 1, gain=3)
_OR_END = _keys[TAKING].add(lead=10, top=3)
_USEFUL = _edges(2, 3, 4, 6, 9)


@inline
def take_keys(facts: Facts) -> Keys:
    way = either(facts[f.TOP_ONLY] > 0, 2 + facts[f.OR_END], int(facts[f.HELD] < 2))
    top = either(facts[f.WILD] > 0, 2, int(facts[f.USEFUL] > 0))
    ending = _OR_END((_band(_FINAL_LEADS, _in_fifties(facts[f.FINAL_LEAD])), top))
    return (
        _WAY((way, either(facts[f.WE_OPENED] > 0, 0, 1 + facts[f.OPENING_WILDS]))),
        _TOP((facts[f.HELD], facts[f.OUR_GROUP], facts[f.CANASTAS])),
        _BURIED((_band(_USEFUL, facts[f.USEFUL]), facts[f.JUNK])),
        _FOR_A_SAMBA((facts[f.SAMBA_GAP], max(facts[f.NEAREST_SAMBA] - facts[f.SAMBA_GAP], 0))),
        ending * facts[f.OR_END],
        0,
        0,
    )


_OUT_LEAD = _keys[WHOLE_TURN].add(lead=10)
_OUT_WITH = _keys[WHOLE_TURN].add(canastas=3, wilds=3, cards=3)
_OPEN_WITH = _keys[WHOLE_TURN].add(wilds=4, canastas=3, clean=2)
_OPEN_CARDS = _keys[WHOLE_TURN].add(cards=5, left=5, wilds=2)
_ALL_CARDS = _keys[WHOLE_TURN].add(cards=4, wilds=3)
_CARDS, _LEFT = _edges(1, 4, 6, 9), _edges(2, 3, 5, 8)


@inline
def whole_turn_keys(facts: Facts) -> Keys:
    cards, wilds = facts[f.CARDS], facts[f.OPENING_WILDS]
    if facts[f.GOES_OUT]:
        one = _OUT_LEAD((_band(_FINAL_LEADS, _in_fifties(facts[f.FINAL_LEAD])),))
        other = _OUT_WITH((facts[f.CANASTAS], facts[f.WILDS_USED], _band(_SOME, cards)))
    elif facts[f.OPENS]:
        one = _OPEN_WITH((wilds, facts[f.CANASTAS], facts[f.CLEAN]))
        other = _OPEN_CARDS((_band(_CARDS, cards), _band(_LEFT, facts[f.HAND_SIZE] - cards), wilds))
    else:
        one, other = _ALL_CARDS((cards // 2, facts[f.WILDS_USED])), 0
    return one, other, 0, 0, 0, 0, 0


_RUN = _keys[RUNS].add(is_new=2, gap=_GRADES - 1, short=4)
_RUN_COST = _keys[RUNS].add(is_new=2, pairs=3, gap=3)
_RUN_CARD = _keys[RUNS].add(held=3, tabled=3, is_near=2)
_BESIDE = _keys[RUNS].add(run_gap=2, gap=3)
_NARROWING = _keys[RUNS].add(loss=3, suit_gap=3, is_new=2)


@inline
def run_keys(rules: Options, facts: Facts) -> Keys:
    is_new, gap, tabled = facts[f.NEW_MELD], facts[f.SAMBA_GAP], facts[f.OUR_TABLED]
    group = int(tabled > 0) + int(tabled + facts[f.HELD] >= rules.canasta_size - 2)
    card = _RUN_CARD((facts[f.HELD] - 1, group, int(gap <= 2)))
    return (
        _RUN((is_new, _samba_grade(facts), facts[f.SHORT] - int(facts[f.SHORT] > 1))),
        _RUN_COST((is_new, facts[f.PAIRS_BROKEN], gap // 2)),
        either(is_new > 0, _BESIDE((int(facts[f.OUR_RUN_GAP] == 3), gap // 2)), card),
        _NARROWING((gap - facts[f.SUIT_GAP], max(facts[f.SUIT_GAP] - 1, 0), is_new)),
        0,
        0,
        0,
    )


_GROUP = _keys[GROUPS].add(home=3, kept=3, short=5)
_SUPPLY = _keys[GROUPS].add(unseen=6, kept=3, clean=2)
_TO_CAPTURE = _keys[GROUPS].add(theirs=2, in_pile=2, kept=3, cards=3)
_FINISHING = _keys[GROUPS].add(worth=3, finish=3, is_new=2, keeps=2)
_OTHERS = _keys[GROUPS].add(partner=3, last_threw=2, is_new=2, kept=3)
_GROUP_BLOCKS_WITHOUT_RUNS = -(-_keys[GROUPS].rows // BLOCK)
_AGAINST_SAMBAS = _keys[GROUPS].add(is_new=2, kept=3, gap=_GRADES)


@inline
def group_keys(rules: Options, facts: Facts) -> Keys:
    is_new, kept, short = facts[f.NEW_MELD], facts[f.KEPT], facts[f.SHORT]
    home = either((short == 0) & (facts[f.CANASTAS] == 0), 2, is_new)
    finish = either(short <= min(facts[f.WILDS_HELD], rules.max_wilds), int(short > 0), 2)
    return (
        _GROUP((home, kept, short)),
        _AGAINST_SAMBAS((is_new, kept, _samba_grade(facts))) if rules.runs else 0,
        _SUPPLY((_unseen(rules, facts), kept, facts[f.CLEAN])),
        _TO_CAPTURE((facts[f.THEIR_GROUP], facts[f.IN_PILE], kept, facts[f.CARDS] - 1)),
        _FINISHING((_worth(facts), finish, is_new, kept)),
        _OTHERS((facts[f.PARTNER_HOLDS], facts[f.LAST_THREW], is_new, kept)),
        0,
    )


_SPENT = _keys[WILDS].add(wilds=2, short=4, clean=2, is_new=2)
_INSTEAD = _keys[WILDS].add(unseen=6, finishes=2, wilds=2, clean=2)
_WITH_NATURALS = _keys[WILDS].add(naturals=3, kept=2, for_samba=3)
_SPENT_ON = _keys[WILDS].add(worth=3, partner=2, finishes=2)
_WILD_MELD = _keys[WILDS].add(short=5, is_new=2)


@inline
def wild_keys(rules: Options, facts: Facts) -> Keys:
    wilds, short, clean = facts[f.WILDS_USED], facts[f.SHORT], facts[f.CLEAN]
    if facts[f.WILD_MELD]:
        return _WILD_MELD((short, facts[f.NEW_MELD])), 0, 0, 0, 0, 0, 0
    return (
        _SPENT((wilds - 1, short, clean, facts[f.NEW_MELD])),
        _INSTEAD((_unseen(rules, facts), int(short == 0), wilds - 1, clean)),
        _WITH_NATURALS((facts[f.CARDS] - wilds, facts[f.KEPT], facts[f.SAMBA_GAP] // 2)),
        _SPENT_ON((_worth(facts), facts[f.PARTNER_HOLDS], int(short == 0))),
        0,
        0,
        0,
    )


_STOPPER = _keys[DISCARDING].add(kind=3, held=2)
_HOLDING = _keys[DISCARDING].add(held=4, unseen=6, our_group=2)
_SAFETY = _keys[DISCARDING].add(unseen=6, next_holds=3, passed=4)
_FEEDING = _keys[DISCARDING].add(in_pile=3, theirs=4, worth=3)
_BUILDING = _keys[DISCARDING].add(short=4, our_group=2, wanted=3)
_DISCARD_BLOCKS_WITHOUT_RUNS = -(-_keys[DISCARDING].rows // BLOCK)
_IN_SUIT = _keys[DISCARDING].add(gap=_GRADES, neighbours=3, run_gap=2)
_FEEDING_RUNS = _keys[DISCARDING].add(run_gap=3, next_neighbours=3, from_the_ends=3)
_EITHER_USE = _keys[DISCARDING].add(gap=f.FAR + 1, held=4, our_group=2)


@inline
def _fact(by_card: Facts, place: int) -> Shorts64:
    return load(Shorts64, by_card, place * BLOCK)


@inline
def _at_least(lanes: Shorts64, least: int) -> Shorts64:
    """1 in each lane that has so much, and else 0."""
    return lane_min(lane_max(lanes - (least - 1), 0), 1)


@inline
def note_discard_keys(rules: Options, by_card: Facts, keys: Array[Int16]) -> int:
    """Write the keys of all the cards at once, by key and card. Returns how many each has."""
    rank, natural = _fact(by_card, f.RANK), _fact(by_card, f.NATURAL)
    held, ours = _fact(by_card, f.HELD), _fact(by_card, f.OUR_GROUP)
    unseen = _fact(by_card, f.UNSEEN) * _unseen_scale(rules) >> 6
    stopper = _STOPPER((rank - 1, held - 1))
    store(keys, 0, stopper + natural * (_HOLDING((held - 1, unseen, ours)) - stopper))

    thrown = _fact(by_card, f.NEXT_THREW) + _fact(by_card, f.JUST_THROWN) * 2
    passed = lane_max(thrown, _fact(by_card, f.JUST_REFUSED) * 2)
    store(keys, BLOCK, natural * _SAFETY((unseen, _fact(by_card, f.NEXT_HOLDS), passed)))

    tabled, points = _fact(by_card, f.THEIR_TABLED), _fact(by_card, f.POINTS)
    theirs = _at_least(tabled, 1) + _at_least(tabled, rules.canasta_size - 2)
    theirs, worth = theirs + _fact(by_card, f.THEIR_GROUP), points >> 3
    store(keys, 2 * BLOCK, natural * _FEEDING((_fact(by_card, f.IN_PILE), theirs, worth)))

    short = filled(Shorts64, rules.canasta_size - 1) - held - _fact(by_card, f.OUR_TABLED)
    wanted = lane_max(_fact(by_card, f.PARTNER_HOLDS) * 2, _fact(by_card, f.LAST_THREW))
    store(keys, 3 * BLOCK, natural * _BUILDING((lane_max(short, 0), ours, wanted)))
    if not rules.runs:
        return 4

    gap, our_gap = _fact(by_card, f.SAMBA_GAP), _fact(by_card, f.OUR_RUN_GAP)
    grade = gap + lane_min(lane_max(gap - 1, 0), 3) + _fact(by_card, f.SCARCE)
    store(keys, 4 * BLOCK, natural * _IN_SUIT((grade, _fact(by_card, f.NEIGHBOURS), our_gap >> 1)))
    from_the_ends = lane_min(rank - FOUR, filled(Shorts64, ACE) - rank)
    feeding = _fact(by_card, f.THEIR_RUN_GAP), _fact(by_card, f.NEXT_NEIGHBOURS), from_the_ends
    store(keys, 5 * BLOCK, natural * _FEEDING_RUNS(feeding))
    store(keys, 6 * BLOCK, natural * _EITHER_USE((gap, held - 1, ours)))
    return 7


@inline
def keys_of_card(keys: Array[Int16], count: int, card: int) -> Keys:
    """One card's keys, from those that `note_discard_keys` has written."""
    a, b, c, d = keys[card], keys[BLOCK + card], keys[2 * BLOCK + card], keys[3 * BLOCK + card]
    if count == 4:
        return a, b, c, d, 0, 0, 0
    return a, b, c, d, keys[4 * BLOCK + card], keys[5 * BLOCK + card], keys[6 * BLOCK + card]


@inline
def keys_of(rules: Options, facts: Facts, kind: int) -> Keys:
    """The keys of a take or a play."""
    if kind == GROUPS:
        return group_keys(rules, facts)
    if kind == WILDS:
        return wild_keys(rules, facts)
    if kind == RUNS:
        return run_keys(rules, facts)
    return take_keys(facts) if kind == TAKING else whole_turn_keys(facts)


_BLOCKS = [-(-keys.rows // BLOCK) for keys in _keys]
_FIRST_BLOCKS = sum(sum(_BLOCKS[:kind]) << 8 * kind for kind in range(KINDS + 1))
MAX_KEYS, ENTRIES = BLOCK * max(_BLOCKS), BLOCK * ROWS * sum(_BLOCKS)


class Tables(Record):
    entries: Annotated[Array[Int16], ENTRIES]  # in ticks, by block of keys, row and key


@inline
def _first_block(kind: int) -> int:
    return _FIRST_BLOCKS >> 8 * kind & 255


@inline
def entry_of(kind: int, row: int, key: int) -> int:
    """The place of a row's entry for a key."""
    return ((_first_block(kind) + key // BLOCK) * ROWS + row) * BLOCK + key % BLOCK


@inline
def sum_rows(
    tables: Tables, rules: Options, kind: int, rows: Array[Int16], sums: Array[Int16]
) -> None:
    """Add up what each key of a kind of choice is worth in a situation."""
    blocks, entries = _first_block(kind + 1) - _first_block(kind), tables.entries
    if not rules.runs:
        blocks = _GROUP_BLOCKS_WITHOUT_RUNS if kind == GROUPS else blocks
        blocks = _DISCARD_BLOCKS_WITHOUT_RUNS if kind == DISCARDING else blocks
    for block in range(blocks):
        first = entry_of(kind, 0, block * BLOCK)
        total = _four_rows(entries, first, rows, 0) + _four_rows(entries, first, rows, 4)
        total += _four_rows(entries, first, rows, 8)
        if slots_used(rules) == SLOTS:
            total += _four_rows(entries, first, rows, 12)
        store(sums, block * BLOCK, total)
    sums[0] = 0


@inline
def _four_rows(entries: Array[Int16], first: int, rows: Array[Int16], slot: int) -> Shorts64:
    """The sum of four rows, spelt out since the optimiser unrolls no loops."""
    one = load(Shorts64, entries, first + BLOCK * rows[slot])
    one += load(Shorts64, entries, first + BLOCK * rows[slot + 1])
    other = load(Shorts64, entries, first + BLOCK * rows[slot + 2])
    return one + other + load(Shorts64, entries, first + BLOCK * rows[slot + 3])


@inline
def ticks_of(sums: Array[Int16], keys: Keys) -> int:
    a, b, c, d, e, g, h = keys
    return sums[a] + sums[b] + sums[c] + sums[d] + sums[e] + sums[g] + sums[h]
