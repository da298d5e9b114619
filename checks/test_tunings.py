"""Each tuning, put into the inequality that its proof ends with, gives the stated rate."""

import pytest
import sympy as sp

from checks.suite.marks import paper
from checks.suite.orders import assert_gives_rate, drawn_powers, piece, ratio
from theory import BOUNDS
from theory.statements import optimistic_gd, rerun_ucb_v, restarted_optimistic_gd
from theory.statements.optimistic_prod import C, N
from theory.symbols import B, Gamma, K, Lambda, T, V, delta, eta

sqrt, ln = sp.sqrt, sp.log
L, BLOCKS = ln(2 / delta), sp.ceiling(T / B)
NOISY = {"K": 3, "T": 10**9, "Gamma": 50, "V": 20, "Lambda": 10**8}
QUIET = NOISY | {"Lambda": 1e-9}


def G(n, squared_drift):
    return 4 * n * ln(N) + C * sqrt(n * (n * (16 * ln(N) + 1) + 16 * Lambda + 8 * squared_drift))


# For any B and η. Holding one arm through a block is charged 2BV here, for 2(B − 1)V.
OF_THE_PAPER = {
    ("thm-3.1", "tuned"): B * V
    + V * sqrt(K * B * L)
    + K * BLOCKS * (14 * L / 3 + 1)
    + 2 * sqrt(K * L * Lambda * BLOCKS)
    + (3 * sqrt(B / L) + 1) / (2 * K),
    ("thm-3.2", "tuned"): 2 * Gamma / eta + eta * (2 * Lambda + K * Gamma) / 4,
    ("thm-3.2", "closed"): 2 * Gamma / eta + eta * (2 * Lambda + K * Gamma) / 4,
    ("thm-3.3", "tuned"): 5.55 * (sqrt(2 * Lambda * BLOCKS) + sqrt(K) * V) + 2 * B * V,
    ("thm-3.3", "closed"): 5.55 * (sqrt(2 * Lambda * BLOCKS) + sqrt(K) * V) + 2 * B * V,
    ("thm-3.4", "drift"): G(1, V),
    ("thm-3.4", "switches"): G(1, Gamma),
    ("thm-3.5", "switches"): G(Gamma, Gamma),
    ("thm-3.5", "drift"): G(BLOCKS, V) + 2 * B * V,
}


def rate_of(key):
    return BOUNDS[key].forms[0].rate


@paper
@pytest.mark.parametrize(("key", "form"), OF_THE_PAPER)
def test_the_papers_tuning_gives_its_rate_in_every_regime(key, form, regretcheck_profile):
    # Only Theorem 3.3 holds its rate as V → 0, where its block is clipped to T and R ≤ TV.
    least_drift, trivial = (-2, sp.Min(T, T * V)) if key == "thm-3.3" else (0, T)
    informative = [
        assert_gives_rate(BOUNDS[key], form, OF_THE_PAPER[key, form], trivial, powers)
        for powers in drawn_powers(regretcheck_profile.rng(), 300, least_drift)
    ]
    assert sum(informative) >= 50


@paper
def test_the_blocks_of_theorem_3_1_balance_drift_with_noise_and_with_restarts_and_meet():
    block = BOUNDS["thm-3.1"].tuning[B]
    noisy, quiet = piece(block, NOISY), piece(block, QUIET)
    noise, restarts, drift = terms = K * sqrt(Lambda * T / B), K * T / B, B * V
    assert ratio(noise.subs(B, noisy), drift.subs(B, noisy)) == 1
    assert ratio(restarts.subs(B, quiet), drift.subs(B, quiet)) == 1
    assert ratio((noisy + quiet) * V, rate_of("thm-3.1")) == 1
    (threshold,) = block.atoms(sp.GreaterThan, sp.LessThan)
    (boundary,) = sp.solve(threshold.lhs - threshold.rhs, V)
    assert ratio(noisy.subs(V, boundary), quiet.subs(V, boundary)) == 1
    assert rerun_ucb_v.TRADE_OFF == terms


@paper
def test_the_confidence_of_theorem_3_1_is_the_logarithm_in_its_bound():
    bound = BOUNDS["thm-3.1"]
    assert L.subs(delta, bound.tuning[delta]) == bound.where[rerun_ucb_v.L] == ln(2 * K * T)


@paper
def test_the_step_of_theorem_3_2_minimises_its_trade_off():
    tuned, terms = BOUNDS["thm-3.2"].tuning[eta], (Gamma / eta, eta * (Lambda + K * Gamma))
    assert sp.simplify(sum(terms).diff(eta).subs(eta, tuned)) == 0
    # The least total is 2√(a² + b²) for the rate a + b, so between √2 and 2 times the rate.
    assert ratio(sum(terms).subs(eta, tuned) ** 2, sum(term**2 for term in rate_of("thm-3.2").args)) == 4
    assert optimistic_gd.TRADE_OFF == terms


@paper
def test_the_block_of_theorem_3_3_balances_drift_with_noise_and_meets_a_block_of_one():
    block = BOUNDS["thm-3.3"].tuning[B]
    noisy, terms = piece(block, NOISY), (sqrt(Lambda * T / B), B * V)
    noise, drift = (term.subs(B, noisy) for term in terms)
    assert ratio(noise, drift) == ratio(drift, rate_of("thm-3.3") - sqrt(K) * V) == 1
    (threshold,) = block.atoms(sp.StrictGreaterThan, sp.StrictLessThan)
    (boundary,) = sp.solve(threshold.lhs - threshold.rhs, T)
    assert ratio(noisy.subs(T, boundary), piece(block, QUIET)) == 1
    assert restarted_optimistic_gd.TRADE_OFF == terms


@paper
def test_the_blocks_in_the_analysis_of_theorem_3_5_are_minimisers():
    noise, price = C * sqrt(16 * Lambda * T / B), (4 * ln(N) + C * sqrt(16 * ln(N) + 1)) * T / B
    for term, regime in ((noise, NOISY), (price, QUIET)):
        block = piece(BOUNDS["thm-3.5"].where[B], regime | {"C": 12, "N": 3e9})
        assert ratio(term.diff(B).subs(B, block), -2 * V) == 1
