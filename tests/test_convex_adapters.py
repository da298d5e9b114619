"""Other libraries' optimisers, against ours where the two are the same algorithm."""

import pickle

import numpy as np
import pytest

from checks import check_learner
from impl import CONVEX_LEARNERS, play
from impl.adapters import from_river, from_river_optimizer, from_torch_optimizer
from theory import ConvexProblem, InputError, Problem
from theory.errors import WrongSetting


def points(factory, setting, pause=25):
    """Pickled in mid-run, as is the factory."""
    rng, problem = np.random.default_rng(0), ConvexProblem(3, 50, setting=setting, curvature=0.25)
    gradients = problem.project(rng.normal([0.5, -0.5, 0], 0.5, (50, 3)))
    learner = pickle.loads(pickle.dumps(factory))(problem, rng)
    first = play(learner, gradients[:pause]).plays
    return np.vstack([first, play(pickle.loads(pickle.dumps(learner)), gradients[pause:]).plays])


def assert_same(factory, name, setting):
    assert points(factory, setting) == pytest.approx(points(CONVEX_LEARNERS[name], setting), abs=1e-9)


def assert_adam_goes_the_wrong_way(adam, amsgrad):
    """One large gradient outweighs the small ones of its period, and Adam forgets it too soon."""
    gradients = np.tile([1, *[-0.03] * 29], 60)[:, None]
    problem, rng = ConvexProblem(1, len(gradients), setting="box"), np.random.default_rng(0)
    assert play(adam(problem, rng), gradients).plays[-1] > 0.9
    assert play(amsgrad(problem, rng), gradients).plays[-1] < -0.5


def test_rivers_optimisers_agree_with_ours():
    optim = pytest.importorskip("river.optim")
    for setting in ("ball", "box"):
        assert_same(
            from_river_optimizer("SGD", step=lambda t, p: 1 / (p.curvature * t)), "ogd-curved", setting
        )
        assert_same(from_river_optimizer(optim.SGD(), step=0.8 / 50**0.5), "ogd", setting)
    assert_same(from_river_optimizer(optim.AdaGrad, lr=lambda p: 2**0.5, eps=0), "adagrad", "box")
    made = from_river_optimizer(lambda: optim.AMSGrad(1, 0.5, 0.9, 0, False), step=lambda t: t**-0.5)
    assert_same(made, "amsgrad", "box")


def test_every_optimiser_of_river_stays_in_the_set_and_resumes():
    optim = pytest.importorskip("river.optim")
    exported = set(optim.__all__) - {"Averager"}
    kinds = [kind for kind in optim.base.Optimizer.__subclasses__() if kind.__name__ in exported]
    assert len(kinds) > 10
    for kind in [*kinds, lambda: optim.Averager(optim.SGD())]:
        factory = from_river_optimizer(
            kind, step=None if kind in (optim.AdaDelta, optim.FTRLProximal) else 0.5
        )
        played = points(factory, "ball")
        assert played[-1, 0] < 0 < played[-1, 1], kind
        assert played == pytest.approx(points(factory, "ball", pause=3)), kind


def test_nesterov_is_asked_for_its_gradient_where_it_looks_ahead():
    pytest.importorskip("river.optim")
    learner = from_river_optimizer("NesterovMomentum", step=0.1, rho=0.5)(ConvexProblem(1, 3), None)
    assert play(learner, [[1], [0], [0]]).plays.ravel() == pytest.approx([0, -0.15, -0.175])


def test_rivers_adam_goes_the_wrong_way():
    pytest.importorskip("river.optim")
    options = {"step": lambda t: t**-0.5, "beta_1": 0.5, "beta_2": 0.9}
    assert_adam_goes_the_wrong_way(*(from_river_optimizer(name, **options) for name in ("Adam", "AMSGrad")))


def test_misuse_of_rivers_is_named():
    pytest.importorskip("river.optim")
    rng, ball = np.random.default_rng(0), ConvexProblem(2, 5)
    with pytest.raises(WrongSetting, match="give --setting"):
        from_river_optimizer("SGD")(Problem(2, 5), rng)
    with pytest.raises(WrongSetting, match="leave out --setting"):
        from_river("Exp3", gamma=0.1)(ball, rng)
    for optimizer, options, message in [
        ("Eve", {}, "has no Eve"),
        ("SGD", {"step": -1}, "step must be a positive number"),
        ("SGD", {"step": 1, "lr": 1}, "only one"),
        ("AdaDelta", {"step": 1}, "no learning rate"),
        (dict, {}, "not an optimiser"),
    ]:
        with pytest.raises(InputError, match=message):
            from_river_optimizer(optimizer, **options)(ball, rng)


def test_torchs_optimisers():
    optim = pytest.importorskip("torch.optim")
    for setting in ("ball", "box"):
        assert_same(from_torch_optimizer("SGD", step=lambda t: 4 / t), "ogd-curved", setting)
    assert_same(from_torch_optimizer(lambda x: optim.Adagrad(x, lr=2**0.5, eps=0)), "adagrad", "box")
    options = {"step": lambda t: t**-0.5, "betas": (0.5, 0.9)}
    assert_adam_goes_the_wrong_way(
        *(from_torch_optimizer("Adam", amsgrad=on, **options) for on in (False, True))
    )
    with pytest.raises(WrongSetting):
        from_torch_optimizer("SGD")(Problem(2, 5), None)
    with pytest.raises(InputError, match="one gradient"):
        from_torch_optimizer("LBFGS")(ConvexProblem(2, 5), None)


def test_the_checker_finds_that_rivers_adam_outgrows_root_T():
    pytest.importorskip("river")
    adam = from_river_optimizer("Adam", step=lambda t: t**-0.5, beta_1=0.5, beta_2=0.9)
    question = {"setting": "box", "K": 1, "rate": "sqrt(T)", "regret": "static", "noiseless": True}
    report = check_learner(adam, rounds=1_500_000, **question)
    assert report.verdict == "grows" and len(str(report.worst_case)) < 200
