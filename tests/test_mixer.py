import json
import math
import pickle

import numpy as np
import pytest

from impl import LEARNERS, Mixer
from impl.mixing.rules import RULES
from theory import InputError, Problem

NAMES = ["a", "b", "c", "d"]
LOSSES = [{"loss": "square"}, {"loss": "absolute"}, {"loss": "pinball", "quantile": 0.8}]
every_rule = pytest.mark.parametrize("rule", RULES)


def world(T=400, seed=0):
    rng = np.random.default_rng(seed)
    outcomes = 100 + rng.standard_normal(T)
    return outcomes[:, None] + rng.standard_normal((T, 4)) * [1, 2, 4, 8], outcomes


def named(row):
    return dict(zip(NAMES, row, strict=False))


def run(mixer, forecasts, outcomes, delay=0):
    mixed = []
    for t, row in enumerate(forecasts):
        mixed.append(mixer.predict_one(named(row)))
        if t >= delay:
            mixer.learn_one(named(forecasts[t - delay]), outcomes[t - delay])
    return np.array(mixed)


def rmse(errors):
    return math.sqrt(np.mean(errors**2))


@every_rule
def test_by_default_it_beats_every_expert_by_mixing_them(rule, rng):
    outcomes = rng.standard_normal(500)
    forecasts = outcomes[:, None] + [1, -3] + 0.1 * rng.standard_normal((500, 2))
    mixer, selector = Mixer(rule), Mixer(rule, gradient=False)
    assert rmse((run(mixer, forecasts, outcomes) - outcomes)[250:]) < 1 / 3
    assert rmse((run(selector, forecasts, outcomes) - outcomes)[250:]) == pytest.approx(1, abs=0.05)
    assert mixer.weights == pytest.approx({"a": 0.75, "b": 0.25}, abs=0.05)


def test_pinball_loss_finds_the_quantile(rng):
    outcomes = rng.random(3000)
    mixed = run(Mixer(loss="pinball", quantile=0.8), np.tile([0.0, 1.0], (3000, 1)), outcomes)
    assert mixed[1000:].mean() == pytest.approx(0.8, abs=0.03)


@every_rule
def test_with_a_fixed_scale_it_is_the_registered_learner(rule):
    forecasts, outcomes = world(100)
    learner, plays = LEARNERS[rule](Problem(4, 100), None), []
    for row in np.abs(forecasts - outcomes[:, None]) / 40:
        plays.append(learner.predict())
        learner.update(row)
    mixed = run(Mixer(rule, "absolute", gradient=False, scale="0:40"), forecasts, outcomes)
    np.testing.assert_allclose(mixed, (np.array(plays) * forecasts).sum(axis=1), rtol=1e-10)


@every_rule
@pytest.mark.parametrize("loss", LOSSES, ids=lambda loss: loss["loss"])
@pytest.mark.parametrize("gradient", [True, False])
def test_a_change_of_units_changes_no_weight(rule, loss, gradient):
    forecasts, outcomes = (part.round() for part in world(60))  # whole numbers tie, and hit the kinks
    forecasts[:3], mixers = [[99, 100, 101, 100]], []
    for factor, shift in [(1, 0), (1e-9, 0), (1e30, 0), (1.8, 32)]:
        mixers.append(Mixer(rule, gradient=gradient, **loss))
        run(mixers[-1], factor * forecasts + shift, factor * outcomes + shift)
        assert mixers[-1].weights == pytest.approx(mixers[0].weights, abs=1e-7)


