"""Which columns are forecasts, and which cells are values."""

import json
import re

import numpy as np
import polars as pl
import pytest
from forecast_tables import MODELS, demand, read

from bench.cli import main
from theory import InputError

t = np.arange(150)

COVARIATES = {
    "a temperature that rises with the outcome": lambda rng, y: 15 + (y - 400) * 1.5 + rng.normal(0, 9, 150),
    "a pressure": lambda rng, y: rng.normal(1013, 7, 150),
    "a constant latitude": lambda rng, y: np.full(150, 52.5),
    "longitudes": lambda rng, y: rng.uniform(-120, -110, 150),
    "a flag": lambda rng, y: rng.random(150) < 0.1,
    "a weekday": lambda rng, y: t % 7,
    "an index among the outcomes": lambda rng, y: t + 330,
    "an index with gaps": lambda rng, y: np.cumsum(rng.integers(1, 9, 150)),
    "a date": lambda rng, y: 1990 + t / 12,
    "a Unix time": lambda rng, y: 1_700_000_000 + 86_400 * t,
}
FORECASTERS = {
    "noisy": lambda rng, y: y + rng.normal(0, 100, 150),
    "biased": lambda rng, y: y + 300 + rng.normal(0, 5, 150),
    "noisy and biased": lambda rng, y: y - 100 + rng.normal(0, 25, 150),
    "halved": lambda rng, y: y / 2,
    "constant": lambda rng, y: np.full(150, 400),
    "constant and biased": lambda rng, y: np.full(150, 470),
    "zero": lambda rng, y: np.zeros(150),
    "unrelated": lambda rng, y: rng.permutation(y).round(),
    "backwards": lambda rng, y: 800 - y,
    "a straight line": lambda rng, y: 390 + t / 7,
    "with heavy tails": lambda rng, y: y + 10 * rng.standard_cauchy(150),
}


def beside(frame, **columns):
    return frame.with_columns(**{name: pl.Series(cells) for name, cells in columns.items()})


@pytest.mark.parametrize("kind", COVARIATES)
def test_a_covariate_is_refused_by_name_and_either_flag_settles_it(rng, kind):
    frame = demand(rng)
    frame = beside(frame, x=COVARIATES[kind](rng, frame["y"].to_numpy()))
    with pytest.raises(InputError, match=r"'x' does not look like a forecast.*--ignore x.*--experts"):
        read(frame)
    assert read(frame, ignore=["x"]).experts == MODELS
    assert read(frame, experts=["ann", "x"]).experts == ["ann", "x"]


@pytest.mark.parametrize("kind", FORECASTERS)
@pytest.mark.parametrize("name", ["x", "last_week", "model_high", "arima_p1", "gfs_temp"])
def test_a_poor_forecaster_stays_an_expert(rng, kind, name):
    frame = demand(rng)
    frame = beside(frame, **{name: FORECASTERS[kind](rng, frame["y"].to_numpy())})
    assert read(frame).experts == [*MODELS, name]


def test_a_covariate_within_the_outcomes_range_needs_another_sign(rng):
    frame = demand(rng, level=20, deviation=8)
    for name, cells in {"humidity": rng.normal(25, 8, 150), "kind": rng.integers(0, 30, 150)}.items():
        with pytest.raises(InputError, match=f"--ignore {name}"):
            read(beside(frame, **{name: cells}))
    assert "temperature" in read(frame.rename({"ann": "temperature"})).experts


def test_a_small_covariate_beside_sales_that_vary_widely(rng):
    y = rng.lognormal(4, 0.8, 150)
    frame = pl.DataFrame({"y": y, "ann": y * rng.lognormal(0, 0.3, 150), "x": rng.normal(3, 0.2, 150)})
    with pytest.raises(InputError, match="--ignore x"):
        read(frame)


