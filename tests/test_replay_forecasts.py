"""Replays of forecasts: the same as a Mixer's, with nothing seen before its time."""

import itertools
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bench.cli import main
from bench.replaying import summary
from bench.replaying.answer import percent
from bench.replaying.best_mix import best_mix
from bench.replaying.intervals import intervals
from bench.replaying.replay import replay
from impl import LEARNERS, Mixer
from impl.forecast_loss import ForecastLoss
from impl.mixing.rules import RULES
from theory import Problem

NAMES = ["a", "b", "c"]


def days(numbers):
    return [str(date(2024, 1, 1) + timedelta(int(number))) for number in numbers]


def load(T=120, seed=0):
    rng = np.random.default_rng(seed)
    y = 1000 + 50 * rng.standard_normal(T)
    forecasts = y[:, None] + rng.standard_normal((T, 3)) * [10, 20, 100]
    return pl.DataFrame({"date": days(range(T)), "y": y, **dict(zip(NAMES, forecasts.T, strict=True))})


def windows(step=5):
    """Two series, each forecast five days on from every cutoff."""
    cutoffs = np.repeat(np.arange(8) * step, 5)
    dates = {"ds": pl.Series(days(cutoffs + np.tile(np.arange(1, 6), 8))), "cutoff": pl.Series(days(cutoffs))}
    each = (
        load(40, seed).drop("date").with_columns(unique_id=pl.lit(name), **dates)
        for seed, name in enumerate("xz")
    )
    return pl.concat(each)


def blanked(frame, column, rows):
    return frame.with_columns(frame[column].clone().scatter(list(rows), None))


def weights_of(frame, folder, learners, **options):
    result = replay(frame, learners, outcome="y", weights=folder / "w.parquet", seeds=1, **options)
    return result, pl.read_parquet(folder / "w.parquet")


def by_hand(mixer, frame, due):
    """The weights in each row, when row s's outcome is known once due[s] rows have been forecast."""
    rows, played = frame.select(NAMES).to_dicts(), []
    for t, row in enumerate(rows):
        mixer.predict_one(row)
        played.append([mixer.weights.get(name, 0.0) for name in NAMES])
        for s in np.flatnonzero(np.minimum(due, len(rows)) == t + 1).tolist():
            if frame["y"][s] is not None:
                mixer.learn_one(rows[s], frame["y"][s])
    return np.array(played)


