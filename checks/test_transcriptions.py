"""Each built-in learner plays, round by round, what a plain transcription of its pseudocode plays."""

import math

import numpy as np
import pytest

from checks.suite import loss_tables
from checks.suite.branches import unreached
from checks.suite.loss_tables import TABLES
from checks.suite.marks import paper
from checks.suite.rounds import assert_same_rounds
from checks.transcriptions import OF_OPTIMISERS, OF_RIVALS, OF_THE_PAPER, optimistic_gd, optimistic_prod
from impl import CONVEX_LEARNERS, LEARNERS, play, vectors
from impl.cases import Case, Phase
from theory import ConvexProblem, InputError, Problem

PRODS = ("optimistic-prod", "sleeping-optimistic-prod")

# What the learner is told, and the block that is worked out on paper from it.
BLOCKS = {
    "rerun-ucb-v": {
        "no drift": (Problem(3, 300, 1, 0, 50), 300),
        "no drift or noise": (Problem(2, 300, 1, 0, 0), 300),
        "no noise": (Problem(3, 500, 9, 1.3, 0), 34),
        "a whole square root": (Problem(2, 450, 9, 1, 0), 30),
        "just quiet": (Problem(2, 1600, 9, 0.5, 19), 80),
        "on the threshold": (Problem(2, 1600, 9, 0.5, 20), 80),
        "just noisy": (Problem(2, 1600, 9, 0.5, 21), 82),
        "noisy": (Problem(5, 700, 9, 3.5, 800), 105),
        "a whole cube root": (Problem(2, 1000, 9, 2, 125), 50),
        "quiet, clipped to T": (Problem(3, 200, 1, 1e-3, 0), 200),
        "noisy, clipped to T": (Problem(3, 200, 1, 0.01, 100), 200),
        "blocks of 1": (Problem(2, 50, 50, 150, 0), 1),
        "one arm": (Problem(1, 200, 9, 2, 0), 10),
    },
    "restarted-optimistic-gd": {
        "no drift": (Problem(3, 200, 1, 0, 50), 200),
        "no drift or noise": (Problem(2, 200, 1, 0, 0), 200),
        "no noise": (Problem(3, 100, 9, 1.3, 0), 1),
        "just quiet": (Problem(4, 100, 50, 20, 3.9), 1),
        "on the threshold": (Problem(4, 100, 50, 20, 4), 1),
        "just noisy": (Problem(4, 100, 50, 20, 4.1), 2),
        "noisy": (Problem(5, 300, 9, 2.5, 300), 25),
        "a whole cube root": (Problem(2, 200, 9, 3, 45), 10),
        "clipped to T": (Problem(3, 100, 1, 0.01, 70), 100),
        "many arms": (Problem(33, 100, 9, 4, 500), 15),
        "one arm": (Problem(1, 200, 9, 3, 45), 10),
    },
}


RIVALS_TOLD = [
    Problem(3, 240, 4, 2.6, 30),
    Problem(2, 150, 1, 0, 0),  # nothing changes
    Problem(5, 90, 90, 80, 110),  # everything does
    Problem(2, 40, 39, 200, 0),  # blocks of 1
    Problem(8, 100, 2, 0.01, 1),  # a block clipped to T
    Problem(2, 5, 2, 1.1, 0),  # a window clipped to T
    Problem(12, 8, 3, 1.1, 2),  # too short for anything but exploring
    Problem(130, 30, 30, 9, 0),  # GLR-klUCB always explores
    Problem(1, 30, 3, 1.5, 2),
    Problem(2, 1, 1, 0.7, 0.1),
]
OPTIMISERS_TOLD = [
    ConvexProblem(K, T, Gamma, 1, Lambda, setting, mu)
    for setting in ("ball", "box")
    for K, T, Gamma, Lambda, mu in (
        (3, 120, 4, 20, 0),
        (1, 60, 1, 0, 0),
        (4, 100, 100, 0, 0.3),
        (9, 50, 1, 50, 0.01),
        (2, 3, 2, 1, 40),
    )
]
# These specimens bisect or integrate only so far, or take the root of a variance that cancels.
ROUGHER = {"ucb-v": 1e-6, "glr-klucb": 1e-6, "tsallis-inf": 1e-8}


