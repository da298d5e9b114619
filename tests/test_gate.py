"""The gate's logic, on made-up times. Only gross slowdowns are really timed here."""

import json
import math
import shutil
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest

from bench.cli import main
from bench.gate import compare, growth, history, revisions, workers, workloads
from bench.gate.baseline import Baseline, this_machine
from bench.gate.judging import LAST_LOOK, judge, t_quantile
from bench.gate.scenarios import SCENARIOS, Edit, Scenario, edited
from bench.gate.session import Session
from bench.studies import gate as study
from impl import LEARNERS
from theory import InputError


def sequential_verdict(rng, ratio, spread, benchmarks=1):
    samples = []
    while len(samples) < LAST_LOOK:
        samples.append(rng.normal(math.log(ratio), spread))
        if (verdict := judge(samples, 0.1, benchmarks).verdict) != "inconclusive":
            break
    return verdict


def test_students_quantile():
    assert t_quantile(0.05, 9) == pytest.approx(2.262, abs=1e-3)


@pytest.mark.parametrize(
    ("ratio", "spread", "expected"),
    [(1, 0.03, "same"), (1.15, 0.03, "slower"), (0.8, 0.03, "faster"), (1, 1, "inconclusive")],
)
def test_verdicts_on_simulated_noise(rng, ratio, spread, expected):
    assert np.mean([sequential_verdict(rng, ratio, spread) == expected for _ in range(100)]) >= 0.95


def test_many_benchmarks_need_more_evidence():
    samples = [0.12, 0.14, 0.16, 0.13, 0.15]
    assert (judge(samples, 0.1, 1).verdict, judge(samples, 0.1, 1000).verdict) == ("slower", "inconclusive")


def test_a_threshold_for_each_benchmark():
    thresholds = {"*": 0.05, "hedge": 0.5}
    assert [compare.threshold_for(name, thresholds) for name in ("hedge/K=2", "exp3/K=2")] == [0.5, 0.05]


# Real sources would cost seconds to import, in each of ten processes or, on a busy machine, many more.
STAND_IN = """
    import time
    from types import SimpleNamespace

    now = 0.0
    time.perf_counter = lambda: now

    def learner(seconds):
        make = lambda problem, rng: seconds
        make.quadratic_limit = None
        return make

    LEARNERS = {"hedge": learner(1), "exp3": learner(1.0), "ucb1": learner(1.0)}

    def with_parameters(K, T, **_):
        return SimpleNamespace(problem=None, sample=lambda rng: (None, None))

    def play(learner, losses, rng):
        global now
        now += learner * SECONDS + time.process_time() % 1e-3

    SECONDS = 1
"""
SOURCE = "impl/__init__.py"


@pytest.fixture
def repository(tmp_path, write, monkeypatch):
    """Sources with a clock of their own, on which a run takes about `SECONDS`."""
    write("theory/__init__.py", "")
    write(SOURCE, STAND_IN)
    monkeypatch.setattr(compare, "SECONDS_A_SAMPLE", 0.005)
    return study.commit_all(tmp_path)


def verdicts(finished):
    return {
        each["name"]: (each["verdict"], each["process_pairs"] > 0) for each in finished.json["benchmarks"]
    }


def test_a_pair_of_processes_sees_a_slowdown_in_the_real_sources(root, tmp_path):
    sides = tmp_path / "old", tmp_path / "new"
    for side in sides:
        revisions.export_checkout(root, side)
    sleep = Edit(
        "impl/running.py", "    if points < 1:", "    import time; time.sleep(0.2)\n    if points < 1:"
    )
    with edited(sides[1], [sleep]), workers.pair_of(*sides) as pair:
        assert workers.ask_both(pair, "names") == [workloads.names()] * 2
        workers.ask_both(pair, "warm_up", "hedge/K=2")
        assert compare._sample(*pair, "hedge/K=2") > math.log(3)


