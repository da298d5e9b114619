"""How often `replay` finds a gain that was planted in 1,000 rounds of five experts."""

import numpy as np

from bench.studies import Study
from bench.studies.winners import Rng, replayed
from impl.arrays import Floats

T, K = 1000, 5


def _losses(rng: Rng, gap: float, stretches: int = 1) -> Floats:
    best = np.arange(T) * stretches // T
    return (rng.random((T, K)) < 0.5 - gap * (best[:, None] == np.arange(K))).astype(np.float64)


def _errors(rng: Rng, less: float) -> Floats:
    return rng.standard_normal((T, K)) * (1 - less * (np.arange(K) == 0))


PLANTED = {
    "Bernoulli(½) losses; one expert's mean is lower by": (_losses, (0.08, 0.1, 0.12, 0.14, 0.16, 0.2)),
    "the same, and that expert changes every 200 rounds": (
        lambda rng, gap: _losses(rng, gap, 5),
        (0.2, 0.25, 0.3, 0.35, 0.4, 0.5),
    ),
    "independent normal errors; one expert's deviation is less by": (
        _errors,
        (0.2, 0.25, 0.3, 0.35, 0.4, 0.5),
    ),
}


def _has_a_winner(cells: Floats, forecasts: bool) -> bool:
    return replayed(cells, forecasts, compiled=True).verdict.choice is not None


def measure(rng: Rng, tables: int = 100) -> Study:
    rows = []
    for name, (plant, gains) in PLANTED.items():
        found = {
            gain: sum(_has_a_winner(plant(rng, gain), plant is _errors) for _ in range(tables)) / tables
            for gain in gains
        }
        least = next((f"{gain:g}" for gain, share in found.items() if share >= 0.9), "none")
        rows.append([name, ", ".join(f"{gain:g}: {share:.0%}" for gain, share in found.items()), least])
    return Study(["planted", "gain: tables with a winner", "least found nine times in ten"], rows)
