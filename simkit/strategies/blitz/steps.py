"""Single plays, each made if it has points above 0: runs first, then naturals, then wilds."""

from simkit.cards import WILD_RANK
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.melds import NEW_MELD, length_of, may_start_group, wild_limit
from simkit.engine.pack.cardsets import (
    NATURAL_RANKS,
    NATURALS,
    WILDS as WILD_CARDS,
    at_least,
    count,
    flag,
    highest_rank,
    ranks_in,
    run_starts,
    span,
    whole_rank,
    whole_suit,
    wild_count,
)
from simkit.engine.plans.bounds import canasta_ranks
from simkit.engine.plans.first_plays import (
    FirstPlays,
    cards_used,
    list_first_plays,
    make_first_play,
)
from simkit.engine.plans.laying import best_wild, build_group, longest_open_group, play_cards
from simkit.engine.plans.search import play_run
from simkit.engine.plans.steps import runs_in_window
from simkit.engine.plans.tabling import (
    extend_run_with,
    join_melds,
    kept_clean,
    spare_cards,
    wilds_for_groups,
)
from simkit.engine.plans.wild_melds import build_wild_meld
from simkit.engine.plays import pick, put_down
from simkit.engine.state import Position, own_side
from simkit.native.bit_sets import members
from simkit.native.bits import bit_count, contains, either, lowest_bit, without_lowest
from simkit.native.jit import inline, routine
from simkit.native.records import scratch
from simkit.strategies.blitz import facts as f
from simkit.strategies.blitz.choosing import (
    PASS,
    Choice,
    begin_choice,
    blank_option,
    offer,
    turn_to,
)
from simkit.strategies.blitz.looking import near_runs, note_rank, note_samba, run_gap, samba_gap
from simkit.strategies.blitz.tables import GROUPS, RUNS, WILDS

SMALL_HAND = 8
WILD_MELD = 1 << 24  # as an option


@routine
def _offer_run(
    choice: Choice, position: Position, cards: int, length: int, is_new: bool, option: int
) -> None:
    """Offer to table a mask of cards, which make a run of this length."""
    hand, size = position.hand, position.rules.canasta_size
    facts = blank_option(choice, position)
    pairs = at_least(hand.ranks, 2) & ~at_least(hand.ranks, 3)
    note_rank(position, rank_of(lowest_bit(cards)), facts)
    facts[f.RUN], facts[f.CLEAN], facts[f.NEW_MELD] = True, True, is_new
    facts[f.CARDS], facts[f.KEPT] = bit_count(cards), facts[f.HELD] - 1
    facts[f.SHORT], facts[f.CANASTAS] = size - length, length == size
    facts[f.PAIRS_BROKEN] = bit_count(ranks_in(cards) & pairs)
    note_samba(choice.sambas, cards, bit_count(cards) - 1, facts)
    facts[f.SUIT_GAP] = samba_gap(choice.sambas, whole_suit(lowest_bit(cards)), 0)
    facts[f.OUR_RUN_GAP] = run_gap(near_runs(own_side(position).has), cards)
    offer(choice, position, RUNS, option)


@inline
def _wants_run(choice: Choice, position: Position, cards: int, length: int, is_new: bool) -> bool:
    begin_choice(choice, position, RUNS, True)
    _offer_run(choice, position, cards, length, is_new, 0)
    return choice.best != PASS


@inline
def _make_sambas(choice: Choice, position: Position) -> None:
    rules, hand, side = position.rules, position.hand, own_side(position)
    starts = run_starts(hand.once | side.has.run_cards, rules.canasta_size)
    while starts:
        low, starts = lowest_bit(starts), without_lowest(starts)
        window = span(low, rules.canasta_size)
        runs, tabled = runs_in_window(rules, side, side.has.runs & side.has.open, window)
        cards = window & ~tabled
        if cards and not cards & ~hand.once and bit_count(cards) <= spare_cards(position):
            if _wants_run(choice, position, cards, rules.canasta_size, not runs):
                play_run(position, runs, cards)
            starts &= ~whole_suit(low)


@inline
def _length_with(position: Position, card: int) -> int:
    """The length of the longest run that a card extends, once it has."""
    side, length = own_side(position), 0
    for number in members(side.has.runs & side.has.open):
        run = side.melds[number]
        fits = contains((run.cards << 4 | run.cards >> 4) & ~run.cards, card)
        length = max(length, either(fits, run.naturals + 1, 0))
    return length