def compare(name, told, losses, **options):
    # Prod's weights are compared digit for digit however small, down to where the learner cuts them to 0.
    tolerances = {"rtol": 1e-9, "atol": 1e-255} if name in PRODS else {}
    return assert_same_rounds(LEARNERS[name], OF_THE_PAPER[name], told, losses, **tolerances | options)


@paper
@pytest.mark.parametrize("name", OF_THE_PAPER)
def test_stepped_by_hand_it_follows_its_pseudocode(name, regretcheck_profile):
    rng, T = regretcheck_profile.rng(), 40 if name == "sleeping-optimistic-prod" else 150
    for K, table in zip((3, 4, 2, 5, 1, 2), TABLES, strict=True):
        met = compare(name, Problem(K, T, 4, 2.5, T / 5), table(T, K, rng), by_hand=True)
        assert name not in BLOCKS or met["restarts"] >= 3


@paper
def test_the_short_exponential_is_exact_on_its_range():
    assert vectors.SMALL >= 1 / 4 * 8 / 15  # the largest rate, times Newton's longest step
    for x in np.linspace(-vectors.SMALL, vectors.SMALL, 57):
        assert vectors.small_exp(x) == pytest.approx(math.exp(x), rel=2e-15, abs=0)


@paper
def test_a_weight_is_cut_to_zero_only_when_it_is_negligible_and_is_never_subnormal():
    for exponent in range(0, -800, -1):
        assert vectors.decay(exponent) == (math.exp(exponent) if exponent > -600 else 0)


@paper
def test_weights_are_normalised_and_mixed_with_uniform(regretcheck_profile):
    rng = regretcheck_profile.rng()
    for K in (1, 2, 7):
        weights, share, mixed = rng.random(K), rng.random(), np.empty(K)
        vectors.mix_with_uniform(mixed, weights, share)
        assert mixed == pytest.approx((1 - share) * weights / weights.sum() + share / K, rel=1e-12)
        vectors.normalise(nothing := np.zeros(K))
        assert nothing == pytest.approx([1 / K] * K, rel=1e-12)


@paper
@pytest.mark.parametrize("step", [0.0, 0.01, 0.4, 3.0, 1e9, 1e300, math.inf])
def test_a_step_of_any_length_is_the_projection(step, regretcheck_profile):
    rng = regretcheck_profile.rng()
    for K in (1, 2, 3, 5, 12) * 20:
        x, found = rng.dirichlet(np.full(K, 0.5)), np.empty(K)
        losses = rng.integers(1, 4, K) / 3 if rng.random() < 0.5 else rng.random(K)
        vectors.gradient_step(found, x, step, losses)
        assert found == pytest.approx(optimistic_gd.step(x.tolist(), 2 * step, losses.tolist()), abs=1e-13)


@paper
@pytest.mark.parametrize(("name", "branch"), [(name, branch) for name in BLOCKS for branch in BLOCKS[name]])
def test_in_each_branch_of_its_tuning_it_restarts_with_its_pseudocode(name, branch, regretcheck_profile):
    (told, B), rng = BLOCKS[name][branch], regretcheck_profile.rng()
    for table in TABLES:
        met = compare(name, told, table(told.T, told.K, rng))
        assert met["B"] == B
        assert B == told.T or met["restarts"] >= 5


@paper
@pytest.mark.parametrize("name", ["optimistic-gd", *PRODS])
@pytest.mark.parametrize("K", [1, 2, 3, 8, 21])
def test_with_no_blocks_it_follows_its_pseudocode(name, K, regretcheck_profile):
    rng, T = regretcheck_profile.rng(), 250 if K < 8 else 80
    sizes = [(3, T / 5), (1, 0), (6, 0), (T, K * T / 4), (T, 0), (1, K * T / 4)]
    for table, (Gamma, Lambda) in zip(TABLES, sizes, strict=True):
        met = compare(name, Problem(K, T, Gamma, 1, Lambda), table(T, K, rng))
    if name in PRODS and K in (2, 3):
        assert met["least rate"] < 0.2  # on the last table, the rates left their cap


@paper
@pytest.mark.parametrize("name", OF_THE_PAPER)
def test_the_shortest_horizons(name, regretcheck_profile):
    rng = regretcheck_profile.rng()
    for K, T in ((1, 1), (2, 1), (1, 2), (2, 2), (3, 3)):
        compare(name, Problem(K, T, 1, 0.7, 0.2), rng.random((T, K)))


