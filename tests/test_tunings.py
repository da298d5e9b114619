"""sympy itself shows that the lower bounds' recipes yield their rates, which match the upper ones."""

import pytest
import sympy as sp

from checks.suite.orders import ratio
from theory import BOUNDS
from theory.concentration import epsilon, sigma
from theory.statements import lower_bounds
from theory.symbols import THIRD, B, Gamma, K, Lambda, T, V


def only_in_K(expression):
    return expression.free_symbols <= {K} and expression != 0


@pytest.mark.parametrize(
    ("upper", "lower"), [("thm-3.1", "thm-4.3-bandit"), ("thm-3.2", "thm-4.2"), ("thm-3.3", "thm-4.3")]
)
def test_lower_rates_match_upper_rates_up_to_factors_of_K(upper, lower):
    assert lower in BOUNDS[upper].lower
    above, below = (BOUNDS[key].forms[0].rate.args for key in (upper, lower))
    matched = [sum(only_in_K(ratio(term, other)) for other in below) for term in above]
    assert matched == [1] * len(below)


def test_rates_that_differ_do_not_match():
    above, below = (BOUNDS[key].forms[0].rate.args for key in ("thm-3.1", "thm-4.2"))
    assert not any(only_in_K(ratio(term, other)) for term in above for other in below)


def test_the_lower_bound_recipes_sit_on_the_lemmas_condition_and_yield_their_rates():
    lower, condition = lower_bounds, lower_bounds.INDISTINGUISHABLE
    switch = {epsilon: lower.SWITCH_EPSILON, sigma: lower.SWITCH_SIGMA}
    drift = {epsilon: lower.DRIFT_EPSILON, sigma: lower.DRIFT_SIGMA}
    for recipe, block, rate in (
        (switch, T / Gamma, sp.sqrt(Gamma * Lambda)),
        (drift, lower.DRIFT_UNROUNDED_BLOCK, (Lambda * V * T) ** THIRD),
    ):
        assert ratio(condition.lhs.xreplace(recipe).subs(B, block), condition.rhs) == 1
        assert only_in_K(ratio((T / B * lower.BLOCK_FLOOR.xreplace(recipe)).subs(B, block), rate))
