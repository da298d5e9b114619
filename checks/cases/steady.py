"""Stationary cases such as production brings. They are written in rewards, as those are what people see."""

from collections.abc import Sequence

import numpy as np

from checks.cases.variants import with_so_many_arms
from impl.cases import Case, Phase

CLEAR = "a clear gap"
MANY = 32


def _paying(rewards: Sequence[float], noise: str = "bernoulli") -> Case:
    losses = tuple(round(1 - float(reward), 4) for reward in rewards)
    return Case((Phase(1, (losses,), noise=noise, strength=0.4 if noise == "beta" else 1.0),))


def _one_best(K: int, arm: int, best: float, others: float) -> Case:
    return _paying([best if k == arm % K else others for k in range(K)])


def narrowing_cases(K: int) -> list[Case]:
    """Alike but for the gap, which halves each time."""
    return [_one_best(K, -n, 0.5 + 0.4 / 2**n, 0.5 - 0.4 / 2**n) for n in range(4)]


def steady_cases(fewest: int, most: int) -> dict[str, list[Case]]:
    """By kind, each with its arms in both orders."""

    def both_ways(*rewards: Sequence[float], noise: str = "bernoulli") -> list[Case]:
        cases = (_paying(each[::step], noise) for each in rewards for step in (1, -1))
        return [with_so_many_arms(case, min(max(case.K, fewest), most)) for case in cases]

    few, many = min(most, fewest + 3), min(most, max(MANY, 4 * fewest))
    clear = ((0, 0.9, 0.1), (-1, 0.8, 0.2), (few // 2, 0.5, 0.05))
    crowds = [_one_best(K, arm, 0.8, 0.3) for K in {many, min(many, 12)} for arm in (0, K // 2, -1)]
    return {
        CLEAR: [_one_best(K, *each) for K in (fewest, few) for each in clear],
        "an arm that never pays": both_ways((0, 0.5), (0, 0.3, 0.7), (0.2, 0, 0.8)),
        "an arm that always pays": both_ways((0.6, 1)),
        "rare rewards": both_ways((0.1, 0.3), (0.01, 0.09), (0, 0.05), (0.03, 0.05)),
        "rare losses": both_ways((0.7, 0.9), (0.9, 0.99)),
        "ties": both_ways((0.2, 0.7, 0.7), (0.3, 0.3, 0.7)) + both_ways((0, 1, 1), noise="none"),
        "fractional rewards": both_ways((0.3, 0.6), noise="beta")
        + both_ways((0.1, 0.4), (0.6, 0.9), noise="none"),
        "many arms": [*crowds, _paying(np.linspace(0.1, 0.9, many).tolist())] if many > few else [],
    }


def draw_steady(K: int, rng: np.random.Generator) -> Case:
    """Rewards of any size, a few of them equal, or 0, in any order."""
    best = float(rng.choice([rng.uniform(0.3, 1), 0.04 * 10 ** rng.random(), 1.0], p=[0.6, 0.3, 0.1]))
    worse = best * rng.choice([0, rng.uniform(0, 0.8), rng.uniform(0.3, 0.9)], K - 1, p=[0.15, 0.45, 0.4])
    worse[1:][rng.random(K - 2) < 0.1] = best
    noise = str(rng.choice(["bernoulli", "beta", "none"], p=[0.7, 0.15, 0.15]))
    return _paying(rng.permutation(np.r_[best, worse]).round(2).tolist(), noise)