@paper
@pytest.mark.parametrize("name", OF_THE_PAPER)
@pytest.mark.parametrize("overestimate", [1, 3.5])
def test_told_an_environments_parameters_or_overestimates(name, overestimate, regretcheck_profile):
    levels = tuple(map(tuple, regretcheck_profile.rng().uniform(0.2, 0.8, (3, 3)).tolist()))
    phases = Phase(250, levels, "slide", 60, "beta", 0.6), Phase(150, levels, "steps", 50)
    case = Case(phases, overestimate=overestimate)
    met = compare(name, case.told(case.environment().problem), case.losses(regretcheck_profile.seed))
    assert name not in BLOCKS or met["restarts"] >= 3


@paper
@pytest.mark.parametrize("eta", [1e-9, 30.0, 1e18])
def test_algorithm_2_keeps_its_point_under_a_huge_step(eta, regretcheck_profile):
    rng = regretcheck_profile.rng()
    for table in TABLES:
        compare("optimistic-gd", Problem(4, 100), 0.25 + table(100, 4, rng) / 2, eta=eta)


@paper
def test_algorithm_2_restarted_takes_infinite_and_huge_steps(regretcheck_profile):
    rng, told = regretcheck_profile.rng(), Problem(4, 600, 9, 5, 300)
    losses = 0.5 + loss_tables.tied(12, 4, rng).repeat(50, axis=0) / 4
    losses[rng.random(losses.shape) < 0.02] += 2.0**-50
    met = compare("restarted-optimistic-gd", told, losses)
    assert met["restarts"] >= 20 and met["infinite rates"] > met["restarts"] + 1
    assert met["largest finite rate"] > 1e14


@paper
def test_algorithm_1_keeps_a_small_variance_over_long_blocks(regretcheck_profile):
    rng, told = regretcheck_profile.rng(), Problem(3, 60_000, 9, 1e-3, 0)
    losses = np.array([0.9, 0.9001, 0.93]) + np.array([1e-9, 0, 0.05]) * rng.random((told.T, 3))
    met = compare("rerun-ucb-v", told, losses)
    assert met["restarts"] >= 3 and met["B"] > 10_000


@paper
def test_algorithm_3_takes_back_an_arm_whose_weight_has_underflowed():
    told, losses = Problem(2, 10_000), loss_tables.comeback(10_000, 2)
    compare("optimistic-prod", told, losses, rtol=1e-7)
    weight = optimistic_prod.on_experts(losses, [told.T]).rows[:, 0]
    assert weight.min() == 0 and weight[-1] > 0.99


@paper
def test_sleeping_experts_take_back_an_arm_whose_first_weight_has_underflowed():
    losses = loss_tables.comeback(8000, 2)[:3400]  # e^(−3200/4) is 0
    compare("sleeping-optimistic-prod", Problem(2, len(losses)), losses)


@paper
def test_algorithm_3_plays_on_when_every_exponent_is_below_minus_1000():
    losses = loss_tables.waves(2_500_000, 4, 400)
    met = compare("optimistic-prod", Problem(4, len(losses)), losses, rtol=1e-6)
    assert met["lowest top exponent"] < -1000


@paper
def test_what_has_no_room_or_no_meaning_is_refused(regretcheck_profile):
    sleeping, rng = LEARNERS["sleeping-optimistic-prod"], regretcheck_profile.rng()
    play(learner := sleeping(Problem(2, 5), rng), rng.random((5, 2)))
    assert learner.predict().sum() == pytest.approx(1)
    with pytest.raises(InputError, match="cannot play round 6"):
        learner.update([0, 1])
    assert sleeping.longest_horizon(4) == 50_000
    with pytest.raises(InputError, match="delta must be at most 1"):
        LEARNERS["rerun-ucb-v"](Problem(2, 5, 1, 1, 0), rng, delta=1.5)


@paper
@pytest.mark.parametrize("name", BLOCKS)
def test_those_were_all_the_branches_of_its_tuning(name):
    assert not unreached(LEARNERS[name].bound, [told for told, _ in BLOCKS[name].values()])


def test_every_learner_has_a_transcription():
    assert sorted([*OF_THE_PAPER, *OF_RIVALS]) == sorted(LEARNERS)
    assert sorted(OF_OPTIMISERS) == sorted(CONVEX_LEARNERS)


