"""UCB1.

Problem:
    Bandit feedback on K arms, with losses in [0, 1] from one law throughout (Γ = 1), in which arm j's mean
    is Δ_j above the least. It is told nothing. R is the dynamic regret, against each round's least mean.

Update:
    After n rounds, arm j has been pulled n_j times and has the mean loss x̄_j. Try each arm, then pull the
    least
        x̄_j − √(2 ln(n)/n_j)

Guarantee:
    With H = Σ 1/Δ_j over the worse arms,
        E R ≤ 8H ln T + (1 + π²/3) Σ_j Δ_j

Source:
    Auer, Cesa-Bianchi and Fischer (2002), Figure 1 and Theorem 1.
"""

import math
from typing import NamedTuple

import numpy as np

from impl.algorithm import Algorithm
from impl.arrays import Floats, Integers, counter
from impl.compiling import formula
from theory.statements.ucb1 import BOUND, WIDTH, log_n, n_j

width = formula(WIDTH, log_n, n_j)


class UCB1(NamedTuple):
    played: Integers
    pulls: Floats
    mean: Floats
    indices: Floats

    def predict(self) -> None:
        level = math.log(max(1, self.played[0]))
        for j in range(len(self.pulls)):
            lower = self.mean[j] - width(level, max(self.pulls[j], 1.0))
            self.indices[j] = lower if self.pulls[j] else -math.inf

    def update(self, arm: int, loss: float) -> None:
        self.played[0] += 1
        self.pulls[arm] += 1.0
        self.mean[arm] += (loss - self.mean[arm]) / self.pulls[arm]


def start(K: int, T: int) -> UCB1:
    return UCB1(counter(), np.zeros(K), np.zeros(K), np.empty(K))


ALGORITHM = Algorithm(BOUND, start)
