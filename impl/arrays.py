"""Array types, and the check that every table of losses passes on its way in."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from theory import InputError

Floats = NDArray[np.float64]
Integers = NDArray[np.signedinteger[Any]]
Plays = NDArray[Any]  # a row of probabilities for each round, or an arm for each round

_BITS_OF_ONE = np.float64(1).view(np.uint64)


def counter(start: int = 0) -> Integers:
    """A number that a NamedTuple can change."""
    return np.full(1, start, dtype=np.int64)


def compilable(table: Floats) -> Floats:
    """numba would compile a second time for a table that is read-only, or not in C order."""
    return (
        table if table.flags.carray and table.dtype == np.float64 else np.array(table, np.float64, order="C")
    )


def number_table(values: ArrayLike, what: str, column: str = "arm") -> Floats:
    """A C-ordered float table with a row per round."""
    try:
        table = np.asarray(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{what} must be a table of numbers: {_first_flaw(values, column) or error}"
        ) from None
    if table.ndim != 2 or table.size == 0:
        raise InputError(
            f"{what} must have a row per round and a column per {column}, not shape {table.shape}"
        )
    return table


def unit_table(values: ArrayLike, what: str, first_round: int = 1) -> Floats:
    """A C-ordered float table with a row per round and every cell in [0, 1]."""
    table = number_table(values, what)
    # As unsigned bits, NaN and negatives (−0.0 too) lie above 1, so one pass clears most good tables.
    if table.view(np.uint64).max() > _BITS_OF_ONE and not (table.min() >= 0 and table.max() <= 1):
        row, arm = np.argwhere(~((table >= 0) & (table <= 1)))[0]
        raise InputError(
            f"{what} must lie in [0, 1], but round {first_round + row}, arm {arm} has {table[row, arm]}"
        )
    return table


def _first_flaw(rows: Any, column: str) -> str | None:
    if not isinstance(rows, list | tuple):
        return None
    for number, row in enumerate(rows, 1):
        if np.size(row) != np.size(rows[0]):
            return f"round {number} has {np.size(row)} {column}s, and round 1 has {np.size(rows[0])}"
    return None


def first_difference(one: Plays, other: Plays, tolerance: float) -> int | None:
    """The first round, counted from 0, in which two runs of equal length play differently."""
    differing = np.argwhere(np.abs(one - other) > tolerance)
    return int(differing[0, 0]) if len(differing) else None
