"""Encodings, workbooks and the ways in which times are written."""

import zipfile
from datetime import datetime, timedelta

import numpy as np
import openpyxl
import polars as pl
import pytest
from forecast_tables import MODELS, demand, read

from impl.tables.loss_table import read_table
from impl.tables.options import TableOptions
from theory import InputError


def losses(table, **options):
    return read_table(table, TableOptions(**options))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["año", "Größe €"]),
        ("utf-16", ["año", "予測"]),
        ("utf-32", ["año", "予測"]),
        ("utf-8", ["b™α±", "±αbβ™"]),
        ("utf-8", ["モデ", "😀"]),
    ],
)
def test_the_encoding_is_found(tmp_path, encoding, names):
    (tmp_path / "t.txt").write_text("\t".join(names) + "\n" + "0,25\t0,5\n" * 50, encoding=encoding)
    table = losses(tmp_path / "t.txt")
    assert table.experts == names and table.losses.tolist() == [[0.25, 0.5]] * 50


def test_a_sample_for_the_encoding_cuts_no_character(write, monkeypatch):
    path = write("t.csv", "ééééééé,b\n0.5,0.25\n")
    monkeypatch.setattr("impl.tables.decoding.SAMPLE_BYTES", 5)
    assert losses(path).experts == ["ééééééé", "b"]


@pytest.mark.parametrize("separator", "|;\t")
def test_commas_in_names_and_labels_do_not_hide_the_separator(write, separator):
    text = "who|AR(1,1)|MA(2,1)\n" + "Lee, J|0.25|0.5\n" * 4
    table = losses(write("t.csv", text.replace("|", separator)))
    assert table.experts == ["AR(1,1)", "MA(2,1)"] and table.losses.tolist() == [[0.25, 0.5]] * 4