@inline
def play_runs(choice: Choice, position: Position) -> None:
    """Make sambas, then extend runs a card at a time, and then lay each new one whole."""
    hand, has, declined = position.hand, own_side(position).has, 0
    _make_sambas(choice, position)
    while spare_cards(position) > 0 and not position.fault:
        ends, starts = hand.once & has.run_ends & ~declined, run_starts(hand.once & ~declined, 3)
        most = min(position.rules.canasta_size, spare_cards(position))
        if ends:
            card = lowest_bit(ends)
            if _wants_run(choice, position, 1 << card, _length_with(position, card), False):
                extend_run_with(position, card)
                join_melds(position)
            else:
                declined |= 1 << card
        elif starts and most >= 3:
            low, length = lowest_bit(starts), 3
            while length < most and contains(starts, low + 4 * (length - 2)):
                length += 1
            if _wants_run(choice, position, span(low, length), length, True):
                play_cards(position, NEW_MELD, span(low, length))
            else:
                declined |= span(low, length)
        else:
            return


@inline
def _unfinished_group(position: Position, rank: int) -> int:
    """The number of the longest group of a rank that is no canasta yet, or `NEW_MELD`."""
    side, best, most = own_side(position), NEW_MELD, 0
    for number in members(side.has.groups[rank] & ~side.has.finished):
        length = length_of(side.melds[number])
        best, most = either(length > most, number, best), max(length, most)
    return best


@inline
def _as_option(number: int, rank: int, naturals: int, wilds: int) -> int:
    return (number - NEW_MELD) << 16 | rank << 12 | naturals << 8 | wilds


@routine
def _make_group_play(choice: Choice, position: Position, option: int) -> None:
    """Make a play on a group, with those of the rank's naturals that sambas would miss least."""
    number, rank = (option >> 16) + NEW_MELD, option >> 12 & 15
    naturals, wilds, hand = option >> 8 & 15, option & 255, position.hand
    if not (position.rules.runs and 0 < naturals < count(hand.ranks, rank)):
        build_group(position, number, rank, naturals, wilds)
        return
    for _ in range(naturals):
        cards = hand.once & whole_rank(rank)
        needed = ~(hand.twice | own_side(position).has.run_cards)
        for gap in range(f.FAR):
            spare = cards & ~(choice.sambas.within[gap] & needed)
            cards = either(spare != 0, spare, cards)
        pick(position, lowest_bit(cards))
    for _ in range(wilds):
        pick(position, best_wild(hand))
    put_down(position, number)


@inline
def _note_group_play(
    choice: Choice, position: Position, number: int, rank: int, naturals: int, wilds: int
) -> None:
    rules, side, facts = position.rules, own_side(position), blank_option(choice, position)
    length = 0 if number == NEW_MELD else length_of(side.melds[number])
    note_rank(position, rank, facts)
    kept, short = facts[f.HELD] - naturals, rules.canasta_size - length - naturals - wilds
    facts[f.GROUP], facts[f.NEW_MELD] = not wilds, number == NEW_MELD
    facts[f.CARDS], facts[f.WILDS_USED], facts[f.KEPT] = naturals + wilds, wilds, kept
    facts[f.SHORT], facts[f.CANASTAS] = max(short, 0), (short <= 0) & (length < rules.canasta_size)
    facts[f.CLEAN] = number == NEW_MELD or not side.melds[number].wilds
    facts[f.PAIRS_BROKEN] = (kept < 2) & (facts[f.HELD] >= 2)
    if rules.runs:
        cards = position.hand.once & whole_rank(rank) & ~side.has.run_cards
        note_samba(choice.sambas, cards, kept, facts)


@inline
def _offer_group_play(
    choice: Choice, position: Position, kind: int, number: int, rank: int, naturals: int, wilds: int
) -> None:
    _note_group_play(choice, position, number, rank, naturals, wilds)
    offer(choice, position, kind, _as_option(number, rank, naturals, wilds))


@routine
def _offer_naturals(choice: Choice, position: Position, number: int, rank: int) -> None:
    """Offer to table on a group all of a rank, all but one, and all but a pair."""
    held, is_new = count(position.hand.ranks, rank), number == NEW_MELD
    room = position.rules.largest_group - (
        0 if is_new else length_of(own_side(position).melds[number])
    )
    most, fewest = min(min(held, room), spare_cards(position)), 3 if is_new else 1
    for naturals in range(most, max(min(held - 2, most), fewest) - 1, -1):
        _offer_group_play(choice, position, GROUPS, number, rank, naturals, 0)


@inline
def play_naturals(choice: Choice, position: Position) -> None:
    """Make one choice for each rank that has anything to table, from the highest down."""
    side, counts = own_side(position), position.hand.ranks & NATURALS
    ranks = at_least(counts, 3) | ranks_in(counts) & side.has.open_ranks
    while ranks and spare_cards(position) > 0:
        rank = highest_rank(ranks)
        ranks -= flag(rank)
        number = _unfinished_group(position, rank)
        begin_choice(choice, position, GROUPS, True)
        if number != NEW_MELD or may_start_group(position.rules, side, rank):
            _offer_naturals(choice, position, number, rank)
        if number == NEW_MELD and side.has.open_ranks & flag(rank):
            _offer_naturals(choice, position, longest_open_group(position, rank), rank)
        if choice.best != PASS:
            _make_group_play(choice, position, choice.best)


