import gzip
from datetime import datetime

import numpy as np
import openpyxl
import polars as pl
import pytest

from impl.tables.loss_table import read_table
from impl.tables.options import TableOptions
from theory import InputError

CLEAN = "day,ann,bob\n2024-01-01,0.25,0.5\n2024-01-02,0.125,1\n2024-01-03,0,0.75\n"
LOSSES = [[0.25, 0.5], [0.125, 1], [0, 0.75]]
LINES = CLEAN.splitlines()
LONG = "when,who,score,kind\n2,ann,0.2,a\n1,ann,0.1,a\n10,ann,0.3,a\n1,bob,0.4,a\n2,bob,0.5,a\n10,bob,0.6,a\n"
AS_LONG = {"round": "when", "expert": "who", "value": "score"}


@pytest.fixture
def read(write):
    return lambda text, **options: read_table(write("table.csv", text), TableOptions(**options))


SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "title": "Losses in January\n\n" + CLEAN,
    "padded title": "Losses,,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n2024-01-02", "\n\n,,\n2024-01-02") + "\n\n",
    "pandas index": "\n".join(f"{n if n >= 0 else ''},{line}" for n, line in enumerate(LINES, -1)),
    "R index": "\n".join(f'"{n or ""}",{line}' for n, line in enumerate(LINES)),
    "R row names": "\n".join([LINES[0], *(f"{n},{line}" for n, line in enumerate(LINES[1:], 1))]),
    "quotes": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")) for line in LINES),
    "spaces": CLEAN.replace(",", ", "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "percentages": CLEAN.replace("0.25", "25%"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(read, how):
    table = read(SAVED[how])
    assert (table.experts, table.losses.tolist()) == (["ann", "bob"], LOSSES)
    assert any("'day'" in note for note in table.notes)


def test_no_header_and_odd_names(read):
    assert read("\n".join(LINES[1:])).losses.tolist() == LOSSES
    assert read(CLEAN.replace("ann,bob", '"^a, b$",*é')).experts == ["^a, b$", "*é"]


def test_parquet_gzip_frames_and_other_encodings(tmp_path):
    frame = pl.read_csv(CLEAN.encode(), try_parse_dates=True)
    frame.write_parquet(tmp_path / "t.parquet")
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    for source in (frame, frame.lazy(), tmp_path / "t.parquet", tmp_path / "t.csv.gz"):
        assert read_table(source, TableOptions()).losses.tolist() == LOSSES
    (tmp_path / "wide.csv").write_text(CLEAN, encoding="utf-16")
    assert read_table(tmp_path / "wide.csv", TableOptions(encoding="utf-16")).losses.tolist() == LOSSES
    with pytest.raises(InputError, match="--encoding"):
        read_table(tmp_path / "wide.csv", TableOptions(encoding="utf-8"))


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (CLEAN.replace("0.125", "oops"), {}, r"row 2 \(line 3\), column 'ann': 'oops' is not a number"),
        (CLEAN.replace("0.125", ""), {}, r"row 2 .*'ann': the value is missing.*--missing"),
        (CLEAN.replace("0.75", "7.5"), {}, r"row 3 .*'bob': 7.5 is outside.*--scale"),
        (CLEAN.replace("0.75", "inf"), {"scale": "auto"}, "not finite"),
        (CLEAN.replace("bob", "ann"), {}, "more than one column is named 'ann'"),
        (CLEAN + "Total,0.375,0.9\n", {}, "is not a round"),
        (CLEAN + "2024-01-04,0,0,0\n", {}, "line 5 has 4 cells"),
        ("0,1\n1,0\n0,1\n", {}, "--header or --no-header"),
        ("a;b\n1.234;2.345\n", {}, "--decimal"),
        ("", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        (CLEAN, {"outcome": "truth"}, "no column 'truth'"),
        (CLEAN, {"scale": "3:1"}, "LOW < HIGH"),
        (CLEAN, {"gradient": True}, "are for forecasts"),
        (LONG + "1,ann,0.9,b\n", AS_LONG, "--where 'kind=a'"),
        (LONG, AS_LONG | {"where": ["kind=z"]}, "no row has kind = 'z'"),
    ],
)
def test_a_flaw_is_named_with_its_place_and_remedy(read, text, options, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **options)


def test_a_table_past_the_limit_is_refused_before_it_is_read(read, monkeypatch):
    monkeypatch.setattr("impl.tables.sheet.MOST_CELLS", 8)
    with pytest.raises(InputError, match="3 rows × 3 columns, past the limit"):
        read(CLEAN.replace("0.125", "oops"))


@pytest.mark.parametrize(
    ("options", "first_row"),
    [
        ({"rewards": True}, [0.75, 0.5]),
        ({"scale": "-1:1"}, [0.625, 0.75]),
        ({"scale": "saturate:0.5"}, [1 / 3, 0.5]),
        ({"outcome": "bob"}, [0.0625]),
        ({"outcome": "bob", "loss": "absolute"}, [0.25]),
        ({"outcome": "bob", "loss": "pinball", "quantile": 0.9}, [0.225]),
        ({"outcome": "ann", "loss": "pinball", "quantile": 0.9}, [0.025]),
        ({"outcomes": pl.DataFrame({"y": [0.5, 0.5, 0.5]})}, [0.0625, 0]),
        ({"ignore": ["ann"]}, [0.5]),
    ],
)
def test_what_the_numbers_mean(read, options, first_row):
    assert read(CLEAN, **options).losses[0] == pytest.approx(first_row)


def test_a_long_table_is_filtered_and_put_in_order(read):
    table = read(LONG + "1,ann,0.9,b\n", where=["kind=a"], **AS_LONG)
    assert table.losses.tolist() == [[0.1, 0.4], [0.2, 0.5], [0.3, 0.6]]


def test_the_two_rules_for_missing_cells(read):
    gappy = CLEAN.replace("0.125", "NA")
    assert np.isnan(read(gappy, missing="sit-out").losses[1, 0])
    dropped = read(gappy, missing="drop")
    assert dropped.experts == ["bob"] and "dropped for missing values: 'ann'" in dropped.notes


DATES = {
    "ISO": ["2023-12-31", "2024-01-02", "2024-01-13"],
    "with hours": ["2024-01-01T09:00:00", "2024-01-01T10:30:00", "2024-01-02T00:00:00"],
    "with zones": ["2024-10-27 02:30:00+02:00", "2024-10-27 02:00:00+01:00", "2024-10-28 00:00:00Z"],
    "day first": ["31/12/23", "02/01/24", "13/01/24"],
    "month first": ["12/31/2023", "1/2/2024", "1/13/2024"],
    "either": ["01.02.2024", "02.02.2024", "03.02.2024"],
    "months": ["Dec 2023", "Jan 2024", "Feb 2024"],
    "quarters": ["2023Q4", "2024Q1", "2024Q2"],
    "numbers": ["9", "10", "11"],
}


@pytest.mark.parametrize("form", DATES)
def test_rows_newest_first_give_the_clean_table_and_say_so(read, form):
    lines = [f"{day},{ann},{bob}" for day, (ann, bob) in zip(DATES[form], LOSSES, strict=True)]
    for rows, said in ((lines, False), (lines[::-1], True)):
        table = read("\n".join([LINES[0], *rows]))
        assert (table.losses.tolist(), table.labels.to_list()) == (LOSSES, DATES[form])
        assert any("newest first" in note for note in table.notes) == said


def test_shuffled_dates_are_sorted_unless_their_order_is_unclear_or_they_are_ignored(read):
    shuffled = "\n".join(LINES[n] for n in (0, 2, 1, 3))
    assert read(shuffled).losses.tolist() == LOSSES != read(shuffled, ignore=["day"]).losses.tolist()
    unclear = "day,ann\n02/03/2024,0.1\n01/04/2024,0.3\n03/03/2024,0.2\n"
    with pytest.raises(InputError, match="--date-format"):
        read(unclear)
    assert read(unclear, date_format="%d/%m/%Y").losses[:, 0].tolist() == [0.1, 0.2, 0.3]


def test_a_flawed_date_does_not_hide_that_rows_are_newest_first(read):
    backwards = "\n".join([LINES[0], *LINES[:0:-1]])
    assert read(backwards.replace("2024-01-02", "")).losses.tolist() == LOSSES
    with pytest.raises(InputError, match="seem to be newest first"):
        read(backwards.replace("2024-01-02", "2024-13-02"))


def test_outcomes_with_dates_of_their_own_meet_the_right_rows(read):
    outcomes = pl.DataFrame({"day": ["2024-01-03", "2024-01-02", "2024-01-01"], "y": [3.5, 2.5, 1.5]})
    assert read(CLEAN, outcomes=outcomes).forecasts.outcomes.tolist() == [1.5, 2.5, 3.5]


def test_the_keys_and_intervals_of_a_cross_validation_frame_are_no_experts(read):
    text = "unique_id,ds,cutoff,y,ets,ets-lo-90\n" + "".join(
        f"{s},{d},4,1.5,2.5,0.5\n" for s in (7, 8) for d in (5, 6)
    )
    table = read(text, outcome="y", series="unique_id", batch="cutoff")
    assert table.experts == ["ets"] and [one.due.tolist() for one in table.timeline.series] == [
        [2, 2],
        [2, 2],
    ]


def test_prices_give_their_relatives(read):
    prices = "day,ann,bob\n2024-01-03,150,10\n2024-01-02,100,20\n2024-01-01,200,20\n"
    relatives = read("ann,bob\n0.5,1\n1.5,0.5\n", rewards=True, scale="0:2")
    assert read(prices, prices=True).losses.tolist() == relatives.losses.tolist()
    two = "market,ann\nx,1\nz,100\nx,1.5\nz,50\n"
    assert read(two, prices=True, series="market").own_units[:, 0].tolist() == [1.5, 0.5]
    with pytest.raises(InputError, match=r"row 1 .*'bob': a price must be positive"):
        read(prices.replace(",10\n", ",0\n"), prices=True)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            "t,arm,reward\n0,B,1\n1,C,0\n2,B,0\n",
            {"round": "t", "expert": "arm", "value": "reward", "missing": "sit-out"},
        ),
        ("t,arm,reward\n0,1,1\n1,0,0\n2,1,0\n", {}),
        ("a,b\n0.5,\n,0.25\n0.5,\n", {}),
    ],
)
def test_a_bandits_log_is_refused(read, text, options):
    with pytest.raises(InputError, match="One arm a round is a bandit's log"):
        read(text, **options)