@pytest.mark.parametrize(("queued", "worked", "counted"), [(6, 4, 4), (0, 1, 10), (6, 9, 9)])
def test_a_neighbours_turn_is_left_out_but_not_sleep_or_own_threads(monkeypatch, queued, worked, counted):
    monkeypatch.setattr(workloads, "seconds", lambda call: 10)
    monkeypatch.setattr(workers, "_seconds_queued", iter([0, queued]).__next__)
    monkeypatch.setattr(workers, "time", SimpleNamespace(process_time=iter([0, worked]).__next__))
    assert workers.own_seconds(int) == counted


def test_equal_sources_are_the_same_without_timing(command, repository):
    finished = command(main, "compare", "HEAD")
    assert finished.status == 0 and "identical: 23 of 23" in finished.out
    forced = command(main, "compare", "HEAD", "--only", "hedge/K=2", "--time-all", "--json")
    assert verdicts(forced) == {"hedge/K=2": ("same", True)}


@pytest.mark.parametrize(
    ("seconds", "verdict", "status"), [(2, "slower", 1), (1.01, "same", 0), (0.5, "faster", 0)]
)
def test_only_what_the_change_reaches_is_timed(command, repository, seconds, verdict, status):
    with edited(repository, [Edit(SOURCE, "learner(1)", f"learner({seconds})")]):
        finished = command(main, "compare", "HEAD", "--only", "*/K=2", "--json")
    assert finished.status == status
    assert verdicts(finished) == {
        "hedge/K=2": (verdict, True),
        "exp3/K=2": ("same", False),
        "ucb1/K=2": ("same", False),
    }


def test_a_suspect_goes_first_and_the_rest_are_not_called_the_same(command, repository, monkeypatch):
    monkeypatch.setattr(compare, "GRACE", 0.0)
    edits = [Edit(SOURCE, "learner(1)", "learner(2)"), Edit(SOURCE, "SECONDS = 1", "SECONDS = 1.0")]
    with edited(repository, edits):
        finished = command(main, "compare", "HEAD", "--only", "*/K=*", "--json")
    rest = [each for each in finished.json["benchmarks"] if not each["name"].startswith("hedge")]
    assert finished.status == 1 and len(rest) == 6
    assert {(each["verdict"], each["process_pairs"]) for each in rest} == {("inconclusive", 1)}
    assert "another is slower" in rest[0]["note"]


def test_compiling_is_outside_the_budget(command, repository, monkeypatch):
    clock, compile_ = [0.0], compare._compile

    def slowly(*arguments):
        clock[0] += 1e6
        return compile_(*arguments)

    monkeypatch.setattr(compare, "_compile", slowly)
    monkeypatch.setattr(compare, "time", SimpleNamespace(monotonic=lambda: clock[0] + time.monotonic()))
    assert command(main, "compare", "HEAD", "--only", "hedge/K=2", "--time-all").status == 0


@pytest.mark.parametrize("fault", ["1 / 0", "__import__('os')._exit(1)"])
def test_a_benchmark_that_cannot_run_is_inconclusive_and_spares_the_others(command, repository, fault):
    with edited(
        repository, [Edit(SOURCE, "global now", f"global now\n    type(learner) is int and {fault}")]
    ):
        finished = command(main, "compare", "HEAD", "--only", "*/K=2", "--json")
    assert finished.status == 3 and "could not run in this checkout" in finished.out
    assert [verdict for verdict, _ in verdicts(finished).values()] == ["inconclusive", "same", "same"]


