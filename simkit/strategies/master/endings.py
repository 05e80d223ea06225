"""What it is worth to end the deal now. Only the other hands are in doubt, so this is counted."""

from simkit.cards import BLACK_THREE
from simkit.engine.cards_and_sides import other_side, side_of
from simkit.engine.pack.cardsets import count, rank_points
from simkit.engine.scoring import final_score, hand_cost
from simkit.engine.state import Options, Position, Table, own_side
from simkit.engine.worlds import secret_cards
from simkit.native.bits import either
from simkit.native.jit import inline, routine
from simkit.strategies.master.fixed_features import FixedFeatures
from simkit.strategies.master.network import POINT
from simkit.view import ACE

MATCH_WORTH = 1500
"""The points that winning the match adds to a deal's margin, and that losing it takes away."""
MATCH_REACH = 3000  # points from the target, within which a lead begins to count for the match
SURE = 1 << 40
"""Added to the value of an ending that is sure to win the match, and taken from a sure loss."""


@inline
def deal_worth(rules: Options, margin: int, ours: int, theirs: int) -> int:
    """What `master` plays for, in ticks, given a deal's margin and the totals after it."""
    reach = min(MATCH_REACH, rules.target // 3 + 1)
    to_go, lead = max(rules.target - max(ours, theirs), 0), ours - theirs
    nearness = max(reach - to_go, 0)
    worth = POINT * MATCH_WORTH * nearness // reach * abs(lead) // (abs(lead) + to_go // 2 + 1)
    return POINT * margin + either(lead > 0, worth, -worth)


@inline
def _points_of_some(unseen: int, cards: int, dearest: bool) -> int:
    """The points of the cheapest, or of the dearest, of the unseen cards."""
    points = 0
    for place in range(ACE):
        step = ACE - 1 - place if dearest else place
        rank = BLACK_THREE + step if step <= ACE - BLACK_THREE else ACE + 1 - step
        taken = min(count(unseen, rank), cards)
        points += taken * rank_points(rank)
        cards -= taken
    return points


@inline
def _hand_limits(position: Position, fixed: FixedFeatures, side: int) -> tuple[int, int]:
    """The least and the most that a side's hands can hold, leaving out the mover's."""
    known = secret = 0
    for seat in range(side, position.rules.players, 2):
        if seat != position.seat:
            known += hand_cost(position.rules, position.seats[seat].known.ranks)
            secret += secret_cards(position, seat)
    threes = min(count(fixed.unseen, BLACK_THREE), secret)
    surcharge = threes * (position.rules.black_three_penalty - rank_points(BLACK_THREE))
    least = _points_of_some(fixed.unseen, secret, False) + min(surcharge, 0)
    return known + least, known + _points_of_some(fixed.unseen, secret, True) + max(surcharge, 0)


@routine
def ending_value(position: Position, fixed: FixedFeatures, score: int) -> tuple[int, int]:
    """The value of ending the deal, where the mover's side would score so much but for its
    partners' hands, and what to add to its noisy value for a result that is sure."""
    rules, total = position.rules, own_side(position).has.total
    ours, value = score - fixed.partner_points, 0
    for fifths in range(3, 8, 2):  # their hands may hold more or less than is expected
        theirs = fixed.their_score - fixed.their_points * fifths // 5
        value += deal_worth(rules, ours - theirs, total + ours, fixed.their_total + theirs)
    ours, theirs = total + score, fixed.their_total + fixed.their_score
    if max(ours, theirs) < rules.target:
        return value // 3, 0
    our_least, our_most = _hand_limits(position, fixed, side_of(position.seat))
    their_least, their_most = _hand_limits(position, fixed, other_side(position.seat))
    wins = ours - our_most >= max(rules.target, theirs - their_least + 1)
    loses = theirs - their_most >= max(rules.target, ours - our_least + 1)
    return value // 3, SURE * (int(wins) - int(loses))


@inline
def final_worth(table: Table, side: int) -> int:
    """What a deal that is over is worth to a side."""
    position, scores = table.position, (final_score(table, 0), final_score(table, 1))
    totals = position.sides[0].has.total + scores[0], position.sides[1].has.total + scores[1]
    worth = deal_worth(position.rules, scores[0] - scores[1], totals[0], totals[1])
    return -worth if side else worth


@inline
def without_sureness(noisy_value: int) -> int:
    return (noisy_value + SURE // 2) % SURE - SURE // 2