@pytest.fixture
def compare_rival(regretcheck_profile):
    def compared(name, told, losses, **options):
        atol = 1e-6 if "index" in options else ROUGHER.get(name, 1e-10)
        options = {"seed": regretcheck_profile.seed, "rtol": 1e-10, "atol": atol} | options
        return assert_same_rounds(LEARNERS[name], OF_RIVALS[name], told, losses, **options)

    return compared


@pytest.mark.parametrize("name", OF_RIVALS)
def test_a_rival_follows_its_pseudocode_in_each_branch_of_its_tuning(
    name, compare_rival, regretcheck_profile
):
    rng, (usual, *others) = regretcheck_profile.rng(), RIVALS_TOLD
    for table in TABLES:
        compare_rival(name, usual, table(usual.T, usual.K, rng))
    for told in others:
        for table in (loss_tables.scattered, loss_tables.tied):
            compare_rival(name, told, table(told.T, told.K, rng))
    case = Case((Phase(120, ((0.2, 0.6), (0.7, 0.3)), "slide", 50, "bernoulli"),), overestimate=3.5)
    compare_rival(name, case.told(case.environment().problem), case.losses(regretcheck_profile.seed))
    assert not unreached(LEARNERS[name].bound, RIVALS_TOLD)


@pytest.mark.parametrize(
    ("name", "Gamma", "hold"),
    [
        ("fast-sleeping-optimistic-prod", 6, 200),
        ("restarted-ogd", 6, 200),
        ("rexp3", 6, 200),
        ("sliding-window-ucb", 6, 200),
        ("adaptive-optimistic-md", 6, 1),
        ("glr-klucb", 6, 200),
        ("glr-klucb", None, 200),
    ],
)
def test_a_rival_forgets_when_its_pseudocode_does(name, Gamma, hold, compare_rival, regretcheck_profile):
    T, rng = 1500, regretcheck_profile.rng()
    # Both arms change, so that a bandit sees it whichever it pulls.
    losses = np.abs(np.arange(T)[:, None] // hold % 2 - 0.1 * rng.random((T, 2)))
    assert compare_rival(name, Problem(2, T, Gamma, 7, 50), losses)["restarts"] >= 4


@pytest.mark.parametrize("name", ["ucb-v", "discounted-ucb", "sliding-window-ucb"])
def test_a_rival_with_the_kl_index(name, compare_rival, regretcheck_profile):
    rng = regretcheck_profile.rng()
    for table in TABLES:
        compare_rival(name, Problem(3, 100, 4), table(100, 3, rng), index="kl")


@pytest.mark.parametrize("g", [1, 2, 500])
def test_geometric_lifetimes_of_other_lengths(g, compare_rival, regretcheck_profile):
    losses = loss_tables.scattered(300, 3, regretcheck_profile.rng())
    compare_rival("fast-sleeping-optimistic-prod", Problem(3, 300), losses, g=g)


@pytest.mark.parametrize("name", ["hedge", "optimistic-hedge", "adahedge", "exp3"])
def test_a_rival_takes_back_an_arm_whose_weight_has_underflowed(name, compare_rival):
    told, losses = Problem(2, 4, 2, 1, 0), loss_tables.comeback(10_000, 2)  # a short horizon, for a high rate
    met = compare_rival(name, told, losses)
    assert met["least weight"] < 1e-323 and met["arm 0 at the end"] > 0.5


@pytest.mark.parametrize("name", OF_OPTIMISERS)
def test_an_optimiser_follows_its_pseudocode(name, regretcheck_profile):
    rng, algorithm = regretcheck_profile.rng(), CONVEX_LEARNERS[name]
    for told in OPTIMISERS_TOLD:
        if name == "ogd-curved" and not told.curvature:
            continue
        for table in (loss_tables.scattered, loss_tables.tied, loss_tables.switching):
            gradients = 2 * table(told.T, told.K, rng) - 1
            if (
                table is loss_tables.scattered
            ):  # a first gradient of 0, and coordinates that are small or idle
                gradients[0], gradients[:, 1:2], gradients[:, 2:3] = 0, 0, 1e-3 * gradients[:, 2:3]
            assert_same_rounds(algorithm, OF_OPTIMISERS[name], told, told.project(gradients), atol=1e-9)
    assert not unreached(algorithm.bound, OPTIMISERS_TOLD)
