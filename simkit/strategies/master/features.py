"""The network's inputs. Each feature is a grid of rows, of which a position picks one.

A grid crosses facts that matter together, such as the cards held of a rank with the cards of it
that are unseen. All ranks share their grids, and so do all suits, so one deal teaches many times.
The grids come in sets, and a network's file says which of those it has. A set never changes, since
that would make the stored networks unreadable.
"""

from simkit.native.grids import Grids

NO_ROW = 0
GRIDS = Grids()
_feature = GRIDS.add

MOMENTS = 3
DRAWING, TABLED, DISCARDED = range(MOMENTS)
"""When a position is valued: on choosing the stock, after the plays, or after the discard."""

# For each natural rank. `short` is how far a side's group is from a canasta.
BUILDING = _feature(held=9, short=6, wilds=3, unseen=7, partners=3)
CONTEST = _feature(held=4, has_group=2, their_short=6, next_holds=4, in_pile=4, unseen=7)
SIGNALS = _feature(held=4, thrown=3, refused=3, unseen=7, points=3, others_hold=3)

# For each suit, about the stretch of it that is nearest to a samba.
SAMBA_HOPE = _feature(lacking=6, tabled=6, supply=4, as_near=3, stage=4)
SAMBA_CARDS = _feature(lacking=6, in_pile=3, partners=3, theirs=2, is_tabled=2, links=5)
THEIR_SAMBA = _feature(lacking=6, tabled=6, supply=4, in_pile=3, held=3)

# For the card that was just discarded.
TOP_RANK = _feature(next_holds=4, unseen=7, their_short=6, thrown=3, refused=3)
TOP_RISK = _feature(risk=13, pile=13, their_opening=4)
TOP_RUN = _feature(pair_risk=10, run_risk=10, their_lacking=6)
TOP_BAIT = _feature(in_pile=4, held=4, pile=13, unseen=7)

# For the hand and the table. `lacking` counts the canastas still needed to go out.
WILDS_HELD = _feature(jokers=4, twos=6, lacking=3, opened=2)
BLACK_THREES_HELD = _feature(threes=4, pile=13, moment=MOMENTS)
HAND_SIZE = _feature(cards=26, lacking=3, opened=2, moment=MOMENTS)
HAND_POINTS = _feature(points=34, threat=4)
HAND_SHAPE = _feature(pairs=6, triples=5, links=6, run_ends=4)
WAY_OUT = _feature(stranded=8, lacking=3, in_reach=3, wilds=4, moment=MOMENTS)
CAPTURE_HOPE = _feature(cards=12, pile=13, can_open=3)
OPENING = _feature(progress=11, minimum=6, moment=MOMENTS)
RED_THREES = _feature(threes=7, uncovered=3, threat=4)
CLOCK = _feature(turns_left=41, hidden_threes=3, moment=MOMENTS)
PILE = _feature(pile=13, wilds=4, opened=2, they_opened=2, moment=MOMENTS)
RACE = _feature(their_cards=12, their_lacking=3, cards=12, lacking=3)
LAST_TURNS = _feature(state=13, standing=7, moment=MOMENTS)
TO_TARGET = _feature(ours=10, theirs=10)
MATCH_LEAD = _feature(lead=17, to_target=5, threat=4)

# For what no choice of this turn can change.
NEXT_SEAT = _feature(secret=12, known_wilds=3, lacking=3, opened=2)
NEXT_WAY_OUT = _feature(stranded=6, secret=12, lacking=3)
THEIR_REACH = _feature(clean=4, with_wilds=4, lacking=3)
THEIR_OPENING = _feature(opening=7, rounds=12)
THEIR_HANDS = _feature(points=40, lacking=3)
THEIR_TABLE = _feature(groups=8, runs=4, threat=4)
THEIR_RED_THREES = _feature(threes=7, uncovered=3, stage=4)
PARTNER = _feature(cards=12, known_wilds=3, has_played=2, lacking=3)
PARTNER_POINTS = _feature(points=32, threat=4)
WILDS_UNSEEN = _feature(wilds=14, stage=4)
HABITS = _feature(they_tabled=2, they_captured=2, their_captures=4, captures=4)
STOCK = _feature(cards=28, renewed=2)

BASIC_ROWS = GRIDS.rows

# The second set. `risk` is a grade of the chance of a capture, as the opponent model reads it.
READ_RISK = _feature(risk=20, pile=13, their_lacking=3)
READ_STAKE = _feature(risk=10, their_gain=4, their_samba_cards=3, pile=7)
SAFE_CARDS = _feature(safe=5, fairly_safe=5, risky=4, pile=7, has_discarded=2)
PILE_WORTH = _feature(our_gain=5, their_gain=5, pile=7, moment=MOMENTS)
EXPOSURE = _feature(known=9, secret=9, pile=4)
WILD_MELD = _feature(length=8, held=8, unseen=5, sambas_lacking=2)
THEIR_WILD_MELD = _feature(length=8, known=3, unseen=5, sambas_lacking=2)
SAMBA_ODDS = _feature(cost=24, tabled=3, stage=4, second=4)  # for each suit
SAMBA_HELP = _feature(lacking=5, tabled=5, copies=8, helpers=6)
SECRETS = _feature(held=4, known=3, pile=3, passed=3, giver_holds=3, unseen=5)  # for each rank

ROWS = GRIDS.rows
ROW_MASK = 0xFFFF  # a row's number is kept in 16 bits, and the last rows look negative

# A position's rows stand in fixed slots. Twelve of them, from 64, can't change within a turn.
RANK_SLOTS, HAND_SLOTS, TABLE_SLOTS, TOP_SLOTS, SUIT_SLOTS, THEIR_SUIT_SLOTS = 0, 33, 42, 48, 52, 60
FIXED_SLOTS, BASIC_SLOTS = 64, 76
READ_SLOTS, MORE_HAND_SLOTS, MORE_SUIT_SLOTS, SECRET_SLOTS, ALL_SLOTS = 76, 78, 83, 91, 102
SLOTS = 112  # with room for whole vectors

FEATURE_SETS = {"basic": (BASIC_ROWS, BASIC_SLOTS), "reading": (ROWS, ALL_SLOTS)}
"""The rows and the slots of a network that has this set and those before it."""
