"""`step` is the optimiser's rate in each round, or it is refused. No run shares an optimiser's draws."""

import random
from functools import partial

import numpy as np
import pytest

from impl import play
from impl.adapters import from_river_optimizer, from_torch_optimizer
from theory import ConvexProblem, InputError

optim = pytest.importorskip("river.optim")

GRADIENTS = [0.5, 0.3, -0.4, 0.8, 0.1, -0.2, 0.6, 0.0]
PROBLEM = ConvexProblem(1, len(GRADIENTS), setting="box")


def falling(t):
    return 0.01 / t


def path(factory, seed=0):
    learner = factory(PROBLEM, np.random.default_rng(seed))
    return play(learner, np.array(GRADIENTS)[:, None]).plays.ravel().tolist()


def assert_follows_each_rate(adapter, kind):
    """A rate that is changed in one round first shows in the next play."""
    usual = path(adapter(kind, step=falling))
    for changed in range(1, len(GRADIENTS)):
        other = path(adapter(kind, step=lambda t, changed=changed: falling(t) * (1 + (t == changed))))
        assert other[:changed] == usual[:changed] and other[changed] != usual[changed], kind


def test_every_optimiser_of_river_follows_step_or_is_refused():
    exported = set(optim.__all__) - {"Averager"}
    kinds = {
        kind.__name__: kind for kind in optim.base.Optimizer.__subclasses__() if kind.__name__ in exported
    }
    assert len(kinds) > 10
    for name, kind in kinds.items():
        if name in ("AdaDelta", "FTRLProximal"):
            with pytest.raises(InputError, match=f"{name} has no learning rate"):
                from_river_optimizer(kind, step=0.01)
            continue
        constant = path(from_river_optimizer(kind, lr=0.01))
        for given in (kind, kind()):
            assert path(from_river_optimizer(given, step=0.01)) == constant, name
        if name != "AdaBound":
            assert_follows_each_rate(from_river_optimizer, kind)


@pytest.mark.parametrize("given", ["AdaBound", optim.AdaBound(), lambda: optim.Averager(optim.AdaBound())])
def test_adabound_is_refused_a_changing_rate(given):
    with pytest.raises(InputError, match="AdaBound sizes a step by the rates of earlier rounds"):
        from_river_optimizer(given, step=falling)


def test_an_optimiser_whose_options_need_the_problem_is_refused_once_it_has_one():
    factory = from_river_optimizer("AdaBound", step=falling, gamma=lambda problem: 1 / problem.T)
    with pytest.raises(InputError, match="AdaBound"):
        path(factory)


def test_every_optimiser_of_torch_follows_step_or_is_refused():
    library = pytest.importorskip("torch.optim")
    kinds = {name: kind for name in library.__all__ if isinstance(kind := getattr(library, name), type)}
    del kinds["Optimizer"]
    assert len(kinds) > 10
    for name, kind in kinds.items():
        if name in ("LBFGS", "Muon", "SparseAdam"):
            with pytest.raises(InputError, match=name):
                from_torch_optimizer(kind)
            continue
        for given in (kind, lambda x, kind=kind: kind(x)):
            assert path(from_torch_optimizer(given, step=0.01)) == path(from_torch_optimizer(kind, lr=0.01))
            if name in ("ASGD", "Rprop"):
                with pytest.raises(InputError, match=f"torch's {name} .* step must be a number"):
                    from_torch_optimizer(given, step=falling)
            else:
                assert_follows_each_rate(from_torch_optimizer, given)


class Descent(optim.base.Optimizer):
    """Gradient descent with the rate that `choose` picks from all those so far, and with noise."""

    def __init__(self, lr, choose=lambda rates: rates[-1], noise=None):
        super().__init__(lr)
        self.choose, self.noise, self.rates = choose, noise, []

    def _step_with_dict(self, w, g):
        self.rates.append(self.learning_rate)
        for k in g:
            w[k] -= self.choose(self.rates) * (g[k] + (self.noise.random() if self.noise else 0))
        return w


@pytest.mark.parametrize(
    "choose", [lambda rates: rates[0], lambda rates: rates[-2:][0]], ids=["read once", "a round late"]
)
def test_a_users_optimiser_that_mistimes_the_rate_takes_only_a_constant(choose):
    make = partial(Descent, choose=choose)
    assert path(from_river_optimizer(make, step=0.01)) == path(from_river_optimizer("SGD", lr=0.01))
    with pytest.raises(InputError, match=r"Descent .* step must be a number"):
        from_river_optimizer(make, step=falling)


def test_an_optimiser_that_breaks_is_left_for_a_run_to_report():
    factory = from_river_optimizer(partial(Descent, choose=lambda rates: 1 / 0), step=falling)
    with pytest.raises(RuntimeError, match=r"round 1 .* ZeroDivisionError"):
        path(factory)


def test_rounds_count_from_one_for_an_optimiser_that_was_used():
    used = optim.SGD()
    used.step({0: 0.0}, {0: 1.0})
    assert path(from_river_optimizer(used, step=falling)) == path(from_river_optimizer("SGD", step=falling))


def test_any_callable_of_two_arguments_is_told_the_problem():
    step = partial(lambda scale, t, problem: scale * problem.K / t, 0.01)
    assert path(from_river_optimizer("SGD", step=step)) == path(from_river_optimizer("SGD", step=falling))


def test_an_optimiser_given_as_an_option_starts_afresh_in_each_run():
    factory = from_river_optimizer("Averager", optimizer=optim.Adam())
    assert path(factory) == path(factory) == path(from_river_optimizer(optim.Averager(optim.Adam())))


def test_a_noisy_optimiser_makes_new_draws_in_each_run():
    for factory in (
        from_river_optimizer(Descent, step=falling, noise=random.Random(1)),
        from_river_optimizer(Descent(0.01, noise=random.Random(1))),
        from_river_optimizer(lambda: Descent(0.01, noise=np.random.default_rng(1))),
    ):
        assert path(factory, 0) == path(factory, 0) != path(factory, 1)


def test_a_generator_of_torch_makes_new_draws_in_each_run():
    torch = pytest.importorskip("torch")

    class Noisy(torch.optim.SGD):
        def __init__(self, params, generator):
            super().__init__(params)
            self.generator = generator

        def step(self):
            self.param_groups[0]["params"][0].grad += torch.rand(1, generator=self.generator)
            super().step()

    for factory in (
        from_torch_optimizer(Noisy, step=falling, generator=torch.Generator().manual_seed(1)),
        from_torch_optimizer(lambda x: Noisy(x, torch.Generator().manual_seed(1))),
    ):
        assert path(factory, 0) == path(factory, 0) != path(factory, 1)


def test_an_optimiser_that_draws_nothing_leaves_the_rng_alone(rng):
    before = rng.bit_generator.state
    from_river_optimizer(optim.Adam(), step=falling)(PROBLEM, rng)
    assert rng.bit_generator.state == before