def test_a_covariate_between_the_levels_of_two_series(rng):
    each = [
        demand(rng, level=level, deviation=2).with_columns(site=pl.lit(f"s{level}")) for level in (20, 400)
    ]
    with pytest.raises(InputError, match=r"in one series.*--ignore x"):
        read(beside(pl.concat(each), x=rng.normal(200, 5, 300)), series="site")


def test_a_covariate_is_found_in_a_long_table_and_beside_a_file_of_outcomes(rng):
    frame = beside(demand(rng), x=rng.normal(5, 1, 150), t=t)
    with pytest.raises(InputError, match="--ignore x"):
        read(frame.unpivot(index=["t", "y"]), round="t", expert="variable", value="value")
    with pytest.raises(InputError, match="--ignore x"):
        read(frame.drop("y"), outcomes=frame["y"])


def test_yes_or_no_forecasts_of_a_yes_or_no_outcome_are_experts(rng, write):
    y = rng.random(60) < 0.4
    frame = pl.DataFrame({"y": y, "coin": rng.integers(0, 2, 60), "rate": 0.4})
    for words in (("true", "false"), ("TRUE", "FALSE"), ("Yes", "No")):
        table = read(write("t.csv", frame.write_csv().replace("true", words[0]).replace("false", words[1])))
        assert table.experts == ["coin", "rate"] and table.forecasts.outcomes.tolist() == y.tolist()


def chances(rng, T=600):
    p = rng.beta(0.5, 1.2, T)
    forecasts = {name: np.clip(p + rng.normal(0, 0.08, T), 0, 1) for name in MODELS}
    return pl.DataFrame({"y": (rng.random(T) < p) * 1, **forecasts})


@pytest.mark.parametrize("names", [["bob"], MODELS])
@pytest.mark.parametrize(
    ("make", "factor", "words"),
    [
        (chances, 100, "100 times too large"),
        (chances, 0.01, "100 times too small"),
        (demand, 0.001, "1,000 times too small"),
        (demand, 60, "60 times too large"),
        (lambda rng: demand(rng, level=0), 1000, "times too large"),
    ],
)
def test_forecasts_in_other_units_are_refused_with_the_factor(rng, names, make, factor, words):
    frame = make(rng).with_columns(pl.col(names) * factor)
    with pytest.raises(InputError, match=f"units differ.*{words}.*--ignore {' '.join(names)},"):
        read(frame)
    assert read(frame, experts=MODELS).experts == MODELS


def test_percentages_with_no_skill_are_refused_too(rng):
    with pytest.raises(InputError, match="percent, the units differ"):
        read(beside(chances(rng), **{name: rng.uniform(0, 100, 600) for name in MODELS}))


def test_bias_noise_and_caution_are_not_other_units(rng):
    frame = chances(rng).with_columns(wet=(pl.col("ann") + 0.35).clip(0, 1), dry=pl.col("ann") / 4)
    assert read(frame).experts == [*MODELS, "wet", "dry"]
    signal = rng.normal(0, 1, 3000)
    y = signal + rng.normal(0, 3, 3000)
    frame = pl.DataFrame({"y": y, "cautious": signal, "noisy": y + rng.normal(0, 9, 3000)})
    assert read(frame).experts == ["cautious", "noisy"]


@pytest.mark.parametrize("side", [1, -1])
@pytest.mark.parametrize("shift", [0, 5000])
def test_a_column_of_another_size_is_refused_though_it_moves_with_the_outcome(rng, side, shift):
    frame = demand(rng, deviation=60)
    frame = frame.with_columns(x=(pl.col("y") - 400).clip(0) + shift).select(pl.all() * side)
    with pytest.raises(InputError, match=r"too far from the outcome's scale.*--ignore x"):
        read(frame)


def test_the_column_that_chooses_the_rows_is_left_aside(rng):
    frame = beside(demand(rng), shop=101 + t % 2)
    table = read(frame, where="shop = 101")
    assert table.experts == MODELS and len(table.losses) == 75 and "left aside: 'shop'" in table.notes
    assert read(frame, where="shop=101", experts=["ann", "shop"]).experts == ["ann", "shop"]


