"""A recommendation must survive the time that outcomes take to arrive."""

import numpy as np
import polars as pl
import pytest
from forecast_tables import MODELS, day_ahead, demand, read

from bench.cli import main
from bench.replaying import summary
from bench.replaying.replay import replay
from bench.studies import winners
from theory import InputError

time = pl.col("time")
WRITTEN = {
    "as times": [time],
    "with a zone": [time.dt.strftime("%FT%T+05:30")],
    "day first": [time.dt.strftime("%d.%m.%Y %H:%M")],
    "in a form that cannot be read": [time.dt.strftime("day %j, from %H:%M on")],
    "as Unix time": [time.dt.epoch("ms").alias("timestamp")],
    "as a spreadsheet's number": [time.dt.epoch("s") / 86_400 + 25_569],
    "as date and time of day": [time.dt.date().alias("date"), time.dt.strftime("%H:%M")],
    "in four columns": [getattr(time.dt, part)().alias(part) for part in ("year", "month", "day", "hour")],
    "as an hour alone": [time.dt.hour().alias("hour")],
}


def choice(frame, **options):
    return replay(frame, ["ml-poly"], outcome="y", **options).verdict.choice


@pytest.mark.parametrize("how", WRITTEN)
def test_a_gain_that_needs_this_hours_outcome_is_not_recommended(rng, how):
    frame = day_ahead(rng).select(*WRITTEN[how], "y", *MODELS)
    assert choice(frame) is None and choice(frame, delay=0).name == "ml-poly"


@pytest.mark.parametrize("per_day", [8, 48])
def test_the_delay_is_a_day_whatever_the_step(rng, per_day):
    frame = day_ahead(rng, per_day, days=60)
    two = pl.concat(frame.with_columns(site=pl.lit(name)) for name in "xz")
    for table, options in ((frame, {}), (frame, {"ignore": ["time"]}), (two, {"series": "site"})):
        verdict = replay(table, ["ml-poly"], outcome="y", **options).verdict
        assert verdict.choice is None and verdict.over_uniform["ml-poly"].ahead
        assert verdict.delayed.delay.flag == f"--delay {per_day - 1}"


def test_both_figures_and_the_flags_are_shown(command, rng, tmp_path):
    day_ahead(rng).write_csv(tmp_path / "t.csv")
    asked = ["replay", "t.csv", "--outcome", "y", "--learner", "ml-poly", "--json"]
    unsaid, prompt, late = (
        command(main, *asked, *more).json for more in ([], ["--delay", 0], ["--delay", 23])
    )
    assert unsaid["recommended"] is None and prompt["delayed"] is None
    assert unsaid["delayed"]["rmse"] == late["learners"][0]["rmse"]
    figures = (f"{one['learners'][0]['rmse']:#.4g}" for one in (prompt, late))
    assert all(word in " ".join(unsaid["answer"]) for word in (*figures, "--delay 0", "--batch-every 1d"))


def test_losses_are_held_to_the_same_delay(rng):
    frame = day_ahead(rng).select("time", *((pl.col(m) - pl.col("y")).abs().tanh() for m in MODELS))
    for options, found in (({}, False), ({"delay": 0}, True)):
        assert (replay(frame, ["adaptive-optimistic-md"], **options).verdict.choice is not None) == found


def test_a_gain_that_needs_yesterdays_outcome_is_not_recommended_on_daily_rows(rng):
    shocks = rng.random((3001, 2))
    frame = pl.DataFrame((shocks[1:] + shocks[:-1]) / 2, orient="row")  # a memory of exactly one row
    verdict = replay(
        frame, ["fixed-share", "optimistic-hedge", "adaptive-optimistic-md"], Gamma=1500, Lambda=1, V=1
    ).verdict
    assert verdict.over_uniform[verdict.leader.name].ahead and verdict.choice is None


def test_a_better_forecaster_survives_the_delay(rng):
    frame = day_ahead(rng, days=60).with_columns(ann=0.9 * pl.col("y") + 0.1 * pl.col("ann"))
    result = replay(frame, ["ml-poly"], outcome="y")
    assert result.verdict.delayed.over_uniform.ahead and summary.advice(result).startswith("Recommended")


