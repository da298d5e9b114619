"""What an environment says of itself, against what is measured on its means and its draws."""

import math

import numpy as np
import pytest

from impl.arrays import Floats
from impl.cases.phase import MOTIONS, NOISES, Phase
from theory import Problem

FALSE_ALARM = 1e-12  # for each mean that is tested


def drawn_phase(rng: np.random.Generator, K: int, length: int, motion: str = "", noise: str = "") -> Phase:
    """Half of them have levels on a grid, so that some are 0, 1 or the same as the last."""
    shape, motion = (rng.integers(1, 5), K), motion or str(rng.choice(MOTIONS))
    levels = rng.integers(3, size=shape) / 2 if rng.random() < 0.5 else rng.random(shape) * rng.random()
    return Phase(
        length,
        tuple(map(tuple, levels.tolist())),
        motion,
        hold=int((2 * length) ** rng.random()),
        noise=noise or str(rng.choice(NOISES)),
        strength=rng.choice([1.0, rng.uniform(0.05, 1)]),
        shared=rng.random() < 0.5,
        repeats=tuple(rng.integers(1, 4, rng.integers(3))) if motion == "steps" else (),
        quiet=tuple(np.flatnonzero(rng.random(K) < rng.choice([0, 0, 0.5]))),
    )


def assert_parameters(problem: Problem, Gamma: int, V: float, Lambda: float) -> None:
    assert problem.Gamma == Gamma, f"Γ is said to be {problem.Gamma}, but is {Gamma}"
    assert problem.V == pytest.approx(V, rel=1e-9), f"V is said to be {problem.V}, but is {V}"
    assert problem.Lambda == pytest.approx(Lambda, rel=1e-9), (
        f"Λ is said to be {problem.Lambda}, but is {Lambda}"
    )


def assert_moments(losses: Floats, means: Floats, variances: Floats) -> None:
    """Each arm's, by the empirical Bernstein bound for independent rounds (Maurer and Pontil, Theorem 11)."""
    assert 0 <= losses.min() <= losses.max() <= 1, "a loss lies outside [0, 1]"
    n, L = len(losses), math.log(4 / FALSE_ALARM)
    for name, errors in (("mean", losses - means), ("variance", (losses - means) ** 2 - variances)):
        radius = np.sqrt(2 * errors.var(axis=0, ddof=1) * L / n) + 2 * 7 * L / (3 * (n - 1))  # the range is 2
        off = errors.mean(axis=0)
        assert np.all(np.abs(off) <= radius), f"each arm's {name} is off by {off}; chance allows {radius}"
