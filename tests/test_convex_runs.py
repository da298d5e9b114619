"""The ball and the box: problems, comparators, environments, the Python loop, regret and sweeps."""

import dataclasses
import json
import subprocess
import sys

import numpy as np
import pytest

from bench.gate import workloads
from bench.sweeps.outcome import summarise
from bench.sweeps.spec import read_spec
from bench.sweeps.store import open_store
from bench.sweeps.tasks import Task, run_task
from impl import Environment, InvalidPlay, LearnerError, play
from impl.convex.python_loop import advance
from impl.convex.sets import SETS, loss
from impl.environments import Bernoulli, Gradients, Switching, environment
from theory import ConvexProblem, InputError, Problem
from theory.errors import WrongSetting


class Scripted:
    def __init__(self, *points):
        self.points, self.given = iter(points), []

    def predict(self):
        return next(self.points)

    def update(self, gradient):
        self.given.append(gradient)


def test_a_problem_knows_its_set():
    box = ConvexProblem(4, 10, Lambda=40, setting="box", curvature=0.5)
    assert box.known() == {"K": 4, "T": 10, "Lambda": 40, "R": 2, "G": 3, "mu": 0.5}
    assert box.project([[2, -3, 0.5, 0]]).tolist() == [[1, -1, 0.5, 0]]
    for huge in (3.0, 3e200):
        for shape in ((2,), (1, 1, 2)):
            point = ConvexProblem(2, 1).project(np.reshape([huge, huge * 4 / 3], shape))
            assert point == pytest.approx(np.reshape([0.6, 0.8], shape))
    assert len(dataclasses.fields(Problem)) == 5
    with pytest.raises(WrongSetting, match="give --setting ball or box"):
        Problem(2, 1).project([0, 0])


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"setting": "arms"}, "ball or box"),
        ({"curvature": -1}, "curvature must"),
        ({"curvature": np.nan}, "curvature must"),
        ({"Lambda": 11}, "Lambda <= T must hold on the ball"),
    ],
)
def test_an_impossible_problem_is_refused(fields, message):
    with pytest.raises(InputError, match=message):
        ConvexProblem(8, 10, **fields)


@pytest.mark.parametrize("setting", SETS)
@pytest.mark.parametrize("mu", [0, 0.5, 3])
def test_no_point_of_a_grid_beats_the_minimiser(setting, mu):
    place, axis = SETS[setting], np.linspace(-1.2, 1.2, 61)
    grid = place.project(np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2))
    g = np.array([[0, 0], [1e-200, 0], [0.3, -0.1], [0.2, 0.9], [-4, 2]])
    best = place.minimiser(g, mu)
    assert np.all(place.norm(best) <= 1 + 1e-15)
    assert np.all(loss(g, best, mu) <= loss(g[:, None], grid, mu).min(axis=1) + 1e-15)
    assert place.minimum(g, mu) == pytest.approx(loss(g, best, mu))
    assert best[0].tolist() == [0, 0]
    assert mu or best[1].tolist() == [-1, 0]


@pytest.mark.parametrize("setting", SETS)
def test_an_environment_knows_its_drift_and_variance(setting, monkeypatch):
    monkeypatch.setattr(environment, "CHUNK_CELLS", 1400)
    quiet = Environment(Switching([[0.5, 0.5], [1, 0], [0.6, 0.5]], [3, 4, 3]))
    noisy = Environment(Switching([[0.9, 0.3]], [20_000]), Bernoulli())
    world = Gradients(quiet, setting, 0.5).then(Gradients(noisy, setting, 0.5))
    means, drawn = world.sample(np.random.default_rng(0))
    scale = 2**-0.5 if setting == "ball" else 1
    levels = np.array([[0, 0], [scale, -scale], [0.2, 0], [0.8 * scale, -0.4 * scale]])
    assert np.allclose(means, np.repeat(levels, [3, 4, 3, 20_000], axis=0))
    assert np.array_equal(np.vstack(list(world.means())), means)
    assert SETS[setting].norm(drawn).max() == pytest.approx(1)
    problem, totals, best_total = world.summary
    assert (problem.Gamma, problem.setting, problem.curvature) == (4, setting, 0.5)
    assert problem.V == pytest.approx(np.linalg.norm(np.diff(levels, axis=0), axis=1).sum())
    assert problem.Lambda == pytest.approx(np.sum((drawn - means) ** 2), rel=0.03)  # 5 standard errors
    assert totals == pytest.approx(means.sum(axis=0))
    assert best_total == pytest.approx(loss(means, SETS[setting].minimiser(means, 0.5), 0.5).sum())
    assert np.array_equal(world.prefix(900).sample(np.random.default_rng(0))[1], drawn[:900])
    assert world.prefix(10).noiseless
    with pytest.raises(WrongSetting):
        quiet.then(world)