def one_good_expert(rng):
    frame = day_ahead(rng, days=150)
    y = frame["y"].to_numpy()
    good = y + winners.autoregressive(rng, (len(y), 1), 0.98)[:, 0]
    return frame.with_columns(ann=good, bob=1.25 * y, cy=pl.lit(80.0))


def test_an_expert_that_did_clearly_better_is_named_right_after_the_recommendation(rng):
    frame = one_good_expert(rng)
    for gradient in (True, False):
        result = replay(frame, "ml-poly", outcome="y", delay=200, gradient=gradient)
        headline, warning, *_ = summary.advice(result).splitlines()
        behind = result.verdict.over_best_expert["ml-poly"].behind
        assert headline == "Recommended: ml-poly." and (behind or not gradient)
        assert ("ann alone did clearly better" in warning) == behind
        assert ("--no-gradient" in warning) == gradient
    assert "Warning" not in summary.advice(replay(demand(rng), "ml-poly", outcome="y"))


def test_late_outcomes_are_set_beside_the_best_expert_too(rng):
    result = replay(one_good_expert(rng), "ml-poly", outcome="y")
    lines, late = summary.advice(result).splitlines(), summary.as_json(result)["delayed"]
    assert not result.verdict.over_best_expert["ml-poly"].behind and lines[0] == "Recommended: ml-poly."
    assert late["over_best_expert"]["interval"][1] < 0
    assert lines[1].startswith(f"Warning: with outcomes {late['outcomes']}, ann alone did clearly better")
    assert any(line.startswith("With that delay, against ann's") and "worse by" in line for line in lines)


@pytest.mark.parametrize("options", [{}, {"delay": 0}])
def test_errors_that_persist_are_worth_following(rng, options):
    errors = winners.autoregressive(rng, (20_000, 4), 0.99)
    assert choice(pl.DataFrame(errors, orient="row").with_columns(y=0.0), **options).name == "ml-poly"


@pytest.mark.parametrize(("every", "rows"), [("1d", 24), ("6h", 6), ("1h30m", None), ("1mo", 72)])
@pytest.mark.parametrize("zone", ["", "+01:00", "-08:00"])
def test_outcomes_arrive_when_the_tables_own_time_passes_into_a_new_period(rng, every, rows, zone):
    frame = day_ahead(rng, days=3).with_columns(time.dt.strftime(f"%F %T{zone}"))
    periods = np.arange(72) // (rows or 1.5)
    expected = np.searchsorted(periods, periods, "right")
    assert read(frame, batch_every=every).timeline.series[0].due.tolist() == expected.tolist()
    late = read(frame, batch_every=every, delay=3).timeline.series[0].due
    assert late.tolist() == np.maximum(expected, np.arange(72) + 4).clip(max=72).tolist()


def test_hours_one_to_24_are_one_day(rng):
    frame = day_ahead(rng, days=2).with_columns(date=time.dt.date(), hour=time.dt.hour() + 1).drop("time")
    assert read(frame, batch_every="1d").timeline.series[0].due.tolist() == [24] * 24 + [48] * 24


def test_batch_every_needs_a_duration_and_dates(rng):
    for every in ("daily", "0d", "-1d", "1mo1d"):
        with pytest.raises(InputError, match="--batch-every"):
            read(day_ahead(rng, days=1), batch_every=every)
    with pytest.raises(InputError, match="needs a column of dates"):
        read(demand(rng), batch_every="1d")


@pytest.mark.parametrize("forecasts", [False, True])
@pytest.mark.parametrize(
    ("noise", "hourly"),
    [
        (winners.NOISES["independent, normal"], False),
        (winners.NOISES["AR(1), 0.9"], False),
        (winners.day_ahead, True),
    ],
)
def test_a_recommendation_seldom_loses_on_later_rows(rng, noise, hourly, forecasts):
    """The rate itself is measured by `bench study winners`. At 5%, four in twelve has a chance of 0.002."""
    lost = 0
    for _ in range(12):
        cells = noise(rng, (400, 3))
        cells = cells if forecasts else 0.5 + np.tanh(cells) / 2
        gain = winners.gain_held_out(cells, forecasts, hourly, compiled=None)
        lost += gain is not None and gain < 0
    assert lost < 4
