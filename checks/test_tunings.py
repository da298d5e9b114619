"""Each tuning, put into the inequality that its proof ends with, gives the stated rate."""

from fractions import Fraction

import pytest
import sympy as sp

from checks.suite.marks import paper
from checks.suite.orders import assert_gives_rate, drawn_powers, piece, ratio
from theory import BOUNDS, CONVEX_BOUNDS
from theory.statements import rerun_ucb_v
from theory.statements.optimistic_prod import C, N
from theory.symbols import B, Gamma, K, Lambda, R, T, V, alpha, delta, eta, gamma, mu
from theory.symbols import G as LARGEST_GRADIENT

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


def tuned(key, name):
    (symbol,) = (each for each in ALL[key].tuning if each.name == name)
    return symbol


def exp3(rounds):
    return K * ln(K) / gamma + (sp.E - 1) * gamma * rounds


def descent(step, distance):
    return distance / (2 * step) + step * LARGEST_GRADIENT**2 * T / 2


ALL = {**BOUNDS, **CONVEX_BOUNDS}
TAU, OMEGA, SMOOTHNESS = (
    tuned("sliding-window-ucb", "tau"),
    tuned("glr-klucb", "omega"),
    tuned("sword++", "L"),
)
MEMORY = 1 / (1 - BOUNDS["discounted-ucb"].tuning[gamma])
COLUMNS = LARGEST_GRADIENT * sqrt(K * T)

