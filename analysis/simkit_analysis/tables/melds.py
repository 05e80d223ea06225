"""Tables of melds, as they lie on the table at the end of a deal, and of captures."""

from collections.abc import Iterator

from simkit.cards import ACE, BLACK_THREE, QUEEN, RANK_NAMES, SUIT_NAMES, SUIT_WORDS
from simkit.counting.measures import SHAPE
from simkit.inputs.messages import counted
from simkit.rules.ruleset import Rules
from simkit_analysis import charts
from simkit_analysis.tables.figures import RATE, SHARE, Figure, figure, rates
from simkit_analysis.tables.subjects import Subject
from simkit_analysis.tables.topics import Chapter, Headline, Plot

MELDS, PILE = Chapter("Melds"), Chapter("The pile")


def meld_counts(side: Subject) -> Iterator[Figure]:
    yield figure("groups", "Groups a deal", RATE, side.moments("groups"))
    if side.rules.runs:
        yield figure("runs", "Runs a deal", RATE, side.moments("runs"))
    if side.rules.wild_melds:
        yield figure("wild_melds", "Wild melds a deal", RATE, side.moments("wild_melds"))


def _rank_name(rank: int) -> str:
    return "Black 3" if rank == BLACK_THREE else RANK_NAMES[rank]


@MELDS.topic(
    "A side’s melds",
    "each_side",
    "open",
    "Melds are counted at the end of the deal. A started meld is finished if it ends up "
    "in a canasta.",
)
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


@MELDS.topic(
    "Groups a deal, by rank and length",
    place="file",
    plot=Plot(
        "A side’s groups, by rank and length",
        lambda rows: charts.shapes(rows, ACE, "Rank", "Groups"),
        Headline("A side ends a deal with {} groups", "melds", "groups"),
        "A blank was never seen. The CSV table has the intervals.",
    ),
)
def group_shapes(side: Subject) -> Iterator[Figure]:
    for shape, found in rates(side, "group_shape"):
        rank, length = divmod(shape, SHAPE)
        label = f"{_rank_name(rank)}, {length} cards"
        yield found._replace(label=label).at(rank=rank, length=length)


@MELDS.topic(
    "Runs a deal, by span",
    plot=Plot(
        "A side’s runs, by lowest card and length",
        lambda rows: charts.shapes(rows, QUEEN, "Lowest card", "Runs"),
        Headline("A side ends a deal with {} runs", "melds", "runs"),
    ),
)
def run_spans(side: Subject) -> Iterator[Figure]:
    for shape, found in rates(side, "run_shape"):
        rank, length = divmod(shape, SHAPE)
        label = f"{RANK_NAMES[rank]} to {RANK_NAMES[rank + length - 1]}"
        yield found._replace(label=label).at(rank=rank, length=length)


@MELDS.topic(
    "Wild melds a deal, by length",
    plot=Plot(
        "A side’s wild melds, by length",
        lambda rows: charts.bars(rows, "length", "Wilds in the meld at the end", "Wild melds", 3),
        Headline("A side makes {} wild canastas a deal", "bonuses", "wild_canastas"),
        "Only a wild meld of full length earns its bonus.",
    ),
)
def wild_melds(side: Subject) -> Iterator[Figure]:
    for length, found in rates(side, "wild_length"):
        yield found._replace(label=f"{length} wilds").at(length=length)


@MELDS.topic("Melds a deal, by length")
def meld_lengths(side: Subject) -> Iterator[Figure]:
    for kind in ("group", "run"):
        for length, found in rates(side, f"{kind}_length"):
            label = f"{kind.capitalize()}s of {length}"
            yield found._replace(label=label).at(kind=kind, length=length)


@MELDS.topic("Groups a deal, by rank")
def group_ranks(side: Subject) -> Iterator[Figure]:
    for rank, found in rates(side, "group_rank"):
        yield found._replace(label=_rank_name(rank)).at(rank=rank)


@MELDS.topic("Groups a deal, by wilds")
def group_wilds(side: Subject) -> Iterator[Figure]:
    for wilds, found in rates(side, "group_wilds"):
        yield found._replace(label=counted(wilds, "wild") if wilds else "No wild").at(wilds=wilds)


@MELDS.topic("Runs a deal, by suit")
def run_suits(side: Subject) -> Iterator[Figure]:
    for suit, found in rates(side, "run_suit"):
        yield found._replace(label=SUIT_WORDS[suit].capitalize()).at(suit=SUIT_NAMES[suit])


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


@PILE.topic("A side’s captures", "each_side", "open")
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


@PILE.topic(
    "Captures a deal, by size",
    place="file",
    plot=Plot(
        "A side’s captures, by size",
        lambda rows: charts.bars(rows, "size", "Cards in the pile", "Captures"),
        Headline("A captured pile holds {} cards", "captures", "size"),
    ),
)
def capture_sizes(side: Subject) -> Iterator[Figure]:
    for size, found in rates(side, "capture_size"):
        yield found._replace(label=counted(size, "card")).at(size=size)
