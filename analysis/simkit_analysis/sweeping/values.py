"""The values that a sweep tries, as people type them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import chain, islice, pairwise

from simkit.errors import InputError
from simkit.inputs.messages import quoted
from simkit.inputs.values import parse_integer

MAX_SETTINGS = 400
MAX_LENGTH = 20_000

_NUMBER = r"[+-]?(?:\d++(?:\.\d++)?|\.\d++)(?:e\+?\d{1,2})?[kmb]?"
_RANGE = re.compile(rf"({_NUMBER})\s*(?:\.\.|[-:])\s*({_NUMBER})(?:\s*(?:\.\.|:)\s*({_NUMBER}))?")
_ITEM = re.compile(r"(?:\[[^\[\]]*+\]|[^,])++")


def values_of(given: str | Iterable[object]) -> list[object]:
    """A list of values, or text such as `0,2,4`, `0..4`, `100..500:100` or `[15,50],[30,60]`.

    With semicolons between the values, commas may mark thousands.
    """
    values = list(islice(_typed(given) if isinstance(given, str) else given, MAX_SETTINGS + 1))
    if not values:
        raise InputError("there are no values to try")
    if len(values) > MAX_SETTINGS:
        raise InputError(f"too many values: a sweep has at most {MAX_SETTINGS} settings")
    return values


def typed_values(items: list[str]) -> str:
    """The text from which `values_of` reads these."""
    return (";" if _may_mark_thousands(items) else ",").join(items)


def _typed(text: str) -> Iterable[str]:
    if len(text) > MAX_LENGTH:
        raise InputError(f"the values are longer than the limit of {MAX_LENGTH:,} characters")
    items = [
        item
        for item in map(str.strip, text.split(";") if ";" in text else _ITEM.findall(text))
        if item
    ]
    if ";" not in text and _may_mark_thousands(items):
        raise InputError(
            f"{quoted(text)} can be read in two ways: write its numbers with no thousands marks, "
            "or put semicolons between them"
        )
    for item in items:
        plain = re.sub(r"[_,]", "", item).lower().replace("\N{MINUS SIGN}", "-").replace("–", "-")
        if span := _RANGE.fullmatch(plain):
            yield from _steps(item, *map(_number, span.groups("1")))
        else:
            yield item


def _may_mark_thousands(items: list[str]) -> bool:
    """Whether the commas between these items may mark thousands.

    `50,100,200` is in order, so it is what it seems.
    """
    if any(re.match(r"0\d\d", item) for item in items):
        return True
    joins = [
        (re.search(r"(?<![\d.])[1-9]\d?$|\.\.[1-9]\d?$", a), re.match(r"\d{3}(?!\d)", b))
        for a, b in pairwise(items)
    ]
    if not any(end and start for end, start in joins):
        return False
    ends = (re.findall(r"(?<!\d)-?\d{1,20}", item.partition(":")[0]) for item in items)
    numbers = [int(number) for number in chain(*ends)]
    return any(low >= high for low, high in pairwise(numbers))


def _number(text: str) -> Decimal:
    return Decimal(parse_integer(text) if text[-1] in "kmb" or len(text) > 25 else text)


def _steps(text: str, first: Decimal, last: Decimal, step: Decimal) -> Iterable[str]:
    if last < first or step <= 0:
        raise InputError(f"the range {quoted(text)} must rise, as in 0..4 or 100..500:100")
    if last > first and step > last - first:
        raise InputError(f"the range {quoted(text)} needs a smaller step, as in 0..0.5:0.1")
    if (last - first) / step >= MAX_SETTINGS:
        raise InputError(f"too many values: a sweep has at most {MAX_SETTINGS} settings")
    return (f"{(first + n * step).normalize():f}" for n in range(int((last - first) / step) + 1))
