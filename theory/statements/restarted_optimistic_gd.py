"""Theorem 3.3: optimistic gradient descent restarted in blocks, for drifting means."""

import sympy as sp

from theory.bound import PAPER, Bound, Form
from theory.symbols import THIRD, B, K, Lambda, T, V, block_size, cases

D = sp.Symbol("D", nonnegative=True)  # deviation of the block so far

LEARNING_RATE = cases((1 / sp.sqrt(4 * D), D > 0), (sp.oo, True))
NOISY = Lambda * T > V**2
NOISY_BLOCK = (Lambda * T / V**2) ** THIRD
RATE = (Lambda * V * T) ** THIRD + sp.sqrt(K) * V

PER_BLOCK = sp.Rational("5.55")  # a block's regret is at most this times √D

BOUND = Bound(
    id="thm-3.3",
    title="Restarted optimistic gradient descent",
    source=f"{PAPER}, Theorem 3.3",
    read="NIPS 2016, Theorem 3.3",
    from_the_paper=True,
    feedback="full",
    learner="restarted-optimistic-gd",
    tuning={B: block_size(cases((NOISY_BLOCK, NOISY), (1, True)))},
    forms=(
        Form(
            "tuned",
            RATE,
            PER_BLOCK * (sp.sqrt(2 * Lambda * sp.ceiling(T / B)) + sp.sqrt(K) * V) + 2 * (B - 1) * V,
        ),
        Form("closed", RATE, sp.Rational("13.1") * (Lambda * V * T) ** THIRD + PER_BLOCK * sp.sqrt(K) * V),
    ),
    lower=("thm-4.3",),
)
