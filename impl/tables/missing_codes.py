"""Numbers that stand for a missing cell, such as −999. Read as values, they would decide the ranking."""

import numpy as np
import polars as pl

from impl.arrays import Floats
from impl.tables.cells import as_numbers, is_among
from impl.tables.grid import Grid
from impl.tables.options import TableOptions
from impl.tables.scaling import parse_scale
from theory import InputError

_DIGITS = [
    *("9" * n + end for n in range(2, 11) for end in ("", ".9", ".99", ".999")),
    *("9" * n + end for n in range(2, 9) for end in "078"),
    *(digit * n for digit in "678" for n in range(3, 10)),
    *(str(2**bits - less) for bits in (15, 16, 31, 32, 63) for less in (0, 1)),
]
# Of either sign, and also as single precision keeps them, where it has the digits.
_CUSTOMARY = {*map(float, _DIGITS), *(float(np.float32(digits)) for digits in _DIGITS if len(digits) <= 7)}
HUGE = 1e20  # fill values, such as netCDF's 9.97e36
REPEATS = 3  # of any other value, before it can be a code
FEWEST_OTHERS = 10  # distinct values in its column, or repeats are to be expected
# How far a value must lie from all the others, as a share of their range.
GAP_IF_CUSTOMARY_AND_REPEATED, GAP_IF_CUSTOMARY, GAP = 0.25, 1.0, 2.0


def refuse_missing_codes(grid: Grid, options: TableOptions) -> None:
    real, outcomes, K = as_numbers(options.not_na), grid.outcomes, len(grid.experts)
    for k, column in enumerate([*grid.values.T, *([] if outcomes is None else [outcomes])]):
        for value in map(float, (np.fmin.reduce(column), np.fmax.reduce(column))):
            if not np.isfinite(value) or (real and is_among(np.array(value), real)):
                continue
            if outcomes is None:
                # Losses do repeat, and a range that the user gave vouches for all that is in it.
                coded = (
                    _is_customary(value)
                    and not _is_in_range(value, options.scale)
                    and _stands_apart(value, column, column[:0])
                )
            else:
                beside = outcomes[:, None] if k < K else grid.values
                coded = _stands_apart(value, column, outcomes if k < K else column[:0])
                coded = coded and not _is_borne_out(value, column, beside)
            if coded:
                raise _refusal(grid, k, column, value)


def _is_customary(value: float) -> bool:
    return abs(value) >= HUGE or abs(value) in _CUSTOMARY


def _is_in_range(value: float, asked: str | None) -> bool:
    if asked is None or asked == "auto":
        return False
    scale = parse_scale(asked)
    return scale.half is None and scale.low <= value <= scale.high


def _stands_apart(value: float, column: Floats, outcomes: Floats) -> bool:
    """From the rest of its column, of which it is the least or the most, and from the outcomes."""
    customary, repeats = _is_customary(value), np.count_nonzero(column == value)
    if not customary and repeats < REPEATS:
        return False
    own = _ordinary(column[column != value])
    if not customary and len(np.unique(own[:10_000])) < FEWEST_OTHERS:
        return False
    outcomes = _ordinary(outcomes)
    # A row may have the code in every column, and then the outcome vouches for nothing.
    others = np.concatenate([own, outcomes[outcomes != value] if value < 0 else outcomes])
    if not len(others):
        return False
    low, high = others.min(), others.max()
    if 0 < low / 2 < value < 2 * high or 2 * low < value < high / 2 < 0:
        return False  # it is of their size, as a price of 99 may be
    if value <= -1 and low >= 0 and (customary or value % 1 == 0):
        return True  # the one negative value among amounts
    least = GAP
    if customary or (value == 0 and len(outcomes)):  # outcomes drop to 0 more readily than forecasts do
        least = GAP_IF_CUSTOMARY_AND_REPEATED if repeats > 1 else GAP_IF_CUSTOMARY
    return bool(max(low - value, value - high) > least * (high - low))


def _is_borne_out(value: float, column: Floats, beside: Floats) -> bool:
    """By the outcomes, or for an outcome by its forecasts, as no sales are on a day when the shop is shut."""
    if _is_customary(value):
        return False
    then, usual = beside[column == value], np.nanmedian(column[column != value])
    within_reach = np.any((beside < 0) & (beside > value)) and value > -GAP * np.nanmax(column)
    return bool(within_reach or np.mean(np.abs(then - value) < np.abs(then - usual)) > 0.5)


def _ordinary(values: Floats) -> Floats:
    """One code must not hide another."""
    values = values[np.abs(values) < HUGE]
    return values[~pl.Series(np.abs(values)).is_in(list(_CUSTOMARY)).to_numpy()]


def _refusal(grid: Grid, k: int, column: Floats, value: float) -> InputError:
    rounds = np.flatnonzero(column == value)
    first, count = int(rounds[0]), len(rounds)
    place = (
        grid.place(first, k)
        if k < len(grid.experts)
        else f"the outcome of {grid.sheet.place(int(grid.rows[first].max()))}"
    )
    single = value % 1 != 0 and float(np.float32(value)) == value
    text = (str(np.float32(value)) if single else repr(value)).removesuffix(".0")
    given = f"={text}" if text.startswith("-") and "e" in text else f" {text}"  # or it would pass for a flag
    return InputError(
        f"{place}: {text} stands apart from the other values, and looks like a code for missing "
        f"({count:,} in its column). Give --na{given} if it is one, or --not-na{given} if it is a real value"
    )
