"""Which sizes of hands the rules can give.

A turn that draws in full adds `draw` - 1 cards to what a side holds and has tabled, and no turn
takes any away. Red threes are replaced, so they change nothing. Only with the stock empty can a
turn of a side with no meld have added fewer: by a short draw, a single draw or a lay-down.
"""

from itertools import pairwise

from simkit.cards import side_of
from simkit.errors import InputError
from simkit.inputs.messages import counted, key_name, listed, switch_text
from simkit.notation.positions.position_file import TypedPosition
from simkit.notation.positions.sizes import hand_names

_WHOSE = ("our", "their")


def check_hand_sizes(typed: TypedPosition, stock_size: int) -> None:
    """Refuse hands that can't arise. A slip in `drawn` is the likeliest cause, so it is tried."""
    drawn = _has_drawn(typed)
    if not (fault := _fault(typed, drawn, stock_size)):
        return
    if not typed.lay_down_turns and not _fault(typed, not drawn, stock_size):
        state = "yet to draw" if drawn else "already drawn"
        fault += f". If you have {state}, it needs {switch_text('drawn', not drawn)}"
    raise InputError(fault)


def fit_each_other(typed: TypedPosition) -> bool:
    """Whether the hands that are listed can arise while there is a stock. Some may be left off."""
    return not _fault(typed, _has_drawn(typed), 1)


def doubts_on_hand_sizes(typed: TypedPosition) -> list[str]:
    """Notes on hands that are too small, which once a side has opened are harmless guesses."""
    shortfalls = (_shortfall(typed, side, _has_drawn(typed)) for side in (0, 1))
    return [
        f"This position can't arise: {shortfall}. Check {key_name('other_hands')} and the melds."
        for shortfall in shortfalls
        if shortfall
    ]


def _has_drawn(typed: TypedPosition) -> bool:
    return typed.drawn and not typed.lay_down_turns


def _fault(typed: TypedPosition, drawn: bool, stock_size: int) -> str:
    rules, growth = typed.rules, typed.rules.draw - 1
    turns = {}  # that each seat has had, where its hand shows that
    for seat, size in enumerate((len(typed.hand), *typed.other_hands)):
        if typed.melds[side_of(seat)]:
            continue
        draw = (rules.draw if stock_size else 1) if seat == 0 and drawn else 0
        gain, step = size - draw - rules.hand_size, growth if stock_size else min(growth, 1)
        if gain < 0 or (gain % step if step else gain):
            return _wrong_size(typed, seat, size, draw, step)
        if growth and stock_size:
            turns[seat] = gain // growth
    # Going round from the mover, the seats that have had one more turn come last.
    for one, other in [*pairwise(turns), *([(min(turns), max(turns))] if turns else [])]:
        if not 0 <= turns[other] - turns[one] <= 1:
            return (
                f"until its side opens a hand grows by {growth} a turn, so {_hand(typed, one)} "
                f"has had {counted(turns[one], 'turn')} and {_hand(typed, other)} {turns[other]}, "
                f"which can't be when it is your turn, with {switch_text('drawn', drawn)}"
            )
    return _shortfall(typed, 0, drawn) if rules.players == 2 else ""


def _hand(typed: TypedPosition, seat: int) -> str:
    return ("your hand", *hand_names(typed.rules.players))[seat]


def _wrong_size(typed: TypedPosition, seat: int, size: int, draw: int, step: int) -> str:
    dealt, side = typed.rules.hand_size, side_of(seat)
    least = dealt + draw
    sizes = listed([least, least + step, least + 2 * step, "so on"], "and") if step else least
    subject = "It" if seat else f"With {switch_text('drawn', bool(draw))} it"
    return (
        f"{_WHOSE[side]} side has no meld, so {_hand(typed, seat)} can't have gone "
        f"from {dealt} cards to {size}. {subject} can hold {sizes}"
    )


def _shortfall(typed: TypedPosition, side: int, drawn: bool) -> str:
    """Say how a side has too few cards, where a take is sure to add only one, or else nothing."""
    hands = (len(typed.hand), *typed.other_hands)[side::2]
    cards = sum(hands) + sum(map(len, typed.melds[side]))
    dealt, has_taken = len(hands) * typed.rules.hand_size, drawn and side == 0
    if cards >= dealt + int(has_taken):
        return ""
    return (
        f"{_WHOSE[side]} side has {cards} cards in hand and in melds, but it was dealt {dealt}"
        f"{' and has just drawn' if has_taken else ''}, and no turn leaves it with fewer"
    )
