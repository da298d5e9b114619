"""The built-in optimisers: their updates, their guarantees, and the calculator's account of them."""

import itertools
import json
import pickle

import numpy as np
import pytest

from bench.speed.single_purpose_convex import CONVEX_LOOPS
from checks.transcriptions.optimisers import Plain
from impl import CONVEX_LEARNERS, LEARNERS, load_factory, play
from impl.convex.sets import SETS, loss
from theory import BOUNDS, CONVEX_BOUNDS, ConvexProblem, InputError, Problem, calculate, horizons
from theory.cli import main
from theory.errors import WrongSetting


def places(name):
    return itertools.product(SETS, (0.3,) if name == "ogd-curved" else (0.0, 0.3))


def stepped(learner, gradients, mu):
    points = []
    for g in gradients:
        points.append(learner.predict())
        learner.update(g + mu * points[-1])
    return np.array(points)


@pytest.mark.parametrize("name", CONVEX_LEARNERS)
def test_compiled_by_hand_and_restored_all_follow_the_docstring(name):
    rng, factory = np.random.default_rng(0), load_factory(name)
    assert pickle.loads(pickle.dumps(factory)) is factory is CONVEX_LEARNERS[name]
    assert pickle.loads(pickle.dumps(factory.bound)) is CONVEX_BOUNDS[name]
    for setting, mu in places(name):
        problem = ConvexProblem(4, 40, 2, 1.0, 3.0, setting, mu)
        gradients = problem.project(rng.normal(0.5, 1, (40, 4)) * [1, 0.3, 1e-3, 0])
        gradients[0], gradients[20:] = 0, -gradients[20:]
        expected = play(Plain(name, problem), gradients, setting=setting, curvature=mu).plays
        learner = factory(problem, rng)
        by_hand = stepped(learner, gradients[:15], mu)
        restored = play(pickle.loads(pickle.dumps(learner)), gradients[15:]).plays
        assert np.vstack([by_hand, restored]) == pytest.approx(expected, abs=1e-11)
        # A follower's gradients are taken at the other's points.
        others, plain = problem.project(rng.normal(size=(40, 4))), Plain(name, problem)
        followed = factory(problem, rng).follow(gradients, others)
        assert followed == pytest.approx(stepped(plain, gradients + mu * others, 0), abs=1e-11)


@pytest.mark.parametrize("name", CONVEX_LEARNERS)
def test_the_benchmarks_rival_is_the_same_algorithm(name):
    rng, problem = (
        np.random.default_rng(0),
        ConvexProblem(3, 40, 2, 1, 3, curvature=float(name == "ogd-curved")),
    )
    gradients, learner = problem.project(rng.normal(0.3, 1, (40, 3))), CONVEX_LEARNERS[name](problem, rng)
    assert CONVEX_LOOPS[name].py_func(gradients, **learner.tuning) == pytest.approx(
        play(learner, gradients).plays
    )


def quantities(g, x, u, mu):
    squares = (g + mu * x) ** 2
    return {
        "n": len(g),
        "G2": squares.sum(),
        "G_cols": np.sqrt(squares.sum(axis=0)).sum(),
        "D2": np.sum(np.diff(g, axis=0, prepend=0) ** 2),
        "P": np.linalg.norm(np.diff(u, axis=0), axis=1).sum(),
    }


@pytest.mark.parametrize("name", CONVEX_LEARNERS)
def test_the_guarantees_hold_on_every_short_sequence_of_signs(name):
    bound, T, rng = CONVEX_BOUNDS[name], 5, np.random.default_rng(0)
    for setting, mu in places(name):
        problem, best = ConvexProblem(1, T, 2, 1.0, 1.0, setting, mu), SETS[setting].minimiser
        for signs in itertools.product([-1.0, 1.0], repeat=T - 1):
            g, learner = np.array([1.0, *signs])[:, None], CONVEX_LEARNERS[name](problem, rng)
            x, values = play(learner, g).plays, problem.known() | learner.tuning
            fixed = np.tile(best(g.sum(axis=0), mu * T), (T, 1))
            for guarantee in bound.guarantees:
                if all(bound.evaluate(condition, values) for condition in guarantee.conditions):
                    for u in [fixed, best(g, mu)][: 1 + (guarantee.regret == "tracking")]:
                        limit = bound.evaluate(guarantee.formula, values | quantities(g, x, u, mu))
                        assert np.sum(loss(g, x, mu) - loss(g, u, mu)) <= limit + 1e-12


