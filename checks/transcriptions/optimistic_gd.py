"""Algorithm 2 of Wei, Hong and Lu (NIPS 2016), as it is tuned in their Theorems 3.2 and 3.3."""

import math
from typing import Any

import numpy as np

from checks.transcriptions.common import History, Trace, clipped_block


def project(y: list[float]) -> list[float]:
    """Onto the simplex: y less a threshold, cut at 0. The j largest entries put a floor under it."""
    ordered = sorted(y, reverse=True)
    threshold = max((math.fsum(ordered[:j]) - 1) / j for j in range(1, len(y) + 1))
    return [max(0.0, value - threshold) for value in y]


def step(x: list[float], eta: float, losses: list[float]) -> list[float]:
    """Π(x − (η/2)ℓ). With η = ∞, the projection of x onto the face of the arms of least loss."""
    least = min(losses)
    if eta == math.inf:
        face = iter(project([mass for mass, loss in zip(x, losses, strict=True) if loss == least]))
        return [next(face) if loss == least else 0.0 for loss in losses]
    return project([mass - eta / 2 * (loss - least) for mass, loss in zip(x, losses, strict=True)])


def tuning(told: Any) -> dict[str, float]:
    return {"eta": math.sqrt(told.Gamma / (told.Lambda + told.K * told.Gamma))}


def optimistic_gd(told: Any, history: History, eta: float | None = None) -> Trace:
    eta = tuning(told)["eta"] if eta is None else eta
    x, last, rows = [1 / told.K] * told.K, [0.0] * told.K, []
    for now in history.losses.tolist():
        rows.append(step(x, eta, last))
        x, last = step(x, eta, now), now
    return Trace(np.array(rows), {})


def restarted_tuning(told: Any) -> dict[str, float]:
    T, V, Lambda = told.T, told.V, told.Lambda
    if V == 0:
        return {"B": T}
    return {"B": clipped_block(math.cbrt(Lambda * T / V**2), T) if Lambda * T > V**2 else 1}


def rate(D: float) -> float:
    return 1 / math.sqrt(4 * D) if D > 0 else math.inf


def restarted(told: Any, history: History) -> Trace:
    B, last, rows, rates = int(restarted_tuning(told)["B"]), [0.0] * told.K, [], []
    starts = range(0, len(history.losses), B)
    for start in starts:
        x, D = [1 / told.K] * told.K, 0.0
        for now in history.losses[start : start + B].tolist():
            rates.append(eta := rate(D))
            rows.append(step(x, eta, last))
            x = step(x, eta, now)
            D += sum((new - old) ** 2 for new, old in zip(now, last, strict=True))
            last = now
    met = {"restarts": len(starts) - 1, "B": B, "infinite rates": rates.count(math.inf)}
    return Trace(np.array(rows), met | {"largest finite rate": max({0.0, *rates} - {math.inf})})
