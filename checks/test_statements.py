"""The paper's theorems are stated as their transcriptions are: no constant is cut or loosened."""

import math

import pytest
import sympy as sp

from checks.suite.marks import paper
from checks.suite.stated import assert_same_forms, drawn_problems
from checks.transcriptions import optimistic_gd, rerun_ucb_v, theorems
from theory import BOUNDS, InputError, concentration, symbols
from theory.evaluation import evaluate
from theory.statements import optimistic_prod, restarted_optimistic_gd

pytestmark = paper

THEOREMS = {
    "thm-3.1": (theorems.theorem_3_1, rerun_ucb_v.tuning),
    "thm-3.2": (theorems.theorem_3_2, optimistic_gd.tuning),
    "thm-3.3": (theorems.theorem_3_3, optimistic_gd.restarted_tuning),
    "thm-3.4": (theorems.theorem_3_4, lambda told: {}),
    "thm-3.5": (theorems.theorem_3_5, lambda told: {}),
}
# The learner, its feedback, the kind of regret, what it is told, and the lower bounds that match.
SUBJECTS = {
    "thm-3.1": ("rerun-ucb-v", "bandit", "dynamic", ["T", "V", "Lambda"], ("thm-4.3-bandit",)),
    "thm-3.2": ("optimistic-gd", "full", "dynamic", ["Gamma", "Lambda"], ("thm-4.2",)),
    "thm-3.3": ("restarted-optimistic-gd", "full", "dynamic", ["T", "V", "Lambda"], ("thm-4.3",)),
    "thm-3.4": ("optimistic-prod", "full", "static", [], ()),
    "thm-3.5": ("sleeping-optimistic-prod", "full", "dynamic", ["T"], ("thm-4.2", "thm-4.3")),
}
TITLES = {
    "thm-3.1": "Rerun-UCB-V",
    "thm-3.2": "Optimistic gradient descent",
    "thm-3.3": "Restarted optimistic gradient descent",
    "thm-3.4": "Optimistic-Adapt-ML-Prod",
    "thm-3.5": "Sleeping Optimistic-Adapt-ML-Prod",
}
SENSES = {
    "thm-3.1": {"certificate": ("dynamic", {"every_path"})},
    "thm-3.2": {"certificate": ("interval", {"every_path"})},
    "thm-3.3": {},
    "thm-3.4": {"path-bound": ("static", {"every_path", "anytime", "every_arm"})},
    "thm-3.5": {"interval": ("interval", {"every_path", "every_arm"})},
}


def exactly(value):
    return pytest.approx(value, rel=1e-11, abs=0)


@pytest.fixture
def problems(regretcheck_profile):
    return list(drawn_problems(regretcheck_profile.rng(), 300 * regretcheck_profile.effort))


@pytest.mark.parametrize("key", THEOREMS)
def test_every_form_rate_and_tuning(key, problems):
    bound, (theorem, tuning) = BOUNDS[key], THEOREMS[key]
    for truth, told in problems:
        assert bound.tune(told.known()) == exactly(tuning(told)), told
        assert_same_forms(bound, theorem, truth, told)


@pytest.mark.parametrize("key", THEOREMS)
def test_what_it_is_about(key):
    bound, number = BOUNDS[key], key.removeprefix("thm-")
    assert (bound.learner, bound.feedback, bound.regret, bound.must_be_told(), bound.lower) == SUBJECTS[key]
    assert (bound.side, bound.settings, bound.conditions, bound.assumed) == ("upper", ("arms",), (), {})
    assert (bound.constants_of(), bound.headline, bound.quadratic) == ("derived", None, key == "thm-3.5")
    assert (bound.title, bound.source) == (TITLES[key], f"Wei, Hong and Lu (NIPS 2016), Theorem {number}")
    assert bound.read == f"NIPS 2016, Theorem {number}" and bound.from_the_paper


@pytest.mark.parametrize("key", THEOREMS)
def test_the_sense_of_each_guarantee(key):
    flags = ("every_path", "anytime", "every_arm", "rate", "probability")
    sharper = BOUNDS[key].sharper
    found = {
        name: (each.regret, {flag for flag in flags if getattr(each, flag)}) for name, each in sharper.items()
    }
    assert found == SENSES[key]
    noiseless = (sp.Eq(symbols.Lambda, 0),)
    assert all(each.conditions == (noiseless if key == "thm-3.1" else ()) for each in sharper.values())