def test_experts_join_sit_out_and_retire_by_name():
    forecasts, outcomes = world()
    run(mixer := Mixer("boa"), forecasts[:, :3], outcomes)
    before = mixer.to_dict()["experts"][0]
    run(mixer, np.where([True, False, False], np.nan, forecasts[:20, :3]), outcomes)
    assert mixer.weights["a"] == 0 and mixer.to_dict()["experts"][0] == before
    mixer.predict_one(joined := {"new": 1.0, "c": 0.0, "a": 0.0})
    assert mixer.weights["new"] == pytest.approx(1 / 3) and mixer.weights["a"] > mixer.weights["c"]
    mixer.retire("a")
    mixer.learn_one(joined, 1.0)
    assert set(mixer.weights) == {"b", "c", "new"} and sum(mixer.weights.values()) == pytest.approx(1)


@pytest.mark.parametrize("key", [None, "monday"])
def test_a_late_outcome_is_learnt_with_the_weights_that_made_its_forecast(key):
    mixer, first = Mixer(), {"a": 0.0, "b": 4.0}
    assert mixer.predict_one(first, key=key) == 2
    mixer.learn_one({"a": 0.0, "b": 8.0}, 0.0)
    assert mixer.weights == {"a": 1, "b": 0}
    mixer.learn_one({} if key else dict(reversed(first.items())), 1.0, key=key)
    # The forecast of 2 was too high, which counts for a. Today's, of 0, would have counted for b.
    assert [expert["regret"] for expert in mixer.to_dict()["experts"]] == [1.125, -1.125]
    assert (mixer.pending, mixer.rounds) == (0, 2)


def test_forecasts_whose_outcomes_never_come_take_bounded_room():
    mixer = Mixer(max_pending=5)
    for t in range(50):
        mixer.predict_one({"a": t / 2, "b": 0})
    mixer.predict_one({"a": 1, "b": 2}, remember=False)
    assert (mixer.pending, mixer.forgotten, len(mixer._pending._alike)) == (5, 45, 5)
    mixer.learn_one({"a": 24, "b": 0}, None)
    assert (mixer.pending, mixer.rounds) == (4, 0)


@pytest.mark.parametrize("bad", [math.nan, math.inf, -1e300, 10**400, None], ids=lambda bad: str(bad)[:7])
def test_what_is_not_finite_is_as_if_it_were_not_there(bad):
    (forecasts, outcomes), clean, mixer = world(30), Mixer(), Mixer()
    for row, outcome in zip(forecasts[:, :3], outcomes, strict=True):
        assert mixer.predict_one(named([*row, bad])) == clean.predict_one(named(row))
        mixer.learn_one(named([*row, bad]), outcome)
        clean.learn_one(named(row), outcome)
        mixer.learn_one(named(row), bad)
    assert mixer.to_dict() == clean.to_dict()


@every_rule
@pytest.mark.parametrize("rounds", [slice(0, 1), slice(1, 2), slice(200, 201), slice(100, 120)], ids=str)
@pytest.mark.parametrize("column", [0, 3, "outcome"])
def test_wild_outliers_are_got_over(rule, rounds, column):
    forecasts, outcomes = world(600)
    clean = rmse((run(Mixer(rule), forecasts, outcomes) - outcomes)[400:])
    (outcomes if column == "outcome" else forecasts[:, column])[rounds] = 1e12
    assert rmse((run(Mixer(rule), forecasts, outcomes) - outcomes)[400:]) < 1.15 * clean


@every_rule
def test_an_expert_that_is_always_wild_does_not_stop_the_others_learning(rule):
    forecasts, outcomes = world()
    clean = rmse((run(Mixer(rule), forecasts[:, :3], outcomes) - outcomes)[200:])
    unlearnt, forecasts[:, 3] = rmse(forecasts[:, :3].mean(axis=1) - outcomes), 1e12
    assert rmse((run(Mixer(rule), forecasts, outcomes) - outcomes)[200:]) < (clean + unlearnt) / 2


@every_rule
def test_a_huge_batch_overflows_nothing(rule):
    mixer = Mixer(rule)
    for step in (lambda: mixer.predict_one({"a": 0, "b": 1}), lambda: mixer.learn_one({"a": 0, "b": 1}, 0)):
        for _ in range(4000):
            step()
    assert mixer.weights == pytest.approx({"a": 1, "b": 0})


