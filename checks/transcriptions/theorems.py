"""Theorems 3.1 to 3.5 with this project's constants, as plain arithmetic.

Each takes the true parameters and those that the learner was told, and gives each form's (rate, bound).
A form that contains η or B holds at the true values, and a closed form at the estimates.
"""

from math import cbrt, ceil, log, sqrt
from typing import Any

from checks.transcriptions import optimistic_gd, rerun_ucb_v
from checks.transcriptions.common import clipped_block

Forms = dict[str, tuple[float, float]]


def certificate_3_1(K: int, T: int, V: float, B: float) -> float:
    L, n = log(2 * K * T), ceil(T / B)
    return B * V + V * sqrt(K * B * L) + K * n * (14 * L / 3 + 1)


def theorem_3_1(truth: Any, told: Any) -> Forms:
    K, T, V, Lambda, B = truth.K, truth.T, truth.V, truth.Lambda, rerun_ucb_v.tuning(told)["B"]
    L, n = log(2 * K * T), ceil(T / B)
    bound = certificate_3_1(K, T, V, B) + 2 * sqrt(K * L * Lambda * n) + (3 * sqrt(B / L) + 1) / (2 * K)
    return {"tuned": (cbrt(K**2 * Lambda * V * T) + sqrt(K * V * T), bound)}


def certificate_3_2(eta: float, deviation: float) -> float:
    return 2 / eta + eta / 4 * deviation


def theorem_3_2(truth: Any, told: Any) -> Forms:
    K, Gamma, Lambda, eta = truth.K, truth.Gamma, truth.Lambda, optimistic_gd.tuning(told)["eta"]
    rate = sqrt(Gamma * Lambda) + sqrt(K) * Gamma
    return {
        "tuned": (rate, 2 * Gamma / eta + eta * (2 * Lambda + K * Gamma) / 4),
        "closed": (rate, 2.5 * (sqrt(told.Gamma * told.Lambda) + sqrt(K) * told.Gamma)),
    }


def certificate_3_3(D: float) -> float:
    return 5.55 * sqrt(D)


def theorem_3_3(truth: Any, told: Any) -> Forms:
    K, T, V, Lambda, B = truth.K, truth.T, truth.V, truth.Lambda, optimistic_gd.restarted_tuning(told)["B"]
    rate = cbrt(Lambda * V * T) + sqrt(K) * V
    return {
        "tuned": (rate, 5.55 * (sqrt(2 * Lambda * ceil(T / B)) + sqrt(K) * V) + 2 * (B - 1) * V),
        "closed": (rate, 13.1 * cbrt(told.Lambda * told.V * T) + 5.55 * sqrt(K) * told.V),
    }


def C(N: int, largest_S: float) -> float:
    Q = log(1 + 0.254 * N * log(max(16 * log(N), 1 + largest_S) / (16 * log(N))))
    return 2.34 * sqrt(log(N)) + Q / sqrt(log(N))


def path_bound(N: int, S: float, largest_S: float) -> float:
    return 4 * log(N) + C(N, largest_S) * sqrt(max(16 * log(N), 1 + S))


def G(N: int, truth: Any, n: int, squared_drift: float) -> float:
    total = n * (16 * log(N) + 1) + 16 * truth.Lambda + 8 * squared_drift
    return 4 * n * log(N) + C(N, 4 * truth.T) * sqrt(n * total)


def theorem_3_4(truth: Any, told: Any) -> Forms:
    """One interval, with Σ v² at most V, and at most Γ."""
    K = truth.K
    return {
        name: (sqrt((truth.Lambda + squared_drift) * log(K)) + log(K), G(K, truth, 1, squared_drift))
        for name, squared_drift in (("drift", truth.V), ("switches", truth.Gamma))
    }


def block_3_5(truth: Any) -> int:
    """Any B gives a bound. This is the larger of two, which each minimise 2BV plus one part of G(T/B)."""
    T, V, N = truth.T, truth.V, truth.K * truth.T
    if V == 0:
        return T
    factor = C(N, 4 * T)
    price = 4 * log(N) + factor * sqrt(16 * log(N) + 1)
    return clipped_block(max(cbrt(factor**2 * truth.Lambda * T / V**2), sqrt(price * T / (2 * V))), T)


def theorem_3_5(truth: Any, told: Any) -> Forms:
    K, T, Gamma, V, Lambda, B = truth.K, truth.T, truth.Gamma, truth.V, truth.Lambda, block_3_5(truth)
    return {
        "switches": (sqrt(Gamma * Lambda * log(K)) + Gamma * log(K), G(K * T, truth, Gamma, Gamma)),
        "drift": (
            cbrt(Lambda * V * T * log(K)) + sqrt(V * T * log(K)),
            G(K * T, truth, ceil(T / B), V) + 2 * (B - 1) * V,
        ),
    }
