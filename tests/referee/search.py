"""Whether a kind of turn exists, found by trying real plays on a `TurnInPlay`.

The search knows no rule: the turn accepts or refuses each play and each ending. It saves work
only by not building the same table in every order. Any table that can be reached at all can be
reached like this:

1. Pick any card that is not wild. Either keep it, or table it with a smallest play: a meld of
   three, or an add of it alone (on a run, with the cards that bridge the gap). Repeat.
2. Then make joins, lay wild melds of three, and add wilds one at a time.

Where a canasta takes no wild, the order matters, as a group's wilds must be in by the play that
makes it a canasta. There that play is tried at every size, and the plays of step 2 on the picked
card's rank are tried in step 1 as well.

When a captured pile's buried cards arrive, the cards kept so far are considered again.
"""

from itertools import combinations, product

from .cards import NATURAL_RANKS, height, is_black_three, is_natural, is_wild, points, rank, suit
from .table import Illegal

NODE_LIMIT = 20_000


class TooBig(Exception):
    """The search passed its limit of positions without an answer."""


def can_capture(deal, limit=NODE_LIMIT):
    """Whether some whole legal turn starts with the take `pile`."""
    return find_turn(deal, "pile", limit=limit) is not None


def can_take_top_onto_run(deal, limit=NODE_LIMIT):
    """Whether some whole legal turn takes `top` for a run. A single draw is not that take."""
    return deal.top_is_for_a_run and find_turn(deal, "top", limit=limit) is not None


def can_open(deal, take, limit=NODE_LIMIT):
    """Whether the side is unopened and has a legal turn with this take and a play."""
    return deal.side.opened_at is None and find_turn(deal, take, limit=limit) is not None


def can_go_out(deal, take, limit=NODE_LIMIT):
    """Whether a legal turn with this take goes out."""
    return find_turn(deal, take, out=True, limit=limit) is not None


def find_turn(deal, take, out=False, limit=NODE_LIMIT):
    """A legal turn with this take and a play, as a log has it, or None. `out`: it must go out."""
    try:
        start = deal.begin(take)
    except Illegal:
        return None
    seen = set()
    stack = [(start, ())]
    while stack:
        turn, kept = stack.pop()
        position = _position(turn, kept)
        if position in seen:
            continue
        seen.add(position)
        if len(seen) > limit:
            raise TooBig(f"more than {limit} positions")
        if turn.plays and (ending := find_ending(turn, out)) is not None:
            return {"seat": deal.seat, "take": take, "plays": list(turn.plays), **ending}
        if not _hopeless(turn, kept, out):
            stack += reversed(_next_steps(turn, kept))
    return None


def find_ending(turn, out):
    """A legal way to stop here, as the keys to put in a logged turn, or None."""
    for discard in [None, *turn.hand[:1]]:  # which card is discarded never matters
        try:
            goes_out, _ = turn.check_ending(discard)
        except Illegal:
            continue
        if goes_out or not out:
            return {"discard": discard} if discard else {}
    return None


def after_each(turn, plays):
    """The turn after each of the plays that is legal."""
    for play in plays:
        after = turn.copy()
        try:
            after.make(play)
        except Illegal:
            continue
        yield after


def _without(cards, taken):
    left = list(cards)
    for card in taken:
        left.remove(card)
    return left


def _hopeless(turn, kept, out):
    if turn.top:
        return False
    cannot_go_out = turn.take == "none" or (len(kept) > 1 and not turn.buried)
    if cannot_go_out and (out or turn.has_black_threes):
        return True
    if not turn.short_of_minimum:
        return False
    may_be_waived = turn.take == "stock" and turn.rules.concealed_bonus > 0 and len(kept) <= 1
    most = turn.points + points(turn.hand) - points(kept)
    return most < turn.side.minimum and not may_be_waived


def _next_steps(turn, kept):
    free = sorted(_without(turn.hand, kept))
    if turn.top:
        return [(after, ()) for after in after_each(turn, _first_plays(turn, free))]

    choices = {}
    for card in dict.fromkeys(card for card in free if not is_wild(card)):
        choices[card] = _smallest_plays(turn, card, _without(free, [card]))
        if not choices[card]:
            break  # no card has fewer plays than this one
    if choices:
        card = min(choices, key=lambda card: len(choices[card]))
        plays, keeping = choices[card], [(turn, (*kept, card))]
        if numbers := _groups_in_a_hurry(turn, card, free):
            plays = plays + _canasta_plays(turn, card, _without(free, [card]), numbers)
            plays += _joins_and_wilds(turn, free, numbers)
    else:
        plays, keeping = _joins_and_wilds(turn, free, list(turn.side.melds)), []
        if turn.rules.wild_melds:
            plays += [{"meld": wilds} for wilds in _wild_sets(free) if len(wilds) == 3]
    steps = [
        (after, kept if after.buried == turn.buried else ()) for after in after_each(turn, plays)
    ]
    # Black threes oblige the player to go out, so a turn without them is found sooner.
    return keeping + steps if keeping and is_black_three(card) else steps + keeping


