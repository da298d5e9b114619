"""A case that follows given levels as nearly as it can, and has exactly a given V and Λ."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq

from impl.arrays import Floats
from impl.cases import Case, Phase
from theory import InputError

TOWARDS_ROOM = (0.0, 0.5, 0.9, 0.99, 1.0)  # how far a course gives way to the one with most room for Λ


@dataclass(frozen=True)
class Course:
    levels: Floats  # a row for each stretch, or for each end of a slide
    weights: Floats  # the stretches' lengths, beside each other
    sliding: bool = False

    def case(self, T: int) -> Case:
        rows, count = tuple(map(tuple, self.levels.clip(0, 1).tolist())), len(self.levels)
        if self.sliding and count > 1:
            hold = (T - 1) // (count - 1)
            slides = Phase(hold * (count - 1) + 1, rows, "slide", hold)
            return Case((slides, Phase(T - slides.length, rows[-1:])) if slides.length < T else (slides,))
        spare = (self.weights.cumsum() / self.weights.sum() * (T - count)).round().astype(int)
        ends = spare + np.arange(1, count + 1)
        return Case((Phase(T, rows, repeats=tuple(np.diff(ends, prepend=0).tolist()) * (count > 1)),))


def made_to_order(
    course: Course,
    T: int,
    V: float | None,
    Lambda: float | None,
    noise: str = "two-point",
    shared: bool = False,
) -> Case | None:
    """None if two stretches would be one, or the means leave no room for so much variance."""
    roomiest = _roomiest(len(course.levels), course.levels.shape[1], V)
    for share in TOWARDS_ROOM:
        levels = _with_drift((1 - share) * course.levels + share * roomiest.levels, V)
        if not np.diff(levels, axis=0).any(axis=1).all():
            continue
        weights = (1 - share) * course.weights / course.weights.sum() + share * roomiest.weights
        case = Course(levels, weights, course.sliding and share < 1).case(T)
        if not Lambda:
            return case
        room = with_noise(case, "two-point", 1.0, False).environment().problem.Lambda or 0.0
        if room * (1 + 1e-12) >= Lambda:
            strength = min(1.0, math.sqrt(Lambda / room))
            return with_noise(
                case, noise if strength < 0.9 else "two-point", strength, shared
            )  # Beta has no more
    return None


def check_possible(K: int, T: int, Gamma: int | None, V: float | None, Lambda: float | None) -> None:
    if Gamma is not None and not (1 <= Gamma <= T and Gamma % 1 == 0):
        raise InputError(f"Gamma must be a whole number from 1 to T = {T:,}, not {Gamma}")
    count = int(Gamma or max(1, math.ceil(V or 0)))
    if V is not None and V > min(count, T):
        raise InputError(f"each stretch adds at most 1 to V, so V = {V:g} is too much for {min(count, T):,}")
    if V == 0 and count > 1:
        raise InputError("with V = 0 every mean is 0, and so Gamma is 1")
    counts = [count] if Gamma or V == 0 else [count, min(T, count + 1)]
    if not any(made_to_order(_roomiest(each, K, V), T, V, Lambda) for each in counts):
        given = "".join(
            f", {name} = {value:g}" for name, value in (("Gamma", Gamma), ("V", V)) if value is not None
        )
        raise InputError(
            f"found no means with K = {K}, T = {T:,}{given} that leave room for Lambda = {Lambda:g}: "
            "a mean of μ allows a variance of μ(1 − μ)"
        )


def with_noise(case: Case, noise: str, strength: float, shared: bool) -> Case:
    phases = (replace(each, noise=noise, strength=strength, shared=shared) for each in case.phases)
    return replace(case, phases=tuple(phases))


def _drift(levels: Floats) -> float:
    return float(np.abs(np.diff(levels, axis=0, prepend=0)).max(axis=1).sum())


def _zigzag(count: int) -> Floats:
    return np.resize([1.0, -1.0], count)


def _roomiest(count: int, K: int, V: float | None) -> Course:
    """The first arm goes up and down for a round at a time. Then all rest, as near to a half as V allows."""
    V = 0.5 + 1e-6 * (count > 1) if V is None else V
    middle = min(0.5, V * (1 - 1e-6 * (count > 1)))
    levels, weights = np.full((count, K), middle), np.zeros(count)
    levels[:-1, 0] += _zigzag(count - 1) * min(0.5, (V - middle) / max(1, 2 * count - 2))
    weights[-1] = 1
    return Course(levels, weights)


def _with_drift(levels: Floats, V: float | None) -> Floats:
    """Less drift is a matter of scale. For more, the first arm nears the greatest: from 0 to 1 and back."""
    if V is None or (drift := _drift(levels)) == V:
        return levels
    if drift > V:
        return levels * (V / drift)
    change = np.zeros_like(levels)
    change[:, 0] = (1 + _zigzag(len(levels))) / 2 - levels[:, 0]
    if _drift(levels + change) <= V:
        return levels + change
    return levels + change * brentq(lambda share: _drift(levels + share * change) - V, 0, 1, xtol=1e-15)
