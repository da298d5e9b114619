"""Files in a sweep's folder that the user made, edited or copied there."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import shutil
from pathlib import Path

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sweeping import TINY, ran, results, stored, sweep

from bench.cli import main


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "name", ["sweep.json", "results/a.parquet", "figures/regret.tex", "lock", "sweep.draft"]
)
def test_a_folder_of_the_users_is_left_as_it_was(sweep, write, name):
    mine = write(f"out/{name}", '{"mine": true}')
    assert sweep(seeds=2).status == 2 and contents(mine.parents[name.count("/")]) == {mine: b'{"mine": true}'}


def test_the_users_files_in_a_sweeps_folder_are_neither_counted_nor_touched(sweep, write):
    sweep(learners='{ name = "hedge", label = "x" }')
    results().with_columns(pl.col("seed") + 1).write_parquet("out/results/export.parquet")
    pl.DataFrame({"a": [1]}).write_parquet("out/results/part-0.parquet")
    for name in ("sweep.draft", "figures/regret.draft", "figures/drawn.json", "regret-1-a.png"):
        write(f"out/{name}", '{"mine": true}')
    before = contents("out")
    mine = {path: before[path] for path in before if b"mine" in before[path] or len(path.stem) == 6}
    del mine[Path("out/figures/regret.tex")]
    again = sweep(
        "--rerun-changed", learners='{ name = "exp3", label = "x" }', seeds=3, formats='["png"]'
    ).json
    assert (again["tasks_run"], again["plots"]) == (3, ["out/regret-1-a.new.png"])
    assert len(mine) == 6 and mine.items() <= contents("out").items()


def test_an_edited_table_is_kept_and_the_new_one_goes_beside_it(sweep, command):
    sweep(seeds=2)
    table, beside = Path("out/figures/regret.tex"), Path("out/figures/regret.new.tex")
    table.write_text(edited := table.read_text().replace("hedge", "Hedge"))
    for again in (command(main, "draw", "out", "--json"), sweep(seeds=3)):
        assert again.json["tables"] == [str(beside)] and f"{table} was edited" in again.json["notes"][-1]
    assert table.read_text() == edited and "over 3 seeds" in beside.read_text()
    beside.write_text("edited too")
    assert sweep().json["tables"] == ["out/figures/regret.new2.tex"] and beside.read_text() == "edited too"
    table.unlink()
    assert sweep().json["tables"] == [str(table)]
    assert sorted(Path("out/figures").glob("*.tex")) == [beside, table]


def test_drawing_into_a_papers_folder_keeps_its_figures(sweep, command, write):
    sweep(seeds=2)
    mine = [write(f"figures/{name}", "mine") for name in ("regret.tex", "overlay-1-a-static.svg")]
    drawn = command(main, "draw", "out", "--out", ".", "--format", "svg", "--json").json
    assert drawn["figures"] == ["figures/overlay-1-a-static.new.svg"]
    assert [path.read_text() for path in mine] == ["mine"] * 2


def test_tables_from_before_the_stamps_are_replaced_unless_edited(stored, command):
    stored("sweep-2-drawn")
    Path("out/figures/exponents.tex").write_text("edited")
    tables = command(main, "draw", "out", "--json").json["tables"]
    assert [Path(path).name for path in tables] == ["regret.tex", "comparisons.tex", "exponents.new.tex"]


def test_a_sweep_on_the_ball_is_drawn_from_its_folder(sweep, command):
    swept = sweep(learners='"ogd"', more='setting = "ball"').json
    assert command(main, "draw", "out", "--json").json["summary"] == swept["summary"]


def copy_results(source, target):
    shutil.copytree(f"{source}/results", f"{target}/results", dirs_exist_ok=True)


def test_results_copied_from_an_identical_sweep_count_once(sweep, command):
    whole = sweep(seeds=3, out="other").json
    sweep(seeds=2)
    copy_results("other", "out")
    merged = sweep(seeds=3).json
    assert merged["tasks_run"] == 0
    for found in (merged, command(main, "draw", "out", "--json").json):
        assert (found["summary"], found["notes"]) == (whole["summary"], [])
    assert_frame_equal(results(), results("other"))


def test_a_copied_success_outranks_a_failure(sweep, monkeypatch):
    whole = sweep(seeds=2, out="other").json
    with monkeypatch.context() as patch:
        patch.setattr("bench.sweeps.tasks.play", None)
        assert sweep().status == 1
    copy_results("other", "out")
    for flags in ([], ["--retry-failed"]):
        merged = sweep(*flags).json
        assert (merged["tasks_run"], merged["summary"]) == (0, whole["summary"])


def test_results_copied_from_a_different_sweep_are_refused(sweep, command):
    sweep(learners='{ name = "exp3", label = "hedge" }', out="other")
    sweep(learners='"hedge"')
    copy_results("other", "out")
    for refused in (sweep(), command(main, "draw", "out")):
        assert refused.status == 2 and "has different results in part-" in refused.err


def test_copied_results_under_a_name_that_the_folder_never_had_are_not_taken_on_trust(sweep):
    sweep(learners='{ name = "exp3", label = "ucb1" }', out="other")
    sweep(learners='"hedge"')
    copy_results("other", "out")
    assert "does not say how" in sweep(learners='"hedge", "ucb1"').err
    assert sweep("--rerun-changed").json["tasks_run"] == 2
