"""Algorithm 3 of Wei, Hong and Lu (NIPS 2016), on the arms and on the sleeping experts of Theorem 3.5."""

import math
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from checks.transcriptions.common import Floats, History, Trace


def algorithm_3(losses: Floats, ends: NDArray[np.int64], rows: Floats, tops: Floats, eta: Floats) -> None:
    """Expert (s, k) is awake in rounds s ≤ t < ends[s], counted from 0. Asleep, r = m = 0 changes nothing.

    It keeps ln w. `rows` receives the plays, `tops` each round's largest exponent, and `eta` the rates.
    """
    T, K = losses.shape
    N = len(ends) * K
    log_w, S = np.zeros((len(ends), K)) - math.log(N), np.zeros((len(ends), K))
    last, alpha = np.zeros(K), 0.0
    for t in range(T):
        awake, p = [s for s in range(min(t + 1, len(ends))) if t < ends[s]], rows[t]
        for _ in range(20):  # α = f(α), by iterating f, which shrinks distances 16 times
            tops[t] = -math.inf
            for s in awake:
                for k in range(K):
                    tops[t] = max(tops[t], log_w[s, k] + eta[s, k] * (alpha - last[k]))
            total = f = 0.0
            for k in range(K):
                p[k] = 0.0
                for s in awake:
                    p[k] += eta[s, k] * math.exp(log_w[s, k] + eta[s, k] * (alpha - last[k]) - tops[t])
                total += p[k]
            for k in range(K):
                p[k] /= total
                f += p[k] * last[k]
            moved, alpha = abs(f - alpha), f
            if moved < 1e-14:
                break
        mixed = 0.0
        for k in range(K):
            mixed += p[k] * losses[t, k]
        for s in awake:
            for k in range(K):
                r, m, old = mixed - losses[t, k], alpha - last[k], eta[s, k]
                c = (r - m) ** 2
                S[s, k] += c
                eta[s, k] = min(1 / 4, math.sqrt(math.log(N) / (1 + S[s, k])))
                log_w[s, k] = (log_w[s, k] + old * r - old**2 * c) * (eta[s, k] / old)
        for k in range(K):
            last[k] = losses[t, k]


try:
    compiled = numba.njit(cache=True)(algorithm_3)
except RuntimeError:  # there is nowhere to write
    compiled = numba.njit(algorithm_3)


def on_experts(losses: Floats, ends: list[int]) -> Trace:
    T, K = losses.shape
    if K == 1:
        return Trace(np.ones((T, 1)), {})
    rows, tops, eta = np.empty((T, K)), np.empty(T), np.full((len(ends), K), 1 / 4)
    compiled(np.ascontiguousarray(losses), np.array(ends, dtype=np.int64), rows, tops, eta)
    return Trace(rows, {"lowest top exponent": tops.min(), "least rate": eta.min()})


def optimistic_prod(told: Any, history: History) -> Trace:
    return on_experts(history.losses, [len(history.losses)])


def sleeping(told: Any, history: History) -> Trace:
    return on_experts(history.losses, [told.T] * told.T)


def fast_sleeping(told: Any, history: History, g: int = 7) -> Trace:
    """This project's variant: expert (s, k) lives for g times the largest power of two that divides s."""
    ends = [s - 1 + g * math.gcd(s, 2**62) for s in range(1, told.T + 1)]
    rows, met = on_experts(history.losses, ends)
    return Trace(rows, met | {"restarts": sum(end < told.T for end in ends)})
