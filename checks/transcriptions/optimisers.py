"""The learners of the ball and the box. Each rule yields its point, and is sent the gradient there.

Each is held to the pseudocode at the top of its learner's file, not to its source, which was not read for
this. Where nobody in the project has read it either, that is said beside the transcription.
"""

import math
from collections.abc import Callable, Generator
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from checks.transcriptions.common import Floats, History, Trace, round_up

Rule = Generator[Floats, Floats, None]


def sizes(told: Any) -> tuple[float, float]:
    """The set's radius R, and the largest norm G of a gradient."""
    R = 1.0 if told.setting == "ball" else math.sqrt(told.K)
    return R, R * (1 + told.curvature)


def project(y: Floats, told: Any) -> Floats:
    if told.setting == "box":
        return y.clip(-1, 1)
    return y / np.maximum(1, np.linalg.norm(y, axis=-1, keepdims=True))


def project_weighted(y: Floats, h: Floats, told: Any) -> Floats:
    """In the norm √(Σ h·y²). On the ball it is y·h/(h + λ), and λ is found by bisection."""
    if told.setting == "box" or y @ y <= 1:
        return project(y, told)
    pairs = list(zip((h * y).tolist(), h.tolist(), strict=True))
    low, high = 0.0, math.hypot(*(h * y))
    for _ in range(80):
        middle = (low + high) / 2
        outside = math.hypot(*[top / (weight + middle) for top, weight in pairs]) > 1
        low, high = (middle, high) if outside else (low, middle)
    return y * h / (h + high)


def over(top: Floats, bottom: Floats) -> Floats:
    """With 0/0 = 0."""
    return top / np.where(bottom > 0, bottom, 1)


def softmin(scores: Floats) -> Floats:
    weights = np.exp(scores.min() - scores)
    return weights / weights.sum()


def ogd(told: Any) -> Rule:
    x, (R, G) = np.zeros(told.K), sizes(told)
    while True:
        x = project(x - R / (G * math.sqrt(told.T)) * (yield x), told)


def ogd_curved(told: Any) -> Rule:
    x = np.zeros(told.K)
    for t in count(1):
        x = project(x - (yield x) / (told.curvature * t), told)


def adagrad(told: Any) -> Rule:
    x, h = np.zeros((2, told.K))
    while True:
        g = yield x
        h = np.hypot(h, g)
        x = project_weighted(x - math.sqrt(2) * over(g, h), h, told)


def amsgrad(told: Any) -> Rule:
    x, m, v, h = np.zeros((4, told.K))
    for t in count(1):
        g = yield x
        m, v = 0.5 * m + 0.5 * g, 0.9 * v + 0.1 * g**2
        h = np.maximum(h, np.sqrt(v))
        x = project_weighted(x - over(m, h) / math.sqrt(t), h, told)


def optimistic_gd(told: Any) -> Rule:
    (y, g), (R, _) = np.zeros((2, told.K)), sizes(told)
    eta = R * math.sqrt(8 * told.Gamma / (told.Lambda + 2 * R**2 * told.Gamma))
    while True:
        g = yield project(y - eta / 2 * g, told)
        y = project(y - eta / 2 * g, told)


def ader(told: Any) -> Rule:
    T, (R, G) = told.T, sizes(told)
    D, i = 2 * R, np.arange(1, round_up(math.log2(1 + 4 * T / 7) / 2) + 2)
    steps, alpha = 2.0 ** (i - 1) * D / G * math.sqrt(7 / (2 * T)), math.sqrt(2 / T) / (G * D)
    x, totals = np.zeros((len(i), told.K)), np.zeros(len(i))
    while True:
        g = yield softmin(alpha * totals + np.log(i * (i + 1))) @ x
        totals += x @ g
        x = project(x - np.outer(steps, g), told)


def sword(told: Any) -> Rule:
    T, (R, G) = told.T, sizes(told)
    D = 2 * R
    L, first = max(told.curvature, G / (8 * D)), D / (G * math.sqrt(8 * T))
    N = max(2, round_up(math.log2(1 / (8 * L) / first)) + 1)
    steps = np.minimum(2.0 ** np.arange(N) * first, 1 / (8 * L))
    x, y = np.zeros((2, N, told.K))
    p, totals, charge, last, A = np.full(N, 1 / N), np.zeros(N), np.zeros(N), np.zeros(told.K), 0.0
    while True:
        g = yield p @ x
        totals, A, last = totals + x @ g + charge, A + np.sum((g - last) ** 2), g
        y = project(y - np.outer(steps, g), told)
        x, before = project(y - np.outer(steps, g), told), x
        charge = 2 * L * np.sum((x - before) ** 2, axis=1)
        epsilon = min(1 / (8 * D**2 * L), math.sqrt(math.log(N) / (D**2 * A)) if A else math.inf)
        p = softmin(epsilon * (totals + x @ g + charge))


RULES: dict[str, Callable[[Any], Rule]] = {
    "ogd": ogd,  # source not read
    "ogd-curved": ogd_curved,  # source not read
    "adagrad": adagrad,
    "amsgrad": amsgrad,  # only the abstracts of its sources were read
    "convex-optimistic-gd": optimistic_gd,
    "ader": ader,  # source not read
    "sword++": sword,
}


class Plain:
    """A rule as a learner."""

    def __init__(self, name: str, told: Any) -> None:
        self.rule = RULES[name](told)
        self.x = next(self.rule)

    def predict(self) -> Floats:
        return self.x

    def update(self, gradient: Floats) -> None:
        self.x = self.rule.send(gradient)


def points(name: str, told: Any, history: History) -> Trace:
    learner, rows = Plain(name, told), []
    for g, shown in zip(history.losses, history.shown, strict=True):
        rows.append(learner.predict())
        learner.update(g + told.curvature * shown)  # at the other's point, or rounding errors would feed back
    return Trace(np.array(rows), {})


TRANSCRIPTIONS: dict[str, Callable[..., Trace]] = {name: partial(points, name) for name in RULES}
