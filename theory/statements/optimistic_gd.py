"""Theorem 3.2: optimistic gradient descent, for switching means."""

import sympy as sp

from theory import paths
from theory.bound import PAPER, Bound, Form
from theory.guarantee import Guarantee
from theory.symbols import Gamma, K, Lambda, eta

RATE = sp.sqrt(Gamma * Lambda) + sp.sqrt(K) * Gamma

BOUND = Bound(
    id="thm-3.2",
    title="Optimistic gradient descent",
    source=f"{PAPER}, Theorem 3.2",
    read="NIPS 2016, Theorem 3.2",
    from_the_paper=True,
    feedback="full",
    learner="optimistic-gd",
    tuning={eta: sp.sqrt(Gamma / (Lambda + K * Gamma))},
    forms=(
        Form("tuned", RATE, 2 * Gamma / eta + eta * (2 * Lambda + K * Gamma) / 4),
        Form("closed", RATE, sp.Rational("2.5") * RATE),
    ),
    guarantees=(
        Guarantee("certificate", "interval", 2 / eta + eta * paths.euclidean_deviation / 4, every_path=True),
    ),
    lower=("thm-4.2",),
)
