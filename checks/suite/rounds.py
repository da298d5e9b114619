"""A built-in learner against its transcription, round by round."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from impl import play
from impl.arrays import Floats
from impl.builtin import Sampler
from theory import Problem

Transcription = Callable[..., tuple[Floats, dict[str, float]]]


@dataclass
class History:
    losses: Floats
    arms: list[int]
    shown: Floats  # each round's play, probabilities or indices; a sampler shows only the arm that it pulled
    seed: int


def assert_same_rounds(
    factory: Callable[..., Any],
    transcription: Transcription,
    told: Problem,
    losses: Floats,
    *,
    seed: int = 0,
    by_hand: bool = False,
    rtol: float = 0.0,
    atol: float = 1e-11,
    **overrides: Any,
) -> dict[str, float]:
    """Returns what the transcription met. `by_hand` steps the learner in Python, with nothing to compile."""

    def make() -> Any:
        return factory(told, np.random.default_rng(seed), **overrides)

    learner = make()
    arms, found = _stepped(learner, losses) if by_hand else _compiled(learner, make, losses)
    history = History(losses, arms, found, seed)
    expected, met = transcription(told, history, **overrides)
    assert found.shape == expected.shape, f"shape {found.shape}, but the transcription has {expected.shape}"
    if len(wrong := np.flatnonzero(~np.isclose(found, expected, rtol, atol).all(axis=1))):
        t = wrong[0]
        raise AssertionError(
            f"told {told}, round {t + 1} has {found[t].tolist()}, but the transcription has "
            f"{expected[t].tolist()}; {len(wrong)} of {len(losses)} rounds differ"
        )
    if arms and not isinstance(learner, Sampler):
        _assert_pulls(history, learner.randomised)
    return met


def _assert_pulls(history: History, randomised: bool) -> None:
    """What it showed is right up to rounding, so its own numbers say which arms are tied."""
    shown, arms = history.shown, history.arms
    if randomised:
        uniforms = np.random.default_rng(history.seed).random((len(arms), 1))
        drawn = (shown.cumsum(axis=1)[:, :-1] <= uniforms).sum(axis=1)
        assert arms == drawn.tolist(), "it did not draw its arms from its probabilities"
    else:
        assert arms == shown.argmin(axis=1).tolist(), "it did not pull the first least index"


def _compiled(learner: Any, make: Callable[[], Any], losses: Floats) -> tuple[list[int], Floats]:
    plays: Any = play(learner, losses).plays
    if plays.ndim == 2:
        return [], plays
    shown = np.eye(learner.K)[plays] if isinstance(learner, Sampler) else make().follow(losses, plays)
    return plays.tolist(), shown


def _stepped(learner: Any, losses: Floats) -> tuple[list[int], Floats]:
    """For learners on arms that draw nothing."""
    arms, rows = [], []
    for row in losses:
        if hasattr(learner, "select"):
            arms.append(learner.select())
            rows.append(learner.state.indices.copy())
            learner.update(arms[-1], row[arms[-1]])
        else:
            rows.append(learner.predict())
            learner.update(row)
    return arms, np.array(rows)