@pytest.mark.parametrize(
    ("options", "settings", "due"),
    [
        ({}, {}, lambda s: s + 1),
        ({"compiled": True}, {}, lambda s: s + 1),
        ({"compiled": True, "delay": 3, "loss": "absolute"}, {"loss": "absolute"}, lambda s: s + 4),
        ({"batch": "week", "gradient": False}, {"gradient": False}, lambda s: s // 7 * 7 + 7),
        ({"scale": "saturate:99"}, {"gradient": False, "scale": "saturate:99"}, lambda s: s + 1),
        ({"loss": "pinball", "quantile": 0.9}, {"loss": "pinball", "quantile": 0.9}, lambda s: s + 1),
    ],
)
def test_replay_and_the_mixer_agree_round_by_round(tmp_path, monkeypatch, options, settings, due):
    monkeypatch.setattr("bench.replaying.runs.CHUNK_CELLS", 50)
    monkeypatch.setattr("bench.replaying.changes._compiled", lambda loop: loop)
    frame = blanked(blanked(blanked(load(60), "c", range(20)), "a", [30, 31]), "y", [10, 58, 59])
    frame = frame.with_columns(week=pl.format("w{}", pl.int_range(60) // 7))
    result, weights = weights_of(frame, tmp_path, RULES, missing="sit-out", **options)
    for standing in result.standings:
        played = by_hand(mixer := Mixer(standing.name, **settings), frame, due(np.arange(60)))
        expected = [*played, [mixer.weights[name] for name in NAMES]]
        np.testing.assert_allclose(weights.filter(learner=standing.name)[NAMES], expected, atol=1e-9)
        mixed = np.nansum(played * frame[NAMES].to_numpy(), axis=1)
        np.testing.assert_allclose(standing.account.pending, mixed[[10, 58, 59]])
        for one in (mixer, standing.mixers[0]):  # an outcome that comes after the table was saved
            one.learn_one(frame[NAMES].row(10, named=True), 990.0)
        assert standing.mixers[0].weights == pytest.approx(mixer.weights)


@pytest.mark.parametrize(
    "options",
    [{}, {"scale": "saturate:2000", "gradient": True}, {"scale": "auto", "gradient": True}, {"delay": 2}],
)
def test_no_later_cell_changes_an_earlier_weight(tmp_path, options):
    frame = load(30)
    result, weights = weights_of(frame, tmp_path, (), **options)
    honest = [standing.name for standing in result.standings if not standing.hindsight]
    assert {*RULES, "hedge"} <= set(honest)

    @settings(max_examples=3)
    @example(29, "c", 1e7)
    @given(st.integers(2, 29), st.sampled_from(["y", *NAMES]), st.sampled_from([1e7, -3.0, 1001.0]))
    def unchanged(row, column, value):
        other = frame.with_columns(frame[column].clone().scatter(row, value))
        earlier = pl.col("learner").is_in(honest) & (
            pl.col("round") <= min(30, row + 1 + options.get("delay", 0))
        )
        assert (
            weights_of(other, tmp_path, honest, **options)[1]
            .filter(earlier)
            .sort("learner", "round")
            .equals(weights.filter(earlier).sort("learner", "round"))
        )

    unchanged()


@pytest.mark.parametrize("options", [{"scale": "auto"}, {"missing": "drop"}])
def test_what_reads_the_whole_table_is_hindsight(options):
    frame = blanked(load(), "c", [119] * ("missing" in options))
    result = replay(frame, ["ml-poly", "exp3"], outcome="y", seeds=1, **options)
    assert all(standing.hindsight for standing in result.standings) and summary.recommended(result) is None
    assert f"--{next(iter(options))}" in summary.advice(result)


@pytest.mark.parametrize("step", [5, 2])
def test_cross_validation_windows_replay_without_a_leak(tmp_path, step):
    frame, flags = windows(step), {"series": "unique_id", "batch": "cutoff"}
    _, weights = weights_of(frame, tmp_path, ["boa"], **flags)
    for name in "xz":
        own = frame.filter(unique_id=name)
        due = [(own["cutoff"] < ds).sum() for ds in own["ds"]]
        np.testing.assert_allclose(weights.filter(series=name)[NAMES][:-1], by_hand(Mixer("boa"), own, due))
    assert weights_of(frame.reverse(), tmp_path, ["boa"], **flags)[1].equals(weights)
    long = frame.unpivot(NAMES, index=["unique_id", "ds", "cutoff", "y"])
    _, from_long = weights_of(long, tmp_path, ["boa"], round="ds", expert="variable", value="value", **flags)
    assert (
        from_long.sort("series", "round").drop("round").equals(weights.sort("series", "round").drop("round"))
    )


def test_one_learner_for_all_series_meets_their_windows_in_the_order_of_time(tmp_path):
    frame = windows().sort("cutoff", "ds", maintain_order=True)
    _, weights = weights_of(windows(), tmp_path, ["boa"], batch="cutoff")
    np.testing.assert_allclose(
        weights[NAMES][:-1], by_hand(Mixer("boa"), frame, np.arange(80) // 10 * 10 + 10)
    )


@pytest.mark.parametrize("dropped", [[], ["cutoff"]])
def test_a_table_that_would_leak_gets_a_message(command, tmp_path, dropped):
    windows().drop(dropped).write_csv(tmp_path / "cv.csv")
    asked = ["replay", "cv.csv", "--outcome", "y", "--learner", "ml-poly"]
    refused = command(main, *asked)
    assert refused.status == 2 and all(flag in refused.err for flag in ("--series", "--batch", "--delay"))
    assert command(main, *asked, "--delay", 0).status == 0


@pytest.mark.parametrize("compiled", [False, True])
def test_a_bandit_that_is_told_late_uses_the_probability_of_its_own_draw(
    tmp_path, rng, monkeypatch, compiled
):
    monkeypatch.setattr("bench.replaying.changes._compiled", lambda loop: loop)
    losses, T = rng.random((300, 3)) * [0.2, 1, 1], 300
    frame = pl.DataFrame(losses, NAMES, orient="row")
    replay(frame, ["exp3"], delay=40, seeds=1, weights=tmp_path / "w.parquet", compiled=compiled)
    gamma, log_w, drawn = LEARNERS["exp3"](Problem(3, T), rng).tuning["gamma"], np.zeros(3), []
    for t, uniform in enumerate(np.random.default_rng([0, 0]).random(T)):
        if t > 40:
            arm, chance = drawn[t - 41]
            log_w[arm] += gamma * (1 - losses[t - 41, arm]) / (3 * chance)
        p = (1 - gamma) * np.exp(log_w) / np.exp(log_w).sum() + gamma / 3
        drawn.append((arm := int(np.searchsorted(p.cumsum(), uniform)), p[arm]))
    arms = pl.read_parquet(tmp_path / "w.parquet")[NAMES].to_numpy().argmax(axis=1)
    assert arms[:-1].tolist() == [arm for arm, _ in drawn]


def test_a_users_bandit_is_told_of_each_draw_before_its_next(write):
    path = write(
        "strict.py",
        """
        class Strict:
            def __init__(self, problem, rng):
                self.arm, self.heard = None, 0
            def select(self):
                assert self.arm is None
                self.arm = min(self.heard, 2)
                return self.arm
            def update(self, arm, loss):
                assert (arm, loss) == (self.arm, arm / 2)
                self.arm, self.heard = None, self.heard + 1
        """,
    )
    result = replay(pl.DataFrame({"a": [0.0] * 9, "b": 0.5, "c": 1.0}), [f"{path}:Strict"], delay=2, seeds=1)
    assert result.standings[0].account.loss == 3 * 0 + 3 * 0.5 + 3 * 1


@pytest.mark.parametrize(("last", "present"), [([], "bc"), ([79], "bc"), ([78, 79], "b")])
def test_tomorrows_weights_are_among_those_who_forecast_tomorrow(last, present):
    frame = blanked(blanked(blanked(load(80), "a", range(60, 80)), "c", [78]), "y", last)
    for standing in replay(frame, ["boa", "hedge", "exp3"], outcome="y", missing="sit-out").standings:
        assert standing.next_weights[[NAMES.index(name) for name in present]].sum() == pytest.approx(1)


def test_the_answer_comes_first_and_its_three_lines_run(command, tmp_path):
    frame = blanked(load(), "y", [119]).rename({"c": "c'\n#"})
    frame.write_csv(tmp_path / "load.csv")
    asked = ["replay", "load.csv", "--outcome", "y", "--learner", "boa", "--learner", "ml-poly"]
    text = command(main, *asked, "--save-mixer", "it's.json", "--report", "page.html").out
    document = command(main, *asked, "--json").json
    assert text.startswith("Recommended: ml-poly.\nIts RMSE is ") and "95% interval" in text.splitlines()[2]
    (pending,), entry = document["pending"], next(e for e in document["learners"] if e["name"] == "ml-poly")
    low, high = entry["over_uniform"]["interval"]
    assert 0 < low < document["uniform"]["rmse"] - entry["rmse"] < high
    assert entry["over_uniform"]["margin"] == pytest.approx(document["uniform"]["rmse"] - entry["rmse"])
    scope = {"forecasts": frame.drop("date", "y").row(119, named=True), "outcome": 1000.0}
    exec("\n".join(line.strip() for line in text.splitlines() if line.startswith("    ")), scope)
    assert (pending["label"], pending["forecast"]) == ("2024-04-29", pytest.approx(scope["mixed"]))
    page = (tmp_path / "page.html").read_text("utf-8")
    assert page.index("Recommended: ml-poly") < page.index("Mixer.load") < page.index("<svg")
    assert "regret in RMSE" in page and ">Mar<" in page


def test_each_series_mixer_is_saved(tmp_path):
    result = replay(
        windows(), ["boa"], outcome="y", series="unique_id", batch="cutoff", save_mixer=tmp_path / "m"
    )
    tomorrow = summary.as_json(result)["learners"][0]["next_weights_by_series"]
    for name, mixer in Mixer.load_each(tmp_path / "m").items():
        assert list(mixer.weights.values()) == pytest.approx(tomorrow.pop(name)) and mixer.rounds == 40
    assert not tomorrow


def test_with_no_winner_no_mixer_is_saved(command, tmp_path):
    load(10).write_csv(tmp_path / "short.csv")
    finished = command(main, "replay", "short.csv", "--outcome", "y", "--save-mixer", "m.json")
    assert finished.status == 3 and "--learner" in finished.err and not (tmp_path / "m.json").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--weights", "w.csv", "--report", "./w.csv"], "would both write"),
        (["--save-mixer", "m", "--report", "m"], "would both write"),
        (["--save-mixer", "load.csv"], "also an input"),
        (["--save-mixer", "m", "--learner", "hedge"], "one of ml-poly"),
        (["--delay", -1], "--delay"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(command, tmp_path, options, cause):
    load(5).write_csv(tmp_path / "load.csv")
    finished = command(main, "replay", "load.csv", "--outcome", "y", *options)
    assert finished.status == 2 and cause in finished.err and len(list(tmp_path.iterdir())) == 1


def test_one_spike_hides_no_winner_and_reads_well():
    frame = load()
    text = summary.advice(replay(frame.with_columns(frame["c"].scatter(100, 1e7)), ["ml-poly"], outcome="y"))
    assert text.startswith("Recommended: ml-poly") and "e+" not in text
    assert [percent(share) for share in (0.99849, 1 - 1e-9, 1, 0.045, 3.2)] == [
        "99.84%",
        "99.99%",
        "100%",
        "4.5%",
        "320%",
    ]


@pytest.mark.parametrize("forecasts", [False, True])
def test_independent_noise_seldom_has_a_winner(rng, forecasts):
    """The rate itself is measured by `bench study winners`. At 5%, four in twelve has a chance of 0.002."""
    found = 0
    for _ in range(12):
        cells = rng.standard_normal((200, 3))
        frame, options = pl.DataFrame(cells if forecasts else 0.5 + np.tanh(cells) / 2, orient="row"), {}
        if forecasts:
            frame, options = frame.with_columns(y=0.0), {"outcome": "y"}
        found += (
            summary.recommended(
                replay(frame, ["ml-poly" if forecasts else "adaptive-optimistic-md"], **options)
            )
            is not None
        )
    assert found < 4


def test_a_lead_that_changes_hands_is_found(rng):
    means = 0.7 - 0.5 * (np.arange(900)[:, None] // 300 == np.arange(3))
    frame = pl.DataFrame(1.0 * (rng.random((900, 3)) < means), orient="row")
    result = replay(frame, ["hedge", "fixed-share"], Gamma=3)
    assert summary.recommended(result).name == "fixed-share" and result.verdict.tied == ["fixed-share"]
    assert result.verdict.over_best_expert["fixed-share"].ahead


def test_intervals_hold_together_at_their_level(rng):
    ends = [intervals(rng.standard_normal((8, 6)), 0.8, rng) for _ in range(200)]
    assert 0.7 < np.mean([((low < 0) & (high > 0)).all() for low, high in ends]) < 0.92


@pytest.mark.parametrize("loss", [ForecastLoss(True), ForecastLoss(False), ForecastLoss(False, 0.9, 0.1)])
def test_no_mix_on_a_grid_beats_the_best_fixed_mix(rng, loss):
    grid = (
        np.array([(a, b, 60 - a - b) for a, b in itertools.product(range(61), repeat=2) if a + b <= 60]) / 60
    )
    for spike, twins in [(0, False), (1e9, False), (0, True)]:
        errors = rng.standard_normal((60, 3)) * rng.uniform(0.3, 3, 3) + rng.normal(size=3)
        errors[7, 2] += spike
        errors[:, 1] = errors[:, 0 if twins else 1]
        weights = best_mix(errors, loss)
        assert weights.min() >= 0 and weights.sum() == pytest.approx(1)
        assert loss.of(errors @ weights, 0).sum() <= loss.of(errors @ grid.T, 0).sum(axis=0).min() * (
            1 + 1e-5
        )
