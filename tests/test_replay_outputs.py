"""What a replay writes, and what it is told."""

import json

import polars as pl
import pytest
from forecast_tables import demand

from bench.cli import main
from bench.replaying.replay import replay
from impl import Mixer
from theory import InputError

OUTPUTS = [
    ("--report", "out.html"),
    ("--save-mixer", "out.json"),
    *(("--weights", f"out.{suffix}") for suffix in ("csv", "tsv", "parquet")),
]
ASKED = ["replay", "t.csv", "--outcome", "y", "--learner", "ml-poly"]


@pytest.fixture
def frame(rng, tmp_path):
    table = demand(rng, 30).with_columns(site=pl.format("s{}", pl.int_range(30) % 2)).rename({"cy": "series"})
    table.write_csv(tmp_path / "t.csv")
    return table


@pytest.mark.parametrize(("flag", "name"), OUTPUTS)
def test_an_output_replaces_our_own_file_and_no_other(command, frame, tmp_path, flag, name):
    path = tmp_path / name
    for more in ([], ["--series", "site"], []):
        refused = flag == "--save-mixer" and bool(more)  # a mixer of other series
        assert command(main, *ASKED, *more, flag, name).status == (2 if refused else 0)
    for theirs in (b"my notes", b'{"format": "mine"}', b"learner,round,label,score\nann,1,x,0.3\n"):
        path.write_bytes(theirs)
        finished = command(main, *ASKED, flag, name)
        assert finished.status == 2 and "did not write it" in finished.err and path.read_bytes() == theirs


@pytest.mark.parametrize(
    "edit",
    [
        lambda weights: weights.with_columns(note=pl.lit("check")),
        lambda weights: weights.with_columns(ann=pl.col("ann") * 2),
        lambda weights: weights[5:],
    ],
)
def test_weights_that_were_edited_are_kept(frame, tmp_path, edit):
    replay(frame, ["ml-poly", "exp3"], outcome="y", weights=(path := tmp_path / "w.csv"))
    edit(pl.read_csv(path)).write_csv(path)
    with pytest.raises(InputError, match="edited"):
        replay(frame, "ml-poly", outcome="y", weights=path)


@pytest.mark.parametrize("keyword", ["weights", "save_mixer"])
def test_a_file_that_comes_during_the_work_is_kept(frame, tmp_path, keyword):
    path = tmp_path / "out.csv"
    with pytest.raises(InputError, match="did not write it"):
        replay(frame, "ml-poly", outcome="y", progress=lambda _: path.write_text("mine"), **{keyword: path})
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    ("first", "second", "what"),
    [
        ({}, {"ignore": "bob"}, "experts.*only the file has 'bob'"),
        ({"ignore": "bob", "series": "site"}, {"series": "site"}, "experts.*only this replay has 'bob'"),
        ({"series": "site"}, {}, "series"),
        ({}, {"series": "site"}, "series"),
        ({"series": "site"}, {"series": "site", "where": "site=s0"}, "series.*'s1'"),
    ],
)
def test_a_mixer_of_other_experts_or_series_is_kept(frame, tmp_path, first, second, what):
    path, steps = tmp_path / "m.json", []
    for table in (frame[:24], frame.select(frame.columns[::-1])):
        assert replay(table, "ml-poly", outcome="y", save_mixer=path, **first).saved
    before = path.read_bytes()
    with pytest.raises(InputError, match=f"other {what}"):
        replay(frame, "ml-poly", outcome="y", save_mixer=path, progress=steps.append, **second)
    assert path.read_bytes() == before and steps == ["reading the table"]


def test_another_mixer_that_comes_during_the_work_is_kept(frame, tmp_path):
    path, live = tmp_path / "m.json", Mixer()
    live.predict_one({"dee": 1.0})

    def progress(step):
        if step == "comparing":
            live.save(path)

    with pytest.raises(InputError, match="other experts"):
        replay(frame, "ml-poly", outcome="y", save_mixer=path, progress=progress)
    assert list(Mixer.load(path).weights) == ["dee"]


def test_one_name_stands_for_a_list_of_one(frame):
    result = replay(frame, "ml-poly", outcome="y", ignore="bob", where="site=s1")
    assert [one.name for one in result.standings] == ["ml-poly"]
    assert result.table.experts == ["ann", "series"] and len(result.table.losses) == 15


def test_no_repeated_flag_is_dropped(command, frame, tmp_path):
    long = frame.with_columns(year=2000 + pl.int_range(30) // 4, quarter=1 + pl.int_range(30) % 4)
    long.unpivot(["ann", "bob"], index=["year", "quarter", "y"]).write_csv(tmp_path / "t.csv")
    keys = ["--round", "year", "--round", "quarter", "--expert", "variable", "--value", "value"]
    assert command(main, *ASKED, *keys, "--json").json["T"] == 30
    twice = command(main, *ASKED, *keys, "--outcome", "year")
    assert twice.status == 2 and "--outcome can be given only once" in twice.err


def test_nothing_that_a_learner_writes_gets_into_the_json(python, frame, write):
    write(
        "loud.py",
        """
        import ctypes, os, sys

        class Loud:
            def __init__(self, problem, rng):
                os.write(1, b"descriptor")
                sys.__stdout__.write("buffered")
                ctypes.CDLL(None).puts(b"from C")
                self.predict, self.update = lambda: [1 / problem.K] * problem.K, lambda losses: None
        """,
    )
    printed = python(f"from bench.cli import main; main({[*ASKED, '--learner', 'loud.py:Loud', '--json']})")
    assert len(json.loads(printed)["learners"]) == 2
