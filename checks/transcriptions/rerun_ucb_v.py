"""Algorithm 1 of Wei, Hong and Lu (NIPS 2016), with the width of their Theorem 2.1."""

import math
from typing import Any

import numpy as np

from checks.transcriptions.common import History, Trace, clipped_block


def rho(n: int, s2: float, delta: float) -> float:
    return math.sqrt(2 * s2 * math.log(2 / delta) / n) + 7 * math.log(2 / delta) / (3 * (n - 1))


def tuning(told: Any) -> dict[str, float]:
    K, T, V, Lambda = told.K, told.T, told.V, told.Lambda
    if V == 0:
        B = T
    elif K * Lambda**2 >= T * V:
        B = clipped_block(math.cbrt(K**2 * Lambda * T / V**2), T)
    else:
        B = clipped_block(math.sqrt(K * T / V), T)
    return {"B": B, "delta": 1 / (K * T)}


class Pulls:
    """One arm's losses in a block, measured from the first so that equal ones have no variance at all."""

    def __init__(self) -> None:
        self.n, self.first, self.total, self.total_of_squares = 0, 0.0, 0.0, 0.0

    def add(self, loss: float) -> None:
        if self.n == 0:
            self.first = loss
        self.n += 1
        self.total += loss - self.first
        self.total_of_squares += (loss - self.first) ** 2

    def index(self, delta: float) -> float:
        n = self.n
        mean = self.first + self.total / n if n else 0.0
        width = rho(n, (self.total_of_squares - self.total**2 / n) / (n - 1), delta) if n > 1 else 1.0
        return mean - width


def rerun_ucb_v(told: Any, history: History) -> Trace:
    tuned, losses, arms, rows = tuning(told), history.losses, history.arms, []
    B, delta = int(tuned["B"]), tuned["delta"]
    starts = range(0, len(losses), B)
    for start in starts:
        pulls = [Pulls() for _ in range(told.K)]
        for row, arm in zip(losses[start : start + B].tolist(), arms[start : start + B], strict=True):
            rows.append([each.index(delta) for each in pulls])
            pulls[arm].add(row[arm])
    return Trace(np.array(rows), {"restarts": len(starts) - 1, "B": B})