def test_a_cache_is_reused_and_never_stale(command, repository, tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    arguments = main, "compare", "HEAD", "--only", "hedge/K=2", "--cache", cache
    for seconds, status in ((1, 0), (3, 1), (1, 0)):
        with edited(repository, [Edit(SOURCE, "SECONDS = 1", f"SECONDS = {seconds}")]):
            assert command(*arguments).status == status
    assert len(list(cache.iterdir())) == 2
    for copy in cache.iterdir():
        (copy / SOURCE).write_text("")
    finished = command(*arguments)
    assert finished.status == 2 and "has been altered" in finished.err


@pytest.mark.parametrize("name", [name for name, scenario in SCENARIOS.items() if scenario.edits])
def test_the_studys_edits_fit_the_sources(root, tmp_path, name):
    revisions.export_checkout(root, tmp_path)
    before = revisions.digest(tmp_path)
    with edited(tmp_path, SCENARIOS[name].edits):
        assert revisions.digest(tmp_path) != before
    assert revisions.digest(tmp_path) == before


def test_the_study_counts_the_real_commands_statuses(command, repository, monkeypatch):
    monkeypatch.setattr(revisions, "export_checkout", lambda _, to: shutil.copytree(repository, to))
    monkeypatch.setattr(study, "commit_all", lambda folder: None)
    planted = Scenario([Edit(SOURCE, "learner(1)", "learner(2)")], ["--only", "*/K=2"])
    monkeypatch.setitem(SCENARIOS, "planted", planted)
    scenarios = "--scenario", "unchanged", "--scenario", "planted"
    finished = command(main, "study", "gate", "--runs", 1, "--no-busy", *scenarios, "--json")
    assert [(row["exit 0"], row["exit 1"], row["timed"]) for row in finished.json] == [(1, 0, 0), (0, 1, 1)]
    assert finished.json[1]["its median ratio"] == pytest.approx(2, rel=0.01)
    assert "planted, run 1 of 1: exit 1" in finished.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gate --runs 0", "at least 1"),
        ("gate --scenario x", "no scenario"),
        ("scale --no-busy", "only the gate"),
    ],
)
def test_bad_input_to_the_study(command, arguments, cause):
    finished = command(main, "study", *arguments.split())
    assert finished.status == 2 and cause in finished.err


def test_compare_sees_uncommitted_work_and_leaves_the_tree_alone(command, repository):
    with (repository / "impl" / "__init__.py").open("a") as source:
        source.write("SECONDS = 3\n")
    before = revisions.git(repository, "status", "--porcelain", "--ignored")
    finished = command(main, "compare", "HEAD", "--only", "hedge/K=2", "--json")
    (result,) = finished.json["benchmarks"]
    assert (finished.status, result["verdict"]) == (1, "slower")
    assert 1 < result["interval"][0] <= result["ratio"] <= result["interval"][1]
    assert result["ratio"] == pytest.approx(3, rel=0.01)
    assert revisions.git(repository, "status", "--porcelain", "--ignored") == before


def test_compare_never_hides_an_inconclusive_result(command, repository):
    finished = command(main, "compare", "HEAD", "--only", "hedge/K=2", "--time-all", "--budget", 1e-6)
    assert finished.status == 3 and "raise --budget" in finished.out


def test_an_interrupted_compare_leaves_nothing_behind(repository, root, tmp_path_factory, monkeypatch):
    scratch = tmp_path_factory.mktemp("scratch")
    monkeypatch.setenv("TMPDIR", str(scratch))
    program = (
        f"import sys; sys.path[0] = {str(root)!r}; from bench.cli import main; "
        "main(['compare', 'HEAD', '--time-all'])"
    )
    with subprocess.Popen([sys.executable, "-c", program], cwd=repository, stderr=subprocess.PIPE) as running:
        running.stderr.readline()
        assert list(scratch.iterdir())
        running.terminate()
    assert not list(scratch.iterdir()) and not revisions.git(repository, "status", "--porcelain", "--ignored")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "not a revision"),
        (["HEAD", "--threshold", "x"], "positive size"),
        (["HEAD", "--only", "x"], "no benchmark matches"),
        (["HEAD", "--cache", SOURCE], "needs a folder"),
    ],
)
def test_bad_input_to_compare(command, repository, arguments, cause):
    finished = command(main, "compare", *arguments)
    assert finished.status == 2 and cause in finished.err


def session(folder, saving=False):
    return Session(folder, folder / "baseline.json", saving, threshold=0.3, patience=0)


