"""Tables of losses on which a learner is compared with its transcription."""

from collections.abc import Callable

import numpy as np

from impl.arrays import Floats


def switching(T: int, K: int, rng: np.random.Generator) -> Floats:
    return rng.random((6, K))[np.arange(T) * 6 // T]


def drifting(T: int, K: int, rng: np.random.Generator) -> Floats:
    return 0.5 + 0.45 * np.sin(np.outer(np.arange(T) / T, rng.uniform(5, 20, K)) + rng.uniform(0, 7, K))


def coins(T: int, K: int, rng: np.random.Generator) -> Floats:
    return (rng.random((T, K)) < switching(T, K, rng)).astype(np.float64)


def scattered(T: int, K: int, rng: np.random.Generator) -> Floats:
    return 0.6 * drifting(T, K, rng) + 0.4 * rng.random((T, K))


def tied(T: int, K: int, rng: np.random.Generator) -> Floats:
    """Zeros, and then rows of 0, ½ and 1 that each last a few rounds."""
    rows = rng.integers(3, size=(T, K)) / 2
    rows[0] = 0
    return rows[np.arange(T) // 3]


def alternating(T: int, K: int, rng: np.random.Generator) -> Floats:
    """The last round's losses always mislead."""
    return np.abs(np.add.outer(np.arange(T), np.arange(K)) % 2 - 0.1 * rng.random((T, K)))


TABLES: tuple[Callable[[int, int, np.random.Generator], Floats], ...] = (
    scattered,
    tied,
    switching,
    coins,
    drifting,
    alternating,
)


def comeback(T: int, K: int) -> Floats:
    """Arm 0 loses everything for the first two fifths, and then it alone loses nothing."""
    losses = np.zeros((T, K))
    losses[: 2 * T // 5, 0] = losses[2 * T // 5 :, 1:] = 1
    return losses


def waves(T: int, K: int, period: float) -> Floats:
    """Slow enough to anticipate, so that an optimistic learner leaves every arm ever further behind."""
    return 0.5 + 0.5 * np.sin(2 * np.pi * (np.arange(T)[:, None] / period + np.arange(K) / K))
