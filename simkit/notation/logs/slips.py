"""The good turns of a log that has a slip in a later one."""

from bisect import bisect_left
from collections.abc import Mapping

from msgspec.structs import replace

from simkit.errors import InputError
from simkit.inputs.values import plain_name
from simkit.notation.logs.checking import IllegalDealError
from simkit.notation.logs.reading import DealLog, parse_log
from simkit.notation.logs.score_sheet import check_scores
from simkit.notation.logs.seat_logs import tables_seen


def readable_part(data: object) -> DealLog | None:
    """A malformed log as far as its turns can be read, if any can."""
    if not isinstance(data, Mapping):
        return None
    head = {key: data[key] for key in data if plain_name(key) not in ("turns", "end", "scores")}
    turns = next((data[key] for key in data if plain_name(key) == "turns"), None)
    if not isinstance(turns, list):
        return None

    def first(count: int) -> DealLog | None:
        try:
            return parse_log(head | {"turns": turns[:count]})
        except InputError:
            return None

    count = bisect_left(range(1, len(turns) + 1), True, key=lambda count: first(count) is None)
    return first(count) if count else None


def legal_part(log: DealLog) -> tuple[DealLog, InputError | None]:
    """The log without its first illegal turn and what follows, or without false scores.

    The fault comes with it, and is raised if no turn is good.
    """
    try:
        *_, table = tables_seen(log)
    except IllegalDealError as fault:
        if not fault.turn:
            raise
        return replace(log, turns=log.turns[: fault.turn], end=None, scores=None), fault
    try:
        check_scores(log, table)
    except InputError as fault:
        return replace(log, scores=None), fault
    return log, None
