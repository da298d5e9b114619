"""Theorem 3.1: Rerun-UCB-V, for bandits whose means drift."""

import sympy as sp

from theory.bound import PAPER, Bound, Form
from theory.guarantee import Guarantee
from theory.symbols import THIRD, B, K, Lambda, T, V, block_size, cases, delta

L = sp.Symbol("L", positive=True)
n = sp.Symbol("n_B", positive=True)  # blocks

NOISY = K * Lambda**2 >= T * V
NOISY_BLOCK = (K**2 * Lambda * T / V**2) ** THIRD
QUIET_BLOCK = sp.sqrt(K * T / V)
RATE = (K**2 * Lambda * V * T) ** THIRD + sp.sqrt(K * V * T)

# With Λ = 0 these terms bound the regret of every run, not only its expectation.
NOISELESS_TERMS = B * V + V * sp.sqrt(K * B * L) + K * n * (14 * L / 3 + 1)
NOISE_TERMS = 2 * sp.sqrt(K * L * Lambda * n) + (3 * sp.sqrt(B / L) + 1) / (2 * K)

BOUND = Bound(
    id="thm-3.1",
    title="Rerun-UCB-V",
    source=f"{PAPER}, Theorem 3.1",
    read="NIPS 2016, Theorem 3.1",
    from_the_paper=True,
    feedback="bandit",
    learner="rerun-ucb-v",
    tuning={B: block_size(cases((NOISY_BLOCK, NOISY), (QUIET_BLOCK, True))), delta: 1 / (K * T)},
    where={L: sp.log(2 * K * T), n: sp.ceiling(T / B)},
    forms=(Form("tuned", RATE, NOISELESS_TERMS + NOISE_TERMS),),
    guarantees=(
        Guarantee("certificate", "dynamic", NOISELESS_TERMS, every_path=True, conditions=(sp.Eq(Lambda, 0),)),
    ),
    lower=("thm-4.3-bandit",),
)