def test_a_workbook(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["Notes on the losses"])
    sheet = book.create_sheet("January")
    rows = [[datetime(2024, 1, day), *losses] for day, losses in enumerate(LOSSES, 1)]
    for row in [["Losses"], [], ["day", "ann", "bob"], *rows[::-1]]:
        sheet.append([None, *row])
    book.save(path)
    table = read_table(path, TableOptions())
    assert (table.experts, table.losses.tolist(), table.labels[0]) == (["ann", "bob"], LOSSES, "2024-01-01")
    book.create_sheet("February").append([1.23456789012345e-12, 0.5])
    book.save(path)
    assert read_table(path, TableOptions(sheet="February")).losses.tolist() == [[1.23456789012345e-12, 0.5]]
    for options, cause in [({}, "choose one with --sheet"), ({"sheet": "May"}, "no sheet 'May'.*'January'")]:
        with pytest.raises(InputError, match=cause):
            read_table(path, TableOptions(**options))
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(InputError, match=r"cannot be read as an \.xlsx"):
        read_table(path, TableOptions())


def test_a_pandas_frame_keeps_its_dates_and_its_gaps():
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(LOSSES, pd.date_range("2024-01-01", periods=3), ["ann", "bob"])
    for form in (
        frame,
        frame[::-1],
        frame.to_period("D")[::-1],
        frame[::-1].reset_index(),
        frame.convert_dtypes(),
    ):
        table = read_table(form, TableOptions())
        assert (table.experts, table.losses.tolist(), table.labels[0]) == (
            ["ann", "bob"],
            LOSSES,
            "2024-01-01",
        )
    outcomes = pd.Series([1, 2, None], frame.index, "Int64")
    assert read_table(frame, TableOptions(outcomes=outcomes)).timeline.waiting.tolist() == [2]
