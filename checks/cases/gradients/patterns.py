"""Patterns of gradients that are hard for some kind of learner, at any K and T. None is aimed at one."""

import math
from collections.abc import Iterator

import numpy as np

from checks.cases.gradients.building import circle, in_line, on_axis, steps
from checks.cases.patterns import rare_and_large
from impl.cases.case import Case, story

PROBE = story(
    200,
    (20, steps(1, in_line(3, 0))),
    (180, steps(1, [[0.5, -0.3, 0.1], [-0.4, 0.6, 0.0]], hold=90, noise="two-point", strength=0.4)),
)
OTHER_PROBE = Case((steps(77, [[-0.8, 0.2, 0.5]], noise="two-point", strength=0.3),))


def _case(T: int, gradients: np.ndarray, **manner: object) -> Case:
    return Case((steps(T, gradients, **manner),))


def _turn(T: int, first: float, before: np.ndarray, after: np.ndarray) -> Case:
    return story(T, (first, steps(1, before)), (T, steps(1, after)))


def clear_cases(K: int, T: int) -> list[Case]:
    """Learning pays most here, so these are the first to become informative."""
    half = math.ceil(T / 2)
    return [
        _case(T, in_line(K, 1, -1), hold=half),
        _case(T, in_line(K, -1, 1), hold=half),
        _case(T, in_line(K, 1)),
        _case(T, in_line(K, -1)),
        _case(T, in_line(K, 0.8)),
        _turn(T, T * 4 / 5, in_line(K, 1), in_line(K, -1)),
        _case(T, in_line(K, -0.8), noise="bernoulli"),
        _case(T, in_line(K, 0.8, -0.8), hold=half, noise="two-point", strength=0.2),
        _case(T, in_line(K, 1, -1), motion="slide", hold=T),
    ]


def telling_cases(K: int, T: int) -> list[Case]:
    """One of each simple kind, for horizons that afford few runs. The most telling come first."""
    root = math.sqrt(T)
    return [
        _case(T, in_line(K, 1)),
        story(T, (T - 2 * root, steps(1, in_line(K, 1, -1))), (T, steps(1, in_line(K, 1)))),
        _turn(T, T * 2 / 5, in_line(K, 1), in_line(K, -1)),
        _case(T, in_line(K, 0.1), noise="bernoulli"),
        _case(T, in_line(K, 1, -1)),
        _case(T, in_line(K, -0.03)),
        _turn(T, 1, in_line(K, 1), in_line(K, -min(1, 2 / root))),
        _case(T, in_line(K, 0), noise="bernoulli"),
        _case(T, in_line(K, 1, -0.2), repeats=(1, 3)),
        _turn(T, T / 2, in_line(K, 0), in_line(K, 1)),
        _turn(T, T / 2, in_line(K, 0.01), in_line(K, -1)),
    ]


def hard_cases(K: int, T: int) -> list[Case]:
    root, scales = math.isqrt(T), 0.1 ** (np.arange(K) % 4)
    return [
        story(T, (T / 2, steps(1, in_line(K, 1, -1))), (T, steps(1, in_line(K, 1)))),
        _case(T, circle(K, 4)),
        _case(T, circle(K, 8), hold=max(1, root // 4)),
        story(T, (T / 2, steps(1, in_line(K, 0), noise="bernoulli")), (T, steps(1, in_line(K, 1)))),
        _case(T, in_line(K, 1, -1) * scales, hold=math.ceil(T / 5), noise="two-point", strength=0.3),
        _case(T, in_line(K, 1, -1), hold=root),
        _case(T, np.eye(K)[:8]),
        _case(T, circle(K, 8), motion="slide", hold=math.ceil(T / 8)),
        _turn(T, root, on_axis(K, 1), on_axis(K, -1)),
        _case(T, scales[None]),
        _case(T, in_line(K, 1 / root), noise="bernoulli"),
        _case(T, in_line(K, 0), motion="walk", hold=T),
    ]


def repeating_cases(K: int, T: int) -> list[Case]:
    """Whatever a learner loses on these, it goes on losing."""
    rare = [_case(T, in_line(K, 1, -small), repeats=(1, many)) for many, small in rare_and_large(T)]
    return rare + [_case(T, in_line(K, 1, -small), hold=hold) for hold in (1, 30) for small in (0.9, 0.1)]


def aimed_cases(aims: frozenset[str], K: int, T: int) -> list[Case]:
    """On these a bound in such symbols is small, while learning is still hard."""
    root, cases = math.sqrt(T), []
    if aims & {"G2", "G_cols", "S", "S_abs", "Delta"}:
        cases += [_case(T, on_axis(K, min(1, times / root))) for times in (1, 8)]
    if aims & {"D", "D2"}:
        cases += [_case(T, in_line(K, 1, -1), motion="slide", hold=math.ceil(T / n)) for n in (1, 4, 16)]
    if aims & {"tracking", "interval"}:
        cases += [
            _case(T, in_line(K, 1, -1), hold=math.ceil(T / n)) for n in (3, 10, math.sqrt(root), root / 3)
        ]
    if aims & {"interval", "anytime"}:
        cases += [
            _turn(T, T - root, in_line(K, 1), in_line(K, -1)),
            _turn(T, root, in_line(K, 1), in_line(K, 0)),
        ]
    return cases


def along(parameter: str, value: float, K: int, T: int, rng: np.random.Generator) -> Case:
    """The gradient turns round now and then. It is plain, or just too slight to see in the time there is."""
    K = int(value) if parameter == "K" else K
    turns = int(value) if parameter == "Gamma" else int(T ** (rng.random() * rng.integers(3) / 2))
    strength = (0.0, 1.0, 0.03 ** rng.random())[rng.integers(3)]
    strength = min(1.0, math.sqrt(value / T)) if parameter == "Lambda" else strength
    size = min(
        (1.0, 0.5, math.sqrt(turns / T), 0.01 ** rng.random())[rng.integers(4)], 0.6 if strength else 1
    )
    if parameter == "V":
        size = max(size, min(1.0, value / T))
        turns = max(1, int(value / size / 2))
    noise = {"noise": "two-point", "strength": round(strength, 5)} if strength > 1e-5 else {}
    return _case(T, in_line(K, size, -size)[:turns], hold=math.ceil(T / turns), **noise)


def corner_cases() -> Iterator[Case]:
    """The smallest inputs, where divisions by a norm, a sum of squares or T − 1 go wrong."""
    for T in (1, 2, 3, 10):
        for gradient in ([1.0], [0.0], [0.0, 0.0], [-1.0, 0.0], [1e-7, -0.6]):
            yield _case(T, np.array([gradient]))
    for K, T in ((1, 12), (2, 60), (12, 30), (5, 300)):
        yield from clear_cases(K, T) + hard_cases(K, T)


def long_cases(T: int) -> dict[str, Case]:
    """Sums overflow, and averages underflow, on these."""
    busy = T * 4 // 3
    return {
        "constant extreme": _case(T, in_line(1, 1)),
        "noisy switching": _case(busy, circle(2, 4) * 0.5, hold=max(1, busy // 7), noise="bernoulli"),
        "zero after one": _turn(T, 1, in_line(2, 1), in_line(2, 0)),
        "alternating extreme": _case(T, in_line(1, 1, -1)),
        "tiny": _case(T, np.array([[1e-6, -1e-3]])),
        "zero": _case(T, in_line(1, 0)),
    }
