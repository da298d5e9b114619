"""The rivals with full information. Most are specimens of `checks.power`, which are exact as they stand.

Each is held to the pseudocode at the top of its learner's file, not to its source, which was not read for
this. Where nobody in the project has read it either, that is said beside the transcription.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from checks.power.specimens import adaptive, gradient, self_tuning, weights
from checks.transcriptions.common import Floats, History, Trace


class BOA:
    def __init__(self, problem: Any, rng: Any) -> None:
        self.L, self.S = np.zeros((2, problem.K))

    def predict(self) -> Floats:
        log_K = math.log(len(self.S))
        self.eta = np.array([min(1 / 2, math.sqrt(log_K / S)) if S else 1 / 2 for S in self.S.tolist()])
        self.p = np.array(weights.from_logs((np.log(self.eta) + self.eta * self.L).tolist()))
        return self.p

    def update(self, losses: Floats) -> None:
        r = self.p @ losses - losses
        self.L += r - self.eta * r**2
        self.S += r**2


def plays_of(
    specimen: Callable[[Any, Any], Any], restarts: Callable[[Any], float] = lambda learner: 0
) -> Callable[[Any, History], Trace]:
    def transcription(told: Any, history: History) -> Trace:
        if told.K == 1:
            return Trace(np.ones(history.losses.shape), {"restarts": 0})
        learner, rows = specimen(told, None), []
        for losses, shown in zip(history.losses, history.shown, strict=True):
            rows.append(learner.predict())
            learner.p = shown  # regrets are taken at the other's play, or rounding errors would feed back
            learner.update(losses)
        met = {"restarts": restarts(learner), "least weight": np.min(rows), "arm 0 at the end": rows[-1][0]}
        return Trace(np.array(rows), met)

    return transcription


TRANSCRIPTIONS = {
    "hedge": plays_of(weights.Hedge),  # source not read
    "fixed-share": plays_of(weights.FixedShare),  # source not read
    "optimistic-hedge": plays_of(weights.OptimisticHedge),
    "adapt-ml-prod": plays_of(adaptive.AdaptMLProd),
    "ml-poly": plays_of(adaptive.MLPoly),
    "boa": plays_of(BOA),  # only the opening of its source was read
    "ada-normal-hedge": plays_of(adaptive.AdaNormalHedge),
    "ada-normal-hedge-tv": plays_of(adaptive.AdaNormalHedgeTV),
    "adahedge": plays_of(self_tuning.AdaHedge),
    "squint": plays_of(self_tuning.Squint),
    "restarted-ogd": plays_of(gradient.RestartedOGD, lambda x: (x.played - 1) // x.batch),  # source not read
    "adaptive-optimistic-md": plays_of(gradient.AdaptiveOptimisticMD, lambda x: math.log2(x.L / 3)),
}