@every_rule
def test_saved_in_mid_run_it_goes_on_exactly(rule, tmp_path):
    (forecasts, outcomes), mixer = world(80), Mixer(rule, "pinball", quantile=0.3)
    run(mixer, forecasts[:40], outcomes[:40], delay=3)
    mixer.save(tmp_path / "mixer.json")
    ends = []
    for one in (Mixer.load(tmp_path / "mixer.json"), pickle.loads(pickle.dumps(mixer)), mixer):
        for t in (39, 37, 38):
            one.learn_one(named(forecasts[t]), outcomes[t])
        ends.append((run(one, forecasts[40:], outcomes[40:]).tolist(), one.to_dict()))
    assert ends[0] == ends[1] == ends[2]


def test_a_save_that_fails_leaves_the_old_file(tmp_path, monkeypatch):
    (mixer := Mixer()).save(path := tmp_path / "mixer.json")
    before = path.read_bytes()
    mixer.predict_one({"a": 1})

    def full(descriptor):
        raise OSError("no space left")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(OSError, match="no space"):
        mixer.save(path)
    assert path.read_bytes() == before and list(tmp_path.iterdir()) == [path]


def test_the_frozen_files_open(root):
    mixer = Mixer.load(root / "tests" / "stored" / "mixer-1.json")
    assert (mixer.learner, mixer.quantile, mixer.rounds, mixer.pending) == ("boa", 0.9, 2, 2)
    mixer.learn_one({}, 12.0, key="wednesday")
    assert mixer.predict_one({"arima": 10.0, "ets": 20.0}) == pytest.approx(16.811158)
    assert list(Mixer.load_each(root / "tests" / "stored" / "mixers-1.json")) == ["north", "south"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda d: d.update(version=3), "version 3"),
        (lambda d: d.pop("format"), "not a saved mixer"),
        (lambda d: d.pop("experts"), "damaged"),
        (lambda d: d["experts"][0].update(spread=math.nan), "not finite"),
        (lambda d: d["pending"][0].update(weights=[1.0]), "do not fit"),
        (lambda d: d.update(series=[]), "load_each"),
    ],
)
def test_a_damaged_file_is_refused(root, write, change, cause):
    change(document := json.loads((root / "tests" / "stored" / "mixer-1.json").read_text()))
    with pytest.raises(InputError, match=cause):
        Mixer.load(write("mixer.json", json.dumps(document)))


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: Mixer("hedge"), "one of ml-poly"),
        (lambda: Mixer(loss="pinball"), "go together"),
        (lambda: Mixer(scale="0:1"), "gradient=False"),
        (lambda: Mixer().predict_one([1.0]), "a dict by name"),
        (lambda: Mixer().predict_one({"a": "many"}), "'a' must be a number"),
        (lambda: Mixer().predict_one({"a": math.nan}), "no finite forecast"),
        (lambda: Mixer().retire("a"), "no expert 'a'"),
    ],
)
def test_misuse_is_named(misuse, cause):
    with pytest.raises(InputError, match=cause):
        misuse()


def test_the_regressor_passes_rivers_checks():
    checks = pytest.importorskip("river.checks")
    from impl.river_regressor import MixerRegressor

    for parameters in MixerRegressor._unit_test_params():
        checks.check_estimator(MixerRegressor(**parameters))


def test_the_regressor_mixes_as_the_mixer_does_and_no_worse_than_rivers_own():
    pytest.importorskip("river")
    from bench.studies.mixer import Column, error, ewa, real_tables
    from impl.river_regressor import MixerRegressor

    for _, *table, loss in real_tables(None):
        own = error(Mixer(loss=loss), *table, loss)
        assert own < error(ewa(5, loss), *table, loss)
        for models in (None, [Column(k) for k in range(5)]):
            assert error(MixerRegressor(models, loss=loss), *table, loss) == own
