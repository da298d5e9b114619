import functools
import importlib
import math
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.speed.plain_numpy import PLAIN
from bench.speed.single_purpose import LOOPS
from bench.studies import published
from impl import LEARNERS, Environment, InvalidPlay, adapters, play, play_seeds, with_parameters
from impl.environments import Bernoulli, Periodic, Switching
from impl.learners.glr_statistic import extend, statistic
from impl.learners.kl_index import kl_lower
from theory import InputError, Problem

WORLD = with_parameters(4, 300, Gamma=3, Lambda=100)
LOSSES = np.random.default_rng(0).random((300, 4))


class ByHand:
    """Hides a built-in learner, so that the run loop steps it in Python."""

    def __init__(self, learner):
        vars(self).update(
            {n: getattr(learner, n) for n in ("predict", "select", "update") if hasattr(learner, n)}
        )


def fresh(name, problem=WORLD.problem, **overrides):
    return LEARNERS[name](problem, np.random.default_rng(1), **overrides)


def kl(p, q):
    return sum(a * math.log(a / b) for a, b in ((p, q), (1 - p, 1 - q)) if a > 1e-14)


@pytest.mark.parametrize("name", LEARNERS)
def test_a_learners_file_opens_with_its_problem_update_guarantee_and_source(name):
    opening = importlib.import_module(f"impl.learners.{name.replace('-', '_')}").__doc__
    assert re.findall(r"^(\w+):\n +\S", opening, re.M) == ["Problem", "Update", "Guarantee", "Source"]


@pytest.mark.parametrize("name", LEARNERS)
def test_stepping_by_hand_gives_the_compiled_plays(name):
    by_hand = play(ByHand(fresh(name)), LOSSES[:100]).plays
    np.testing.assert_allclose(by_hand, play(fresh(name), LOSSES[:100]).plays, atol=1e-10)


@pytest.mark.parametrize(
    "name", ["rerun-ucb-v", "optimistic-gd", "restarted-optimistic-gd", "optimistic-prod"]
)
def test_ten_million_rounds_stay_finite(name, rng):
    smooth = Environment(Periodic([[0.0, 1.0], [0.0, 1.0], [1.0, 0.0], [1.0, 0.0]], 5 * 10**6, 50))
    environment = smooth.then(Environment(Switching([[0.5, 0.4]], [5 * 10**6]), Bernoulli()))
    run = play(LEARNERS[name](environment.problem, rng), environment, rng)
    assert np.isfinite(run.curve.dynamic).all() and run.T == 10**7


@pytest.mark.parametrize("name", ["sleeping-optimistic-prod", "ada-normal-hedge-tv"])
def test_a_quadratic_learner_refuses_past_its_limit(name):
    with pytest.raises(InputError, match="T <= 31,622"):
        fresh(name, Problem(10, 10**7))
    with pytest.raises(InputError, match="cannot play round 6"):
        play(fresh(name, Problem(4, 5)), LOSSES)


def test_geometric_lifetimes_need_logarithmic_memory_and_become_the_exact_form():
    assert len(fresh("fast-sleeping-optimistic-prod", Problem(10, 10**9)).state.pool.u) <= 4 * 30 + 1
    exact, immortal = fresh("sleeping-optimistic-prod"), fresh("fast-sleeping-optimistic-prod", g=300)
    np.testing.assert_allclose(play(immortal, LOSSES).plays, play(exact, LOSSES).plays, atol=1e-12)


@pytest.mark.parametrize("name", PLAIN)
def test_the_rivals_in_the_speed_contests_are_the_same_algorithms(name):
    ours = fresh(name)
    expected = play(ours, LOSSES).plays
    np.testing.assert_allclose(play(PLAIN[name](4, **ours.tuning), LOSSES).plays, expected, atol=1e-9)
    if name in LOOPS:
        np.testing.assert_allclose(LOOPS[name](LOSSES, **ours.tuning), expected, atol=1e-9)


@given(st.lists(st.sampled_from([0.0, 1.0]) | st.floats(0.01, 0.99), min_size=2, max_size=60))
def test_the_hull_gives_the_full_scans_statistic(values):
    chains, sizes, sums = np.zeros((2, 64, 2)), np.ones(2, dtype=np.int64), np.cumsum(values)
    for n, total in enumerate(sums, 1):
        extend(chains, sizes, n, total)
    assert statistic(chains, sizes, n, total) == pytest.approx(full_scan(sums), abs=1e-9)


def full_scan(sums):
    n, total = len(sums), sums[-1]
    splits = enumerate(sums[:-1], 1)
    return max(
        (s * kl(S / s, total / n) + (n - s) * kl((total - S) / (n - s), total / n) for s, S in splits),
        default=0,
    )


def test_glr_restarts_in_the_very_rounds_that_a_full_scan_would(rng):
    losses = Environment(Periodic([[0.1], [0.8], [0.4]], 1500, 120), Bernoulli()).sample(rng)[1][:, 0]
    learner, kept, restarts = fresh("glr-klucb", Problem(1, 1500), delta=0.01), [], 0
    for loss in losses:
        learner.update(0, loss)
        kept.append(loss)
        if full_scan(np.cumsum(kept)) >= math.log(3 * len(kept) ** 1.5 / 0.01):
            kept, restarts = [], restarts + 1
        assert learner.state.pulls[0] == len(kept)
    assert restarts >= 6


@given(st.floats(0.001, 1), st.floats(1e-8, 0.5))
def test_the_kl_index_solves_its_equation(mean, share):
    level = share * mean * 50
    q = kl_lower(mean, level)
    assert q <= mean and kl(mean, q) == pytest.approx(level, rel=1e-5, abs=1e-12)


