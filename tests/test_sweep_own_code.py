"""Results of old and new code are never mixed, wherever in the user's files the change is."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import os
import shutil
from pathlib import Path

import pytest
from sweeping import ran, results, spec_text, stored, sweep

from bench.cli import main
from theory.plumbing.user_files import imported_files

STEADY = '{ name = "a", K = 2, T = 20, Gamma = 1 }'  # one arm is always the better


def learner(top="", inside="pass"):
    methods = f"    def select(self):\n        {inside}\n        return ARM\n    def update(self, *_): ...\n"
    return f"{top}\nclass Fixed:\n    def __init__(self, problem, rng): ...\n{methods}"


# The learner's file, the file that says which arm, and any others.
LAYOUTS = {
    "beside": ("mine.py", "arm.py", {"mine.py": learner("from arm import ARM")}),
    "in a method": ("mine.py", "arm.py", {"mine.py": learner(inside="from arm import ARM")}),
    "two deep": (
        "mine.py",
        "arm.py",
        {"mine.py": learner("from between import ARM"), "between.py": "import mine\nfrom arm import *"},
    ),
    "in a package": (
        "mine.py",
        "kit/deep/arm.py",
        {"mine.py": learner("from kit import ARM"), "kit/__init__.py": "from .deep.arm import ARM"},
    ),
    "relative": (
        "kit/rules/mine.py",
        "kit/arm.py",
        {"kit/rules/mine.py": learner(inside="from .. import arm; ARM = arm.ARM")},
    ),
    "on a path of its own": (
        "src/mine.py",
        "lib/arm.py",
        {"src/mine.py": learner("import sys; sys.path.append(__file__[:-11] + 'lib')\nfrom arm import ARM")},
    ),
}


@pytest.fixture
def in_a_fresh_process(python):
    """Runs the sweep after each edit. The tasks run in that process, as they would in a notebook."""
    return lambda *steps: python(
        """
        import contextlib, io, json, pathlib
        import bench.sweeps.sweep
        from bench.cli import main
        from bench.sweeps.tasks import run_task

        bench.sweeps.sweep.run_tasks = lambda tasks, *_: (run_task(task) for task in tasks)

        def sweep(*flags):
            out, err = io.StringIO(), io.StringIO()
            with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
                status = main(["sweep", "spec.toml", "--out", "out", "--json", *flags])
            return err.getvalue() if status else json.loads(out.getvalue())
        """,
        *steps,
    )


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_change_in_what_a_learner_imports_counts_as_one_in_its_file(write, in_a_fresh_process, layout):
    own, helper, files = LAYOUTS[layout]
    for name, text in (files | {helper: "ARM = 0", "unrelated.py": ""}).items():
        write(name, text)
    write("spec.toml", spec_text(f'"{own}:Fixed"', STEADY))
    in_a_fresh_process(f"""
        first = sweep()["summary"][0]["mean"]
        pathlib.Path("unrelated.py").write_text("ARM = 1")
        assert sweep()["tasks_run"] == 0
        pathlib.Path({helper!r}).write_text("ARM = 1")
        assert "arm.py, which it imports, has changed" in sweep()
        again = sweep("--rerun-changed")
        assert again["tasks_run"] == 2 and again["summary"][0]["mean"] != first
    """)


def test_a_learner_named_by_its_module_is_watched_too(write, in_a_fresh_process):
    write("kit/__init__.py", "from .inner import Fixed")
    write("kit/inner.py", learner("from arm import ARM"))
    write("arm.py", "ARM = 0")
    write("spec.toml", spec_text('"kit:Fixed"', STEADY))
    in_a_fresh_process("""
        assert sweep()["tasks_run"] == 2
        pathlib.Path("arm.py").write_text("ARM = 1 ")
        assert "arm.py, which it imports, has changed" in sweep()
    """)


def test_a_theorem_follows_what_its_file_imports(write, in_a_fresh_process):
    write("factor.py", "FACTOR = 2")
    imports = "from factor import FACTOR\nfrom theory import Bound\nfrom theory.symbols import T\n"
    write("stated.py", f"{imports}MINE = Bound(feedback='full', forms=[FACTOR * T])")
    write("spec.toml", spec_text('{ name = "hedge", theorem = "stated.py:MINE" }', STEADY))
    in_a_fresh_process("""
        assert sweep()["summary"][0]["bound"] == 40
        pathlib.Path("factor.py").write_text("FACTOR = 3")
        again = sweep()
        assert (again["tasks_run"], again["summary"][0]["bound"]) == (0, 60)
    """)


def test_numbas_cache_does_not_bring_the_old_helper_back(write, python):
    write("fast.py", "import numba\nfrom arm import ARM\n@numba.njit(cache=True)\ndef make(): return ARM")
    for arm in "01":
        write("arm.py", f"ARM = {arm}")
        assert python("from impl import load_factory; print(load_factory('fast.py:make')())").strip() == arm


def test_libraries_and_what_cannot_be_parsed_or_found_are_passed_over(write):
    write("unfinished.py", "def (")
    path = write("lists.py", "import json, numpy.linalg, impl, absent.inner, unfinished\nfrom . import gone")
    assert list(imported_files(path)) == ["unfinished.py"]


@pytest.fixture
def on_workers(command):
    return lambda *flags: command(
        main, "sweep", "spec.toml", "--out", "out", "--workers", 1, "--json", *flags
    )


def test_a_module_whose_name_is_computed_is_watched_once_a_task_has_run_it(write, on_workers):
    computed = "import importlib; ARM = importlib.import_module('shared_' + 'arm').ARM"
    write("by_name.py", learner(inside="from shared_arm import ARM"))
    write("computes.py", learner(inside=computed))
    write("shared_arm.py", "ARM = 0")
    write("spec.toml", spec_text('"by_name.py:Fixed", "computes.py:Fixed"', STEADY))
    assert [on_workers().json["tasks_run"] for _ in range(2)] == [4, 0]
    write("shared_arm.py", "ARM = 1")
    assert "'computes.py:Fixed': shared_arm.py, which it imports, has changed" in on_workers().err


def test_a_helper_that_is_edited_during_the_sweep_gives_no_result(write, on_workers):
    edit = "import pathlib; pathlib.Path(__file__).with_name('late_arm.py').write_text('ARM = 1')"
    write("late.py", learner(inside=f"{edit}; from late_arm import ARM"))
    write("late_arm.py", "ARM = 0")
    write("spec.toml", spec_text('"late.py:Fixed"', STEADY))
    stopped = on_workers()
    assert stopped.status == 2 and "another version of" in stopped.err and results().is_empty()


def test_each_of_three_versions_gets_the_helper_beside_it(write, on_workers, monkeypatch):
    monkeypatch.syspath_prepend(".")
    for folder, arm in ((".", 0), ("one", 1), ("two", 0)):
        write(f"{folder}/versioned.py", learner(inside="from versioned_arm import ARM"))
        write(f"{folder}/versioned_arm.py", f"ARM = {arm}")
    names = ", ".join(f'"{folder}versioned.py:Fixed"' for folder in ("", "one/", "two/"))
    write("spec.toml", spec_text(names, STEADY))
    here, one, two = (row["mean"] for row in on_workers().json["summary"])
    assert here == two != one
    write("one/versioned_arm.py", "ARM = 0")
    refused = on_workers().err
    assert "'one/versioned.py:Fixed'" in refused and refused.count("has changed") == 1


def test_a_version_3_folder_resumes_wherever_it_was_moved(sweep, stored):
    stored("sweep-3")
    assert sweep().json["tasks_run"] == 0
    Path("choice.py").write_text("ARM = 1")
    assert "choice.py, which it imports, has changed" in sweep().err


def test_a_version_2_folder_vouches_only_for_a_helper_that_is_older_than_its_results(sweep, stored):
    stored("sweep-2-drawn")
    Path("choice.py").touch()
    assert "choice.py, which it imports, is newer than its results" in sweep().err
    os.utime("choice.py", (0, 0))
    assert sweep().json["tasks_run"] == 0 and "fingerprint" not in Path("out/sweep.json").read_text()
    Path("choice.py").write_text("ARM = 1")
    os.utime("choice.py", (0, 0))
    assert "choice.py, which it imports, has changed" in sweep().err
