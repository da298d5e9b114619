"""Gradients whose mean never changes. Any learner worth the name goes against it."""

import numpy as np

from checks.cases.gradients.building import in_line, on_axis, steps
from checks.cases.steady import CLEAR, MANY
from impl.arrays import Floats
from impl.cases import Case


def _case(gradient: Floats, noise: str = "bernoulli") -> Case:
    return Case((steps(1, gradient, noise=noise),))


def narrowing_cases(K: int) -> list[Case]:
    """Alike but for the gradient's size, which halves each time."""
    return [_case(in_line(K, 0.8 / (-2) ** n)) for n in range(4)]


def steady_cases(fewest: int, most: int) -> dict[str, list[Case]]:
    def directions(K: int) -> list[Floats]:
        return [in_line(K, 0.8), in_line(K, -0.6), 0.5 * (-1.0) ** np.arange(K)[None]]

    few, many = min(most, fewest + 3), min(most, max(MANY, 4 * fewest))
    lone = on_axis(few, 0.8)
    return {
        CLEAR: [_case(each) for K in (fewest, few) for each in directions(K)],
        "a slight gradient": [_case(in_line(fewest, size), "none") for size in (0.1, -0.1)],
        "coordinates with no gradient": [_case(each, "none") for each in (lone, -lone[:, ::-1]) if few > 1],
        "many dimensions": [_case(each) for each in directions(many) if many > few],
    }


def draw_steady(K: int, rng: np.random.Generator) -> Case:
    gradient = rng.choice([-1, 1], K) * rng.uniform(0.1, 1, K) * (rng.permutation(K) <= rng.integers(K))
    return _case(gradient.round(2)[None], str(rng.choice(["bernoulli", "none"])))
