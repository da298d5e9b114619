"""What several transcriptions need."""

import math
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class History(Protocol):
    """What the built-in learner met and did."""

    losses: Floats
    arms: list[int]  # that a bandit pulled
    shown: Floats  # its own plays, probabilities or indices
    seed: int  # of its generator


class Trace(NamedTuple):
    rows: Floats  # each round's play, probabilities or indices
    met: dict[str, float]  # what the run came across, such as its number of restarts


def round_up(value: float) -> int:
    """A root that is a whole number may come out a hair above it."""
    return math.ceil(value * (1 - 1e-13))


def clipped_block(unrounded: float, T: int) -> int:
    return min(T, max(1, round_up(unrounded)))
