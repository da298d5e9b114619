"""Which round an outcome belongs to. A mixer with a key for each round, asked once, is the reference."""

import json

import numpy as np
import pytest

from impl import Mixer

T = 240
# Each gives the rounds whose outcomes come at the end of round t.
TIMINGS = {
    "prompt": lambda t: [t],
    "late": lambda t: [t - 7] if t >= 7 else [],
    "batches": lambda t: range(t - 11, t + 1) if t % 12 == 11 else [],
    "batches late": lambda t: range(t - 23, t - 11) if t % 12 == 11 and t > 12 else [],
    "batches backwards": lambda t: range(t, t - 12, -1) if t % 12 == 11 else [],
}


def binary(seed):
    """Forecasts of 0 or 1, so that most rounds look like an earlier one."""
    rng = np.random.default_rng(seed)
    outcomes = rng.integers(2, size=T)
    forecasts = outcomes[:, None] ^ (rng.random((T, 3)) < [0.05, 0.3, 0.5])
    return [dict(zip("abc", row, strict=True)) for row in forecasts.tolist()], outcomes.tolist()


def played(rows, outcomes, due, asks=lambda t: [t], keyed=False, reloading=False):
    mixer, mixed = Mixer("boa"), []
    for t in range(T):
        mixed.append([mixer.predict_one(rows[s], key=s if keyed else None) for s in asks(t)][-1])
        for s in due(t):
            mixer.learn_one(rows[s], outcomes[s], key=s if keyed else None)
            if reloading:
                mixer = Mixer.from_dict(json.loads(json.dumps(mixer.to_dict())))
    return mixed, mixer.pending


@pytest.mark.parametrize("keyed", [False, True])
@pytest.mark.parametrize("timing", TIMINGS)
def test_asking_again_in_a_round_changes_nothing(timing, keyed):
    for seed in range(10):
        world = *binary(seed), TIMINGS[timing]
        once = played(*world, keyed=keyed)
        assert played(*world, lambda t: [t, t], keyed) == once
        assert played(*world, lambda t: [t] * (1 + t % 3), keyed) == once


@pytest.mark.parametrize("timing", TIMINGS)
def test_rounds_that_look_alike_are_still_learnt_with_their_own_weights(timing):
    for seed in range(10):
        world = *binary(seed), TIMINGS[timing]
        assert played(*world)[0] == played(*world, keyed=True)[0]


def test_a_batch_that_is_asked_twice_over_changes_nothing():
    for seed in range(10):
        world = *binary(seed), TIMINGS["batches"]
        twice = played(*world, lambda t: [t, *range(t - 11, t + 1)] if t % 12 == 11 else [t])
        assert twice[0] == played(*world)[0] and twice[1] == 0


def test_a_key_may_be_asked_again_after_other_outcomes():
    world = *binary(0), TIMINGS["late"]
    assert played(*world, lambda t: [max(0, t - 3), t], keyed=True) == played(*world, keyed=True)


def test_rounds_whose_outcomes_never_come_do_not_stand_in_for_later_ones():
    rows, outcomes = binary(0)
    world = rows, outcomes, lambda t: [t] if t % 5 or rows[t] == rows[t + 1] else []
    assert played(*world)[0] == played(*world, keyed=True)[0]


@pytest.mark.parametrize("timing", TIMINGS)
def test_a_saved_state_keeps_what_was_asked_twice(timing):
    world = *binary(0), TIMINGS[timing], lambda t: [t] * (1 + t % 2)
    assert played(*world, reloading=True) == played(*world)


@pytest.mark.parametrize("keys", [[None] * 25 + ["b"], ["a", "b"] * 25])
def test_asking_again_pushes_no_other_round_out(keys):
    mixer = Mixer(max_pending=2)
    for key in keys:
        mixer.predict_one({"a": 1}, key=key)
    assert (mixer.pending, mixer.forgotten) == (2, 0) and len(mixer.to_dict()["pending"]) <= 4


def test_version_2_opens_whole(root):
    mixer = Mixer.load(path := root / "tests" / "stored" / "mixer-2.json")
    assert mixer.pending == 4 and mixer.to_dict().items() <= json.loads(path.read_text()).items()


@pytest.mark.parametrize("asked", [{"a": 1, "b": 5}, {"c": 2, "new": 4, "a": 0}, {"new": 3}])
def test_a_question_that_is_not_remembered_changes_nothing(asked):
    (rows, outcomes), mixer = binary(0), Mixer("boa")
    for row, outcome in zip(rows[:30], outcomes, strict=False):
        mixer.learn_one(row, outcome)
    before = mixer.to_dict(), mixer.weights
    answer = mixer.predict_one(asked, remember=False)
    assert (mixer.to_dict(), mixer.weights) == before and answer == mixer.predict_one(asked)


@pytest.fixture
def regressor():
    pytest.importorskip("river")
    from river import dummy, linear_model, stats

    from impl.river_regressor import MixerRegressor

    return lambda: MixerRegressor([linear_model.LinearRegression(), dummy.StatisticRegressor(stats.Mean())])


def linear(rng):
    x = 50 + 10 * rng.standard_normal(T)
    return [{"x": value} for value in x.tolist()], ((x - 50) / 5 + 0.1 * rng.standard_normal(T)).tolist()


@pytest.mark.parametrize("asks", [1, 2])
@pytest.mark.parametrize(("timing", "waiting"), [("prompt", 0), ("late", 7), ("batches", 0)])
def test_behind_a_scaler_every_answered_round_is_closed(regressor, rng, timing, waiting, asks):
    from river import preprocessing

    (xs, ys), last = linear(rng), regressor()
    pipeline, errors = preprocessing.StandardScaler() | last, []
    for t in range(T):
        errors.append([pipeline.predict_one(xs[t]) for _ in range(asks)][-1] - ys[t])
        for s in TIMINGS[timing](t):
            pipeline.learn_one(xs[s], ys[s])
    assert last.mixer.pending <= waiting and last.mixer.weights[0] > 0.9
    assert np.mean(np.square(errors[-50:])) < np.var(ys) / 10


def test_an_outcome_that_nobody_asked_about_costs_at_most_one_round_its_weights(regressor, rng):
    (xs, ys), model = linear(rng), regressor()
    for x in xs[:5]:
        model.predict_one(x)
    for t in (9, 0, 1):
        model.learn_one(xs[t], ys[t])
    assert model.mixer.pending == 3
