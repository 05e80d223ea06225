"""Numba's complaints about a user's function, put so that they need no knowledge of Numba."""

import difflib
import linecache
import re
from typing import Any

from simkit.policies.policy import Part
from simkit.policies.user.files import path_of
from simkit.view import View

_PLAINLY = (
    (r"(view\.\w+: .+)", r"\1"),
    (r">>> getitem\((numbers|ranks),", "the view's lists work with `for`, `in` and `len`, not []"),
    (r">>> getitem\(Tuple", "to index a tuple, make its items all ints or all floats"),
    (r">>> \w+\(.*BoundFunction", "a method of the view is used without its brackets"),
    (
        r"Invalid use of (int64|float64|bool|numbers|ranks) with",
        "this is a value: drop its brackets",
    ),
    (r"Untyped global name 'card_name'", "`card_name` works only with --uncompiled"),
    (r"yield in a closure", "write the generator as a `for` loop, or put it in [ ]"),
    (
        r"Cannot determine Numba type of <class '(dict|list|set)|reflected (list|set)",
        "a global list, dict or set can't be compiled: make it a tuple or a NumPy array",
    ),
    (
        r"Cannot cast (\S+) to int64",
        r"a whole number is needed here, not \1. Cards and ranks are numbers",
    ),
    (r">>> (\w+)\((.*)\)", r"`\1` can't take (\2)"),
)


def explain(error: Exception, role: str, function: Any, part: Part) -> str:
    """Numba's long complaint, cut down to the user's line and the cause."""
    text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    files = "|".join(re.escape(path_of(part, name)) for name in part.sources)
    place = re.search(rf"({files})(?: \(|\", line )(\d+)", text)
    noise = r"Failed in nopython|During:|File \"|Pass |\s*$"
    cause = next((row for row in text.splitlines() if not re.match(noise, row)), repr(error))
    cause = next(
        (
            match.expand(plain)
            for numba_says, plain in _PLAINLY
            if (match := re.search(numba_says, text))
        ),
        cause,
    )
    path, number = (place[1], int(place[2])) if place else _place_by_name(cause, function, part)
    if not place and re.search(r"class 'int'|function mul", text) and "BoundFunction" not in text:
        cause = f"`{role}` must return a number on every path"
    source = linecache.getline(path, number).strip()
    if unknown := re.search(r"Unknown attribute '(\w+)' of type View\b(?!\.)", text):
        nearest = difflib.get_close_matches(unknown[1], dir(View), n=1)
        hint = f"Did you mean view.{nearest[0]}?" if nearest else "See `simkit policies view`."
        return f"{path}, line {number}:\n    {source}\nThe view has no `{unknown[1]}`. {hint}"
    return (
        f"{path}, line {number}:\n    {source}\nThis does not compile: {cause[:400]}\n"
        "Compiled code can use numbers, tuples, NumPy arrays, `math`, the view and its own "
        "functions. --uncompiled runs any Python, slowly."
    )


def _place_by_name(cause: str, function: Any, part: Part) -> tuple[str, int]:
    """Numba gives no line for an undefined name or an assignment to the view."""
    if found := re.search(r"name '(\w+)' is not defined|lowering View(\.\w+) =", cause):
        pattern = rf"^[^#]*\b{found[1]}\b" if found[1] else rf"{re.escape(found[2])}\s*\S?=[^=]"
        for name, source in part.sources.items():
            for number, line in enumerate(source.splitlines(), 1):
                if re.search(pattern, line):
                    return path_of(part, name), number
    return function.__code__.co_filename, function.__code__.co_firstlineno
