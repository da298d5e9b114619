"""`same` without timing must be sound: whatever can change a benchmark's cost changes its fingerprint."""

import contextlib
import os
import shutil
from pathlib import Path
from unittest import mock

import pytest

from bench.gate import revisions, workloads
from bench.gate.scenarios import SCENARIOS, Edit, edited
from bench.gate.workers import Worker

HEDGE = {"hedge/K=2", "hedge/memory"}
GD = {"optimistic-gd/K=2", "optimistic-gd/memory"}
OTHERS = {"ucb1/K=2", "ogd/ball"}
ENVIRONMENT = {"environment/beta"}
LEARNERS = HEDGE | GD | OTHERS
ALL = LEARNERS | ENVIRONMENT


def fingerprints(sources, only=ALL):
    for stale in list(sources.rglob("__pycache__")):  # Python misses an edit of equal length within a second
        shutil.rmtree(stale)
    # A fingerprint covers the environment, and pytest's variables differ from one test to the next.
    steady = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    with (
        mock.patch.dict(os.environ, steady, clear=True),
        contextlib.closing(Worker(sources, "a copy")) as worker,
    ):
        return worker.ask("fingerprints", list(only))


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    """The fingerprints of one copy, and another copy to edit."""
    first, second = (tmp_path_factory.mktemp("sources") for _ in range(2))
    for folder in (first, second):
        revisions.export_checkout(Path(__file__).parent.parent, folder)
    return fingerprints(first), first, second


def reached(copies, *edits):
    before, _, sources = copies
    with edited(sources, edits):
        after = fingerprints(sources)
    assert all(after[name] for name in ALL)
    return {name for name in ALL if before[name] != after[name]}


def test_two_copies_agree_on_every_benchmark(copies):
    """Or some benchmark would be compiled and timed after every edit."""
    first, second = (fingerprints(sources, ()) for sources in copies[1:])
    assert first == second and len(set(first.values())) == len(workloads.names())


def test_words_and_unused_code_reach_nothing(copies):
    assert not reached(
        copies,
        *SCENARIOS["comment"].edits,
        Edit("impl/compiling.py", "Compile on first use.", "Reworded.\n\n"),
        Edit("impl/learners/hedge.py", "    eta: float\n", '    """Added."""\n\n    eta: float\n'),
        Edit("impl/running.py", "def play(", "def unused():\n    return 1\n\n\ndef play("),
        Edit("impl/forecast_loss.py", "import numpy", "print()\nimport numpy"),
    )


VECTORS, START = "impl/vectors.py", "def start("
EDITS = {
    "a method": (*SCENARIOS["extra-projection"].edits, GD),
    "a helper": (*SCENARIOS["slower-helper"].edits, GD),
    "a constant": (Edit(VECTORS, "SMALL = 0.14", "SMALL = 0.014"), HEDGE),
    "a kernel's options": (
        Edit(VECTORS, "@reordering_kernel\ndef small_exp", "@kernel\ndef small_exp"),
        HEDGE,
    ),
    "the compiler's options": (Edit("impl/compiling.py", '"_nrt": False', '"_nrt": True'), ALL),
    "the loop": (*SCENARIOS["slower-loop"].edits, HEDGE | GD | {"ucb1/K=2"}),
    "the Python in the call": (Edit("impl/running.py", "points: int = 500", "points: int = 5000"), LEARNERS),
    "a tuning": (Edit("theory/statements/hedge.py", "sqrt(8 *", "sqrt(9 *"), HEDGE),
    "a formula": (Edit("theory/statements/ucb1.py", "sqrt(2 *", "sqrt(3 *"), {"ucb1/K=2"}),
    "the state": (Edit("impl/learners/hedge.py", "np.ones(K)", "np.ones(K, np.float32)"), HEDGE),
    "memory that is given back": (
        Edit("impl/learners/hedge.py", "    return Hedge(", "    np.ones(10**6)\n    return Hedge("),
        {"hedge/memory"},
    ),
    "the table": (
        Edit("impl/environments/made_to_order.py", "gap: float = 0.5", "gap: float = 0.4"),
        LEARNERS,
    ),
    "the noise": (Edit("impl/environments/noise.py", "axis=2))", "axis=-1))"), ENVIRONMENT),
    "a patch from elsewhere": (
        Edit("impl/learners/squint.py", START, f"import impl.vectors\nimpl.vectors.decay = abs\n{START}"),
        ALL,
    ),
    "a setting of the process": (
        Edit("impl/learners/squint.py", START, f"_ = np.seterr(under='call')\n{START}"),
        ALL,
    ),
}


@pytest.mark.parametrize("what", EDITS)
def test_an_edit_reaches_just_what_it_can_slow(copies, what):
    edit, expected = EDITS[what]
    assert reached(copies, edit) == expected


@pytest.mark.parametrize("hidden", ["globals()['SMALL']", "eval('SMALL')", "UNREADABLE"])
def test_code_that_cannot_be_followed_never_counts_as_identical(copies, hidden):
    file, sources = "impl/learners/hedge.py", copies[2]
    edits = Edit(file, "8 * SMALL", hidden), Edit(file, START, f"UNREADABLE = (k for k in ())\n{START}")
    with edited(sources, edits):
        first, second = (fingerprints(sources) for _ in range(2))
    assert {name for name in ALL if first[name] != second[name]} == HEDGE


def test_a_data_file_reaches_everything(copies):
    (data := copies[2] / "impl" / "rates.csv").write_text("1")
    try:
        assert reached(copies) == ALL
    finally:
        data.unlink()
