"""How the worst regret/rate grows with one parameter, and what that says of a rate.

On finite ranges a logarithm looks like a small power: ln T has the slope 1/ln T. So the ratio may grow as
fast as one logarithm of the parameter, and only what is clearly faster `grows`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from impl.arrays import Floats
from impl.cases import Case

SPARE = 1.2  # in T, where a logarithm is the rule, and ln(T/c) is a little steeper
SEARCH_ERROR = 0.04  # of a point's logarithm: no search finds the very worst case
RESOLVED, RESOLVED_SIDEWAYS = 0.155, 0.32  # `holds` rules out an excess of 1/6 in T, and of 1/3 in the others
WARMED_UP = 10_000  # rounds; before that, a sound learner with large constants looks as if it grows
SLOWING, LATE_JUMP = 0.7, 0.25
CLEAR_OF_NOISE = 0.25  # the most error of the last point: noise of order √T looks like growth on a log scale


@dataclass(frozen=True)
class Point:
    value: float  # of the parameter
    case: Case
    regret: float
    rate: float
    error: float  # relative to the regret, or to 1 if that is more
    runs: int

    @property
    def ratio(self) -> float:
        return self.regret / self.rate

    @property
    def spread(self) -> float:
        """The error of the regret itself."""
        return self.error * max(1.0, self.regret)


class Slope(NamedTuple):
    estimate: float
    margin: float  # two standard errors
    allowed: float

    @property
    def low(self) -> float:
        return self.estimate - self.margin

    @property
    def high(self) -> float:
        return self.estimate + self.margin


def _logarithms(points: Sequence[Point]) -> tuple[Floats, Floats, Floats]:
    """Of the parameter and of the ratio, with the points' weights."""
    x = np.log([point.value for point in points])
    y = np.log([max(point.regret, 1.0) / point.rate for point in points])  # a rate says nothing below 1
    return x, y, 1 / (SEARCH_ERROR**2 + np.array([min(point.error, 10.0) for point in points]) ** 2)


def fitted(points: Sequence[Point], spare: float = SPARE) -> Slope:
    """By weighted least squares. Points that stray from the line widen the margin."""
    x, y, weights = _logarithms(points)
    x, y = x - np.average(x, weights=weights), y - np.average(y, weights=weights)
    spread = float(weights @ x**2)
    estimate = float(weights @ (x * y)) / spread
    misfit = float(weights @ (y - estimate * x) ** 2) / max(1, len(points) - 2)
    first, last = (math.log(max(points[end].value, 2.0)) for end in (0, -1))
    logarithm = math.log(last / first) / (last - first) if last > first else 1.0
    return Slope(estimate, 2 * math.sqrt(max(1.0, misfit) / spread), spare * logarithm)


def _is_a_power(points: Sequence[Point]) -> bool:
    """A power fits better, by 1 in χ², than a·ln(T/c), which is steep near c and yet one logarithm."""
    x, y, weights = _logarithms(points)
    ratios = np.exp(y - y.max())
    power = Polynomial.fit(x, y, 1, w=np.sqrt(weights))(x) - y
    logarithm = Polynomial.fit(x, ratios, 1, w=np.sqrt(weights) / ratios)(x) / ratios
    return bool(weights @ power**2 + 1 < weights @ np.log(np.maximum(logarithm, 1e-9)) ** 2)


@dataclass(frozen=True)
class Growth:
    parameter: str
    among: str  # which cases the worst was sought among
    points: tuple[Point, ...]  # at least three, with the parameter rising
    claimed: float  # the rate's own exponent in the parameter

    @property
    def excess(self) -> Slope:
        """Of regret/rate, on the points that decide the verdict."""
        return self._judged()[1]

    @property
    def exponent(self) -> float:
        return self.claimed + self.excess.estimate

    @property
    def interval(self) -> tuple[float, float]:
        return self.claimed + self.excess.low, self.claimed + self.excess.high

    @property
    def verdict(self) -> Literal["holds", "grows", "inconclusive"]:
        return self._judged()[0]

    def _judged(self) -> tuple[Literal["holds", "grows", "inconclusive"], Slope]:
        """The short end may still be warming up, so the long end has to agree, and may clear a rate alone."""
        spare = SPARE if self.parameter == "T" else 1.0
        whole, longer, later, last = (fitted(self.points[-count:], spare) for count in (5, 4, 3, 2))
        warming_up = self.parameter == "T" and self.points[-1].value < WARMED_UP
        telling = not warming_up and self.points[-1].error <= CLEAR_OF_NOISE
        for count, slope in ((5, whole), (4, longer)) if telling else ():
            lasts = (
                later.estimate > later.allowed
                and later.estimate + later.margin / 2 > SLOWING * slope.estimate
            )
            if slope.low > slope.allowed and lasts and _is_a_power(self.points[-count:]):
                return "grows", slope
        taken_over = min(later.low, last.low) > max(LATE_JUMP, 1.5 * later.allowed)  # by a worse case
        if telling and taken_over and _is_a_power(self.points[-3:]):
            return "grows", later
        # Horizons that are too short for `grows` are too short for `holds`.
        level = not warming_up and later.low <= later.allowed and last.low <= last.allowed
        for slope in (whole, later) if level else ():
            cap = RESOLVED if self.parameter == "T" else RESOLVED_SIDEWAYS
            if slope.estimate <= slope.allowed and slope.high <= cap:
                return "holds", slope
        return "inconclusive", whole


def least_constant(growths: Sequence[Growth]) -> float:
    """That would do on their points."""
    return max(point.ratio for growth in growths for point in growth.points)