# These are recalled, or follow the argument in the rival's statement. Those in MINIMISED are exact.
OF_RIVALS = {
    ("hedge", "closed"): ln(K) / eta + eta * T / 8,
    ("fixed-share", "closed"): (Gamma * ln(K) + Gamma * ln(1 / alpha) - T * ln(1 - alpha)) / eta
    + eta * T / 8,
    ("optimistic-hedge", "tuned"): ln(K) / eta + eta * sp.Min(T, (sqrt(V) + sqrt(2 * Lambda)) ** 2) / 2,
    ("restarted-ogd", "tuned"): BLOCKS / (2 * eta) + eta * K * T / 8 + 2 * B * V,
    ("exp3", "closed"): exp3(T),
    ("exp3-ix", "expected"): ln(K) / eta + ln(K) / (2 * gamma) + (eta / 2 + gamma) * K * T,
    ("exp3-s", "closed"): K * (Gamma * ln(K / alpha) + sp.E * alpha * T) / gamma + (sp.E - 1) * gamma * T,
    ("rexp3", "tuned"): BLOCKS * exp3(B) + 2 * B * V,
    ("sliding-window-ucb", "gap"): K * (T / TAU * ln(TAU) + TAU * Gamma),
    ("discounted-ucb", "gap"): K * (T / MEMORY + MEMORY * Gamma) * ln(T),
    ("glr-klucb", "tuned"): K * Gamma * (K * ln(T / delta) / OMEGA + delta + ln(T)) + OMEGA * T,
    ("ogd", "tuned"): descent(eta, R**2),
    ("ogd-curved", "closed"): eta * LARGEST_GRADIENT**2 * (1 + ln(T)) / 2,  # if η ≥ 1/mu
    ("adagrad", "worst case"): (2 / eta + eta) * COLUMNS,
    ("amsgrad", "worst case"): K * (1 + mu) * sqrt(T) / eta + eta * sqrt(ln(T)) * COLUMNS,
    ("convex-optimistic-gd", "tuned"): 4 * R**2 * Gamma / eta + eta * (Lambda / 2 + R**2 * Gamma),
    # The member whose step is √Γ times the least, and Hedge's price for finding it.
    ("ader", "switching"): descent(eta * sqrt(Gamma), R**2 * Gamma)
    + 1 / tuned("ader", "alpha")
    + tuned("ader", "alpha") * T * (LARGEST_GRADIENT * R) ** 2,
    ("sword++", "switching"): R * sqrt(Gamma * (Lambda + R**2 * Gamma))
    + R**2 * SMOOTHNESS * Gamma
    + LARGEST_GRADIENT**2 / SMOOTHNESS,
}
MINIMISED = {
    ("hedge", "closed"): eta,
    ("optimistic-hedge", "tuned"): eta,
    ("exp3", "closed"): gamma,
    ("exp3-s", "closed"): gamma,
    ("rexp3", "tuned"): gamma,
    ("ogd", "tuned"): eta,
    ("adagrad", "worst case"): eta,
    ("convex-optimistic-gd", "tuned"): eta,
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
    noise, restarts, drift = K * sqrt(Lambda * T / B), K * T / B, B * V
    assert ratio(noise.subs(B, noisy), drift.subs(B, noisy)) == 1
    assert ratio(restarts.subs(B, quiet), drift.subs(B, quiet)) == 1
    assert ratio((noisy + quiet) * V, rate_of("thm-3.1")) == 1
    (threshold,) = block.atoms(sp.GreaterThan, sp.LessThan)
    (boundary,) = sp.solve(threshold.lhs - threshold.rhs, V)
    assert ratio(noisy.subs(V, boundary), quiet.subs(V, boundary)) == 1


@paper
def test_the_confidence_of_theorem_3_1_is_the_logarithm_in_its_bound():
    bound = BOUNDS["thm-3.1"]
    assert L.subs(delta, bound.tuning[delta]) == bound.where[rerun_ucb_v.L] == ln(2 * K * T)


@paper
def test_the_step_of_theorem_3_2_minimises_its_trade_off():
    step, terms = BOUNDS["thm-3.2"].tuning[eta], (Gamma / eta, eta * (Lambda + K * Gamma))
    assert sp.simplify(sum(terms).diff(eta).subs(eta, step)) == 0
    # The least total is 2√(a² + b²) for the rate a + b, so between √2 and 2 times the rate.
    assert ratio(sum(terms).subs(eta, step) ** 2, sum(term**2 for term in rate_of("thm-3.2").args)) == 4


@paper
def test_the_block_of_theorem_3_3_balances_drift_with_noise_and_meets_a_block_of_one():
    block = BOUNDS["thm-3.3"].tuning[B]
    noisy, terms = piece(block, NOISY), (sqrt(Lambda * T / B), B * V)
    noise, drift = (term.subs(B, noisy) for term in terms)
    assert ratio(noise, drift) == ratio(drift, rate_of("thm-3.3") - sqrt(K) * V) == 1
    (threshold,) = block.atoms(sp.StrictGreaterThan, sp.StrictLessThan)
    (boundary,) = sp.solve(threshold.lhs - threshold.rhs, T)
    assert ratio(noisy.subs(T, boundary), piece(block, QUIET)) == 1


@paper
def test_the_blocks_in_the_analysis_of_theorem_3_5_are_minimisers():
    noise, price = C * sqrt(16 * Lambda * T / B), (4 * ln(N) + C * sqrt(16 * ln(N) + 1)) * T / B
    for term, regime in ((noise, NOISY), (price, QUIET)):
        block = piece(BOUNDS["thm-3.5"].where[B], regime | {"C": 12, "N": 3e9})
        assert ratio(term.diff(B).subs(B, block), -2 * V) == 1


def test_every_tuning_that_depends_on_the_problem_has_its_inequality():
    depend = {key for key, bound in ALL.items() if bound.side == "upper" and bound.needs(*bound.tuning)}
    assert depend <= {key for key, _ in (*OF_THE_PAPER, *OF_RIVALS)}


@pytest.mark.parametrize(("key", "form"), OF_RIVALS)
def test_a_rivals_tuning_gives_its_rate_in_every_regime(key, form, regretcheck_profile):
    # Optimistic Hedge is never worse than Hedge, and restarted OGD states its rate for a fixed K.
    trivial = sqrt(T) if key == "optimistic-hedge" else T if key in BOUNDS else R * LARGEST_GRADIENT * T
    fixed = {"K": Fraction(0)} if key == "restarted-ogd" else {}
    informative = [
        assert_gives_rate(ALL[key], form, OF_RIVALS[key, form], trivial, powers | fixed)
        for powers in drawn_powers(regretcheck_profile.rng(), 200)
    ]
    assert sum(informative) >= 20


@pytest.mark.parametrize(("key", "form"), MINIMISED)
def test_a_rivals_rate_minimises_its_inequality(key, form):
    bound, proof, symbol = ALL[key], OF_RIVALS[key, form], MINIMISED[key, form]
    values = NOISY | {"R": 1.7, "G": 2.3}
    values |= bound.tune(values)
    slope = bound.evaluate(symbol * piece(proof, values).diff(symbol) / proof, values)
    assert slope == pytest.approx(0, abs=1e-12)


def test_the_step_for_curved_losses_cancels_the_distances():
    assert piece(CONVEX_BOUNDS["ogd-curved"].tuning[eta], {"mu": 0.3}) * mu == 1
