"""Theorem 2.1's coverage, Lemma 4.4, and why Algorithm 3 has one fixed point."""

import math

import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis import target

from checks.cases.strategies import reals, wholes
from checks.suite.lemmas import (
    bernstein_radius,
    chance_high_under_p,
    least_block_regret,
    miss_chances,
    steepest_slope,
)
from checks.suite.marks import paper
from theory import concentration
from theory.evaluation import evaluate
from theory.statements import lower_bounds, optimistic_prod

pytestmark = paper

units = reals(0, 1)
sigmas = reals(1e-3, 0.5)


def test_theorem_2_1_covers_each_side(regretcheck_profile):
    @regretcheck_profile.for_all(wholes(2, 120), reals(1e-4, 0.99), units, units, units)
    def holds(n, delta, middle, chance_of_one, share_of_middle):
        rest = 1 - chance_of_one
        chances = (rest * (1 - share_of_middle), rest * share_of_middle, chance_of_one)
        worst = max(miss_chances(bernstein_radius, n, delta, (0.0, middle, 1.0), chances))
        target(worst / delta)
        assert worst <= delta


def test_lemma_4_4_laws(regretcheck_profile):
    @regretcheck_profile.for_all(sigmas, reals(1e-3, 1))
    def holds(sigma, share):
        epsilon = share * sigma / math.sqrt(2)
        high, values = chance_high_under_p(sigma, epsilon), {"sigma": sigma, "epsilon": epsilon}
        divergence = (math.log(0.5 / high) + math.log(0.5 / (1 - high))) / 2
        assert 2 * sigma * high == pytest.approx(sigma - epsilon)
        assert (2 * sigma) ** 2 * high * (1 - high) <= sigma**2
        assert divergence == pytest.approx(evaluate(concentration.DIVERGENCE, values))
        assert divergence <= evaluate(concentration.DIVERGENCE_BOUND, values)


def test_lemma_4_4_floor_binds_the_best_learner(regretcheck_profile):
    @regretcheck_profile.for_all(sigmas, wholes(1, 400), reals(0.01, 0.9999))
    def holds(sigma, B, share):
        values = {"sigma": sigma, "epsilon": share * sigma / math.sqrt(8 * B), "B": B}
        assert evaluate(lower_bounds.INDISTINGUISHABLE, values)
        assert least_block_regret(sigma, values["epsilon"], B) >= evaluate(lower_bounds.BLOCK_FLOOR, values)


def test_algorithm_3_solves_for_a_contraction(regretcheck_profile):
    @regretcheck_profile.for_all(
        st.lists(st.tuples(reals(-20, 20), reals(1e-3, 1), units), min_size=2, max_size=6)
    )
    def holds(experts):
        u, share, hint = np.array(experts).T.copy()
        slope = steepest_slope(u[None], share[None] * float(optimistic_prod.FIRST_RATE), hint)
        target(slope)
        assert slope <= 1 / 16 + 1e-12
