"""Columns that cannot be forecasts of the outcome: covariates, flags, counters and dates.

A learner would be recommended for ignoring one. A forecaster that is only bad, biased or constant must pass,
so a column is refused only if it is in other units, if it is of another size altogether, or if it does not
follow the outcome and also shows a sign of being something else.
"""

import re
import shlex
from collections.abc import Callable

import numpy as np

from impl.arrays import Floats
from impl.forecast_loss import LARGEST
from impl.tables.clock import series_codes
from impl.tables.grid import Grid
from impl.tables.sheet import listed
from theory import InputError

FEWEST_ROWS = 10  # under this, chance explains too much
MOST_ROWS = 5000  # that are looked at
MOST_SERIES = 9
FOLLOWING = 0.8  # the most that errors may vary, as a share of how much the outcome does
MOST_FACTOR = 4.0  # by which a biased forecaster may be too large or too small
OTHER_UNITS = 8.0  # a factor that no bias explains
OTHER_UNITS_OF_A_QUANTILE = 50.0  # which may rightly be many times the usual outcome
LEAST_CORRELATION = 0.3  # of a forecast in other units
GAP = 2.0  # the factor between the outcome's range and that of a column of another size
FAR = 6.0  # deviations of the outcome
FAR_SHARE = 1 / 3  # of the outcome's level, since an outcome that hardly varies makes any bias look large
TOO_SMALL = 1 / 3  # of the outcome's mean
WILD = 30.0  # deviations of the outcome
_COVARIATES = (
    "lat|latitude|lon|lng|longitude|elev|elevation|altitude|id|idx|index|row|horizon|lead_?time|weekday|dow|"
    "doy|day_?of_?[a-z]+|holiday|weekend|promo|promotion|temp|temperature|humidity|pressure|wind|wind_?speed|"
    "rain|rainfall|precip|precipitation|cloud_?cover|price|population"
)
_COVARIATE_NAME = re.compile(
    rf"((avg|mean|min|max|air|station)[ _.])?({_COVARIATES})([ _.](c|f|k|deg|mm|pct|hpa|kmh))?"
    r"|(is|has)[ _.].*|.*[ _.](id|se|sd|std|stderr|sigma|variance|error|residual)",
    re.I,
)


def refuse_covariates(grid: Grid, quantile: float | None) -> None:
    assert grid.outcomes is not None
    codes = series_codes(grid.series, len(grid.values))
    longest = np.argsort(-np.bincount(codes), kind="stable")[:MOST_SERIES]
    parts = [np.flatnonzero(codes == code) for code in longest]
    pooled = _Sample(grid, spread_out(np.arange(len(codes))), quantile)
    each = [_Sample(grid, spread_out(rows), quantile) for rows in parts] if len(parts) > 1 else []
    other_units = OTHER_UNITS if quantile in (None, 0.5) else OTHER_UNITS_OF_A_QUANTILE
    factors, reasons = {}, {}
    for k, name in enumerate(grid.experts):
        x, y = pooled.pairs(k)
        if len(x) < FEWEST_ROWS:
            continue
        sign = None
        if not follows(x, y):
            sign = (
                _flag(x, y)
                or _counter(grid.values[parts[0][:MOST_ROWS], k], y)
                or _in_all_or_most(_Sample.out_of_scale, pooled, each, k)
                or _no_chance(x, y)
                or (pooled.unskilled(k) if _COVARIATE_NAME.fullmatch(name) else None)
            )
        size = _in_all_or_most(_Sample.of_another_size, pooled, each, k)
        factor = _factor_of_units(x, y)
        if factor and (sign or size or max(factor, 1 / factor) > other_units):
            factors[name] = factor
        elif sign:
            reasons[name] = f"does not follow the outcome, and {sign}"
        elif size:
            reasons[name] = f"is too far from the outcome's scale: {size}"
    reasons = {name: _units_differ(factor) for name, factor in factors.items()} | reasons
    if refused := list(reasons):
        raise not_forecasts(refused, f"{'the first' if refused[1:] else 'it'} {reasons[refused[0]]}")


def _in_all_or_most(
    check: "Callable[[_Sample, int], str | None]", pooled: "_Sample", each: "list[_Sample]", k: int
) -> str | None:
    """Series at different levels can together span a covariate that is far from each."""
    found = [reason for sample in each if (reason := check(sample, k))]
    return check(pooled, k) or (f"in one series, {found[0]}" if 2 * len(found) > len(each) else None)