def test_a_table_of_gradients_is_kept_exactly_or_refused():
    table = [[1e-30, -0.6], [0.6, 0.8]]
    assert Gradients.from_table(table, "ball").prefix(1).sample()[1].tolist() == table[:1]
    for setting, row in [("ball", [0.8, 0.8]), ("box", [0, -1.1]), ("box", [np.nan, 0])]:
        with pytest.raises(InputError, match=f"must lie in the {setting}, but round 3"):
            Gradients.from_table([*table, row], setting)


@pytest.mark.parametrize("setting", SETS)
@pytest.mark.parametrize("mu", [0, 0.7])
def test_regret_is_against_exact_comparators(setting, mu):
    place, rng = SETS[setting], np.random.default_rng(0)
    world = Gradients(Environment(Switching([[0.9, 0.4], [0.3, 0.5]], [20, 10]), Bernoulli()), setting, mu)
    (means, g), x = world.sample(np.random.default_rng(1)), place.project(rng.normal(size=(30, 2)))
    learner = Scripted(*x)
    run = play(learner, world, np.random.default_rng(1))
    assert np.allclose(learner.given, g + mu * x)
    sums, curved = g.cumsum(axis=0), mu * np.arange(1, 31)
    u = place.minimiser(sums, curved)
    best = loss(sums, u, 0) + curved / 2 * np.sum(u**2, axis=1)
    assert run.curve.static == pytest.approx(loss(g, x, mu).cumsum() - best)
    assert run.static_regret == run.curve.static[-1]
    assert run.dynamic_regret == pytest.approx(loss(means, x, mu).sum() - world.summary.best_total)


@pytest.mark.parametrize(
    ("setting", "point", "message"),
    [
        ("ball", [0.8, 0.8], "outside the ball"),
        ("box", [0, -1.01], "outside the box"),
        ("box", [0, np.nan], "not finite"),
        ("ball", [np.inf, 0], "not finite"),
        ("ball", [0, 0, 0], "not a point of dimension 2"),
        ("ball", 0.0, "not a point of dimension 2"),
        ("ball", ["0", "0"], "not a point of dimension 2"),
    ],
)
def test_a_bad_point_is_refused_with_its_round(setting, point, message):
    with pytest.raises(InvalidPlay, match=f"in round 12 .*{message}"):  # and not the exception of round 13
        advance(Scripted([0, 1 + 1e-9], point), np.zeros((3, 2)), np.empty((3, 2)), 11, None, 1e-6, setting)


def test_what_a_learner_may_return_and_raise():
    class Lost(Scripted):
        def predict(self):
            return Problem(1, 1).project(0)

    class Bandit:
        select = update = print

    assert play(Scripted(0.5, -1), [[1], [1]], setting="box").plays.tolist() == [[0.5], [-1]]
    with pytest.raises(LearnerError, match="in round 2 the learner raised StopIteration"):
        play(Scripted(0.5), [[1], [1]], setting="box")
    for learner, setting in [(Lost(), "arms"), (Lost(), "box"), (Bandit(), "ball")]:
        with pytest.raises(WrongSetting):
            play(learner, [[1]], setting=setting)


def test_a_plain_optimiser_needs_neither_numba_nor_sympy():
    imports = "import sys, impl.adapters, impl.convex.python_loop, impl.environments"
    code = f"{imports}; print({{'numba', 'sympy'}} & {{*sys.modules}})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_sweep_names_its_setting(tmp_path):
    path, folder = tmp_path / "spec.toml", tmp_path / "out"
    text = """
        seeds = 1
        setting = "ball"
        learners = ["ogd"]
        environments = [
            { name = "round", K = 4, T = 100, Gamma = 2, Lambda = 5 },
            { name = "square", K = 4, T = 100, Gamma = 2, setting = "box", curvature = 1 },
        ]
    """
    path.write_text(text)
    spec = read_spec(path)
    with open_store(folder, {}) as store:
        for name, world in spec.environments.items():
            store.add(run_task(Task(spec.learners[0], name, world, 0)))
    rows = json.loads(json.dumps(summarise(spec, folder)))
    assert [(row["regret"], row["failed"], round(row["bound"])) for row in rows] == [
        ("static", 0, 10),
        ("static", 0, 80),
    ]
    for old, new, message in [("ogd", "hedge", "hedge is for arms"), ("ball", "cube", "unknown setting")]:
        path.write_text(text.replace(old, new))
        with pytest.raises(InputError, match=message):
            read_spec(path)


def test_the_gate_times_optimisers_on_both_sets():
    assert {"ader/ball", "ogd/box", "sword++/memory", "environment/gradients"} <= set(workloads.names())
    for setting, place in SETS.items():
        points = workloads.workload(f"ogd/{setting}").prepare()().plays
        assert place.norm(points).max() == pytest.approx(1)
        assert (np.linalg.norm(points, axis=1).max() > 1.01) == (setting == "box")
