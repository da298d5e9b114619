"""Theorem 3.4: Optimistic-Adapt-ML-Prod, against the best fixed arm."""

import sympy as sp

from theory import paths
from theory.bound import PAPER, Bound, Form
from theory.guarantee import Guarantee
from theory.symbols import Gamma, K, Lambda, T, V, greatest, least

N, C, Q = sp.symbols("N C Q", positive=True)  # N experts: the K arms, or KT sleeping ones
S = sp.Symbol("S", real=True)  # an expert's sum of c = (r − m)²

FIRST_RATE = sp.Rational(1, 4)
LEARNING_RATE = least(FIRST_RATE, sp.sqrt(sp.log(N) / (1 + S)))
FIRST_POTENTIAL = -sp.log(N) / FIRST_RATE  # u = ln(w)/η at w = 1/N


def _A(total: sp.Expr) -> sp.Expr:
    return greatest(16 * sp.log(N), 1 + total)


def _Q(largest_total: sp.Expr) -> sp.Expr:
    return sp.log(1 + sp.Rational("0.254") * N * sp.log(_A(largest_total) / (16 * sp.log(N))))


def _C(q: sp.Expr) -> sp.Expr:
    return sp.Rational("2.34") * sp.sqrt(sp.log(N)) + q / sp.sqrt(sp.log(N))


def path_bound(total: sp.Expr, factor: sp.Expr) -> sp.Expr:
    """Regret to one expert on any loss sequence, from its sum of c."""
    return 4 * sp.log(N) + factor * sp.sqrt(_A(total))


# No c exceeds 4, so no S exceeds 4T.
ABBREVIATIONS = {C: _C(Q), Q: _Q(4 * T)}


def G(intervals: sp.Expr, squared_drift: sp.Expr) -> sp.Expr:
    """The expected static regrets of intervals that tile the horizon, added up. Σv² ≤ V ≤ Γ."""
    total = intervals * (16 * sp.log(N) + 1) + 16 * Lambda + 8 * squared_drift
    return 4 * intervals * sp.log(N) + C * sp.sqrt(intervals * total)


BOUND = Bound(
    id="thm-3.4",
    title="Optimistic-Adapt-ML-Prod",
    source=f"{PAPER}, Theorem 3.4",
    read="NIPS 2016, Theorem 3.4",
    from_the_paper=True,
    feedback="full",
    regret="static",
    learner="optimistic-prod",
    where={**ABBREVIATIONS, N: K},
    forms=(
        Form("drift", sp.sqrt((Lambda + V) * sp.log(K)) + sp.log(K), G(sp.S.One, V)),
        Form("switches", sp.sqrt((Lambda + Gamma) * sp.log(K)) + sp.log(K), G(sp.S.One, Gamma)),
    ),
    guarantees=(
        Guarantee(
            "path-bound",
            "static",
            path_bound(paths.surprise, _C(_Q(paths.largest_surprise))),
            every_path=True,
            anytime=True,
            every_arm=True,
        ),
    ),
)
