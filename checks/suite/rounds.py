"""A built-in learner against its transcription, round by round."""

from collections.abc import Callable
from typing import Any

import numpy as np

from impl import play
from impl.arrays import Floats
from theory import Problem

Transcription = Callable[..., tuple[Floats, dict[str, float]]]


def assert_same_rounds(
    factory: Callable[..., Any],
    transcription: Transcription,
    told: Problem,
    losses: Floats,
    *,
    by_hand: bool = False,
    rtol: float = 0.0,
    atol: float = 1e-11,
    **overrides: Any,
) -> dict[str, float]:
    """Returns what the transcription met. `by_hand` steps the learner in Python, with nothing to compile."""
    arms, found = (_stepped if by_hand else _compiled)(
        lambda: factory(told, np.random.default_rng(0), **overrides), losses
    )
    pulled = () if arms is None else (arms,)
    expected, met = transcription(told, losses, *pulled, **overrides)
    assert found.shape == expected.shape, f"shape {found.shape}, but the transcription has {expected.shape}"
    if len(wrong := np.flatnonzero(~np.isclose(found, expected, rtol, atol).all(axis=1))):
        t = wrong[0]
        raise AssertionError(
            f"told {told}, round {t + 1} has {found[t].tolist()}, but the transcription has "
            f"{expected[t].tolist()}; {len(wrong)} of {len(losses)} rounds differ"
        )
    # The indices agree up to rounding, so the learner's own say which are tied.
    assert arms is None or arms == found.argmin(axis=1).tolist(), "it did not pull the first least index"
    return met


def _compiled(make: Callable[[], Any], losses: Floats) -> tuple[list[int] | None, Floats]:
    plays: Any = play(make(), losses).plays
    return (None, plays) if plays.ndim == 2 else (plays.tolist(), make().follow(losses, plays))


def _stepped(make: Callable[[], Any], losses: Floats) -> tuple[list[int] | None, Floats]:
    learner, arms, rows = make(), [], []
    for row in losses:
        if hasattr(learner, "select"):
            arms.append(learner.select())
            rows.append(learner.state.indices.copy())
            learner.update(arms[-1], row[arms[-1]])
        else:
            rows.append(learner.predict())
            learner.update(row)
    return arms or None, np.array(rows)
