"""What ending the deal now would probably come to, for the deal and for the match."""

from simkit.cards import RED_THREE
from simkit.engine.cards_and_sides import other_side, side_of
from simkit.engine.pack.cardsets import total, whole_rank
from simkit.engine.scoring import hand_cost, table_score
from simkit.engine.state import Position, own_side
from simkit.engine.worlds import secret_cards, unseen_ranks
from simkit.native.jit import inline, routine

LOST, OPEN, WON = -1, 0, 1


@inline
def _likely_cost(position: Position, side: int) -> int:
    """What a side's hands probably cost it, leaving out the mover's."""
    rules, unseen = position.rules, unseen_ranks(position) & ~whole_rank(RED_THREE)
    known = secret = 0
    for seat in range(side, rules.players, 2):
        if seat != position.seat:
            known += hand_cost(rules, position.seats[seat].known.ranks)
            secret += secret_cards(position, seat)
    return known + secret * hand_cost(rules, unseen) // max(total(unseen), 1)


@routine
def likely_end(position: Position, score: int) -> tuple[int, int]:
    """The margin and the state of the match, if the side scores so much but for its partners."""
    them = other_side(position.seat)
    ours = score - _likely_cost(position, side_of(position.seat))
    theirs = table_score(position, them) - _likely_cost(position, them)
    our_total = own_side(position).has.total + ours
    their_total = position.sides[them].has.total + theirs
    if max(our_total, their_total) < position.rules.target or our_total == their_total:
        return ours - theirs, OPEN
    return ours - theirs, WON if our_total > their_total else LOST