def _factor_of_units(x: Floats, y: Floats) -> float | None:
    """By which the column is too large, if it is a forecast once divided by it, and no forecast before."""
    x, y = (_trimmed(values) if _deviation(values) else values for values in (x, y))
    if not (x.std() and y.std()) or x @ y <= 0:
        return None
    correlation, ratio = np.corrcoef(x, y)[0, 1], x.std() / y.std()
    if correlation < max(LEAST_CORRELATION, min(0.9, 3 / np.sqrt(len(x)))):
        return None
    # Noise widens a forecast and caution narrows it, so by its moves the factor lies between these two.
    least, most = ratio * correlation, ratio / correlation
    factor = float(x @ x / (x @ y))  # by its size
    differs = min(least, factor) > MOST_FACTOR or max(most, factor) < 1 / MOST_FACTOR
    return factor if differs and 0.5 < factor / most < 2.5 else None


def _units_differ(factor: float) -> str:
    times = max(factor, 1 / factor)
    power = 10.0 ** round(np.log10(times))
    times = power if 0.75 < times / power < 1.33 else float(f"{times:.2g}")
    size, remedy = ("large", "divide") if factor > 1 else ("small", "multiply")
    return (
        f"follows the outcome, but the units differ: it is about {times:,.12g} times too {size}, "
        f"so {remedy} it if it is a forecast"
    )


def not_forecasts(names: list[str], reason: str, asked: str = "the outcome") -> InputError:
    shown, verb = names[:30], "do not look like forecasts" if names[1:] else "does not look like a forecast"
    return InputError(
        f"{listed(names)} {verb} of {asked}: {reason}. "
        f"Give --ignore {shlex.join(shown)}, or name every forecaster with --experts"
    )


def follows(forecasts: Floats, outcomes: Floats) -> bool:
    """But for a bias, added or multiplied, it is nearer to the outcome than a constant is."""
    known = spread_out(np.flatnonzero((np.abs(forecasts) <= LARGEST) & (np.abs(outcomes) <= LARGEST)))
    x, y = forecasts[known], outcomes[known]
    if len(x) < 3:
        return False
    level = np.median(y)
    factor = np.median(x) / level if level else 1.0
    factors = [1.0, factor] if 1 / MOST_FACTOR <= factor <= MOST_FACTOR else [1.0]
    return any(_deviation(x / one - y) < FOLLOWING * _deviation(y) for one in factors)


class _Sample:
    """Some rows of the table, in which to set a column beside the outcome and the other columns."""

    def __init__(self, grid: Grid, rows: np.ndarray, quantile: float | None) -> None:
        assert grid.outcomes is not None
        self._values, self._outcomes, self._quantile = grid.values[rows], grid.outcomes[rows], quantile
        pairs = (self.pairs(k) for k in range(len(grid.experts)))
        self._least_error = min(
            (np.abs(x - y).mean() for x, y in pairs if len(x) >= FEWEST_ROWS), default=0.0
        )

    def pairs(self, k: int) -> tuple[Floats, Floats]:
        known = ~np.isnan(self._values[:, k] + self._outcomes)
        return self._values[known, k], self._outcomes[known]

    def out_of_scale(self, k: int) -> str | None:
        x, y = self.pairs(k)
        if len(x) < FEWEST_ROWS or not _deviation(y):
            return None
        if not np.ptp(x) and (x[0] == 0 or y.min() <= x[0] <= y.max()):
            return None  # a constant forecaster
        if not (self._is_far(x, y) or (self._quantile is None and _is_too_small(x, y))):
            return None
        return _ranges(x, y)

    def of_another_size(self, k: int) -> str | None:
        """Of an outcome that keeps to one side of 0. No bias is so large, however the two move."""
        x, y = self.pairs(k)
        if len(x) < FEWEST_ROWS or not (np.ptp(x) and _deviation(y)):
            return None
        if self._quantile is not None and not 0.02 <= self._quantile <= 0.98:
            return None  # it may rightly lie beyond every outcome
        side = np.sign(np.median(y))
        low, level, high = np.quantile(side * y, [0.02, 0.5, 0.98])
        x_low, x_level, x_high = np.quantile(side * x, [0.02, 0.5, 0.98])
        under = x_high < low / GAP and x_level < level / MOST_FACTOR
        over = x_low > high * GAP and x_level > level * MOST_FACTOR
        return _ranges(x, y) if low > 0 and (under or over) else None

    def _is_far(self, x: Floats, y: Floats) -> bool:
        low, level, high = np.quantile(y, [0.02, 0.5, 0.98])
        x_low, x_level, x_high = np.quantile(x, [0.25, 0.5, 0.75])
        noise = _deviation(x - y)
        unit = max(_deviation(y), min(self._least_error, noise))
        if _rises_with(x, y):  # it may be a forecaster that is both noisy and biased
            unit = 2 * max(unit, noise)
        least = FAR_SHARE * abs(level)
        if (x_high < low or x_low > high) and abs(x_level - level) > max(FAR * unit, least):
            return True
        return bool(np.median(np.abs(x - y)) > max(WILD * unit, least))

    def unskilled(self, k: int) -> str | None:
        x, y = self.pairs(k)
        return "it is named like a covariate" if np.abs(x - y).mean() > 1.5 * self._least_error else None


