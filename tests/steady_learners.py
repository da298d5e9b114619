"""Bandits for `--learns`: sound ones, and slips that show only on some stationary cases."""

import math


class UCB1:
    def __init__(self, problem, rng):
        self.rng, self.arms, self.t = rng, range(problem.K), 0
        self.pulls, self.means = [0] * problem.K, [0.0] * problem.K

    def index(self, arm):
        return self.means[arm] + math.sqrt(2 * math.log(self.t) / self.pulls[arm])

    def select(self):
        return self.t if self.t < len(self.arms) else max(self.arms, key=self.index)

    def update(self, arm, loss):
        self.t += 1
        self.pulls[arm] += 1
        self.means[arm] += (1 - loss - self.means[arm]) / self.pulls[arm]


class EpsilonGreedy(UCB1):
    def index(self, arm):
        return self.means[arm]

    def epsilon(self):
        return 0.1

    def select(self):
        return (
            int(self.rng.integers(len(self.arms))) if self.rng.random() < self.epsilon() else super().select()
        )


class SeldomExplores(EpsilonGreedy):
    def epsilon(self):
        return 0.01


class ExploresLess(EpsilonGreedy):
    def epsilon(self):
        return 5 * len(self.arms) / (self.t + 1)


class Elimination(UCB1):
    """It plays as uniformly as a broken learner, for as long as a gap is too narrow to be sure of."""

    def __init__(self, problem, rng):
        super().__init__(problem, rng)
        self.left, self.level = list(self.arms), math.log(problem.K * problem.T)

    def select(self):
        arm = min(self.left, key=self.pulls.__getitem__)
        if arm == self.left[0] and self.pulls[arm]:
            floor = max(self.means[k] for k in self.left) - 2 * math.sqrt(2 * self.level / self.pulls[arm])
            self.left = [k for k in self.left if self.means[k] >= floor]
        return arm if arm in self.left else self.left[0]


class LongWarmUp(UCB1):
    def select(self):
        return self.t % len(self.arms) if self.t < 1500 * len(self.arms) else super().select()


class SlowOnManyArms(UCB1):
    """It is quick on two arms, so its pace does not foretell this."""

    def select(self):
        return self.t % len(self.arms) if self.t < 10 * len(self.arms) ** 2 else super().select()


class Greedy(UCB1):
    index = EpsilonGreedy.index


class InvertedBonus(UCB1):
    def index(self, arm):
        return self.means[arm] + math.sqrt(2 * math.log(self.pulls[arm]) / self.t)


class ZeroMeansUntried(UCB1):
    def index(self, arm):
        return super().index(arm) if self.means[arm] or self.pulls[arm] < 200 else math.inf


class RoundedMeans(EpsilonGreedy):
    def index(self, arm):
        return math.floor(10 * self.means[arm])


class NearlyEqualIsEqual(EpsilonGreedy):
    def select(self):
        best = max(self.means)
        return super().select() if best > 0.1 else int(self.rng.integers(len(self.arms)))


class SixteenArms(UCB1):
    def __init__(self, problem, rng):
        super().__init__(problem, rng)
        self.arms = range(min(16, problem.K))


class TieMeansFirst(UCB1):
    def select(self):
        tied = self.t > 100 and self.means.count(max(self.means)) > 1
        return 0 if tied else super().select()


class ForgetsLate(UCB1):
    def select(self):
        return super().select() if self.t < 6000 else 0
