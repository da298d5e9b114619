"""The pool: whatever a learner does with threads, time and processes, and whatever happens to the caller."""

import importlib.util
import os
import signal
import subprocess
import sys
import threading
import time

import pytest
from plain_learners import Uniform, misbehaving

from checks import check_learner
from checks.runner import pool
from impl import adapters
from theory import InputError

QUICK = {"T": (1, 300), "rounds": 20_000}
THREADED = """
    import queue
    import threading

    asked, answered = queue.Queue(), queue.Queue()

    def serve():
        while True:
            K = asked.get()
            answered.put([1 / K] * K)

    threading.Thread(target=serve, daemon=True).start()

    class Learner:
        def __init__(self, problem, rng):
            asked.put(problem.K)
            self.p = answered.get()
        def predict(self):
            return self.p
        def update(self, losses): ...
"""
LOOPING = """
    import os, pathlib, subprocess, sys

    def make(problem, rng):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
        pathlib.Path(f"{os.getpid()} {child.pid}.pids").touch()
        sum(range(10**14))  # and never lets go of the interpreter's lock
"""


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def all_end(pids):
    for _ in range(200):
        if not any(map(is_running, pids)):
            return True
        time.sleep(0.05)
    return False


def test_a_learner_may_own_threads_and_its_folder_is_left_as_it_was(write, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    monkeypatch.chdir(tmp_path)
    write("threaded.py", THREADED)
    assert check_learner("threaded.py:Learner", **QUICK).verdict == "holds"
    assert check_learner("threaded:Learner", **QUICK).verdict == "holds"
    assert [path.name for path in tmp_path.iterdir()] == ["threaded.py"]


def test_a_script_may_check_its_own_lambdas_and_loses_nothing_by_it(python):
    printed = python("""
        import os, sys, threading
        import polars as pl
        from checks import check_learner

        pl.DataFrame({"x": range(9)}).select(pl.col("x").sum())

        class Learner:
            def __init__(self, K):
                self.p = pl.Series([1.0] * K).to_frame("p").select(pl.col("p") / K)["p"].to_list()
            def predict(self):
                return self.p
            def update(self, losses): ...

        before = os.listdir("/dev/fd"), threading.active_count()
        print(check_learner(lambda problem, rng: Learner(problem.K), T=(1, 99), rounds=9000).verdict)
        after = os.listdir("/dev/fd"), threading.active_count()
        print(after == before, {"numba", "sympy"} & {*sys.modules})
        try:
            os.wait()
        except ChildProcessError:
            print("no children")
    """)
    assert printed.splitlines() == ["holds", "True set()", "no children"]


def test_a_module_that_was_run_from_its_path_goes_by_value(write, monkeypatch):
    path = write("unlisted.py", "def make(problem, rng):\n    raise KeyError('it ran')")
    spec = importlib.util.spec_from_file_location("not_on_the_path", path)
    monkeypatch.setitem(sys.modules, spec.name, module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    assert "it ran" in check_learner(module.make, **QUICK)["no-exception"].message


def test_an_adapted_policy_of_smpybandits_reaches_a_fresh_process():
    pytest.importorskip("SMPyBandits")
    assert check_learner(adapters.from_smpybandits("UCB"), T=(1, 30), rounds=5000).verdict == "holds"


def test_a_learner_that_cannot_be_sent_gets_advice():
    lock = threading.Lock()
    with pytest.raises(InputError, match="put it in a file"):
        check_learner(lambda problem, rng: lock)


@pytest.mark.parametrize(
    ("act", "words"), [(lambda self: time.sleep(600), "hung"), (lambda self: os._exit(9), "exit status 9")]
)
def test_a_learner_that_hangs_or_dies_gets_a_report(act, words, monkeypatch):
    monkeypatch.setattr("checks.api.HANG", 2.0)
    result = check_learner(misbehaving(5, act), budget=3)["responds"]
    assert result.verdict == "refuted" and words in result.message and "round 5" in result.message


def test_a_worker_that_the_system_kills_refutes_nothing():
    report = check_learner(misbehaving(5, lambda self: os.kill(os.getpid(), signal.SIGKILL)), **QUICK)
    assert report.verdict == "inconclusive" and "memory" in report["responds"].message


@pytest.mark.parametrize("place", ["__init__", "predict"])
@pytest.mark.parametrize("limit", [{}, {"rounds": 9000}])
def test_a_slow_start_refutes_nothing(place, limit, monkeypatch):
    monkeypatch.setattr("checks.api.HANG", 0.3)
    monkeypatch.setattr(pool, "SLOW_START", 1.0)
    slow = type("Slow", (Uniform,), {place: lambda *_: time.sleep(600)})
    assert check_learner(slow, budget=1, **limit).verdict == "inconclusive"


def test_an_import_that_never_ends_is_bad_input(write, monkeypatch):
    monkeypatch.setattr("checks.api.HANG", 0.3)
    monkeypatch.setattr(pool, "SLOW_START", 1.0)
    with pytest.raises(InputError, match="imported, the learner hung"):
        check_learner(f"{write('stuck.py', 'while True: pass')}:make", budget=1)


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL, signal.SIGINT])
def test_nothing_outlives_the_command(ending, write, tmp_path, root):
    write("looping.py", LOOPING)
    # As on macOS, which discards SIGIO and cannot send another signal in its place.
    like_macos = "import fcntl, signal as s; vars(fcntl).pop('F_SETSIG', 0); s.signal(s.SIGIO, s.SIG_IGN)"
    site = write("site/sitecustomize.py", like_macos).parent
    (scratch := tmp_path / "scratch").mkdir()
    variables = os.environ | {"PYTHONPATH": f"{site}{os.pathsep}{root}", "TMPDIR": str(scratch)}
    # A test runner in the background passes on that SIGINT and SIGHUP are ignored.
    start = "import signal as s; s.signal(2, s.default_int_handler); s.signal(1, s.SIG_DFL); "
    start += "import checks.cli as c; c.main()"
    command = subprocess.Popen(
        [sys.executable, "-c", start, "looping.py:make", "--budget", "200"], cwd=tmp_path, env=variables
    )
    while len(files := list(tmp_path.glob("*.pids"))) < 2:
        assert command.poll() is None
        time.sleep(0.05)
    command.send_signal(ending)
    command.wait()
    assert all_end([pid for file in files for pid in file.stem.split()]) and not list(scratch.iterdir())
