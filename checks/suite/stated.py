"""A statement of `theory` against its transcription, at drawn parameters."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pytest

from theory import Bound, Problem

Theorem = Callable[[Problem, Problem], dict[str, tuple[float, float]]]


def drawn_problems(rng: np.random.Generator, count: int) -> Iterator[tuple[Problem, Problem]]:
    """True parameters on every scale, V = 0 and Λ = 0 among them, and what the learner is told."""

    def between(low: float, high: float) -> float:
        return math.exp(rng.uniform(math.log(low), math.log(high)))

    for number in range(count):
        K, T = int(between(2, 200)), int(between(1, 1e9 if number % 2 else 1e3))
        Gamma = int(between(1, T + 1))
        V = between(1e-2 if number % 4 else 1e-9, Gamma) if number % 7 else 0.0
        Lambda = between(1e-3, K * T / 4) if number % 5 else 0.0
        truth, more = Problem(K, T, Gamma, V, Lambda), 1 + rng.exponential(2, 3) * (number % 3 == 0)
        yield (
            truth,
            replace(
                truth,
                Gamma=min(T, int(Gamma * more[0])),
                V=V * more[1],
                Lambda=min(K * T / 4, Lambda * more[2]),
            ),
        )
        # Under the fastest drift the blocks are short, so that a slip in rounding one shows.
        restless = Problem(K, T, T, T * between(0.1, 1), Lambda / 1000)
        yield restless, restless


def assert_same_forms(bound: Bound, theorem: Theorem, truth: Problem, told: Problem) -> None:
    values = bound.form_values(truth.known(), told.known())
    found = {form.name: (bound.evaluate(form.rate, truth.known()), values[form.name]) for form in bound.forms}
    expected = theorem(truth, told)
    assert list(found) == list(expected), f"{bound.id} has the forms {list(found)}, not {list(expected)}"
    for name, numbers in expected.items():
        assert found[name] == pytest.approx(numbers, rel=1e-11, abs=0), (
            f"{bound.id}, {name}: rate and bound are {found[name]}, not {numbers}, at {truth}, told {told}"
        )