def workbook(path, sheets, merged=(), hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    for cells in merged:
        book.worksheets[0].merge_cells(cells)
    book.save(path)
    return path


def with_saved_value(path, value):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            for empty in (b"<v />", b"<v/>", b"<v></v>"):
                part = part.replace(empty, b"<v>%s</v>" % value)
            archive.writestr(name, part)
    return path


def test_formulas_need_saved_values(tmp_path):
    path, rows = tmp_path / "b.xlsx", [["ann", "bob"], [0.5, 0.25], ["=A2/2", "=B2"]]
    with pytest.raises(InputError, match=r"no saved values \(2 in all, from A3\)"):
        losses(workbook(path, {"s": rows}))
    with pytest.raises(InputError, match="no saved values"):
        losses(with_saved_value(path, b"0"))
    assert losses(with_saved_value(workbook(path, {"s": rows}), b"0.25")).losses[1].tolist() == [0.25, 0.25]
    workbook(path, {"s": [["ann", "twice"], [0.5, "=2*A2"]]})
    assert losses(path, ignore="twice").experts == losses(path, experts="ann").experts == ["ann"]


def test_no_other_sheet_is_read_in_place_of_the_table(tmp_path):
    path, inputs = tmp_path / "b.xlsx", [["a", "b"], [0.5, 0.25]]
    sheets = {"shown": [["ann", "bob"], ["=inputs!A2", "=inputs!B2"]], "inputs": inputs}
    with pytest.raises(InputError, match="'shown', formulas have no saved values"):
        losses(workbook(path, sheets, hidden=["inputs"]))
    assert losses(path, sheet="inputs").experts == ["a", "b"]
    with pytest.raises(InputError, match="--sheet"):
        losses(workbook(path, sheets))
    with pytest.raises(InputError, match=r"'inputs' \(hidden\).*--sheet"):
        losses(workbook(path, {"notes": [["Read me"]], "inputs": inputs}, hidden=["inputs"]))


def test_a_merged_label_counts_in_each_of_its_rows(tmp_path, write):
    rows = [["Losses"], ["site", "ann", "bob"], ["x", 0.1, 1], [None, 0.2, 1], ["z", 0.3, 1], [None, 0.4, 1]]
    path = workbook(tmp_path / "b.xlsx", {"s": rows}, merged=["A1:C1", "A3:A4", "A5:A6"])
    assert losses(path, where="site=z").losses[:, 0].tolist() == [0.3, 0.4]
    assert len(losses(path, series="site").timeline.series) == 2
    with pytest.raises(InputError, match="'z' has empty cells under it"):
        losses(write("t.csv", "site,ann\nx,0.1\n,0.2\nz,0.3\n,0.4\n"), where="site=z")


QUARTERS = [(2015 + n // 4, n % 4 + 1) for n in range(12)]
HOURS = [datetime(2023, 12, 31, 18) + timedelta(hours=n) for n in range(12)]
TIMES = {
    **{
        form: {"label": [form.format(*quarter) for quarter in QUARTERS]}
        for form in ("{}Q{}", "{} q{}", "Q{1} {0}", "{1}Q{0}", "{}M0{}", "{}-W0{}")
    },
    **{
        form: {"label": [hour.strftime(form) for hour in HOURS]}
        for form in ("%a %d %b %Y %I:%M %p", "%d%b%Y:%H:%M:%S", "%Y-%m-%d %H", "%Y-%m-%d %H:%M UTC")
    },
    "year and quarter": {"Year": [y for y, _ in QUARTERS], "Quarter": [f"Q{q}" for _, q in QUARTERS]},
    "date and hour": {"date": [str(hour.date()) for hour in HOURS], "hour": [hour.hour for hour in HOURS]},
    "digits": {"date": [int(hour.strftime("%Y%m%d%H")) for hour in HOURS]},
    "decimal years": {"time": [year + quarter / 10 for year, quarter in QUARTERS]},
}


@pytest.mark.parametrize("form", TIMES)
def test_rows_newest_first_are_turned_round_however_their_times_are_written(rng, form):
    frame = pl.DataFrame(TIMES[form]).hstack(demand(rng, 12))
    table = read(frame.reverse())
    assert table.experts == MODELS and table.forecasts.outcomes.tolist() == frame["y"].to_list()


def test_dates_that_cannot_be_read_are_not_replayed_backwards(rng):
    frame = demand(rng, 12).with_columns(season=pl.Series([f"winter of {1990 + n}" for n in range(12)]))
    assert read(frame).forecasts.outcomes.tolist() == frame["y"].to_list()
    with pytest.raises(InputError, match="seem to be newest first"):
        read(frame.reverse())


@pytest.mark.parametrize("names", [("year", "quarter"), ("quarter", "year"), ("season", "match")])
def test_several_columns_make_up_a_round(rng, names):
    major, minor = sorted(names, reverse=True)
    frame = demand(rng, 12).with_columns(
        pl.Series(major, [year for year, _ in QUARTERS]), pl.Series(minor, [part for _, part in QUARTERS])
    )
    long = frame.unpivot(MODELS, index=["y", *names]).sort("variable", minor, descending=[False, True])
    table = read(long, round=names, expert="variable", value="value")
    np.testing.assert_array_equal(table.forecasts.values, frame[MODELS])


def test_several_columns_make_up_a_series(rng):
    frame = demand(rng, 12).with_columns(shop=pl.int_range(12) // 6, item=pl.int_range(12) % 2)
    table = read(frame, series=["shop", "item"])
    assert table.experts == MODELS
    assert [one.rows.tolist() for one in table.timeline.series] == [
        [0, 2, 4],
        [1, 3, 5],
        [6, 8, 10],
        [7, 9, 11],
    ]


@pytest.mark.parametrize("timing", [{}, {"delay": 0}, {"batch_every": "1d"}])
def test_outcomes_in_the_opposite_order_meet_their_rows_whatever_the_timing(rng, timing):
    frame = demand(rng, 12).with_columns(time=pl.Series(HOURS))
    table = read(frame.drop("y"), outcomes=frame.select("time", "y").reverse(), **timing)
    assert table.forecasts.outcomes.tolist() == frame["y"].to_list()
