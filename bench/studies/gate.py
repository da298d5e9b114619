"""The gate itself, measured: `python -m bench compare HEAD` on the default set, after real edits.

It works on a scratch repository, never on the checkout. A scenario's first run compiles, and its later
runs reuse that code.
"""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bench.gate import revisions
from bench.gate.scenarios import SCENARIOS, edited
from bench.studies import Study
from theory.errors import InputError, Status

ROOT = Path(__file__).resolve().parents[2]
DEFAULT = ("unchanged", "slower-learner", "slower-helper")
STATUSES = (Status.OK, Status.FAILED, Status.INCONCLUSIVE)
HEADER = (
    "scenario",
    "runs",
    *(f"exit {status:d}" for status in STATUSES),
    "timed",
    "first run, s",
    "later runs: median, s",
    "longest, s",
    "worst benchmark",
    "its median ratio",
)


class Run(NamedTuple):
    status: int
    seconds: float
    benchmarks: list[dict[str, Any]]

    @property
    def ratios(self) -> dict[str, float]:
        return {each["name"]: each["ratio"] for each in self.benchmarks if each["process_pairs"]}

    def __str__(self) -> str:
        text = (
            f"exit {self.status} in {self.seconds:.0f} s, {len(self.ratios)} of {len(self.benchmarks)} timed"
        )
        if not self.ratios:
            return text
        worst = max(self.ratios, key=self.ratios.__getitem__)
        slower = sum(each["verdict"] == "slower" for each in self.benchmarks)
        return f"{text}, {slower} slower, worst {worst} at {self.ratios[worst]:.3f}"


def commit_all(folder: Path) -> Path:
    for step in (["init"], ["add", "."], ["commit", "--no-verify", "--no-gpg-sign", "-m", "Unchanged"]):
        revisions.git(folder, "-c", "user.name=gate", "-c", "user.email=", *step)
    return folder


def run_compare(repository: Path, cache: Path, flags: Sequence[str]) -> Run:
    # With -P the command is this copy's, whole, and not a mix with the packages in the repository.
    command = [sys.executable, "-P", "-m", "bench", "compare", "HEAD", "--json", f"--cache={cache}", *flags]
    variables, start = os.environ | {"PYTHONPATH": str(ROOT)}, time.monotonic()
    finished = subprocess.run(command, cwd=repository, env=variables, capture_output=True, text=True)
    if finished.returncode not in STATUSES or not finished.stdout:
        raise RuntimeError(f"compare exited with {finished.returncode}:\n{finished.stderr[-2000:]}")
    return Run(finished.returncode, time.monotonic() - start, json.loads(finished.stdout)["benchmarks"])


def summary(scenario: str, runs: Sequence[Run]) -> list[object]:
    """The slowdown's size is a median over the runs, since one run's worst ratio is partly luck."""
    ratios = defaultdict(list)
    for run in runs:
        for name, ratio in run.ratios.items():
            ratios[name].append(ratio)
    medians = {name: statistics.median(each) for name, each in ratios.items()}
    worst, later = max(medians, key=medians.__getitem__, default=None), [run.seconds for run in runs[1:]]
    return [
        scenario,
        len(runs),
        *(sum(run.status == status for run in runs) for status in STATUSES),
        len(ratios),
        round(runs[0].seconds),
        *((round(statistics.median(later)), round(max(later))) if later else "--"),
        *((worst, round(medians[worst], 3)) if worst else "--"),
    ]


@contextlib.contextmanager
def _busy_core() -> Iterator[None]:
    spin = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10**6))"
    with subprocess.Popen([sys.executable, "-c", spin]) as process:
        try:
            yield
        finally:
            process.kill()


def measure(
    rng: np.random.Generator, runs: int = 20, scenarios: Sequence[str] = DEFAULT, busy: bool = True
) -> Study:
    if runs < 1:
        raise InputError(f"--runs must be at least 1, not {runs}")
    if unknown := [name for name in scenarios if name not in SCENARIOS]:
        raise InputError(f"there is no scenario {unknown[0]!r}, only {', '.join(SCENARIOS)}")
    rows = []
    with tempfile.TemporaryDirectory() as scratch, _busy_core() if busy else contextlib.nullcontext():
        revisions.export_checkout(ROOT, repository := Path(scratch, "repository"))
        commit_all(repository)
        for name in scenarios:
            done: list[Run] = []
            with edited(repository, SCENARIOS[name].edits), tempfile.TemporaryDirectory(dir=scratch) as cache:
                while len(done) < runs:
                    done.append(run_compare(repository, Path(cache), SCENARIOS[name].flags))
                    print(f"{name}, run {len(done)} of {runs}: {done[-1]}", file=sys.stderr, flush=True)
            rows.append(summary(name, done))
    return Study(HEADER, rows)