def test_the_published_table_is_reproduced(rng):
    for name, options, figures in published.ENTRIES[:4]:
        found = [np.mean(published.regrets(name, options, problem, 150, rng)) for problem in (0, 1)]
        assert found == pytest.approx(figures, rel=0.15)


def test_tuning_comes_from_theory_and_can_be_overridden():
    assert fresh("optimistic-gd").tuning == {"eta": pytest.approx(math.sqrt(3 / 112))}
    assert fresh("rexp3", Problem(2, 100), B=10).tuning["gamma"] == pytest.approx(0.28404, abs=1e-5)
    assert fresh("glr-klucb", Problem(2, 100)).tuning == fresh("glr-klucb", Problem(2, 100, Gamma=2)).tuning


@pytest.mark.parametrize(
    ("name", "overrides", "cause"),
    [
        ("optimistic-gd", {}, "needs Gamma and Lambda"),
        ("hedge", {"rate": 1}, "no parameter rate"),
        ("hedge", {"eta": -1}, "finite number >= 0"),
        ("rexp3", {"B": 2.5}, "whole number"),
        ("exp3", {"gamma": 2}, "at most 1"),
        ("ucb-v", {"index": "thompson"}, "'ucb' or 'kl'"),
    ],
)
def test_a_bad_tuning_is_named(name, overrides, cause):
    with pytest.raises(InputError, match=cause):
        fresh(name, Problem(2, 100), **overrides)


@pytest.mark.parametrize("name", ["optimistic-prod", "exp3"])
@pytest.mark.parametrize("wrap", [ByHand, lambda learner: learner])
def test_the_run_loop_computes_both_regrets(name, wrap):
    means, losses = WORLD.sample(np.random.default_rng(2))
    run = play(wrap(fresh(name)), WORLD, np.random.default_rng(2), keep_plays=True, points=7)
    p = run.plays if run.plays.ndim == 2 else np.eye(4)[run.plays]
    dynamic = np.cumsum((p * means).sum(axis=1) - means.min(axis=1))
    static = np.cumsum((p * losses).sum(axis=1)) - losses.cumsum(axis=0).min(axis=1)
    assert (run.dynamic_regret, run.static_regret) == pytest.approx((dynamic[-1], static[-1]))
    np.testing.assert_allclose(
        (run.curve.dynamic, run.curve.static), np.array([dynamic, static])[:, run.curve.rounds - 1]
    )


@pytest.mark.parametrize(
    ("losses", "cause"),
    [
        ([[0, 0, 0, 0], [0, 0, 1.5, 0]], "round 2, arm 2 has 1.5"),
        ([[0, math.nan, 0, 0]], "round 1, arm 1 has nan"),
        ([[0, 0, 0, 0], [0, 0]], "round 2 has 2 arms"),
        ([[0, 0]], "round 1 has 2 arms"),
        ([0, 0, 0, 0], "a row per round"),
    ],
)
def test_bad_losses_are_refused_by_round_and_arm(losses, cause):
    with pytest.raises(InputError, match=cause):
        play(fresh("hedge"), losses)


def test_bad_steps_by_hand_are_refused():
    with pytest.raises(InputError, match="round 1, arm 3 has -1"):
        fresh("hedge").update([0, 0, 0, -1])
    with pytest.raises(InputError, match="arms run from 0 to 3"):
        fresh("ucb-v").update(4, 0.5)
    off = ByHand(fresh("hedge"))
    off.predict = lambda: [1, 1, 0, 0]
    with pytest.raises(InvalidPlay, match="round 1"):
        play(off, LOSSES)


def test_seeds_do_not_depend_on_the_number_of_cores():
    def regrets(cores):
        runs = play_seeds(LEARNERS["exp3"], WORLD, 12, np.random.default_rng(3), cores=cores)
        return [run.dynamic_regret for run in runs]

    assert regrets(1) == regrets(4) and len(set(regrets(1))) > 1


@pytest.mark.parametrize(
    ("library", "make"),
    [
        ("river", functools.partial(adapters.from_river, "UCB", delta=1)),
        ("river", functools.partial(adapters.from_river_ewa, normalise=True)),
        ("SMPyBandits", functools.partial(adapters.from_smpybandits, "klUCB")),
        ("mabwiser", functools.partial(adapters.from_mabwiser, "UCB1", try_each_arm=True)),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_an_adapted_learner_learns_and_repeats(library, make):
    pytest.importorskip(library)
    environment = Environment(Switching([[0.9, 0.1, 0.9]], [600]), Bernoulli())
    first, second = (play_seeds(make(), environment, 1, np.random.default_rng(0))[0] for _ in range(2))
    assert first.dynamic_regret == second.dynamic_regret < 80


def test_the_compiled_cache_survives_a_restart_and_notices_an_edit(root, tmp_path):
    for package in ("theory", "impl"):
        shutil.copytree(root / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    program = """if True:
        from impl import LEARNERS, compiled_loop, play
        from theory import Problem
        learner = LEARNERS["ml-poly"](Problem(3, 3), None)
        last = play(learner, [[0, 0.2, 1], [0.4, 0, 1], [0, 0, 0]]).plays[-1, 0]
        print(len(compiled_loop.experts_loop(type(learner.state)).stats.cache_hits), last)
    """

    def start():
        clean = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        return subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=clean).split()

    cold, warm = start(), start()
    statement = tmp_path / "theory" / "statements" / "ml_poly.py"
    statement.write_bytes(statement.read_bytes().replace(b"1 / (first + S)", b"1 / (first + 9 * S)"))
    edited = start()
    assert (cold[0], warm[0], edited[0]) == (b"0", b"1", b"0")
    assert cold[1] == warm[1] != edited[1]
