"""Numbers, switches and names, as users type them."""

import re
from collections.abc import Iterable

from simkit.errors import InputError
from simkit.inputs.messages import listed, quoted

MAX_COUNT = 10**12 - 1

_NUMBER = re.compile(
    r"(?P<digits>[+-]?(?:[1-9]\d{0,2}(?:[,'\s]\d{3})+|\d+(?:_\d+)*)(?:\.\d+)?(?:e\+?\d{1,2})?)"
    r"\s?(?P<scale>[kmbg]?)",
    re.IGNORECASE,
)
_SCALES = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9, "g": 10**9}
_SWITCHES = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}


def parse_integer(value: object) -> int:
    """A whole number, or one typed as `1500`, `1,500`, `1_500`, `1.5e3` or `1.5k`."""
    if type(value) is int:
        if value.bit_length() > 128:
            raise InputError("the number is far too large")
        return value
    text = unquoted(value).replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(\.\d{3})+", text):
        raise InputError(
            f"{quoted(value)} can be read in two ways: for thousands, write {text.replace('.', '')}"
        )
    match = _NUMBER.fullmatch(text) if len(text) <= 40 else None
    if match:
        from decimal import Decimal  # `--help` needs none

        numerator, denominator = Decimal(re.sub(r"[,'\s]", "", match["digits"])).as_integer_ratio()
        number, rest = divmod(numerator * _SCALES[match["scale"].lower()], denominator)
        if not rest:
            return number
    raise InputError(f"{quoted(value)} is not a whole number")


def parse_integers(value: object) -> tuple[int, ...]:
    """A list of whole numbers, or one typed as `0,1500`, `[0, 1,500]`, `0 1500` or `0; 1500`."""
    if isinstance(value, list | tuple):
        return tuple(parse_integer(item) for item in value)
    text = unquoted(value).strip("[]()").strip().removesuffix(",")
    # Where spaces or semicolons part the numbers, a bare comma may mark thousands.
    spaced = re.search(r"[;\s]", text)
    commas = r"(?<!\d),|,(?!\d{3}\b)|(?<=\d{4}),|(?<=\b0)," if spaced else ","
    items = re.split(f"{commas}|;", text)
    if len(items) == 1:
        items = text.split()
    if any(re.fullmatch(r"0\d\d", item.strip()) for item in items):
        raise InputError(
            f"{quoted(value)} can be read in two ways: write its numbers with no thousands marks"
        )
    return tuple(parse_integer(item) for item in items)


def parse_count(value: object) -> int:
    """How many of something, at least 1: `1000000`, `1_000_000`, `1,000,000`, `1e6` or `1M`."""
    count = parse_integer(value)
    if not 1 <= count <= MAX_COUNT:
        raise InputError(f"a count must be from 1 to {MAX_COUNT:,}, not {quoted(value)}")
    return count


def parse_boolean(value: object) -> bool:
    """A switch, typed in any case as true or false, yes or no, on or off, 1 or 0."""
    switch = _SWITCHES.get(unquoted(value).lower())
    if switch is None:
        raise InputError(f"{quoted(value)} is neither true nor false")
    return switch


def parse_name(value: object, names: Iterable[str], what: str) -> str:
    """The one of `names` that is meant, in any case and with `-` or a space for `_`."""
    known = list(names)
    name = plain_name(value)
    for each in known:
        if name in (each, each.replace("-", "_")):
            return each
    import difflib  # only for an error, since every start loads this file

    nearest = difflib.get_close_matches(name[:80], known, n=1)
    hint = f"did you mean {nearest[0]}?" if nearest else f"choose from {listed(known)}"
    raise InputError(f"unknown {what} {quoted(value)}: {hint}")


def plain_name(value: object) -> str:
    """A name in the spelling that the program uses: `Hand-size` is `hand_size`."""
    if isinstance(value, str) and value.isidentifier():
        return value.lower()
    return re.sub(r"[\s-]+", "_", unquoted(value).lower())


def unquoted(value: object) -> str:
    """The value as text, without the spaces and quotation marks around it."""
    text = quoted(value) if value is None or isinstance(value, int | list | dict) else str(value)
    return text.strip().strip("\"'\u2018\u2019\u201c\u201d\u201e").strip()
