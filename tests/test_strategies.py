"""The strategies that users draw from."""

import numpy as np
import pytest
from hypothesis import find, given, settings

from checks import check_learner
from checks.cases.changes import kind_of
from checks.strategies import cases, environments
from checks.suite.profile import Profile
from impl import LEARNERS, play
from impl.environments import Bernoulli, Environment, Switching
from theory import InputError


def drawn(strategy, examples=40):
    found = []
    Profile().for_all(strategy, examples=examples)(lambda each: found.append(each))
    return found


@pytest.mark.parametrize(
    "asked",
    [
        {"Gamma": 4, "V": 2.0, "Lambda": 30},
        {"K": 3, "T": 200, "Gamma": 200, "V": 0.2},
        {"K": 1, "T": 50, "Gamma": 5, "V": 4.9, "Lambda": 0.1},
        {"K": 2, "T": 100, "Gamma": 3, "Lambda": 49.9},
        {"T": (10, 10**5), "V": 7.5, "Lambda": 0},
        {"K": 2, "T": 400, "V": 0.1, "Lambda": 60},
        {"K": 2, "T": 1000, "V": 1.2, "Lambda": 480},
        {"K": 2, "T": 1000, "Gamma": 4, "V": 2.9, "Lambda": 452},
        {"Gamma": 7, "V": 7},
        {"Gamma": 1},
        {"Lambda": 1500},
        {},
    ],
    ids=str,
)
def test_environments_have_exactly_what_was_asked(asked):
    worlds = drawn(environments(**asked))
    assert len({world.case for world in worlds}) >= 15
    for world in worlds:
        means = np.vstack(list(world.means()))
        steps = np.abs(np.diff(means, axis=0, prepend=0)).max(axis=1)
        measured = vars(world.problem) | {"Gamma": 1 + np.count_nonzero(steps[1:]), "V": steps.sum()}
        for name, value in asked.items():
            low, high = value if isinstance(value, tuple) else (value, value)
            assert low * (1 - 1e-9) <= measured[name] <= high * (1 + 1e-9)


def test_whatever_some_environment_has_is_accepted(rng):
    for _ in range(100):
        K, count = rng.integers(1, 5), rng.integers(1, 7)
        levels, lengths = rng.random((count, K)) * rng.choice([0.2, 1]), rng.integers(1, 300, count)
        had = Environment(Switching(levels, lengths), Bernoulli()).problem
        for Gamma, V in ((had.Gamma, had.V), (None, had.V), (had.Gamma, None)):
            assert not environments(had.K, had.T, Gamma=Gamma, V=V, Lambda=had.Lambda).is_empty


def test_with_no_drift_there_is_nothing_but_zeros():
    assert all(not world.sample(np.random.default_rng(0))[1].any() for world in drawn(environments(V=0), 5))


def test_without_gamma_the_means_both_switch_and_slide():
    assert {"switching", "drifting"} <= {kind_of(world.case) for world in drawn(environments(T=500, V=3))}


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"T": 5, "Gamma": 6}, "from 1 to T"),
        ({"Gamma": 2.5}, "whole number"),
        ({"Gamma": 2, "V": 2.5}, "at most 1 to V"),
        ({"T": 3, "V": 1e9}, "at most 1 to V"),
        ({"Gamma": 2, "V": 0}, "every mean is 0"),
        ({"K": 2, "T": 100, "Lambda": 51}, "room for Lambda"),
        ({"V": 0, "Lambda": 1}, "room for Lambda"),
        ({"V": -1}, "V must be"),
        ({"Lambda": float("nan")}, "Lambda must be"),
        ({"Gamma": (1, 4)}, "Gamma must be"),
        ({"K": (5, 2)}, "range of K"),
        ({"T": 10**12}, "limited to"),
    ],
    ids=str,
)
def test_what_cannot_be_is_refused_at_once(asked, cause):
    with pytest.raises(InputError, match=cause):
        environments(**asked)


def test_a_users_failing_test_shrinks_to_a_sentence_that_the_checker_can_start_from():
    @settings(derandomize=True, database=None, deadline=None)
    @given(environments(Gamma=2, Lambda=0))
    def hedge_tracks(world):
        assert play(LEARNERS["hedge"](world.problem, None), world).dynamic_regret < 2

    with pytest.raises(AssertionError) as failure:
        hedge_tracks()
    assert "With K = 2 and T = " in "".join(failure.value.__notes__)
    world = find(environments(K=2, T=400, Gamma=2, V=2, Lambda=0), bool, settings=settings(database=None))
    assert check_learner("hedge", bound="1", start=world.case, rounds=20_000).verdict == "refuted"


@pytest.mark.parametrize("kind", ["stationary", "switching", "drifting"])
def test_cases_keep_to_their_domain(kind):
    found = drawn(cases(K=(2, 4), T=(1, 300), setting="box", **{kind: True}))
    assert {(kind_of(case), case.environment().setting) for case in found} == {(kind, "box")}
    with pytest.raises(InputError, match="not bound"):
        cases(bound="T")
