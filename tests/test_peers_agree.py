"""Our learners beside river's and SMPyBandits', round by round on one history.

The peers maximise rewards, so they get 1 − loss, and their index is 1 − ours.
"""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from impl import LEARNERS, adapters, play
from theory import Problem

K, T = 3, 360
PROBLEM = Problem(K, T, Gamma=3)
MEANS = np.repeat([[0.1, 0.5, 0.8], [0.9, 0.5, 0.2], [0.1, 0.8, 0.9]], T // 3, axis=0)
BISECTION = 1e-4  # how closely SMPyBandits solves for a klUCB index


@pytest.fixture(params=["bernoulli", "beta"])
def losses(request, rng):
    return (
        rng.binomial(1, MEANS) * 1.0 if request.param == "bernoulli" else rng.beta(3 * MEANS, 3 - 3 * MEANS)
    )


@pytest.fixture
def smpybandits():
    """Makes a policy by name. Only its absence skips: a library that fails to import fails the test."""
    pytest.importorskip("SMPyBandits")
    policies = adapters.smpybandits_policies()

    def started(name, **options):
        policy = getattr(policies, name)(K, **options)
        policy.startGame()
        return policy

    return started


def ours(name, **overrides):
    return LEARNERS[name](PROBLEM, np.random.default_rng(1), **overrides)


def side_by_side(learner, losses, read, tell):
    """Our probabilities or indices and the peer's, before each of our pulls."""
    own, theirs = [], []
    for row in losses:
        arm = learner.select()
        own.append((learner.state.p if learner.randomised else learner.state.indices).copy())
        theirs.append(read())
        learner.update(arm, row[arm])
        tell(arm, 1 - row[arm])
    return np.array(own), np.array(theirs)


def indices(policy):
    return [1 - policy.computeIndex(arm) for arm in range(K)]


def indices_a_round_later(policy, clock="t"):
    """In round t we take the logarithm of t, and SMPyBandits that of the t − 1 rounds played."""
    now = getattr(policy, clock)
    setattr(policy, clock, now + 1)
    found = indices(policy)
    setattr(policy, clock, now)
    return found


def test_hedge_is_rivers_ewa(losses, rng):
    pytest.importorskip("river")
    learner = ours("hedge")
    peer = adapters.from_river_ewa(learner.tuning["eta"], normalise=True)(PROBLEM, rng)
    assert_allclose(play(learner, losses).plays, play(peer, losses).plays, rtol=1e-9)


def test_exp3_is_rivers(losses):
    learner = ours("exp3")
    peer = pytest.importorskip("river.bandit").Exp3(gamma=learner.tuning["gamma"], seed=0)

    def probabilities():
        peer.pull(list(range(K)))  # it works them out only to draw
        return [peer._probabilities[arm] for arm in range(K)]

    assert_allclose(*side_by_side(learner, losses, probabilities, peer.update), rtol=1e-9)


def test_exp3_is_smpybandits(losses, smpybandits):
    learner = ours("exp3")
    peer = smpybandits("Exp3", gamma=learner.tuning["gamma"])
    assert_allclose(*side_by_side(learner, losses, lambda: peer.trusts, peer.getReward), rtol=1e-9)


def test_exp3_s_is_smpybandits_with_each_tuning_itself(losses, smpybandits):
    peer = smpybandits("Exp3S", horizon=T, max_nb_random_events=PROBLEM.Gamma)
    assert_allclose(*side_by_side(ours("exp3-s"), losses, lambda: peer.trusts, peer.getReward), rtol=1e-9)


@pytest.mark.parametrize(
    ("policy", "options", "tolerance"), [("UCBV", {"zeta": 1}, 1e-6), ("klUCB", {"index": "kl"}, BISECTION)]
)
def test_ucb_v_is_smpybandits_but_for_the_clock(policy, options, tolerance, losses, smpybandits):
    peer = smpybandits(policy)
    both = side_by_side(ours("ucb-v", **options), losses, lambda: indices_a_round_later(peer), peer.getReward)
    assert_allclose(*both, rtol=0, atol=tolerance, equal_nan=False)


@pytest.mark.parametrize(
    ("policy", "index", "tolerance"), [("SWUCB", "ucb", 1e-9), ("SWklUCB", "kl", BISECTION)]
)
def test_sliding_window_ucb_is_smpybandits(policy, index, tolerance, losses, smpybandits):
    learner = ours("sliding-window-ucb", index=index)
    peer = smpybandits(policy, tau=learner.tuning["tau"], alpha=learner.tuning["xi"])
    assert learner.tuning["tau"] < T / 3
    both = side_by_side(learner, losses, lambda: indices(peer), peer.getReward)
    assert_allclose(*both, rtol=0, atol=tolerance)


@pytest.mark.parametrize(
    ("policy", "index", "tolerance"), [("DiscountedUCB", "ucb", 1e-9), ("DiscountedklUCB", "kl", BISECTION)]
)
def test_discounted_ucb_is_smpybandits_without_a_discount(policy, index, tolerance, losses, smpybandits):
    learner = ours("discounted-ucb", gamma=1, index=index)
    peer = smpybandits(policy, gamma=1, alpha=8 * learner.tuning["xi"])  # its width is √(α ln(n)/(2N))
    both = side_by_side(learner, losses, lambda: indices(peer), peer.getReward)
    assert_allclose(*both, rtol=0, atol=tolerance)


def test_discounted_ucb_has_smpybandits_sums_but_not_its_truncated_counts(losses, smpybandits):
    learner = ours("discounted-ucb")
    peer, state = smpybandits("DiscountedUCB", gamma=learner.tuning["gamma"]), learner.state
    for row in losses:
        arm = learner.select()
        learner.update(arm, row[arm])
        peer.getReward(arm, 1 - row[arm])
        # It discounts an arm only when that arm is pulled.
        assert peer.discounted_rewards[arm] == pytest.approx(state.pulls[arm] * (1 - state.mean[arm]))
    assert (peer.discounted_pulls == 1).all() and (state.pulls > 2).all()


def test_glr_klucb_explores_half_as_much_as_smpybandits_whose_delta_is_no_probability(smpybandits):
    peer = smpybandits("BernoulliGLR_IndexPolicy", horizon=T, max_nb_random_events=PROBLEM.Gamma - 1)
    assert ours("glr-klucb").tuning["omega"] == pytest.approx(peer.proba_random_exploration / 2)
    assert peer.delta == pytest.approx(10**0.5)


def test_glr_klucb_restarts_when_smpybandits_does_and_has_its_indices(losses, smpybandits):
    learner = ours("glr-klucb", zeta=3, c=0, omega=0.1)  # its level is 3 ln t
    peer = smpybandits(
        "BernoulliGLR_IndexPolicy",
        policy=adapters.smpybandits_policies().klUCB_forGLR,
        delta=learner.tuning["delta"],
        lazy_detect_change_only_x_steps=1,
        lazy_try_value_s_only_x_steps=1,
        use_localization=False,
    )

    def tell(arm, reward):
        peer.getReward(arm, reward)
        assert list(peer.last_restart_times) == list(learner.state.restarted)
        if peer.last_restart_times[arm] == peer.t:  # it keeps the reward that set off the test, and we do not
            assert peer.all_rewards[arm] == [reward]
            peer.all_rewards[arm].clear()
            peer.last_pulls[arm] = peer.policy.pulls[arm] = peer.policy.rewards[arm] = 0

    own, theirs = side_by_side(
        learner, losses, lambda: indices_a_round_later(peer.policy, "t_for_each_arm"), tell
    )
    free = np.arange(T) % learner.state.period >= K  # the other rounds explore in turn
    assert_allclose(own[free], theirs[free], rtol=0, atol=BISECTION)
    assert learner.state.restarted.any()