@pytest.mark.parametrize(
    "labels",
    [{"year.quarter": 1980 + t // 4 + (t % 4 + 1) / 10}, {"date": 1980 + t / 12}, {"hour": t % 24}],
)
def test_a_time_written_as_a_number_is_a_label(rng, labels):
    assert read(beside(demand(rng), **labels)).experts == MODELS


def test_the_index_that_pandas_stores_in_parquet_is_a_label(rng, tmp_path):
    frame, index = demand(rng), rng.permutation(150) + 330
    beside(frame, __index_level_0__=index).write_parquet(tmp_path / "unnamed.parquet")
    metadata = {"pandas": json.dumps({"index_columns": ["ticket"]})}
    beside(frame, ticket=index).write_parquet(tmp_path / "named.parquet", metadata=metadata)
    for name in ("unnamed", "named"):
        assert read(tmp_path / f"{name}.parquet").losses.tolist() == read(frame).losses.tolist()


def with_ends(rng, low, high):
    frame, width = demand(rng), rng.uniform(6, 9, 150)
    ends = {
        name.format(model): frame[model] + side * width
        for model in MODELS
        for name, side in ((low, -1), (high, 1))
    }
    return beside(frame, **ends)


LEVELLED = [
    ("{}-lo-80", "{}-hi-80"),
    ("{}_lower_80", "{}_upper_80"),
    ("{} Lo80", "{} Hi80"),
    ("{} 80% low", "{} 80% high"),
    ("{}_lower_10", "{}_upper_90"),
    ("{}_q10", "{}_q90"),
    ("{}.P10", "{}.P90"),
    ("{}-0.1", "{}-0.9"),
    ("{} [10%]", "{} [90%]"),
]
UNLEVELLED = [("{}_lower", "{}_upper"), ("lwr.{}", "upr.{}"), ("{}CiLow", "{}CiHigh"), ("{}_min", "{}_max")]


@pytest.mark.parametrize("names", LEVELLED + UNLEVELLED)
def test_the_ends_of_intervals_are_left_aside(rng, names):
    table = read(with_ends(rng, *names))
    assert table.experts == MODELS and any(names[0].format("ann") in note for note in table.notes)


@pytest.mark.parametrize("names", LEVELLED)
def test_a_quantile_is_mixed_from_forecasts_of_that_quantile(rng, names):
    frame = with_ends(rng, *names)
    for quantile, name in {0.1: names[0], 0.5: "{}", 0.9: names[1]}.items():
        assert read(frame, loss="pinball", quantile=quantile).experts == list(map(name.format, MODELS))
    with pytest.raises(InputError, match=r"0\.75 quantile.*--experts"):
        read(frame, loss="pinball", quantile=0.75)


def test_a_point_forecast_with_no_interval_is_no_forecast_of_a_quantile(rng):
    frame = with_ends(rng, "{}_lo95", "{}_hi95").with_columns(naive=pl.col("y").shift(fill_value=400))
    table = read(frame, loss="pinball", quantile=0.975)
    assert table.experts == [f"{model}_hi95" for model in MODELS] and "'naive'" in " ".join(table.notes)
    with pytest.raises(InputError, match=r"levels that the table has are 0\.025, 0\.975") as refusal:
        read(frame, loss="pinball", quantile=0.9)
    assert "--ignore" not in str(refusal.value)


def test_ends_whose_level_or_names_say_nothing_are_refused(rng):
    with pytest.raises(InputError, match=r"'ann_lower'.*--experts"):
        read(with_ends(rng, *UNLEVELLED[0]), loss="pinball", quantile=0.9)
    frame = demand(rng)
    for low, high, above in (("unten", "oben", 8), ("ann unten", "ann oben", 15)):
        with pytest.raises(InputError, match=f"'{low}', '{high}' do not look like.*around 'ann'"):
            read(beside(frame, **{low: frame["ann"] - 8, high: frame["ann"] + above}))


def test_forecasters_that_are_only_named_like_ends_stay(rng):
    y = (frame := demand(rng))["y"].to_numpy()
    biases = {"bias_low": -30, "bias_high": 30, "ses_0.1": 0, "ses_0.9": 0, "ar_p1": 0, "ar_p2": 0}
    frame = beside(frame, **{name: y + rng.normal(bias, 5, 150) for name, bias in biases.items()})
    assert read(frame).experts == [*MODELS, *biases]


def coded(frame, column, code, rows):
    return frame.with_columns(frame[column].clone().scatter(rows, code))


@pytest.mark.parametrize("column", ["bob", "y"])
@pytest.mark.parametrize(
    ("code", "rows"),
    [
        (-999, [7]),
        (-99.9, [7, 8]),
        (9999, [7]),
        (999, [7, 9]),
        (-1, [7, 8, 20]),
        (0, [7, 8, 20]),
        (1e30, [7]),
    ],
)
def test_a_code_for_missing_is_refused_and_then_read_as_a_gap(rng, column, code, rows):
    frame = demand(rng)
    with pytest.raises(InputError, match=rf"row 8.*--na {re.escape(str(code))} if.*--not-na"):
        read(coded(frame, column, code, rows))
    gappy = read(coded(frame, column, None, rows), missing="sit-out")
    np.testing.assert_array_equal(read(coded(frame, column, code, rows), na=code).losses, gappy.losses)
    assert read(coded(frame, column, code, rows), not_na=code).complete


def test_codes_in_every_column_in_single_precision_and_in_losses(rng):
    frame = demand(rng, level=5e4, deviation=2e4).clone().with_columns(pl.all().cast(pl.Float32))
    for column in frame.columns:
        frame = coded(frame, column, -999.9, [3, 4])
    with pytest.raises(InputError, match=r"--na -999\.9 "):
        read(frame)
    assert len(read(frame, na="-999.9").losses) == 148
    losses = coded(demand(rng).drop("y"), "ann", 9999, [5])
    with pytest.raises(InputError, match="--na 9999"):
        read(losses, outcome=None, scale="saturate:400")
    assert read(losses, outcome=None, scale="0:10000").complete


def test_several_codes_on_the_command_line(command, rng, write):
    frame = coded(coded(coded(demand(rng), "ann", -999, [1]), "ann", -9999, [2]), "bob", -7, [3])
    write("t.csv", frame.write_csv().replace("-7.0,", "?,"))
    asked = ["replay", "t.csv", "--outcome", "y", "--learner", "ml-poly", "--na", "?", "--na", "-9999"]
    assert "--na -999 if" in command(main, *asked).err
    assert "sit out 3 cells" in command(main, *asked, "--na", "-999").out
    assert "--missing" in command(main, *asked, "--na", "-999", "--missing", "refuse").err


def test_a_code_is_not_looked_for_in_the_index(rng):
    assert read(demand(rng).with_row_index(""), na=0).experts == MODELS


def test_real_values_are_not_taken_for_codes(rng):
    frame = demand(rng)
    shut = frame.with_columns(pl.all() * pl.Series(t % 7 > 0)).with_columns(bob=pl.col("bob") + t / 100)
    capped = demand(rng, level=990).with_columns(pl.all().clip(upper_bound=999))
    counts = pl.DataFrame({"y": rng.poisson(0.3, 150) * 99, "ann": rng.uniform(0, 99, 150)})
    degrees = (
        demand(rng, level=12, deviation=9)
        .select(pl.all().round().clip(0))
        .with_columns(ann=pl.when(pl.col("y") < 1).then(-1).otherwise("ann"))
    )
    for table in (shut, capped, counts, degrees, coded(frame, "ann", 123456.7, [4])):
        assert read(table).complete