def test_gradient_descent_comes_close_to_its_bound():
    T, rng = 2500, np.random.default_rng(0)
    learner = CONVEX_LEARNERS["ogd"](ConvexProblem(1, T), rng)
    assert learner.tuning == {"eta": pytest.approx(T**-0.5)}
    gradients = np.r_[np.tile([1.0, -1.0], 1225), np.ones(50)][:, None]
    assert play(learner, gradients).static_regret == pytest.approx(T**0.5)


def test_the_two_families_are_kept_apart():
    rng = np.random.default_rng(0)
    assert not CONVEX_LEARNERS.keys() & LEARNERS.keys()
    assert not CONVEX_BOUNDS.keys() & (BOUNDS.keys() | calculate(K=2, T=10).keys())
    with pytest.raises(WrongSetting, match=r"ogd is for the ball or the box.*give --setting"):
        CONVEX_LEARNERS["ogd"](Problem(2, 10), rng)
    with pytest.raises(WrongSetting, match="hedge is for arms, not the ball"):
        LEARNERS["hedge"](ConvexProblem(2, 10), rng)
    with pytest.raises(WrongSetting, match="for arms, not the box"):
        play(LEARNERS["hedge"](Problem(2, 10), rng), np.ones((3, 2)), setting="box")
    with pytest.raises(WrongSetting, match="for the ball, not the box"):
        play(CONVEX_LEARNERS["ogd"](ConvexProblem(2, 10), rng), np.ones((3, 2)), setting="box")
    with pytest.raises(WrongSetting, match="made for curvature 0, not 1"):
        play(CONVEX_LEARNERS["ogd"](ConvexProblem(2, 10), rng), np.zeros((3, 2)), curvature=1)


@pytest.mark.parametrize(
    ("name", "overrides", "gradient", "message"),
    [
        ("ogd-curved", {}, [0, 0], "give --curvature"),
        ("convex-optimistic-gd", {}, [0, 0], "needs Gamma and Lambda"),
        ("amsgrad", {"beta_1": 2}, [0, 0], "beta_1 must be at most 1"),
        ("ader", {"N": 10**9}, [0, 0], "N must be at most"),
        ("ogd", {}, [1, 1], "norm of at most 1, but round 1 has 1.414"),
        ("ogd", {}, [0, np.nan], "round 1 has nan"),
        ("ogd", {}, [0, 0, 0], "dimension 3"),
    ],
)
def test_bad_input_is_named(name, overrides, gradient, message):
    with pytest.raises(InputError, match=message):
        CONVEX_LEARNERS[name](ConvexProblem(2, 10), np.random.default_rng(0), **overrides).update(gradient)


def test_the_calculator_lists_a_settings_bounds(capsys):
    parameters = ["--K", "1", "--T", "1e4", "--Gamma", "2", "--Lambda", "9000"]
    assert main([*parameters, "--setting", "box", "--curvature", "1", "--json"]) == 0
    document = json.loads(capsys.readouterr().out)
    found = {entry["id"]: entry for entry in document["bounds"]}
    assert found.keys() == CONVEX_BOUNDS.keys()
    assert document["problem"]["setting"] == "box"
    assert found["ogd"]["bound"] == pytest.approx(200)
    assert found["ogd-curved"]["bound"] == pytest.approx(2 * (1 + np.log(1e4)))
    assert found["convex-optimistic-gd"]["unmet_conditions"] == ["mu = 0"]
    assert calculate(K=4, T=100, setting="ball")["ogd-curved"].unmet == ("mu > 0",)
    assert horizons(0.11, K=4, setting="ball")["ogd"] == 83
    assert main(["--K", "2", "--T", "10", "--curvature", "1"]) == 2
    assert "give --setting" in capsys.readouterr().err
