"""Strategy cards: parts that are lines of "so many points if", with conditions on facts."""

import functools
import json
import math
import re
from collections.abc import Iterator, Mapping
from itertools import groupby, product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from simkit.errors import InputError
from simkit.inputs.messages import listed, naming, quoted
from simkit.inputs.values import parse_integer
from simkit.policies.parameters import Parameter
from simkit.policies.policy import Part
from simkit.strategies.library import CARD

if TYPE_CHECKING:
    import polars as pl

MAX_LINES = 30  # in a part
MAX_POINTS = 1000  # of a line, either way
USUAL_POINTS = 20  # the range within which they can at least be set and tuned
MAX_CASES = 5_000_000  # combinations of values, in a piece of a condition between two `and`s

Clause = dict[str, tuple[int, int]]
"""The least and the most for some facts. The clauses of one condition never hold together."""


def is_card(part: Part) -> bool:
    return part.name == CARD and not part.sources


def card_part(role: str, lines: Mapping[str, int]) -> Part:
    """The part with these points for these conditions."""
    points = {f"{role}_{number}": each for number, each in enumerate(lines.values(), 1)}
    return Part(CARD, dict(points), conditions=tuple(lines))


def lines_of(role: str, part: Part) -> dict[str, int]:
    """A card's points by their conditions."""
    numbered = enumerate(part.conditions, 1)
    return {text: int(part.parameters.get(f"{role}_{number}", 0)) for number, text in numbered}


def read_card(role: str, table: Mapping[str, object], text: str) -> Part:
    """The part in a table of a policy file. A slip is named with its line in the file's text."""
    if len(table) > MAX_LINES:
        raise InputError(f"[{role}] has {len(table):,} lines, and the limit is {MAX_LINES}")
    lines = {}
    for condition, points in table.items():
        with naming(_place_of(role, condition, text)):
            if isinstance(points, dict) or "=" in str(points):
                raise InputError('put the condition in quotes, as in "held = 1" = 4')
            lines[condition] = parse_integer(points)
            if abs(lines[condition]) > MAX_POINTS:
                raise InputError(f"a line's points must be within ±{MAX_POINTS:,}")
            clauses_of(role, condition)
    scorer_of_card(role, part := card_part(role, lines))
    return part


def _place_of(role: str, condition: str, text: str) -> str:
    heading, key = "", re.compile(rf"""\s*(["']?){re.escape(condition)}\1\s*[=.]""")
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("["):
            heading = line.lower()
        elif role in heading and key.match(line):
            return f"line {number}"
    return f"[{role}]"


def card_text(role: str, part: Part) -> str:
    """A card's part as a table of a policy file."""
    lines = (f"{json.dumps(text)} = {points}" for text, points in lines_of(role, part).items())
    return "\n".join([f"[{role}]", *lines])


def parameters_of_card(role: str, part: Part) -> dict[str, Parameter]:
    """The points of each line, named as in `discard_1`."""
    lines = lines_of(role, part)
    most = min(max(USUAL_POINTS, *(2 * abs(points) for points in lines.values()), 0), MAX_POINTS)
    return {
        f"{role}_{number}": Parameter(int, points, -most, most, points, f"points if {condition}")
        for number, (condition, points) in enumerate(lines.items(), 1)
    }


@functools.lru_cache(maxsize=4096)
def clauses_of(role: str, condition: str) -> list[Clause]:
    """Read a condition on the facts that are known in a part of the turn."""
    import polars as pl

    from simkit.expressions.reading import read_condition
    from simkit.strategies.blitz.facts import FACTS

    kinds = {name: pl.Boolean() if fact.is_switch else pl.Int64() for name, fact in FACTS.items()}
    read = read_condition(condition, kinds, "fact")
    for fact in (FACTS[name] for name in read.columns if role not in FACTS[name].parts):
        raise InputError(f"{fact.name} is a fact of the {listed(fact.parts)}, not of the {role}")
    clauses: list[Clause] = [{}]
    for piece in _joined_by_and(read.expr.meta.pop()[0] if read.columns else read.expr):
        both = (_intersection(*pair) for pair in product(clauses, _clauses_by_trying(piece)))
        clauses = _few([clause for clause in both if clause is not None])
    if not clauses:
        raise InputError(f"{quoted(condition)} can never hold")
    return clauses


