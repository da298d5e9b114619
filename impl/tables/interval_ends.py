"""The ends of prediction intervals, and other quantiles than the one that is asked for.

A name alone does not settle it, since model_high and arima_p1 may be forecasters. The values must agree.
"""

import itertools
import math
from collections import defaultdict
from dataclasses import replace

import numpy as np

from impl.arrays import Floats
from impl.forecast_loss import LARGEST
from impl.tables.covariates import FEWEST_ROWS, not_forecasts, spread_out
from impl.tables.grid import Grid
from impl.tables.interval_names import End, Words, model_of, read_name, with_levels_settled, words_of
from impl.tables.sheet import listed
from theory import InputError

ORDERED = 0.9  # the share of rows in which an end is on its side; fitted quantiles do cross at times
MOST_UNNAMED = 60  # columns, among which every three are tried for an interval


def without_interval_ends(grid: Grid, quantile: float | None) -> Grid:
    """Those that their names give away are left aside, and the others are refused."""
    assert grid.outcomes is not None
    rows = spread_out(np.arange(len(grid.values)))
    values, outcomes = np.clip(grid.values[rows], -LARGEST, LARGEST), grid.outcomes[rows]
    words = list(map(words_of, grid.experts))
    ends = _named_ends(words, values, outcomes)
    asked = 0.5 if quantile is None else quantile
    wanted = {k for k, end in ends.items() if end.level is not None and math.isclose(end.level, asked)}
    aside = set(ends) - wanted
    if asked != 0.5 and wanted:
        aside = set(range(len(words))) - wanted
    quantity = "the outcome" if quantile is None else f"the outcome's {quantile:g} quantile"
    if len(aside) == len(words) or (asked != 0.5 and ends and not wanted):
        raise _no_such_level({grid.experts[k]: ends[k] for k in sorted(ends)}, quantity)
    kept = [k for k in range(len(words)) if k not in aside]
    if found := _unnamed_interval([k for k in kept if k not in wanted], words, values, outcomes):
        low, middle, high = (grid.experts[k] for k in found)
        raise not_forecasts(
            [low, high], f"they lie around {middle!r} as the ends of an interval do", quantity
        )
    if not aside:
        return grid
    note = f"left aside, as no forecasts of {quantity}: {listed([grid.experts[k] for k in sorted(aside)])}"
    grid = grid.keeping(np.ones(len(grid.values), bool), np.isin(np.arange(len(words)), kept))
    return replace(grid, notes=[*grid.notes, note])


def _no_such_level(ends: dict[str, End], quantity: str) -> InputError:
    levels = sorted({round(end.level, 9) for end in ends.values() if end.level is not None})
    known, remedy = "no name gives a level", "Name"
    if levels:
        known = f"the levels that the table has are {', '.join(f'{level:g}' for level in levels)}"
        remedy = "Give --loss pinball with one of those as --quantile, or name"
    return InputError(
        f"no column is named as a forecast of {quantity}: the ends of intervals are {listed(list(ends))}, "
        f"and {known}. {remedy} the columns that do forecast it with --experts"
    )


def _named_ends(words: list[Words], values: Floats, outcomes: Floats) -> dict[int, End]:
    families: dict[Words, dict[int, End]] = defaultdict(dict)
    centres: dict[Words, int] = {}
    for k, name in enumerate(words):
        if end := read_name(name):
            families[end.model][k] = end
        else:
            centres.setdefault(model_of(name), k)
    ends: dict[int, End] = {}
    for model, family in families.items():
        centre = centres.get(model)
        found = {
            k: end
            for k, end in family.items()
            if end.sure or _is_in_order(k, family, centre, values, outcomes)
        }
        ends |= with_levels_settled(found)
    return ends


def _is_in_order(
    k: int, family: dict[int, End], centre: int | None, values: Floats, outcomes: Floats
) -> bool:
    end, column = family[k], values[:, k]
    if end.level is not None:
        levels = {j: one.level for j, one in family.items() if one.level is not None}
        if len(levels) == 1 and centre is not None:
            levels[centre] = 0.5
        least, most = (pick(levels, key=levels.__getitem__) for pick in (min, max))
        return _below(values[:, least], values[:, most]) >= ORDERED
    partners = [values[:, j] for j, other in family.items() if other.side == -end.side]
    if not partners:
        return False
    low, high = (column, partners[0])[:: -end.side]
    if centre is not None:
        return min(_below(low, values[:, centre]), _below(values[:, centre], high)) >= ORDERED
    return _below(low, high) >= ORDERED and _move_together(low, high, outcomes)


def _below(low: Floats, high: Floats) -> float:
    """The share of rows, of those in which they differ."""
    return int(np.sum(low < high)) / max(1, int(np.sum((low < high) | (low > high))))


def _move_together(low: Floats, high: Floats, outcomes: Floats) -> bool:
    """Two forecasters with opposite biases have errors of their own. The ends of an interval share theirs."""
    known = ~np.isnan(low + high + outcomes)
    return bool(
        known.sum() >= FEWEST_ROWS
        and np.std((high - low)[known]) < np.std(((high + low) / 2 - outcomes)[known])
    )


def _unnamed_interval(
    kept: list[int], words: list[Words], values: Floats, outcomes: Floats
) -> tuple[int, int, int] | None:
    """Two columns around many outcomes, and always around a third that is their middle or their namesake."""
    if len(kept) > MOST_UNNAMED or len(values) < FEWEST_ROWS:
        return None
    under = {(a, b) for a, b in itertools.permutations(kept, 2) if _below(values[:, a], values[:, b]) == 1}
    for (low, middle), high in itertools.product(sorted(under), kept):
        if (middle, high) not in under:
            continue
        cells = np.column_stack([values[:, [low, middle, high]], outcomes])
        a, m, b, y = cells[~np.isnan(cells).any(axis=1)].T
        if len(y) < FEWEST_ROWS or not np.ptp(m) or np.mean((a <= y) & (y <= b)) < 0.4:
            continue
        namesake = all(
            len(words[k]) > len(words[middle]) and set(words[middle]) <= set(words[k]) for k in (low, high)
        )
        if namesake or np.median(np.abs((a + b) / 2 - m)) <= 0.005 * np.median(b - a):
            return low, middle, high
    return None
