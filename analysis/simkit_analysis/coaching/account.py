"""How a deal's margin came about: by luck, by errors, and by what neither explains."""

from collections.abc import Sequence

from simkit.cards import side_of
from simkit_analysis.coaching.review_rows import Account, AccountEntry, SeatTotal
from simkit_analysis.coaching.screening import summed
from simkit_analysis.stats.intervals import Estimate


def account_of(seats: Sequence[SeatTotal], scores: tuple[int, int], owner: str = "") -> Account:
    """The account of the first seat's side. Seats that were not reviewed are unexplained.

    `owner` is any other word for whose the luck and the errors are.
    """
    side, items = side_of(seats[0].seat), dict[str, Estimate]()
    for each in (side, 1 - side):
        own, sign = (
            [seat for seat in seats if side_of(seat.seat) == each],
            1 if each == side else -1,
        )
        whose = owner or (f"side {each}'s" if len(seats) > 1 else f"seat {seats[0].seat}'s")
        if own:
            luck = summed([Estimate(seat.luck, seat.luck_low, seat.luck_high) for seat in own])
            cost = summed([Estimate(seat.cost, seat.cost_low, seat.cost_high) for seat in own])
            items |= {f"{whose} luck": luck.times(sign), f"{whose} errors": cost.times(-sign)}
    margin = scores[side] - scores[1 - side]
    rest = summed([Estimate(margin, margin, margin), *(each.times(-1) for each in items.values())])
    entries = [
        AccountEntry(item, *points) for item, points in (items | {"unexplained": rest}).items()
    ]
    return Account(side, margin, entries)