def test_the_formula_of_each_guarantee(problems, regretcheck_profile):
    rng = regretcheck_profile.rng()
    for truth, told in problems:
        K, T = truth.K, truth.T
        S, largest, D2 = *sorted((4 * T) ** rng.random(2) - 1), K * T * rng.random()
        expected = {
            "thm-3.1": theorems.certificate_3_1(K, T, truth.V, rerun_ucb_v.tuning(told)["B"]),
            "thm-3.2": theorems.certificate_3_2(optimistic_gd.tuning(told)["eta"], D2),
            "thm-3.4": theorems.path_bound(K, S, largest),
            "thm-3.5": theorems.path_bound(K * T, S, 4 * T),
        }
        for key, value in expected.items():
            bound, run = BOUNDS[key], {"S_hint": S, "S_hint_max": largest, "D2": D2}
            (guarantee,) = bound.guarantees
            found = bound.evaluate(guarantee.formula, truth.known() | bound.tune(told.known()) | run)
            assert found == exactly(value), (key, truth, told)


def test_the_rate_and_the_certificate_within_a_block_of_theorem_3_3(regretcheck_profile):
    assert float(restarted_optimistic_gd.PER_BLOCK) == exactly(theorems.certificate_3_3(1))
    for D in (0, *10 ** regretcheck_profile.rng().uniform(-30, 9, 50)):
        assert evaluate(restarted_optimistic_gd.LEARNING_RATE, {"D": D}) == exactly(optimistic_gd.rate(D))


def test_the_rates_of_algorithm_3(regretcheck_profile):
    rng, theorem = regretcheck_profile.rng(), optimistic_prod
    assert float(theorem.FIRST_RATE) == 1 / 4
    for _ in range(100):
        N, S = int(2 * 1e6 ** rng.random()), 1e7 ** rng.random() - 1
        expected = {
            theorem.FIRST_POTENTIAL: -4 * math.log(N),
            theorem.LEARNING_RATE: min(1 / 4, math.sqrt(math.log(N) / (1 + S))),
        }
        for formula, value in expected.items():
            assert evaluate(formula, {"N": N, "S": S}) == exactly(value)


def test_the_radius_of_theorem_2_1(regretcheck_profile):
    rng = regretcheck_profile.rng()
    drawn = [(int(2 * 1e5 ** rng.random()), rng.random() / 2, 1e-12 ** rng.random()) for _ in range(100)]
    for n, s2, delta in [(2, 0, 0.999), *drawn]:
        assert concentration.bernstein_radius(n, s2, delta) == exactly(rerun_ucb_v.rho(n, s2, delta))


@pytest.mark.parametrize(
    ("n", "s2", "delta", "need"),
    [
        (1, 0.1, 0.1, "n >= 2"),
        (1.99, 0.1, 0.1, "n >= 2"),
        (5, -1e-9, 0.1, "s2 >= 0"),
        (5, 0.1, 1, "delta < 1"),
        (5, 0.1, 0, "delta > 0"),
        (5, 0.1, -0.5, "delta > 0"),
    ],
)
def test_the_conditions_of_theorem_2_1(n, s2, delta, need):
    with pytest.raises(InputError, match=f"^Theorem 2.1 needs {need}$"):
        concentration.bernstein_radius(n, s2, delta)


def test_the_formulas_and_the_conditions_of_lemma_4_4(regretcheck_profile):
    def allowed(sigma, epsilon):
        values = {"sigma": sigma, "epsilon": epsilon}
        return all(evaluate(condition, values) for condition in concentration.LEMMA_CONDITIONS)

    for sigma, share in regretcheck_profile.rng().uniform(0.01, 0.5, (50, 2)):
        epsilon = share * sigma
        expected = {
            concentration.CHANCE_HIGH_UNDER_P: 1 / 2 - epsilon / (2 * sigma),
            concentration.DIVERGENCE: -math.log1p(-(epsilon**2) / sigma**2) / 2,
            concentration.DIVERGENCE_BOUND: epsilon**2 / sigma**2,
        }
        for formula, value in expected.items():
            assert evaluate(formula, {"sigma": sigma, "epsilon": epsilon}) == pytest.approx(value, rel=1e-9)
        assert allowed(sigma, 0.7071 * sigma) and not allowed(sigma, 0.7072 * sigma)
    assert allowed(0.5, 0.1) and not allowed(0.5001, 0.1)


def test_each_symbol_has_its_own_name_and_may_be_zero_only_where_that_has_a_meaning():
    """sympy decides V = 0 in advance if V is declared positive, and an override of 0 is refused by it."""
    found = {name: each for name, each in vars(symbols).items() if isinstance(each, sp.Symbol)}
    assert all(each.name == name and each.is_nonnegative for name, each in found.items())
    assert {name for name, each in found.items() if not each.is_positive} == {"V", "Lambda", "mu", "alpha"}


def test_roundings_and_blocks(regretcheck_profile):
    x = sp.Symbol("x")
    for value in regretcheck_profile.rng().uniform(-3, 14, 60):
        values = {"x": value, "T": 10, "V": 1}
        assert evaluate(symbols.rounded_up(x), values) == math.ceil(value)
        assert evaluate(symbols.rounded_down(x), values) == math.floor(value)
        assert evaluate(symbols.block_size(x), values) == min(10, max(1, math.ceil(value)))
        assert evaluate(symbols.block_size(x), values | {"V": 0}) == 10
