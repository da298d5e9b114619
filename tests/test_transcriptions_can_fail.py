"""Each comparison with a transcription fails on a slip of the kind that it is there for."""

from dataclasses import replace

import numpy as np
import pytest
import sympy as sp

from checks import test_environments as environments
from checks import test_statements as statements
from checks import test_transcriptions as transcriptions
from checks import test_tunings as tunings
from checks.suite import loss_tables
from checks.suite.branches import unreached
from checks.suite.measured import assert_moments
from checks.suite.profile import Profile
from checks.suite.rounds import assert_same_rounds
from checks.suite.stated import drawn_problems
from checks.transcriptions import OF_OPTIMISERS, OF_RIVALS, OF_THE_PAPER
from impl import CONVEX_LEARNERS, LEARNERS, builtin, vectors
from impl import environments as env
from impl.environments import environment
from impl.learners import prod_pool, rerun_ucb_v
from theory import BOUNDS, ConvexProblem, Problem
from theory.symbols import B, K, Lambda, T, V, block_size, eta

TOLD = Problem(3, 240, 4, 2.6, 30)
TRANSCRIPTIONS = OF_THE_PAPER | OF_RIVALS


def compare(name, factory, **options):
    options["atol"] = transcriptions.ROUGHER.get(name, 1e-10)
    losses = loss_tables.scattered(TOLD.T, TOLD.K, np.random.default_rng(0))
    return assert_same_rounds(factory, TRANSCRIPTIONS[name], TOLD, losses, **options)


def retuned(algorithm, parameter, change):
    def factory(told, rng):
        return algorithm(told, rng, **{parameter: change(algorithm.bound.tune(told.known())[parameter])})

    return factory


@pytest.mark.parametrize(
    ("name", "parameter", "change"),
    [
        ("rerun-ucb-v", "B", lambda B: TOLD.T),
        ("rerun-ucb-v", "B", lambda B: B - 1),
        ("rerun-ucb-v", "delta", lambda delta: 1.0001 * delta),
        ("optimistic-gd", "eta", lambda eta: 1.0001 * eta),
        ("restarted-optimistic-gd", "B", lambda B: B + 1),
        ("fast-sleeping-optimistic-prod", "g", lambda g: g + 1),
        ("fixed-share", "alpha", lambda alpha: 1.0001 * alpha),
        ("sliding-window-ucb", "tau", lambda tau: tau - 1),
        ("glr-klucb", "c", lambda c: 1.01 * c),
        ("exp3-ix", "gamma", lambda gamma: 1.0001 * gamma),
    ],
)
def test_a_tuning_that_is_slightly_off_differs(name, parameter, change):
    compare(name, retuned(LEARNERS[name], parameter, lambda same: same))
    with pytest.raises(AssertionError, match="but the transcription has"):
        compare(name, retuned(LEARNERS[name], parameter, change))


@pytest.mark.parametrize("name", OF_RIVALS)
def test_no_rivals_transcription_just_repeats_what_it_is_shown(name):
    def on_other_losses(told, history):
        return OF_RIVALS[name](told, replace(history, losses=history.losses**2))

    losses = loss_tables.scattered(TOLD.T, TOLD.K, np.random.default_rng(0))
    with pytest.raises(AssertionError, match="but the transcription has"):
        assert_same_rounds(LEARNERS[name], on_other_losses, TOLD, losses, atol=1e-6)


@pytest.mark.parametrize("name", CONVEX_LEARNERS)
def test_an_optimisers_step_that_is_slightly_off_differs(name, rng):
    told, factory = ConvexProblem(3, 50, 2, 1, 5, "ball", 0.3), CONVEX_LEARNERS[name]
    gradients = told.project(rng.normal(size=(50, 3)))
    with pytest.raises(AssertionError, match="but the transcription has"):
        assert_same_rounds(
            retuned(factory, "eta", lambda eta: 0.999 * eta), OF_OPTIMISERS[name], told, gradients
        )


@pytest.mark.parametrize(
    ("name", "module", "function"),
    [
        ("rerun-ucb-v", rerun_ucb_v, "radius"),
        ("optimistic-prod", prod_pool, "learning_rate"),
        ("sleeping-optimistic-prod", prod_pool, "small_exp"),
    ],
)
def test_a_formula_that_is_slightly_off_differs(name, module, function, monkeypatch):
    right = getattr(module, function)
    monkeypatch.setattr(
        module, function, lambda first, *rest: 0.9999 * right(0.99 * first, *rest) + 1e-3 * first
    )
    losses = loss_tables.alternating(150, 2, np.random.default_rng(0))
    with pytest.raises(AssertionError, match="but the transcription has"):
        transcriptions.compare(name, Problem(2, 150, 4, 2.5, 30), losses, by_hand=True)


def test_ties_that_go_to_the_last_arm_are_noticed(monkeypatch):
    monkeypatch.setattr(
        builtin, "least_index", lambda indices: len(indices) - 1 - int(indices[::-1].argmin())
    )
    with pytest.raises(AssertionError, match="first least index"):
        compare("rerun-ucb-v", LEARNERS["rerun-ucb-v"], by_hand=True)


def test_arms_that_are_not_the_draws_from_the_probabilities_are_noticed():
    with pytest.raises(AssertionError, match="did not draw"):
        compare("exp3", lambda told, rng: LEARNERS["exp3"](told, np.random.default_rng(1)))