def _first_plays(turn, free):
    """A frozen pile may also be captured by adding the top card together with a pair."""
    pairs = combinations([card for card in free if rank(card) == rank(turn.top)], 2)
    with_pair = [
        {"add": [turn.top, *pair], "to": number}
        for pair in dict.fromkeys(pairs)
        for number in turn.side.melds
    ]
    numbers = _groups_in_a_hurry(turn, turn.top, [turn.top, *free])
    whole = _canasta_plays(turn, turn.top, free, numbers)
    return _smallest_plays(turn, turn.top, free) + with_pair + whole


def _joins_and_wilds(turn, free, numbers):
    """Step 2's plays on these melds, legal or not."""
    plays = [{"join": source, "to": target} for target, source in combinations(numbers, 2)]
    wilds = dict.fromkeys(filter(is_wild, free))
    plays += [{"add": [wild], "to": to} for wild in wilds for to in numbers]
    if not turn.rules.wilds_on_canasta:
        last = [to for to in numbers if _missing(turn, to) == 1]
        several = [wilds for wilds in _wild_sets(free) if len(wilds) > 1]
        plays += [{"add": wilds, "to": to} for wilds in several for to in last]
    return plays


def _groups_in_a_hurry(turn, card, free):
    """The groups of the card's rank, if its naturals might close one of them to wilds."""
    if turn.rules.wilds_on_canasta:
        return []
    groups = {n: meld for n, meld in turn.side.melds.items() if meld.rank == rank(card)}
    tabled = sum(len(meld.cards) for meld in groups.values())
    held = sum(rank(each) == rank(card) for each in free)
    return list(groups) if tabled + held >= turn.rules.canasta_size else []


def _canasta_plays(turn, card, others, numbers):
    """Every add of `card`, wilds and more of its rank that makes one of these groups a canasta."""
    mates = [each for each in others if rank(each) == rank(card)]
    return [
        {"add": [card, *naturals, *wilds], "to": to}
        for to in numbers
        if _missing(turn, to) > 0
        for naturals in _subsets(mates, suit if turn.rules.runs else rank)
        for wilds in _wild_sets(others)
        if wilds and 1 + len(naturals) + len(wilds) >= _missing(turn, to)
    ]


def _missing(turn, number):
    return turn.rules.canasta_size - len(turn.side.melds[number].cards)


def _wild_sets(cards):
    return _subsets(filter(is_wild, cards), rank)


def _subsets(cards, key):
    """Every choice from the cards, where those with the same key are as good as each other."""
    alike = {}
    for card in cards:
        alike.setdefault(key(card), []).append(card)
    counts = product(*(range(len(same) + 1) for same in alike.values()))
    return [
        [card for same, n in zip(alike.values(), each, strict=True) for card in same[:n]]
        for each in counts
    ]


def _smallest_plays(turn, card, others):
    """Every smallest play that might table `card` with some of `others`, legal or not."""
    plays = []
    for number, meld in turn.side.melds.items():
        if meld.rank == rank(card):
            plays.append({"add": [card], "to": number})
        elif meld.rank is None and is_natural(card) and suit(meld.cards[0]) == suit(card):
            span = [height(each) for each in (card, *meld.cards)]
            bridge = _without(_stretch(card, min(span), max(span)), {card, *meld.cards})
            if all(each in others for each in bridge):
                plays.append({"add": [card, *bridge], "to": number})

    mates = [each for each in others if rank(each) == rank(card) or is_wild(each)]
    pairs = [pair for pair in combinations(mates, 2) if not all(map(is_wild, pair))]
    if turn.rules.runs and is_natural(card):
        for low in range(max(height(card) - 2, 0), height(card) + 1):
            pair = tuple(_without(_stretch(card, low, low + 2), [card]))
            if len(pair) == 2 and all(each in others for each in pair):
                pairs.append(pair)
    return plays + [{"meld": [card, *pair]} for pair in dict.fromkeys(pairs)]


def _stretch(card, low, high):
    return [each + suit(card) for each in NATURAL_RANKS[low : high + 1]]


def _position(turn, kept):
    """All that matters for the rest of the turn, so that like positions are searched once."""

    def name(card):
        if is_wild(card):
            return rank(card) if turn.short_of_minimum else "wild"
        return card if turn.rules.runs else rank(card)

    free = _without(turn.hand, kept)
    to_come = [*turn.hand, *turn.buried] if turn.buried else free
    melds = [(meld.rank, meld) for meld in turn.side.melds.values()]
    ranks = [rank(card) for card in to_come] + [group for group, _ in melds]
    table = []
    for group, meld in melds:
        if group is None:
            table.append((" ".join(sorted(meld.cards)), len(meld.cards), 0))
        else:
            # A group that no natural and no twin can reach is like any other of its shape.
            alone = group != "3" and ranks.count(group) == 1
            table.append(("" if alone else group, len(meld.cards), meld.wilds))
    return (
        tuple(sorted(map(name, free))),
        tuple(sorted(map(name, kept))) if turn.buried else min(len(kept), 2),
        tuple(sorted(table)),
        turn.points if turn.short_of_minimum else None,
        bool(turn.plays),
    )
