"""UCB1, for one law throughout. The guarantee is the theorem; the forms are its worst cases."""

import sympy as sp

from theory import paths
from theory.bound import Bound, Form
from theory.guarantee import Guarantee
from theory.symbols import Delta, Gamma, K, T

log_n, n_j = sp.symbols("log_n n_j", real=True)  # of the plays so far; an arm's pulls

WIDTH = sp.sqrt(2 * log_n / n_j)
STATIONARY = (sp.Eq(Gamma, 1),)
PER_GAP = 1 + sp.pi**2 / 3

BOUND = Bound(
    id="ucb1",
    title="UCB1",
    source="Auer, Cesa-Bianchi and Fischer (2002), Theorem 1",
    read="Machine Learning 47, Theorem 1 and Figure 1",
    feedback="bandit",
    constants="published",
    learner="ucb1",
    conditions=STATIONARY,
    forms=(
        Form("gap", K * sp.log(T) / Delta, (K - 1) * (8 * sp.log(T) / Delta + PER_GAP)),
        # Arms with a gap under ε cost at most εT together; this is the best ε.
        Form(
            "any gap",
            sp.sqrt(K * T * sp.log(T)),
            2 * sp.sqrt(8 * (K - 1) * T * sp.log(T)) + PER_GAP * (K - 1),
            "derived",
        ),
    ),
    guarantees=(
        Guarantee(
            "gaps", "dynamic", 8 * paths.H * sp.log(T) + PER_GAP * paths.Delta_sum, conditions=STATIONARY
        ),
    ),
    headline="gaps",
)