def test_a_step_that_is_not_measured_from_the_least_loss_is_noticed(monkeypatch):
    monkeypatch.setattr(vectors, "smallest", lambda losses: 0.0)
    transcriptions.test_a_step_of_any_length_is_the_projection(0.01, Profile())
    with pytest.raises((AssertionError, ZeroDivisionError)), np.errstate(all="ignore"):
        transcriptions.test_a_step_of_any_length_is_the_projection(1e9, Profile())


@pytest.mark.parametrize("registry", [LEARNERS, CONVEX_LEARNERS], ids=["arms", "convex"])
def test_a_learner_with_no_transcription_is_noticed(registry, monkeypatch):
    monkeypatch.setitem(registry, "newcomer", LEARNERS["hedge"])
    with pytest.raises(AssertionError):
        transcriptions.test_every_learner_has_a_transcription()


def test_a_branch_that_no_problem_reaches_is_named():
    left = {str(branch) for _, branch in unreached(BOUNDS["thm-3.3"], [TOLD])}
    assert {"T", "1", "(1, True)", "(T, Eq(V, 0))"} == left


@pytest.mark.parametrize("key", statements.THEOREMS)
@pytest.mark.parametrize("part", ["rate", "explicit"])
def test_a_loosened_form_is_noticed(key, part, monkeypatch, rng):
    *others, last = BOUNDS[key].forms
    loosened = replace(last, **{part: getattr(last, part) * sp.Rational("1.0001")})
    monkeypatch.setitem(BOUNDS, key, replace(BOUNDS[key], forms=(*others, loosened)))
    with pytest.raises(AssertionError, match="rate and bound are"):
        statements.test_every_form_rate_and_tuning(key, drawn_problems(rng, 20))


def test_a_loosened_or_weakened_guarantee_is_noticed(monkeypatch, rng):
    (right,) = BOUNDS["thm-3.4"].guarantees
    wrong = replace(right, formula=right.formula + sp.Rational("0.01"), anytime=False)
    monkeypatch.setitem(BOUNDS, "thm-3.4", replace(BOUNDS["thm-3.4"], guarantees=(wrong,), regret="dynamic"))
    with pytest.raises(AssertionError):
        statements.test_the_formula_of_each_guarantee(drawn_problems(rng, 20), Profile())
    with pytest.raises(AssertionError):
        statements.test_the_sense_of_each_guarantee("thm-3.4")
    with pytest.raises(AssertionError):
        statements.test_what_it_is_about("thm-3.4")


@pytest.mark.parametrize(
    ("key", "wrong"),
    [
        ("thm-3.1", {B: block_size(sp.sqrt(K * T / V))}),
        ("thm-3.1", {B: block_size(sp.cbrt(K**2 * Lambda * T / V**2))}),
        ("thm-3.2", {eta: 1 / sp.sqrt(Lambda + K)}),
        ("thm-3.3", {B: block_size(sp.cbrt(Lambda * T / V))}),
    ],
)
def test_a_tuning_that_misses_the_rate_is_noticed(key, wrong, monkeypatch):
    monkeypatch.setitem(BOUNDS, key, replace(BOUNDS[key], tuning={**BOUNDS[key].tuning, **wrong}))
    with pytest.raises(AssertionError, match="but its rate"):
        tunings.test_the_papers_tuning_gives_its_rate_in_every_regime(key, "tuned", Profile())


def test_a_rivals_tuning_that_is_wrong_or_untested_is_noticed(monkeypatch):
    def give(key, step):
        monkeypatch.setitem(tunings.ALL, key, replace(BOUNDS["hedge"], tuning={eta: step}))

    give("hedge", sp.sqrt(sp.log(K) / T))
    with pytest.raises(AssertionError):
        tunings.test_a_rivals_rate_minimises_its_inequality("hedge", "closed")
    give("hedge", sp.sqrt(K / T))
    with pytest.raises(AssertionError, match="but its rate"):
        tunings.test_a_rivals_tuning_gives_its_rate_in_every_regime("hedge", "closed", Profile())
    give("newcomer", 1 / T)
    with pytest.raises(AssertionError):
        tunings.test_every_tuning_that_depends_on_the_problem_has_its_inequality()


@pytest.mark.parametrize(("slip", "said"), [((2, 1, 1), "Γ is said"), ((1, 0.9999, 1), "V is said")])
def test_a_wrong_count_of_stretches_or_drift_is_noticed(slip, said, monkeypatch, rng):
    right = environment._measure
    monkeypatch.setattr(environment, "_measure", lambda *given: np.multiply(right(*given), slip))
    with pytest.raises(AssertionError, match=said):
        environments.assert_as_defined(env.Environment(env.Switching(rng.random((2, 3)), [9, 9])), 0)


@pytest.mark.parametrize("noise", [env.Bernoulli, env.TwoPoint, env.Beta])
def test_a_wrong_variance_is_noticed(noise, monkeypatch, rng):
    right = noise.variance
    monkeypatch.setattr(noise, "variance", lambda self, means: 0.9999 * right(self, means))
    with pytest.raises(AssertionError, match="Λ is said"):
        environments.test_phases_that_are_joined(rng)


@pytest.mark.parametrize(("chance", "spread", "moment"), [(0.32, 1, "mean"), (0.3, 0.97, "variance")])
def test_draws_with_a_wrong_moment_are_noticed(chance, spread, moment, rng):
    means = np.full((100_000, 1), 0.3)
    losses = means + spread * ((rng.random(means.shape) < chance) - means)
    with pytest.raises(AssertionError, match=f"each arm's {moment} is off"):
        assert_moments(losses.clip(0, 1), means, means * (1 - means))
