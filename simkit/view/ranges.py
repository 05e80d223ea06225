"""How a strategy declares the range of a parameter."""

from typing import NamedTuple


class Between(NamedTuple):
    """A parameter's range and meaning: `caution: Annotated[float, Between(0, 10)] = 2.0`."""

    low: float
    high: float
    meaning: str = ""
