"""Discarding and going out: the two ways in which a turn can end."""

from simkit.cards import BLACK_THREE, NO_CARD
from simkit.engine import faults
from simkit.engine.cards_and_sides import rank_of
from simkit.engine.hands import give_up, holds
from simkit.engine.melds import KINDS, canastas_of_kind, is_canasta
from simkit.engine.pack.cardsets import flag, push
from simkit.engine.state import Holdings, Options, Position, own_side, refuse
from simkit.engine.stock import in_lay_down
from simkit.native.bit_sets import members
from simkit.native.bits import bit_count, rarely
from simkit.native.jit import inline


@inline
def make_discard(position: Position, card: int) -> bool:
    if in_lay_down(position):
        rarely()
        return card == NO_CARD or refuse(position, faults.LAY_DOWN_DISCARD)
    if card == NO_CARD:
        rarely()
        return position.hand.size == 0 or refuse(position, faults.NO_DISCARD)
    if not holds(position, card):
        return False
    give_up(position, card)
    push(position.pile, card)
    position.pile_ranks += flag(rank_of(card))
    position.seats[position.seat].thrown[rank_of(card)] += 1
    return True


@inline
def is_concealed(position: Position) -> bool:
    """Whether going out now is concealed."""
    if not position.rules.concealed_bonus or position.seats[position.seat].has_played:
        return False
    side, old = own_side(position), (1 << position.turn.first_new_meld) - 1
    for number in members(0 if position.turn.touched & old else side.has.live & ~old):
        if is_canasta(position.rules, side.melds[number]):
            return True
    return False


@inline
def cards_to_keep(position: Position) -> int:
    """The cards that a seat must keep unless it goes out: one to discard and one to hold."""
    return 0 if in_lay_down(position) else 2


@inline
def kind_lacking(rules: Options, has: Holdings, kind: int) -> int:
    """How many more canastas of a kind a side needs to go out."""
    asked = (
        rules.clean_to_go_out,
        rules.dirty_to_go_out,
        rules.sambas_to_go_out,
        rules.wild_to_go_out,
    )[kind]
    return max(asked - bit_count(canastas_of_kind(rules, has, kind)), 0)


@inline
def canastas_lacking(rules: Options, has: Holdings) -> int:
    """How many more canastas a side needs to go out, to have enough and each kind."""
    of_kinds = 0
    for kind in range(KINDS if rules.asks_for_kinds else 0):
        of_kinds += kind_lacking(rules, has, kind)
    return max(rules.canastas_to_go_out - has.canastas, of_kinds)


@inline
def going_out_fault(position: Position, goes_out: bool) -> int:
    """Why the turn may not end by going out, or without it, or 0."""
    has = own_side(position).has
    if goes_out and has.canastas < position.rules.canastas_to_go_out:
        return faults.TOO_FEW_CANASTAS
    if goes_out and canastas_lacking(position.rules, has):
        return faults.KIND_LACKING
    return faults.EARLY_BLACK_THREES if has.groups[BLACK_THREE] and not goes_out else 0