@routine
def _offer_wilds(choice: Choice, position: Position, rank: int, most: int) -> None:
    """Offer a canasta with the hand's naturals or without them, and else one wild."""
    rules, side, number = position.rules, own_side(position), _unfinished_group(position, rank)
    held, spare = count(position.hand.ranks, rank), spare_cards(position)
    if number == NEW_MELD:
        if not may_start_group(rules, side, rank):
            return
        tabled = tabled_wilds = 0
    elif contains(kept_clean(rules, side), number):
        return
    else:
        tabled, tabled_wilds = side.melds[number].naturals, side.melds[number].wilds
    short = rules.canasta_size - tabled - tabled_wilds
    room = min(wild_limit(rules, rank, tabled + held) - tabled_wilds, most)
    if held and tabled + held >= 2 and 0 < short - held <= room and short <= spare:
        _offer_group_play(choice, position, WILDS, number, rank, held, short - held)
    naturals = 0 if tabled else 2
    room = min(
        min(wild_limit(rules, rank, tabled + naturals) - tabled_wilds, most), spare - naturals
    )
    if room > 0 and (tabled or held == 2):
        wilds = short if tabled and short <= room else 1
        _offer_group_play(choice, position, WILDS, number, rank, naturals, wilds)


@inline
def _offer_wild_meld(choice: Choice, position: Position) -> None:
    rules = position.rules
    side = own_side(position)
    number = longest_open_group(position, WILD_RANK)
    length = 0 if number == NEW_MELD else side.melds[number].wilds
    wilds = min(wild_count(position.hand.ranks), spare_cards(position))
    wilds = min(wilds, rules.canasta_size - length)
    if length or (wilds >= 3 and may_start_group(rules, side, WILD_RANK)):
        facts, short = blank_option(choice, position), rules.canasta_size - length - wilds
        facts[f.WILD_MELD], facts[f.NEW_MELD] = True, not length
        facts[f.CARDS] = facts[f.WILDS_USED] = wilds
        facts[f.SHORT], facts[f.CANASTAS] = short, not short
        offer(choice, position, WILDS, WILD_MELD | wilds)


@inline
def _ranks_for_wilds(position: Position) -> int:
    """Flags of the ranks for wilds: those near a canasta, and pairs that runs can spare."""
    rules, hand, has = position.rules, position.hand, own_side(position).has
    together = (hand.ranks + has.unfinished) & NATURALS
    ranks = canasta_ranks(rules, together) | at_least(has.unfinished, rules.canasta_size - 3)
    if hand.size <= SMALL_HAND or position.turn.opening or not rules.runs:
        ranks |= at_least(hand.ranks, 2)
    return ranks & NATURAL_RANKS


@inline
def play_wilds(choice: Choice, position: Position) -> None:
    """Make the best play with wilds, again and again until none is wanted."""
    hand = position.hand
    while wild_count(hand.ranks) and spare_cards(position) > 0 and not position.fault:
        most = wilds_for_groups(position)
        ranks = _ranks_for_wilds(position) if most else 0
        if not (ranks or position.rules.wild_melds):
            return
        begin_choice(choice, position, WILDS, True)
        if position.rules.wild_melds:
            _offer_wild_meld(choice, position)
        while ranks:
            rank = highest_rank(ranks)
            ranks -= flag(rank)
            _offer_wilds(choice, position, rank, most)
        if choice.best == PASS:
            return
        if choice.best & WILD_MELD:
            build_wild_meld(position, 3, choice.best - WILD_MELD)
        else:
            _make_group_play(choice, position, choice.best)


@routine
def make_best_first_play(choice: Choice, position: Position, keep: int) -> bool:
    """Begin a capture, so that `keep` cards stay in the hand. False if no first play does."""
    found, top, side = scratch(FirstPlays), position.turn.top, own_side(position)
    found.every_suit = False
    list_first_plays(position, found)
    if found.size > 1:
        begin_choice(choice, position, GROUPS, False)
    best = PASS
    for place in range(found.size):
        play = found.plays[place]
        if position.hand.size - 1 - cards_used(play) < keep:
            continue
        best, cards = place, play.cards | 1 << top
        if found.size == 1:
            break
        onto_run = play.meld != NEW_MELD and contains(side.has.runs, play.meld)
        if onto_run or cards & NATURALS & ~whole_rank(rank_of(top)):
            length = bit_count(cards) + (side.melds[play.meld].naturals if onto_run else 0)
            turn_to(choice, position, RUNS)
            _offer_run(choice, position, cards, length, not onto_run, place)
        else:
            wilds = play.wilds + bit_count(cards & WILD_CARDS)
            kind = WILDS if wilds else GROUPS
            turn_to(choice, position, kind)
            naturals = 1 + cards_used(play) - wilds
            _note_group_play(choice, position, play.meld, rank_of(top), naturals, wilds)
            offer(choice, position, kind, place)
        best = choice.best
    if best != PASS:
        make_first_play(position, found.plays[best])
    return best != PASS
