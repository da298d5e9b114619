"""Patterns that are hard for some kind of learner, at any K and T. None is aimed at one algorithm."""

import math
from collections.abc import Iterator
from dataclasses import replace

from impl.cases.case import Case
from impl.cases.phase import Level, Phase, one_best

# The arms tie at first, since chance often enters only to break ties.
PROBE = Case(
    (
        Phase(20, ((0.5, 0.5, 0.5),)),
        Phase(180, (one_best(3, 2, 0.2, 0.7), one_best(3, 0, 0.2, 0.7)), hold=90, noise="bernoulli"),
    )
)
OTHER_PROBE = Case((Phase(77, (one_best(3, 1, 0.1, 0.9),), noise="two-point", strength=0.3),))


def _case(*phases: Phase) -> Case:
    return Case(phases)


def _joined(T: int, tail: int, first: Phase, second: Phase) -> Case:
    tail = min(tail, T * 3 // 5)
    return Case((replace(first, length=T - tail), *([replace(second, length=tail)] if tail else [])))


def _in_turn(K: int, low: float = 0.0, high: float = 1.0) -> tuple[Level, ...]:
    return tuple(one_best(K, arm, low, high) for arm in range(min(K, 8)))


def clear_cases(K: int, T: int) -> list[Case]:
    """Learning pays most here, so these are the first to become informative. The best arm varies."""
    half = math.ceil(T / 2)
    return [
        _case(Phase(T, _in_turn(K)[:2], hold=half)),
        _case(Phase(T, _in_turn(K)[1::-1], hold=half)),
        _case(Phase(T, (one_best(K, -1),))),
        _case(Phase(T, (one_best(K, 0),))),
        _case(Phase(T, (one_best(K, 1, 0.1, 0.9),))),
        _joined(T, T // 5, Phase(1, (one_best(K, 1),)), Phase(1, (one_best(K, 0),))),
        _case(Phase(T, (one_best(K, 0, 0.1, 0.9),), noise="bernoulli")),
        _case(Phase(T, _in_turn(K, 0.1, 0.9)[:2], hold=half, noise="two-point", strength=0.2)),
        _case(Phase(T, _in_turn(K)[:2], "slide", T)),
    ]


def telling_cases(K: int, T: int) -> list[Case]:
    """One of each simple kind, for horizons that afford few runs. The most telling come first."""

    def steady(gap: float, noise: str = "none", middle: float = 0.5) -> Case:
        return _case(
            Phase(T, (one_best(K, -1, round(middle - gap / 2, 4), round(middle + gap / 2, 4)),), noise=noise)
        )

    first, last = Phase(1, (one_best(K, 0),)), Phase(1, (one_best(K, -1),))
    unseen = Phase(1, (one_best(K, 0, 0.5),)), Phase(1, ((0.5, *one_best(K, -1)[1:]),))
    return [
        steady(1.0),
        steady(0.06, middle=0.57),
        _joined(T, T * 3 // 5, first, last),
        steady(0.2, "bernoulli"),
        _joined(T, 3 * math.isqrt(T), Phase(1, _in_turn(K)[:2]), last),
        _joined(T, T * 3 // 5, *unseen),
        steady(0.25, middle=0.85),
        steady(0.06, "bernoulli"),
        _joined(T, T // 6, *unseen),
        steady(0.25, middle=0.15),
        steady(0.5, "bernoulli"),
        steady(0.015, middle=0.31),
        _case(Phase(T, (one_best(K, 0, 1.0, 0.0), one_best(K, 0, 0.0, 0.2)), repeats=(1, 3))),
    ]


def hard_cases(K: int, T: int) -> list[Case]:
    root, slight = math.isqrt(T), round(min(0.5, 1 / math.sqrt(T)), 6)
    middle: tuple[Level, ...] = ((0.5,) * K,)
    alternating, rotating = Phase(T, _in_turn(K)[:2]), Phase(T, _in_turn(K))
    one_bad = Phase(T, _in_turn(K, 1.0, 0.0))
    noisy, first, last = Phase(T, middle, noise="bernoulli"), (one_best(K, 0),), (one_best(K, -1),)
    graded = (tuple(round(0.9 - 0.8 * k / max(1, K - 1), 3) for k in range(K)),)
    return [
        _joined(T, T // 2, alternating, Phase(1, last)),
        _case(alternating),
        _joined(T, 3 * root, one_bad, Phase(1, last)),
        _joined(T, T // 2, noisy, Phase(1, last)),
        _joined(T, T // 2, Phase(1, (one_best(K, 0, 0.3, 0.7),), noise="bernoulli"), Phase(1, last)),
        _joined(T, root, Phase(1, first), Phase(1, last)),
        _case(
            Phase(1, (one_best(K, 0, 0.5, 0.0),)), *([Phase(T - 1, one_bad.levels[::-1])] if T > 1 else [])
        ),
        _case(rotating),
        _case(replace(rotating, hold=root)),
        _case(Phase(T, _in_turn(K, 0.3, 0.7), hold=math.ceil(T / 5), noise="bernoulli")),
        _case(Phase(T, graded)),
        _case(Phase(T, graded, noise="beta", strength=0.5)),
        _case(Phase(T, (one_best(K, -1, 0.5 - slight, 0.5),))),
        _case(Phase(T, (one_best(K, -1, 0.5 - slight, 0.5),), noise="bernoulli")),
        _case(Phase(T, first, "shuffle")),
        _case(noisy),
        _case(Phase(T, middle, "wave", math.ceil(T / 8), "two-point", 0.3)),
        _case(Phase(T, middle, "walk", T)),
    ]


def rare_and_large(T: int) -> list[tuple[int, float]]:
    """So many small values to one large one, and their size: they add up to half of it, or to twice."""
    return [
        (many, min(1.0, share / many)) for many in (10, 3, 30, 100, 300) if many < T / 8 for share in (0.5, 2)
    ]


def repeating_cases(K: int, T: int) -> list[Case]:
    """Whatever a learner loses on these, it goes on losing."""
    rare = [
        _case(Phase(T, (one_best(K, 0, 1.0, 0.0), one_best(K, 0, 0.0, round(small, 5))), repeats=(1, many)))
        for many, small in rare_and_large(T)
    ]
    # Some period is out of step with any learner's blocks or memory.
    holds = [hold for power in range(1, 12) if (hold := round(2.7**power)) <= T / 8]
    return rare + [_case(Phase(T, _in_turn(K)[:2], hold=hold)) for hold in holds[-6:]]


def corner_cases() -> Iterator[Case]:
    """The smallest inputs, where divisions by T − 1, V or a count go wrong."""
    for T in (1, 2, 3, 10):
        for level in ((0.0, 1.0), (0.0, 0.0), (1.0, 1.0), (0.9, 0.1), (0.0, 1e-9)):
            yield _case(Phase(T, (level,)))
    for K, T in ((2, 12), (3, 60), (12, 30), (5, 300)):
        yield from clear_cases(K, T) + hard_cases(K, T)


def long_cases(T: int) -> dict[str, Case]:
    """Sums and products overflow on these. The first two show the most, as a slow learner meets no more."""
    busy = T * 4 // 3
    return {
        "constant extreme": _case(Phase(T, ((1.0, 0.0),))),
        "noisy switching": _case(
            Phase(busy, _in_turn(3, 0.2, 0.7), hold=max(1, busy // 7), noise="bernoulli")
        ),
        "equal": _case(Phase(T, ((1.0, 1.0, 1.0),))),
        "alternating extreme": _case(Phase(T, _in_turn(2))),
        "constant": _case(Phase(T, ((0.9, 0.1, 0.7),))),
        "smooth": _case(Phase(T, ((0.5,) * 6,), "wave", 32)),
        "zero": _case(Phase(T, ((0.0, 0.0),))),
        "one switch": _case(Phase(T, _in_turn(2), hold=max(1, T * 9 // 10))),
    }
