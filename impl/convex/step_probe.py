"""Finds out whether an optimiser follows a rate that is set from outside, by playing it for a few rounds.

Setting the rate is not enough: an optimiser may have none, read it only once, apply it a round late, or
compound its changes. Trying it covers a user's own optimisers, and every version of a library.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from impl.arrays import Floats

ROUNDS = 4
RATE = 1e-3
NEGLIGIBLE = 1e-12


def step_flaw(trial: Callable[[Any], Any], varies: bool) -> str | None:
    """Why the learner that `trial(step)` makes would not follow a constant step, or one that `varies`."""

    def reached(rates: Sequence[float]) -> Floats:
        learner = trial(lambda t: rates[t - 1])
        K = len(learner.predict())
        for _ in rates:
            learner.update(np.full(K, 0.5 / K**0.5))
        return learner.predict()

    slow = [NEGLIGIBLE] * ROUNDS
    fast = reached([1.0] * ROUNDS)
    if not fast.any() or not np.array_equal(fast, reached([1.0] * ROUNDS)):
        return None  # it has not moved yet, or it draws from a generator that we cannot see
    if np.array_equal(fast, reached(slow)):
        return "has no learning rate: leave out step"
    if not varies:
        return None
    advice = "so step must be a number, not a function of the round"
    usual = reached([*slow, RATE])
    # The earlier rates move nothing in either run, so only the last should count.
    if not np.allclose(usual, reached([NEGLIGIBLE, *[NEGLIGIBLE**2] * (ROUNDS - 1), RATE]), rtol=0.1, atol=0):
        return f"sizes a step by the rates of earlier rounds, {advice}"
    if np.array_equal(usual, reached([*slow, 2 * RATE])):
        return f"ignores the rate of the present round, {advice}"
    return None