def test_the_baseline_gate_forgives_noise_and_fails_a_regression(tmp_path):
    first = session(tmp_path, saving=True)
    first.gate("a/K=2", 1.4, 50.0, lambda: 1.0)
    first.finish()
    later = session(tmp_path)
    later.gate("a/K=2", 2.0, 50.0, lambda: 1.1)
    assert later.warning() is None
    with pytest.raises(AssertionError, match=r"1\.50 times its baseline"):
        later.gate("a/K=2", 1.5, 50.0, lambda: 1.5)


def test_a_missing_foreign_or_partial_baseline_gets_a_warning(tmp_path):
    assert "no baseline" in session(tmp_path).warning()
    Baseline("another", "abc", {}).save(tmp_path / "baseline.json")
    assert "another machine" in session(tmp_path).warning()
    Baseline(this_machine(), "abc", {}).save(tmp_path / "baseline.json")
    partial = session(tmp_path)
    partial.gate("new/K=2", 1.0, 1.0, lambda: 1.0)
    assert "not gated" in partial.warning()


def test_version_1_of_a_baseline_and_of_a_history_still_open(root, command, tmp_path):
    stored = root / "tests" / "stored"
    assert Baseline.load(stored / "baseline-1.json").values.keys() == {"hedge/K=2", "hedge/memory"}
    shutil.copytree(stored / "history-1", tmp_path / "history")
    history.append(tmp_path / "history", "abc", "another", {"hedge/K=2": (2.0, 30.0)})
    results = command(main, "history", "--folder", "history", "--json").json["results"]
    assert [row["commit"] == "abc" for row in results] == [False, False, True]
    assert (tmp_path / "history.png").exists()


def test_a_later_version_of_a_baseline_is_refused(write):
    with pytest.raises(InputError, match="version 2"):
        Baseline.load(write("later.json", json.dumps({"format": "regretcheck-baseline", "version": 2})))


def test_the_growth_gate_fails_a_learner_that_hoards_and_rescans(monkeypatch):
    scanned = [0]

    class Hoarder:
        def __init__(self, problem, rng):
            self.inner, self.history = LEARNERS["ucb-v"](problem, rng), []

        def select(self):
            scanned[0] += len(self.history) * self.inner.K**2
            return 0

        def update(self, arm, loss):
            self.history.append(bytearray(1000))

    monkeypatch.setattr(time, "perf_counter", lambda: scanned[0])
    assert len(growth.excesses(growth.growth(Hoarder, 100), growth.LIMITS)) == 3


def test_the_growth_gate_passes_a_steady_learner_whose_long_runs_are_interrupted(monkeypatch):
    rounds = [0]

    class Steady:
        def __init__(self, problem, rng):
            pass

        def select(self):
            return 0

        def update(self, arm, loss):
            rounds[0] += 1

    monkeypatch.setattr(time, "perf_counter", lambda: rounds[0] + 3000 * (rounds[0] // 1000))
    assert growth.growth(Steady, 100)["time as T grows"] < 1.5


def test_peers_reports_each_contest(command, monkeypatch):
    monkeypatch.setattr("bench.speed.contests.TURNS", 1)
    monkeypatch.setattr("bench.speed.contests.PYTHON_ROUNDS", 50)
    document = command(main, "peers", "--learner", "optimistic-gd", "--json").json
    rivals = [contest["rival"] for contest in document["contests"]]
    assert rivals == ["plain numpy", "its own numba loop", "plain numpy", "drawing Bernoulli losses"]


def test_the_benchmarks_need_nothing_that_only_the_tests_import(root):
    start = "import sys, pytest; sys.modules['yaml'] = None; "
    start += "sys.exit(pytest.main(['--benchmark', '--collect-only']))"
    finished = subprocess.run([sys.executable, "-c", start], cwd=root, capture_output=True, text=True)
    assert finished.returncode == 0 and "test_speed.py" in finished.stdout, finished.stdout[-2000:]
