"""One `pytest --benchmark` run: its measurements, and their gate."""

import math
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bench.gate import history
from bench.gate.baseline import Baseline, reference_seconds, relative_time, this_machine
from bench.gate.revisions import current_commit
from bench.gate.workloads import Workload, peak_bytes
from theory.plumbing.text_tables import text_table
from theory.rendering import figure

RUNS = 15
RETRIES = 3
PATIENCE = 10.0  # seconds of further retries for one benchmark, to outlast a busy spell


@dataclass
class Session:
    root: Path
    baseline_path: Path
    saving: bool
    threshold: float
    patience: float = 120.0  # what is left for the whole run, so that a broad regression fails soon
    baseline: Baseline | None = None
    results: dict[str, tuple[float, float | None]] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)  # for the closing summary

    def __post_init__(self) -> None:
        if self.baseline_path.exists():
            self.baseline = Baseline.load(self.baseline_path)

    def warning(self) -> str | None:
        if self.saving:
            return None
        if self.baseline is None:
            return "there is no baseline, so times were not gated; save one with --save-baseline"
        if self.baseline.machine != this_machine():
            return f"the baseline is from another machine ({self.baseline.machine}); this is {this_machine()}"
        if new := [name for name in self.results if name not in self.baseline.values]:
            return f"{len(new)} benchmarks, such as {new[0]}, are not in the baseline and were not gated"
        return None

    def table(self) -> str:
        times = {tuple(name.split("/")): ns for name, (_, ns) in self.results.items() if ns is not None}
        sizes, subjects = (
            ("K=2", "K=10", "K=100", "long", "ball", "box"),
            dict.fromkeys(subject for subject, _ in times),
        )
        rows = [
            [subject, *(figure(times[subject, size]) if (subject, size) in times else "-" for size in sizes)]
            for subject in subjects
            if subject != "environment"
        ]
        rows += [
            [f"{kind} environment", "-", figure(ns), *["-"] * 4]
            for (subject, kind), ns in times.items()
            if subject == "environment"
        ]
        return text_table(["", *sizes], rows)

    def time(self, name: str, work: Workload, benchmark: Any) -> None:
        references: list[float] = []

        def fresh() -> tuple[tuple[Callable[[], Any]], dict[str, Any]]:
            references.append(reference_seconds())
            return (work.prepare(),), {}

        benchmark.pedantic(lambda call: call(), setup=fresh, rounds=RUNS, warmup_rounds=1)
        times = benchmark.stats.stats.data
        value = min(times) / min(references)
        nanoseconds = statistics.median(times) / work.rounds * 1e9
        benchmark.extra_info |= {"relative_time": value, "ns_per_round": nanoseconds}
        self.gate(name, value, nanoseconds, lambda: relative_time(work, RUNS))

    def weigh(self, name: str, work: Workload) -> None:
        work.prepare()()  # compiling allocates too
        self.gate(name, peak_bytes(work), None, lambda: peak_bytes(work))

    def gate(self, name: str, value: float, nanoseconds: float | None, again: Callable[[], float]) -> None:
        """The least of several measurements counts, since noise passes and a regression stays."""
        saved = None if self.saving or self.baseline is None else self.baseline.values.get(name)
        allowed = saved * (1 + self.threshold) if saved else 0.0 if self.saving else math.inf
        retries, start = 0, time.monotonic()
        waiting = min(PATIENCE, self.patience) if saved and nanoseconds else 0.0
        while value > allowed and (retries < RETRIES or time.monotonic() - start < waiting):
            value, retries = min(value, again()), retries + 1
        self.patience -= time.monotonic() - start
        self.results[name] = (value, nanoseconds)
        if saved and value > allowed:
            raise AssertionError(
                f"{name} is {value / saved:.2f} times its baseline; {1 + self.threshold:g} is allowed"
            )

    def finish(self) -> None:
        if not self.results:
            return
        commit, machine = current_commit(self.root), this_machine()
        history.append(self.root / history.FOLDER, commit, machine, self.results)
        if self.saving:  # a partial run keeps the rest of this machine's baseline
            kept = self.baseline.values if self.baseline and self.baseline.machine == machine else {}
            values = {name: value for name, (value, _) in self.results.items()}
            Baseline(machine, commit, kept | values).save(self.baseline_path)
            self.lines.append(f"saved the baseline {self.baseline_path}")
