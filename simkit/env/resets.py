"""The seeds and the choice of tables that a caller gives to a reset."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simkit.errors import InputError
from simkit.inputs.messages import counted, naming, quoted
from simkit.runs.request.spec import check_seed, choose_seed

Seeds = int | Sequence[int | None] | NDArray[Any] | None


def seed_from(value: Any) -> int:
    """The seed given, or a new one for None."""
    with naming("The seed"):
        seed = choose_seed(value)
    check_seed(seed)
    return seed


def optional_seed(value: Any) -> int | None:
    return None if value is None else seed_from(value)


def seeds_from(value: Seeds, tables: int) -> int | list[int | None] | None:
    """One seed for all the tables, or a list with one for each."""
    given: Any = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(given, list | tuple | range):
        return optional_seed(given)
    if len(given) != tables:
        raise InputError(
            f"A list of seeds needs one for each table: {counted(tables, 'seed')}, "
            f"not {len(given):,}."
        )
    return [optional_seed(each) for each in given]


def chosen_tables(mask: ArrayLike, tables: int) -> NDArray[np.bool_]:
    """The mask of the tables to reset. A list of numbers would mean others, and is refused."""
    given = np.full(tables, mask) if isinstance(mask, bool | np.bool_) else np.asarray(mask)
    if given.shape != (tables,) or not np.isin(given, (False, True)).all():
        raise InputError(
            f"reset_mask needs True or False for each table, {tables:,} in all, not {quoted(mask)}."
        )
    return given.astype(bool)
