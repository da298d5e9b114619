"""Learners that learn nothing."""

import numpy as np

from impl import LEARNERS


def uniform_play(feedback):
    """Compiled, so that it can meet long horizons: Exp3 that only explores, or Hedge that never moves."""
    name, setting = ("exp3", {"gamma": 1}) if feedback == "bandit" else ("hedge", {"eta": 1e-300})
    return lambda problem, rng: LEARNERS[name](problem, rng, **setting)


class Centre:
    def __init__(self, problem, rng):
        self.centre = np.zeros(problem.K)

    def predict(self):
        return self.centre

    def update(self, gradient): ...
