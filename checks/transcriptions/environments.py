"""Γ, V and Λ by their definitions, the means of each motion, and the law of each noise."""

import math
from typing import Any

import numpy as np

from checks.transcriptions.common import Floats


def stretches(means: Floats) -> int:
    """Γ = 1 + #{t ≥ 2 : μ_t ≠ μ_{t−1}}"""
    return 1 + int((means[1:] != means[:-1]).any(axis=1).sum())


def drift(means: Floats, norm: float = math.inf) -> float:
    """V = Σ ‖μ_t − μ_{t−1}‖, from μ_0 = 0"""
    before = np.vstack([np.zeros(means.shape[1]), means[:-1]])
    return float(np.linalg.norm(means - before, norm, axis=1).sum())


def means_of(phase: Any) -> Floats:
    """Of a phase whose motion draws nothing: steps, slide or wave."""
    levels, t, hold = np.array(phase.levels), np.arange(phase.length), phase.hold
    n, K = levels.shape
    if phase.motion == "steps":
        holds = [*phase.repeats, *[1] * n]
        cycle = np.array([i for i in range(n) for _ in range(holds[i])])
        return levels[cycle[t // hold % len(cycle)]]
    if phase.motion == "slide":
        left, reached = levels[t // hold % n], levels[(t // hold + 1) % n]
        return left + (reached - left) * (t % hold / hold)[:, None]
    centre = levels[0]
    angle = 2 * np.pi * (t[:, None] / (4 * hold) + np.arange(K) / K)
    return centre + np.minimum(centre, 1 - centre) * np.sin(angle)


def two_values(phase: Any, means: Floats) -> tuple[Floats, Floats]:
    """The low and the high value of each loss, under any noise but Beta."""
    if phase.noise == "bernoulli":
        stays = phase.motion in ("steps", "shuffle")
        low, high = 0 * means, 0 * means + (max(phase.strength, np.max(phase.levels)) if stays else 1)
    else:
        spread = phase.strength if phase.noise == "two-point" else 0
        low, high = means * (1 - spread), means * (1 - spread) + spread
    for arm in phase.quiet:
        low[:, arm] = high[:, arm] = means[:, arm]
    return low, high


def variances(phase: Any, means: Floats) -> Floats:
    """E(ℓ − μ)² for each round and arm. Λ is their sum."""
    if phase.noise == "beta":
        concentration = max(0.1, 1 / phase.strength**2 - 1)
        a, b = concentration * means, concentration * (1 - means)
        found = a * b / ((a + b) ** 2 * (a + b + 1))
        found[:, list(phase.quiet)] = 0
        return found
    low, high = two_values(phase, means)
    chance = np.divide(means - low, high - low, out=np.zeros(means.shape), where=high > low)
    return chance * (high - means) ** 2 + (1 - chance) * (low - means) ** 2


def variances_of(phases: Any, means: Floats) -> Floats:
    parts = np.split(means, np.cumsum([phase.length for phase in phases])[:-1])
    return np.vstack([variances(phase, part) for phase, part in zip(phases, parts, strict=True)])
