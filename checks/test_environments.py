"""Every kind of environment has the Γ, V and Λ that it says, and its draws have those moments."""

import itertools
import math
from dataclasses import replace
from functools import reduce

import numpy as np
import pytest

from checks.suite.marks import paper
from checks.suite.measured import assert_moments, assert_parameters, drawn_phase
from checks.transcriptions.environments import drift, means_of, stretches, two_values, variances, variances_of
from impl import environments as env
from impl import with_parameters
from impl.cases import Case, Phase
from impl.cases.phase import MOTIONS, NOISES
from impl.environments.environment import CHUNK_CELLS
from theory import InputError


@pytest.fixture
def rng(regretcheck_profile):
    return regretcheck_profile.rng()


def table_of(environment):
    return np.vstack(list(environment.means()))


def assert_as_defined(environment, Lambda):
    means, summary = table_of(environment), environment.summary
    assert (summary.problem.T, summary.problem.K) == means.shape
    assert_parameters(environment.problem, stretches(means), drift(means), Lambda)
    assert summary.best_total == pytest.approx(means.min(axis=1).sum(), rel=1e-9)
    np.testing.assert_allclose(summary.arm_totals, means.sum(axis=0), rtol=1e-9)


def assert_case_as_defined(case):
    environment = case.environment()
    assert_as_defined(environment, variances_of(case.phases, table_of(environment)).sum())


def drawn_case(rng, K, longest=60, **options):
    phases = tuple(drawn_phase(rng, K, int(longest ** rng.random())) for _ in range(rng.integers(2, 5)))
    return Case(phases, rng.integers(2**32), **options)


@paper
@pytest.mark.parametrize(
    ("means", "Gamma", "V"),
    [
        ([[0, 0]], 1, 0),
        ([[0, 0], [0, 0], [0, 0]], 1, 0),
        ([[0, 0], [0, 0.5]], 2, 0.5),
        ([[0, 0.25], [0, 0.25]], 1, 0.25),
        ([[0.5, 0.25], [0, 0], [0, 0], [0.25, 1]], 3, 2),
        ([[1], [0], [1]], 3, 3),
        ([[0.5, 0], [0.5, 1e-300]], 2, 0.5),
    ],
)
def test_small_tables_worked_out_on_paper(means, Gamma, V):
    assert (stretches(np.array(means)), drift(np.array(means))) == (Gamma, V)
    assert_parameters(env.Environment(env.Table(means)).problem, Gamma, V, 0)
    one_by_one = reduce(env.Environment.then, (env.Environment(env.Table([row])) for row in means))
    assert_parameters(one_by_one.problem, Gamma, V, 0)


@paper
@pytest.mark.parametrize("motion", MOTIONS)
def test_each_motion_under_each_noise(motion, rng):
    for noise in NOISES:
        for K, length in ((1, 30), (2, 1), (2, 2), (2, 100), (3, 41), (3, 200), (7, 64)):
            assert_case_as_defined(Case((drawn_phase(rng, K, length, motion, noise),), rng.integers(2**32)))


@paper
def test_phases_that_are_joined(rng):
    for K in (1, 2, 3, 6) * 15:
        assert_case_as_defined(drawn_case(rng, K))


@paper
def test_joining_and_cutting_measure_again(rng):
    for _ in range(10):
        first, second = drawn_case(rng, 3), drawn_case(rng, 3)
        earlier, later = first.environment(), second.environment()
        before, joined = earlier.problem, earlier.then(later)
        means = table_of(joined)
        cells = variances_of(first.phases + second.phases, means)
        assert_as_defined(joined, cells.sum())
        assert earlier.problem == before
        for T in (1, first.T, first.T + 1, int(rng.integers(1, joined.T)), joined.T):
            np.testing.assert_array_equal(table_of(joined.prefix(T)), means[:T])
            assert_as_defined(joined.prefix(T), cells[:T].sum())


@paper
def test_tables_of_several_chunks_that_are_constant_or_nearly(rng):
    K = 64
    rows, (a, b) = CHUNK_CELLS // K, rng.random((2, K))
    for levels, lengths in (
        ([0 * a], [2 * rows]),
        ([a], [3 * rows - 5]),
        ([0 * a, a, b], [rows, rows, rows]),
        ([a, b, a], [rows - 1, rows + 2, rows]),
        ([a, b, a, b], [1, rows + 9, 1, rows]),
    ):
        environment = env.Environment(env.Switching(levels, lengths), env.Bernoulli())
        means = np.repeat(levels, lengths, axis=0)
        np.testing.assert_array_equal(table_of(environment), means)
        assert_as_defined(environment, (means * (1 - means)).sum())
    assert_as_defined(env.Environment(env.Table(rng.random((2, CHUNK_CELLS + 1))[[0, 0, 1]])), 0)