def _ranges(x: Floats, y: Floats) -> str:
    return f"it runs from {x.min():.6g} to {x.max():.6g}, the outcome from {y.min():.6g} to {y.max():.6g}"


def _no_chance(x: Floats, y: Floats) -> str | None:
    """A forecast of yes or no is a chance, however poor it is."""
    if set(np.unique(y).tolist()) == {0, 1} and np.quantile(x, 0.75) > MOST_FACTOR:
        return f"{_ranges(x, y)}; if it is a chance in percent, the units differ, so divide it by 100"
    return None


def _is_too_small(x: Floats, y: Floats) -> bool:
    """For amounts that vary widely, so that nothing between them and 0 is many deviations away."""
    level = _trimmed(y).mean()
    if np.quantile(y, 0.05) < 0 or level < _deviation(y) / 2 or len(np.unique(y)) < 2 * FEWEST_ROWS:
        return False
    return bool(np.quantile(x, 0.9) < TOO_SMALL * level) and not _rises_with(x, y)


def _flag(x: Floats, y: Floats) -> str | None:
    unlike = (np.mean((y >= 0) & (y <= 1)) < 0.5 or _trimmed(y).mean() > 5) and len(np.unique(y)) > 5
    if unlike and set(np.unique(x).tolist()) == {0, 1}:
        return "it is only ever 0 or 1"
    small_and_whole = x.min() in (0, 1) and 1 < x.max() <= 31 and not np.any(x % 1)
    if small_and_whole and np.mean(y % 1 != 0) > 0.5 and _deviation(y) and not _rises_with(x, y, 0.0):
        return "it has only small whole numbers, as a category does"
    return None


def _counter(column: Floats, y: Floats) -> str | None:
    """An index, with gaps or none, or a part of a date, which goes round."""
    steps = np.diff(column := column[~np.isnan(column)])
    moves = steps[steps != 0]
    if len(moves) < FEWEST_ROWS:
        return None
    if np.any(column % 1):
        years = 1800 < column.min() and column.max() < 2200 and np.abs(moves).max() < 1
        return "it looks like years" if years and ((moves > 0).all() or (moves < 0).all()) else None
    by_one = max(np.mean(moves == 1), np.mean(moves == -1))
    from_the_start = 0 <= column.min() <= np.abs(moves).max()
    one_way = (steps > 0).all() or (steps < 0).all()
    # Quarters step by one in three moves of four.
    if by_one == 1 or (from_the_start and (one_way or by_one > 0.7)):
        return "it counts"
    return "it counts" if one_way and np.ptp(column) > MOST_FACTOR * np.ptp(y) else None


def _rises_with(x: Floats, y: Floats, least_slope: float = 0.5) -> bool:
    """By about as much as the outcome, and by more than chance."""
    x, y = (values - values.mean() for values in map(_trimmed, (x, y)))
    slope = x @ y / (y @ y)
    return bool(least_slope < slope < 1.5 and slope > 3 * x.std() / np.sqrt(y @ y))


def _trimmed(values: Floats) -> Floats:
    return np.clip(values, *np.quantile(values, [0.02, 0.98], method="nearest"))


def _deviation(values: Floats) -> float:
    """A few spikes do not count."""
    trimmed = _trimmed(values)
    return float(trimmed.std()) if np.ptp(trimmed) else 0.0


def spread_out(rows: np.ndarray) -> np.ndarray:
    """At uneven steps, since even ones could meet the same hour of every day."""
    if len(rows) <= MOST_ROWS:
        return rows
    golden = np.arange(MOST_ROWS) * (np.sqrt(5) - 1) / 2 % 1
    return rows[np.unique((golden * len(rows)).astype(np.int64))]
