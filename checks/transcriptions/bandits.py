"""The rival bandits. Most are specimens of `checks.power`, made exact here where they differ on purpose.

Each is held to the pseudocode at the top of its learner's file, not to its source, which was not read for
this. Where nobody in the project has read it either, that is said beside the transcription.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import mpmath
import numpy as np

from checks.power.specimens import estimates, exp3, glr, indices, stationary
from checks.transcriptions.common import History, Trace


class Exp3(exp3.Exp3):
    def __init__(self, problem: Any, rng: Any) -> None:
        super().__init__(problem, rng)
        self.w = [mpmath.mpf(weight) for weight in self.w]  # these cannot underflow


class SlidingWindowUCB(indices.SlidingWindowUCB):
    def __init__(self, problem: Any, rng: Any) -> None:
        super().__init__(problem, rng)
        T, Gamma = problem.T, problem.Gamma
        self.tau = min(T, math.ceil(2 * math.sqrt(T * math.log(T) / (Gamma - 1)))) if Gamma > 1 else T


def kl_upper(learner: Any, arm: int, rounds: float) -> float:
    """The largest mean reward q with N·kl(mean, q) ≤ ln(rounds)."""
    if not (N := learner.pulls[arm]):
        return math.inf
    mean = learner.rewards[arm] / N
    low, high = mean, 1.0
    while high - low > 1e-9:
        middle = (low + high) / 2
        low, high = (middle, high) if N * glr.kl(mean, middle) <= math.log(rounds) else (low, middle)
    return low


def indices_of(
    specimen: Callable[[Any, Any], Any], remembered: Callable[[Any], float] = lambda learner: learner.t + 1
) -> Callable[..., Trace]:
    """The specimens work on rewards. `remembered` gives the rounds in klUCB's logarithm."""

    def transcription(told: Any, history: History, index: str = "ucb") -> Trace:
        learner, rows = specimen(told, None), []
        for losses, arm in zip(history.losses.tolist(), history.arms, strict=True):
            if index == "kl":
                rows.append([1 - kl_upper(learner, k, remembered(learner)) for k in range(told.K)])
            else:
                rows.append([1 - learner.upper(k) for k in range(told.K)])
            learner.update(arm, losses[arm])
        return Trace(np.array(rows), {"restarts": len(rows) // getattr(learner, "tau", math.inf)})

    return transcription


def probabilities_of(specimen: Callable[[Any, Any], Any]) -> Callable[..., Trace]:
    def transcription(told: Any, history: History) -> Trace:
        if told.K == 1:
            return Trace(np.ones(history.losses.shape), {"restarts": 0})
        learner, rows, least = specimen(told, np.random.default_rng(0)), [], 1.0
        for losses, arm, shown in zip(history.losses, history.arms, history.shown.tolist(), strict=True):
            learner.select()
            rows.append([float(chance) for chance in learner.p])
            least = min(least, *map(float, getattr(learner, "w", learner.p)))
            learner.p = shown  # dividing by its own would amplify rounding errors
            learner.update(arm, float(losses[arm]))
        restarts = (len(rows) - 1) // getattr(learner, "batch", math.inf)
        return Trace(
            np.array(rows), {"restarts": restarts, "least weight": least, "arm 0 at the end": rows[-1][0]}
        )

    return transcription


def glr_klucb(told: Any, history: History) -> Trace:
    """A forced pull shows as an index of −∞ against +∞."""
    learner, rows, restarts = glr.GLRklUCB(replace(told, Gamma=told.Gamma or 2), None), [], 0
    for t, (losses, arm) in enumerate(zip(history.losses.tolist(), history.arms, strict=True)):
        if (due := t % learner.period) < told.K:
            rows.append([-math.inf if k == due else math.inf for k in range(told.K)])
        else:
            rows.append([1 - each.upper(t + 1) for each in learner.arms])
        learner.update(arm, losses[arm])
        restarts += learner.arms[arm].n == 0
    return Trace(np.array(rows), {"restarts": restarts})


def thompson(told: Any, history: History) -> Trace:
    """It has no probabilities to show, so it makes the learner's draws, and shows the arm they choose."""
    rng, rows = np.random.default_rng(history.seed), np.zeros(history.losses.shape)
    S, F = np.zeros((2, told.K))
    for t, arm in enumerate(history.arms):
        rows[t, np.argmax([rng.beta(S[i] + 1, F[i] + 1) for i in range(told.K)])] = 1
        (F if rng.random() < history.losses[t, arm] else S)[arm] += 1
    return Trace(rows, {})


TRANSCRIPTIONS: dict[str, Callable[..., Trace]] = {
    "ucb1": indices_of(stationary.UCB1),
    "ucb-v": indices_of(indices.UCBV),  # source not read
    "discounted-ucb": indices_of(indices.DiscountedUCB, lambda x: sum(x.pulls)),  # source not read
    "sliding-window-ucb": indices_of(SlidingWindowUCB, lambda x: min(x.t, x.tau)),  # source not read
    "glr-klucb": glr_klucb,  # source not read, only its author's thesis
    "thompson": thompson,
    "exp3": probabilities_of(Exp3),  # source not read
    "exp3-s": probabilities_of(exp3.Exp3S),  # source not read
    "rexp3": probabilities_of(exp3.Rexp3),
    "exp3-ix": probabilities_of(estimates.Exp3IX),  # source not read
    "tsallis-inf": probabilities_of(estimates.TsallisINF),
}
