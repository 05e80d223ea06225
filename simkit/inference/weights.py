"""The opponent model. Each weight is the logarithm of a factor on some odds, so they add up.

Any change to the grids makes stored models unreadable, and so needs a new network format.
"""

from typing import Annotated

from simkit.native.grids import Grids
from simkit.native.jit import inline
from simkit.native.records import Array, Int16, Record

DOUBLING_BITS = 8
DOUBLING = 1 << DOUBLING_BITS
"""The weight that doubles the odds."""
MOST_DOUBLINGS = 24
COUNTS = 6  # of one rank among a seat's secret cards. The highest stands for any more

_grids = Grids()

# On the odds that a seat has so many secret cards of a rank. `held` is the last axis of each.
KEEPING = _grids.add(kind=7, moved=4, known=3, group=4, held=COUNTS)
PASSING = _grids.add(thrown=4, refused=5, known=3, opened=2, held=COUNTS)
HOPING = _grids.add(is_natural=2, unseen=7, pile=3, moved=4, held=COUNTS)

# On the odds of each secret card, where there are runs.
LINKING = _grids.add(is_end=3, is_tabled=2, passed=2, passed_near=3, known=2, known_near=3)

# On the odds of a capture that counting gives.
COUNTED = _grids.add(chance=14, opening=5, moved=4)
PASSED = _grids.add(thrown=4, refused=5, known=3, group=4, opened=2)
SUPPLY = _grids.add(kind=3, unseen=9, known=3, moved=4)
NEARBY = _grids.add(is_end=2, passed=2, passed_near=3, known_near=3, chance=4)
OPENING = _grids.add(opening=5, kind=3, secret=10, known=6)
STAKE = _grids.add(pile=8, cards=5, opened=2, is_sure=2)

WEIGHTS = _grids.rows


class OpponentModel(Record):
    weights: Annotated[Array[Int16], WEIGHTS]


@inline
def factor_of(weight: int) -> float:
    """The factor that a weight stands for, without `exp`, which may differ between processors."""
    most = MOST_DOUBLINGS * DOUBLING
    weight = min(max(weight, -most), most) + most
    part = (weight & DOUBLING - 1) / DOUBLING
    within = 1 + part * (0.6565 + 0.3435 * part)  # 2 ** part, to a third of a percent
    return within * (1 << (weight >> DOUBLING_BITS)) * 2.0**-MOST_DOUBLINGS