@paper
@pytest.mark.parametrize("motion", MOTIONS)
def test_each_motion_over_several_chunks(motion, rng):
    K = 40
    phase = drawn_phase(rng, K, 5 * CHUNK_CELLS // (2 * K), motion, "two-point")
    assert_case_as_defined(case := Case((replace(phase, hold=int(rng.integers(2, 900))),)))
    assert_moves_as_described(case.phases[0], table_of(case.environment()))


def assert_moves_as_described(phase, means):
    first = np.array(phase.levels[0])
    if phase.motion == "shuffle":
        np.testing.assert_array_equal(means, means[np.arange(phase.length) // phase.hold * phase.hold])
        rotations = {tuple(np.roll(first, shift)) for shift in range(len(first))}
        assert set(map(tuple, means[:: phase.hold])) <= rotations
    elif phase.motion == "walk":
        longest, step = np.abs(np.diff(means, axis=0)).max(initial=0), 0.5 / math.sqrt(phase.hold)
        assert means[0] == pytest.approx(first) and 0 <= means.min() <= means.max() <= 1
        assert longest <= step + 1e-12 and (means.size < 10_000 or longest > 0.9 * step)
    else:
        np.testing.assert_allclose(means, means_of(phase), rtol=0, atol=1e-9)


@paper
@pytest.mark.parametrize("motion", MOTIONS)
def test_the_means_move_as_described(motion, rng):
    for K in (1, 2, 3, 5) * 10:
        phase = drawn_phase(rng, K, int(100 ** rng.random()), motion)
        assert_moves_as_described(phase, table_of(phase.environment(rng)))


@paper
def test_overestimates_are_multiples_as_far_as_that_is_possible(rng):
    for factor in (1, 1.3, 2, 10, 1000) * 4:
        case = drawn_case(rng, 3, overestimate=factor)
        truth = case.environment().problem
        assert_case_as_defined(case)
        Gamma, Lambda = min(case.T, math.ceil(factor * truth.Gamma)), factor * truth.Lambda
        assert_parameters(case.told(truth), Gamma, factor * truth.V, min(Lambda, case.K * case.T / 4))


@paper
def test_frozen_noise_is_drift_and_not_variance(rng):
    for _ in range(10):
        case = drawn_case(rng, 3, frozen=True)
        means, losses = case.environment().sample(rng)
        assert_parameters(case.environment().problem, stretches(losses), drift(losses), 0)
        np.testing.assert_array_equal(means, losses)
        np.testing.assert_array_equal(case.losses(1), case.losses(2))
    coins = Case((Phase(200, ((0.5, 0.5),), noise="bernoulli"),), frozen=True)
    assert set(coins.losses(0).flat) == {0, 1}


@paper
def test_an_environment_made_to_order_has_what_was_asked(rng):
    for number in range(60):
        K, T = int(rng.integers(1, 6)), int(rng.integers(50, 400))
        Gamma, V, Lambda = int(T ** rng.random()), rng.uniform(0.5, 20), rng.uniform(0, K * T / 6)
        V, Lambda = (V / 40, 0) if number % 5 == 0 else (V, Lambda)
        for asked in ({"Gamma": Gamma}, {"V": V}):
            made = with_parameters(K, T, **asked, Lambda=Lambda, rng=rng if number % 2 else None)
            means, ((_, noise),) = table_of(made), made.phases
            law = Phase(T, ((0,),), noise="two-point", strength=noise.spread) if Lambda else Phase(T, ((0,),))
            assert means.shape == (T, K) and variances(law, means).sum() == pytest.approx(Lambda)
            assert stretches(means) == Gamma if "Gamma" in asked else drift(means) == pytest.approx(V)
            assert_as_defined(made, Lambda)


@paper
@pytest.mark.parametrize(
    ("T", "asked", "lead"),
    [
        (100, {"Gamma": 3}, 0.5),
        (100, {"Gamma": 3, "gap": 1}, 1),
        (100, {"Gamma": 3, "Lambda": 48}, 0.2),  # means of 0.4 and 0.6 leave room for 0.24 a loss
        (100, {"Gamma": 1, "Lambda": 50}, 0),
        (100, {"V": 0}, 0),
        (100, {"V": 0.3}, 0.3),
        (100, {"V": 0.3, "Lambda": 18}, 0.2),  # no mean below 0.1 leaves room for 0.09
        (100, {"V": 0.75}, 0.5),
        (100, {"V": 2.25}, 0.5),  # 0.75, and three slides
        (100, {"V": 2.3}, 0.4),  # 0.7, and four
        (100, {"V": 1.49, "Lambda": 48}, 0.18),  # 0.59, and five
        (100, {"V": 100}, 1),
        (1, {"V": 1}, 0.5),
        (2, {"V": 1.25}, 0.5),
    ],
)
def test_made_to_order_the_best_arm_leads_by_what_there_is_room_for(T, asked, lead):
    made = with_parameters(2, T, **asked)
    means = table_of(made)
    assert np.ptp(means[0]) == pytest.approx(lead)
    Gamma, V = asked.get("Gamma", stretches(means)), asked.get("V", drift(means))
    assert_parameters(made.problem, Gamma, V, asked.get("Lambda", 0))


@paper
@pytest.mark.parametrize("noise", ["none", "bernoulli", "two-point"])
def test_a_loss_takes_only_the_two_values_of_its_law(noise, rng):
    for K in (1, 2, 5) * 10:
        phase = drawn_phase(rng, K, 50, noise=noise)
        means, losses = phase.environment(rng).sample(rng)
        low, high = two_values(phase, means)
        assert np.minimum(np.abs(losses - low), np.abs(losses - high)).max() < 1e-12


@paper
@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("noise", NOISES[1:])
def test_the_draws_have_the_means_and_the_variances(noise, shared, rng):
    level = (0.7, 0.0, 0.3, 0.1, 0.3, 0.5)
    for phase in (
        Phase(100_000, (level,), noise=noise, strength=rng.uniform(0.5, 0.9), shared=shared, quiet=(5,)),
        Phase(40_000, ((0.2, 0.9, 1.0), (0.4, 0.6, 1.0)), "slide", 7000, noise, shared=shared),
    ):
        means, losses = phase.environment(rng).sample(rng)
        assert_moments(losses, means, variances(phase, means))
        if phase.constant:  # arms 2 and 4 have one law; 0.03 is over nine standard errors
            assert np.corrcoef(losses[:, 2], losses[:, 4])[0, 1] == pytest.approx(int(shared), abs=0.03)
            assert np.corrcoef(losses[1:, 2], losses[:-1, 2])[0, 1] == pytest.approx(0, abs=0.03)


@pytest.mark.parametrize("setting", ["ball", "box"])
def test_gradients_are_measured_in_the_euclidean_norm(setting, rng):
    wide = Case((drawn_phase(rng, 40, 2 * CHUNK_CELLS // 40 + 9),))
    still = Case((Phase(5, ((0.5, 0.5),)),))
    for case in (still, *(drawn_case(rng, K) for K in (1, 2, 5) * 10), wide):
        environment = replace(case, setting=setting).environment()
        means, of_losses = table_of(environment), table_of(case.environment())
        v, cells = 2 * of_losses - 1, 4 * variances_of(case.phases, of_losses)
        if setting == "ball":
            noisy = [phase.noise != "none" and len(phase.quiet) < case.K for phase in case.phases]
            noisy = np.repeat(noisy, [phase.length for phase in case.phases])
            scale = np.where(noisy, math.sqrt(case.K), np.maximum(1, np.linalg.norm(v, axis=1)))[:, None]
            v, cells = v / scale, cells / scale**2
        np.testing.assert_allclose(means, v, atol=1e-12)
        assert_parameters(environment.problem, stretches(means), drift(means, 2), cells.sum())


@pytest.mark.parametrize(("setting", "scale"), [("ball", math.sqrt(3)), ("box", 1)])
def test_drawn_gradients_have_the_means_and_the_variance(setting, scale, rng):
    phase = Phase(50_000, ((0.2, 0.5, 0.9),), noise="two-point", strength=0.8)
    environment = Case((phase,), setting=setting).environment()
    means, losses = ((scale * table + 1) / 2 for table in environment.sample(rng))
    assert_moments(losses, means, variances(phase, means))
    assert environment.problem.Lambda == pytest.approx(4 * variances(phase, means).sum() / scale**2)


@paper
def test_only_environments_whose_parameters_mean_the_same_are_joined():
    def made(K, setting, curvature):
        return Case((Phase(3, ((0.5,) * K,)),), setting=setting, curvature=curvature).environment()

    kinds = [
        (2, "arms", 0),
        (3, "arms", 0),
        (2, "ball", 0),
        (2, "box", 0),
        (2, "box", 0.5),
        (300, "box", 0.5),
    ]
    for one, other in itertools.permutations(kinds, 2):
        assert made(*one).then(made(*one)).T == 6
        with pytest.raises(InputError, match="follow"):
            made(*one).then(made(*other))
