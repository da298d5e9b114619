"""UCB1 and Thompson sampling, on rewards."""

import math
from typing import Any


class UCB1:
    def __init__(self, problem: Any, rng: Any) -> None:
        self.pulls, self.rewards = [0] * problem.K, [0.0] * problem.K

    def upper(self, arm: int) -> float:
        n = self.pulls[arm]
        return self.rewards[arm] / n + math.sqrt(2 * math.log(sum(self.pulls)) / n) if n else math.inf

    def select(self) -> int:
        return max(range(len(self.pulls)), key=self.upper)

    def update(self, arm: int, loss: float) -> None:
        self.pulls[arm] += 1
        self.rewards[arm] += 1 - loss


class Thompson:
    """A Beta draw's odds are a ratio of two Gamma draws."""

    def __init__(self, problem: Any, rng: Any) -> None:
        self.rng = rng
        self.wins, self.fails = [1.0] * problem.K, [1.0] * problem.K

    def select(self) -> int:
        gamma = self.rng.standard_gamma
        odds = [gamma(a) / gamma(b) for a, b in zip(self.wins, self.fails, strict=True)]
        return odds.index(max(odds))

    def update(self, arm: int, loss: float) -> None:
        won = self.rng.binomial(1, 1 - loss)
        self.wins[arm] += won
        self.fails[arm] += 1 - won
