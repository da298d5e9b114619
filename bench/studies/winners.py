"""How often `replay` recommends a learner that then loses to uniform play, on rows that it has not seen.

No expert is better than another here. Errors that persist can still be exploited, so a winner is no fault.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import polars as pl

from bench.replaying.replay import Replay, replay
from bench.studies import Study
from impl import LEARNERS
from impl.arrays import Floats
from impl.mixing.rules import RULES

Rng = np.random.Generator
Shape = tuple[int, int]
SHAPES = ((100, 4), (300, 2), (1000, 5))
# Those that a default replay of losses can recommend. The others would only be ranked.
CANDIDATES = [
    name for name, known in LEARNERS.items() if known.bound.needs(*known.bound.tuning) <= {"K", "T"}
]


def autoregressive(rng: Rng, shape: Shape, phi: float) -> Floats:
    values = rng.standard_normal(shape)
    for t in range(1, len(values)):
        values[t] = phi * values[t - 1] + np.sqrt(1 - phi**2) * values[t]
    return values


def _moving_average(rng: Rng, shape: Shape, width: int = 14) -> Floats:
    sums = rng.standard_normal((shape[0] + width, shape[1])).cumsum(axis=0)
    return (sums[width:] - sums[:-width]) / np.sqrt(width)


NOISES: dict[str, Callable[[Rng, Shape], Floats]] = {
    "independent, normal": lambda rng, shape: rng.standard_normal(shape),
    "independent, Student's t(2)": lambda rng, shape: rng.standard_t(2, shape),
    "rare spikes": lambda rng, shape: 4.0 * (rng.random(shape) < 0.05) - 0.2,
    "shared bursts of variance": lambda rng, shape: (
        rng.standard_normal(shape) * np.exp(autoregressive(rng, (shape[0], 1), 0.95))
    ),
    "AR(1), 0.5": lambda rng, shape: autoregressive(rng, shape, 0.5),
    "AR(1), 0.9": lambda rng, shape: autoregressive(rng, shape, 0.9),
    "moving average of 14": _moving_average,
    "AR(1), 0.9, under as much white noise": lambda rng, shape: (
        autoregressive(rng, shape, 0.9) + rng.standard_normal(shape)
    ),
    "AR(1), 0.95": lambda rng, shape: autoregressive(rng, shape, 0.95),
    "AR(1), 0.99": lambda rng, shape: autoregressive(rng, shape, 0.99),
}


def day_ahead(rng: Rng, shape: Shape) -> Floats:
    """Hourly errors of forecasts that are made once a day, and so share most of a day's error."""
    days = rng.standard_normal((shape[0] // 24 + 1, shape[1]))
    return np.repeat(days, 24, axis=0)[: shape[0]] + 0.3 * rng.standard_normal(shape)


def replayed(
    cells: Floats, forecasts: bool, learners: list[str] | None = None, hourly: bool = False, **options: Any
) -> Replay:
    """`cells` are losses, or the errors of forecasts."""
    frame = pl.DataFrame(cells, orient="row")
    if hourly:
        frame = frame.with_columns(time=pl.from_epoch(3600 * pl.int_range(len(cells))))
    if forecasts:
        return replay(frame.with_columns(y=0.0), learners or RULES, outcome="y", **options)
    return replay(frame, learners or CANDIDATES, seeds=3, **options)


def gain_held_out(cells: Floats, forecasts: bool, hourly: bool, compiled: bool | None = True) -> float | None:
    """Over uniform play on the second half, of the learner that the first half gets, if it gets one.

    Either replay is told that outcomes are prompt, and they are. Or the rows are `hourly`, replay is told
    nothing, and outcomes come at the end of each day. The learner is deployed afresh, as replay advises.
    """
    true: dict[str, Any] = {"batch_every": "1d"} if hourly else {"delay": 0}
    told = {} if hourly else true
    past, future = np.split(cells, 2)
    choice = replayed(past, forecasts, None, hourly, compiled=compiled, **told).verdict.choice
    if choice is None:
        return None
    later = replayed(future, forecasts, [choice.name], hourly, compiled=compiled, **true)
    return later.uniform.score - later.standings[0].score


def _kinds() -> Iterator[tuple[str, Callable[[Rng, Shape], Floats], bool]]:
    yield from ((name, noise, False) for name, noise in NOISES.items())
    yield "hourly, forecast a day at a time", day_ahead, True
    yield from ((f"hourly, {name}", NOISES[name], True) for name in ("AR(1), 0.9", "AR(1), 0.99"))


def measure(rng: Rng, tables: int = 100) -> Study:
    rows = []
    for name, noise, hourly in _kinds():
        row = [name]
        for forecasts in (False, True):
            for T, K in SHAPES:
                drawn = (noise(rng, (2 * T, K)) for _ in range(tables))
                found = (
                    gain_held_out(x if forecasts else 0.5 + np.tanh(x / 2) / 2, forecasts, hourly)
                    for x in drawn
                )
                gains = [gain for gain in found if gain is not None]
                row.append(f"{sum(gain < 0 for gain in gains) / tables:.0%} ({len(gains) / tables:.0%})")
        rows.append(row)
    shapes = (f"{kind}, {T:,} × {K}" for kind in ("losses", "forecasts") for T, K in SHAPES)
    return Study(["tables with a recommendation that loses (with any)", *shapes], rows)
