"""Tables of melds, as they lie on the table at the end of a deal, and of captures."""

from collections.abc import Iterator

from simkit.cards import BLACK_THREE, RANK_NAMES
from simkit.counting.measures import SHAPE
from simkit.inputs.messages import counted
from simkit.rules.ruleset import Rules
from simkit_analysis.tables.figures import RATE, SHARE, Figure, figure
from simkit_analysis.tables.subjects import Subject

_SUITS = ("Clubs", "Diamonds", "Hearts", "Spades")


def meld_counts(side: Subject) -> Iterator[Figure]:
    yield figure("groups", "Groups a deal", RATE, side.moments("groups"))
    if side.rules.runs:
        yield figure("runs", "Runs a deal", RATE, side.moments("runs"))
    if side.rules.wild_melds:
        yield figure("wild_melds", "Wild melds a deal", RATE, side.moments("wild_melds"))


def melds(side: Subject) -> Iterator[Figure]:
    rules = side.rules
    yield from meld_counts(side)
    yield figure("finished", "Started melds finished", SHARE, side.moments("finished/laid"))
    if rules.runs or rules.twin_groups:  # otherwise all melds are groups, and none is joined
        yield figure("canastas", "Groups that are canastas", SHARE, side.moments("canastas/groups"))
        if rules.runs:
            yield figure("sambas", "Runs that are sambas", SHARE, side.moments("sambas/runs"))
        yield figure("joins", "Joins a deal", RATE, side.moments("joins"))
    if rules.wild_melds:
        finished = side.moments("wild_canastas/wild_melds")
        yield figure("wild_canastas", "Wild melds that are canastas", SHARE, finished)


def _rates(side: Subject, measure: str) -> Iterator[tuple[int, Figure]]:
    for key in side.keys(measure):
        yield key, figure(measure, "", RATE, side.moments(measure, key))


def _rank_name(rank: int) -> str:
    return "Black 3" if rank == BLACK_THREE else RANK_NAMES[rank]


def group_ranks(side: Subject) -> Iterator[Figure]:
    for rank, found in _rates(side, "group_rank"):
        yield found._replace(label=_rank_name(rank)).at(rank=rank)


def group_wilds(side: Subject) -> Iterator[Figure]:
    for wilds, found in _rates(side, "group_wilds"):
        yield found._replace(label=counted(wilds, "wild") if wilds else "No wild").at(wilds=wilds)


def meld_lengths(side: Subject) -> Iterator[Figure]:
    for kind in ("group", "run"):
        for length, found in _rates(side, f"{kind}_length"):
            label = f"{kind.capitalize()}s of {length}"
            yield found._replace(label=label).at(kind=kind, length=length)


def group_shapes(side: Subject) -> Iterator[Figure]:
    for shape, found in _rates(side, "group_shape"):
        rank, length = divmod(shape, SHAPE)
        label = f"{_rank_name(rank)}, {length} cards"
        yield found._replace(label=label).at(rank=rank, length=length)


def wild_melds(side: Subject) -> Iterator[Figure]:
    for length, found in _rates(side, "wild_length"):
        yield found._replace(label=f"{length} wilds").at(length=length)


def run_suits(side: Subject) -> Iterator[Figure]:
    for suit, found in _rates(side, "run_suit"):
        yield found._replace(label=_SUITS[suit]).at(suit=_SUITS[suit][0])


def run_spans(side: Subject) -> Iterator[Figure]:
    for shape, found in _rates(side, "run_shape"):
        rank, length = divmod(shape, SHAPE)
        label = f"{RANK_NAMES[rank]} to {RANK_NAMES[rank + length - 1]}"
        yield found._replace(label=label).at(rank=rank, length=length)


def ways_to_capture(rules: Rules) -> dict[str, str]:
    """The values of the captures' `by` column that these rules allow."""
    ways = {
        "pair": ("with a pair", True),
        "run": ("with a run", rules.runs and rules.capture_with_run),
        "wild": (
            "with a wild",
            not (rules.always_frozen or rules.unfrozen_needs_pair) and rules.max_wilds > 0,
        ),
        "add": ("by adding to a meld", not rules.always_frozen),
    }
    return {way: words for way, (words, allowed) in ways.items() if allowed}


def capture_count(side: Subject) -> Figure:
    return figure("captures", "Captures a deal", RATE, side.moments("captures"))


def captures(side: Subject) -> Iterator[Figure]:
    ways = ways_to_capture(side.rules)
    yield capture_count(side)
    for way, words in ways.items():
        yield figure(f"by_{way}", f"Captures {words}", RATE, side.moments(f"by_{way}"))
    yield figure("any_captures", "Captures at least once", SHARE, side.moments("any_captures"))
    yield figure("size", "Cards in a capture", "cards", side.moments("captured_cards/captures"))
    for way, words in ways.items():
        sizes = side.moments(f"cards_by_{way}/by_{way}")
        yield figure(f"size_by_{way}", f"Cards in a capture {words}", "cards", sizes)
    yield figure("points", "Points captured a deal", "points", side.moments("captured_points"))


def capture_sizes(side: Subject) -> Iterator[Figure]:
    for size, found in _rates(side, "capture_size"):
        yield found._replace(label=counted(size, "card")).at(size=size)