def _few(clauses: list[Clause]) -> list[Clause]:
    from simkit.strategies.blitz.lines import MAX_CLAUSES

    if len(clauses) > MAX_CLAUSES:
        raise InputError(
            f"that makes over {MAX_CLAUSES} cases. Use less of `or`, `!=` and sums of facts"
        )
    return clauses


def _joined_by_and(expr: "pl.Expr") -> Iterator["pl.Expr"]:
    """The pieces of a condition, which are tried apart since each has few facts."""
    match expr.meta.pop():
        case [one, other] if expr.meta.eq(one & other) or expr.meta.eq(other & one):
            yield from _joined_by_and(one)
            yield from _joined_by_and(other)
        case _:
            yield expr


def _intersection(one: Clause, other: Clause) -> Clause | None:
    both = one | other
    for name in one.keys() & other.keys():
        both[name] = max(one[name][0], other[name][0]), min(one[name][1], other[name][1])
    return both if all(low <= high for low, high in both.values()) else None


def _clauses_by_trying(expr: "pl.Expr") -> list[Clause]:
    """Work a condition out for every combination of its facts' values."""
    import polars as pl

    from simkit.strategies.blitz.facts import FACTS

    facts = [FACTS[name] for name in sorted(set(expr.meta.root_names()))]
    shape = [fact.high - fact.low + 1 for fact in facts]
    if math.prod(shape) > MAX_CASES:
        names = listed([fact.name for fact in facts], "and")
        raise InputError(f"{names} are too many facts for one comparison or `or`. Split the line")
    values = np.indices(shape, np.int16).reshape(len(shape), math.prod(shape))
    frame = pl.DataFrame(
        pl.Series(fact.name, column + fact.low).cast(pl.Boolean if fact.is_switch else pl.Int64)
        for fact, column in zip(facts, values, strict=True)
    )
    holds = frame.select(expr.fill_null(False)).to_series().to_numpy().reshape(shape)
    return _boxes(holds, [(fact.name, fact.low) for fact in facts])


def _boxes(holds: NDArray[np.bool_], axes: list[tuple[str, int]]) -> list[Clause]:
    """Cut a table of truth into clauses, where it changes along each axis in turn."""
    if holds.all() or not holds.any():
        return [{}] * int(holds.all())
    (name, low), clauses = axes[0], list[Clause]()
    for _, group in groupby(range(len(holds)), lambda at: holds[at].tobytes()):
        places = list(group)
        ends = {name: (low + places[0], low + places[-1])}
        clauses = _few(clauses + [ends | rest for rest in _boxes(holds[places[0]], axes[1:])])
    return clauses


def scorer_of_card(role: str, part: Part) -> list[Any]:
    """A scorer for a card's part, and the lines that it points to."""
    from simkit.engine.pack.rng import as_signed
    from simkit.strategies.blitz.choosing import Scorer
    from simkit.strategies.blitz.facts import FACTS, OPTION_PLACES, PLACES
    from simkit.strategies.blitz.lines import Lines

    by_line = lines_of(role, part).items()
    cases = [(clause, points) for text, points in by_line for clause in clauses_of(role, text)]
    with naming(f"[{role}]"):
        _few([clause for clause, _ in cases])
    scorer, lines = Scorer.new(), Lines.new()
    record: Any = lines
    lows, highs = record.lows.reshape(PLACES, -1), record.highs.reshape(PLACES, -1)
    lows[:], highs[:] = np.iinfo(np.int16).min, np.iinfo(np.int16).max
    for number, (clause, points) in enumerate(cases):
        record.points[number] = points
        for name, ends in clause.items():
            place = FACTS[name].place
            lows[place, number], highs[place, number] = ends
            if FACTS[name].of_situation:
                lines.situation_facts |= 1 << place - OPTION_PLACES
            else:
                record.asked[number] |= 1 << place
                lines.option_facts |= 1 << place
    lines.clauses, scorer.lines = as_signed((1 << len(cases)) - 1), lines.pointer
    return [scorer, lines]
