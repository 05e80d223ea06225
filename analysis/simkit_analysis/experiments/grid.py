"""The values that a sweep tries, as people type them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice

from simkit.errors import InputError
from simkit.inputs.messages import quoted

MAX_SETTINGS = 400

_NUMBER = r"[+-]?(?:\d{1,12}(?:\.\d{1,12})?|\.\d{1,12})"
_RANGE = re.compile(rf"({_NUMBER})\s*(?:\.\.|[-:])\s*({_NUMBER})(?:\s*(?:\.\.|:)\s*({_NUMBER}))?")
_ITEM = re.compile(r"(?:\[[^\[\]]*\]|[^,])+")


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


def setting_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _typed(text: str) -> Iterable[str]:
    items = text.split(";") if ";" in text else _ITEM.findall(text)
    for item in filter(None, map(str.strip, items)):
        if ";" not in text and re.match(r"0\d\d", item):
            raise InputError(
                f"{quoted(text)} can be read in two ways: write its numbers with no thousands marks"
            )
        if span := _RANGE.fullmatch(item.replace("_", "").replace(",", "")):
            yield from _steps(item, *(Decimal(number) for number in span.groups("1")))
        else:
            yield item


def _steps(text: str, first: Decimal, last: Decimal, step: Decimal) -> Iterable[str]:
    if last < first or step <= 0:
        raise InputError(f"the range {quoted(text)} must rise, as in 0..4 or 100..500:100")
    if last > first and step > last - first:
        raise InputError(f"the range {quoted(text)} needs a smaller step, as in 0..0.5:0.1")
    return (f"{(first + n * step).normalize():f}" for n in range(int((last - first) / step) + 1))
