"""Our own crash has status 4, since 1 would mean refuted or slower."""

import os
import subprocess
import sys

import pytest

from bench import cli as bench_cli
from theory import cli as theory_cli


def crash(*_):
    raise ZeroDivisionError("planted")


@pytest.fixture
def fresh(root, tmp_path):
    def run(*arguments):
        variables = os.environ | {"PYTHONPATH": f"{tmp_path}{os.pathsep}{root}"}
        line = [sys.executable, "-m", *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, env=variables, capture_output=True, text=True)

    return run


@pytest.mark.parametrize(
    "line", ["replay a.csv", "compare HEAD", "history", "peers", "sweep a --out b", "draw a", "study mixer"]
)
def test_a_crash_in_a_bench_command(command, monkeypatch, line):
    monkeypatch.setattr(f"{bench_cli.COMMANDS[line.split()[0]]}.run", crash)
    finished = command(bench_cli.main, *line.split())
    assert finished.status == 4 and "planted" in finished.err and "itself crashed" in finished.err


def test_a_crash_in_the_calculator(command, monkeypatch):
    monkeypatch.setattr("theory.command.numeric_entries", crash)
    assert command(theory_cli.main, "--K", 2, "--T", 9).status == 4


@pytest.mark.parametrize("error", ["ImportError", "OSError"])
@pytest.mark.parametrize("line", ["theory --K 2 --T 9", "bench history"])
def test_a_library_that_does_not_import(fresh, write, line, error):
    write("sympy.py", f"raise {error}('planted')")
    finished = fresh(*line.split())
    assert finished.returncode == 4 and "planted" in finished.stderr


@pytest.mark.parametrize(
    ("planted", "status"),
    [
        ("sys.modules['bench.gate.session'] = None", 4),
        ("sys.modules['bench.gate.growth'] = None", 4),
        ("session.Session.weigh = lambda *_: 1 / 0", 4),
        ("session.Session.finish = lambda *_: 1 / 0", 4),
        ("session.Session.weigh = lambda self, name, _: self.gate(name, 1e9, None, lambda: 1e9)", 1),
        ("pathlib.Path('baseline.json').write_text('[' * 10**5)", 2),
    ],
    ids=["starting", "collecting", "measuring", "finishing", "slower", "damaged"],
)
def test_the_benchmarks_tell_a_crash_from_a_regression(fresh, write, root, planted, status):
    write("baseline.json", (root / "tests" / "stored" / "baseline-1.json").read_text())
    light = "session.Session.weigh = session.Session.finish = lambda *_: None"
    write("planted.py", f"import pathlib, sys\nfrom bench.gate import session\n{light}\n{planted}")
    test = [root / "bench" / "test_speed.py", "-k", "test_peak_memory[hedge]"]
    flags = ["-p", "planted", "-p", "no:cacheprovider", "--benchmark", "--baseline=baseline.json"]
    finished = fresh("pytest", *test, *flags)
    assert finished.returncode == status, finished.stdout + finished.stderr
