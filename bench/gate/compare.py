"""This checkout against a git revision: what the change can reach is timed, in interleaved processes."""

import contextlib
import math
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench.gate import revisions
from bench.gate.judging import LAST_LOOK, Judgement, judge
from bench.gate.workers import Failed, Worker, ask_both, pair_of
from bench.gate.workloads import matches
from theory import InputError

THRESHOLD = 0.10
TURNS = 4  # each is old, new, new, old
SECONDS_A_SAMPLE = 0.12  # a benchmark gets more turns until it has had this long
BUDGET, BUDGET_A_BENCHMARK = 120.0, 3.0  # seconds
SUSPECTS, SUSPECTS_PAIRS = 8, 12  # so many that look slower go ahead of the rest, for so many pairs
GRACE = 8.0  # seconds more for the rest, once one is slower and the exit status is settled
IDENTICAL = Judgement("same", 1.0, 1.0, 1.0, note="identical code and inputs")

Sides = tuple[Path, Path]  # the revision's sources, and the checkout's
Progress = Callable[[str], None]


def threshold_for(name: str, thresholds: Mapping[str, float]) -> float:
    """The last pattern that matches counts."""
    return next(
        (value for pattern, value in reversed([*thresholds.items()]) if matches(name, pattern)), THRESHOLD
    )


def compare(
    root: Path,
    revision: str,
    only: Sequence[str] = (),
    thresholds: Mapping[str, float] | None = None,
    budget: float | None = None,
    progress: Progress = lambda text: None,
    *,
    time_all: bool = False,
    cache: Path | None = None,
) -> dict[str, Judgement]:
    commit, thresholds = revisions.resolve(root, revision), thresholds or {}
    with _shelf(cache) as shelf:
        sides = (
            revisions.filed(partial(revisions.export_revision, root, commit), shelf),
            revisions.filed(partial(revisions.export_checkout, root), shelf),
        )
        progress("finding what the change can reach")
        results = _roster(sides, only, thresholds, time_all)
        reached = [name for name, result in results.items() if not result.note]
        failures = _compile(sides, reached, progress)
        limits = {name: threshold_for(name, thresholds) for name in reached if name not in failures}
        budget = budget or BUDGET + BUDGET_A_BENCHMARK * len(limits)
        return results | failures | _decide(sides, limits, budget, progress)


@contextlib.contextmanager
def _shelf(cache: Path | None) -> Iterator[Path]:
    if cache is None:
        with tempfile.TemporaryDirectory(prefix="regretcheck-") as scratch:
            yield Path(scratch).resolve()
        return
    try:
        cache.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache).close()
    except OSError as error:
        raise InputError(f"--cache needs a folder to write in, but {cache}: {error.strerror}") from None
    yield cache.resolve()


def _roster(
    sides: Sides, only: Sequence[str], thresholds: Mapping[str, float], time_all: bool
) -> dict[str, Judgement]:
    """The benchmarks asked for, with a note on those that need no timing, or that only one side has."""
    with pair_of(*sides) as pair:
        try:
            if sides[0] == sides[1]:
                old = new = dict.fromkeys(pair[1].ask("names"), "equal sources")
            else:
                old, new = ask_both(pair, "fingerprints", list(only))
        except Failed as failure:
            raise InputError(f"the sources cannot be imported {failure}") from None
    everything = list(new | old)
    for pattern in (*only, *thresholds):
        if not any(matches(name, pattern) for name in everything):
            raise InputError(f"no benchmark matches {pattern!r}; they are named like {everything[1]}")

    def at_first(name: str) -> Judgement:
        if name not in old or name not in new:
            owner = "the revision" if name in old else "this checkout"
            return Judgement("inconclusive", note=f"only {owner} has it")
        return (
            IDENTICAL if old[name] and old[name] == new[name] and not time_all else Judgement("inconclusive")
        )

    return {
        name: at_first(name)
        for name in everything
        if not only or any(matches(name, pattern) for pattern in only)
    }


def _could_not_run(failure: Failed) -> Judgement:
    return Judgement("inconclusive", note=f"could not run {failure}")


def _compile(sides: Sides, names: list[str], progress: Progress) -> dict[str, Judgement]:
    """Ahead of the budget, and in processes that time nothing. Returns those that cannot run."""
    failures, waiting = {}, names[::-1]
    while waiting:
        with pair_of(*sides) as pair:
            while waiting:
                name = waiting.pop()
                progress(f"compiling {name}, with {len(waiting)} to go")
                try:
                    ask_both(pair, "warm_up", name)
                except Failed as failure:
                    failures[name] = _could_not_run(failure)
                    break  # its process may be dead
    return failures


def _decide(
    sides: Sides, limits: dict[str, float], budget: float, progress: Progress
) -> dict[str, Judgement]:
    """`limits` has each benchmark's threshold."""
    deadline, settled = time.monotonic() + budget, False
    samples: dict[str, list[float]] = {name: [] for name in limits}
    results = {name: judge([], limit, len(limits)) for name, limit in limits.items()}
    unsure, number = list(limits), 0
    while unsure and time.monotonic() < deadline:
        number += 1
        chosen = _suspects({name: results[name] for name in unsure}, limits) or list(unsure)
        with pair_of(*sides) as pair:
            _share_a_core(pair, number)
            for name in chosen:
                if time.monotonic() > deadline:
                    break
                progress(f"process pair {number}: {len(unsure)} undecided, timing {name}")
                try:
                    ask_both(pair, "warm_up", name)
                    turned = len(samples[name]) % 2
                    samples[name].append(-_sample(pair[1], pair[0], name) if turned else _sample(*pair, name))
                except Failed as failure:
                    results[name] = _could_not_run(failure)
                    unsure.remove(name)
                    break  # its process may be dead
                results[name] = judge(samples[name], limits[name], len(limits))
                if results[name].verdict != "inconclusive" or len(samples[name]) == LAST_LOOK:
                    unsure.remove(name)
                if results[name].verdict == "slower":
                    deadline, settled = min(deadline, time.monotonic() + GRACE), True
    left = "left undecided, since another is slower"
    return results | {name: replace(results[name], note=left) for name in unsure if settled}


def _suspects(unsure: dict[str, Judgement], limits: dict[str, float]) -> list[str]:
    """One slower benchmark settles the status. The order of the samples does not bear on the error rates."""
    excess = {
        name: result.ratio / (1 + limits[name])
        for name, result in unsure.items()
        if result.pairs < SUSPECTS_PAIRS and result.ratio > 1 + limits[name]
    }
    return sorted(excess, key=lambda name: -excess[name])[:SUSPECTS] if len(unsure) > SUSPECTS else []


def _share_a_core(pair: Sequence[Worker], number: int) -> None:
    """Both then meet the same neighbours."""
    if hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        for worker in pair:
            worker.pin(cores[number % len(cores)])


def _sample(first: Worker, second: Worker, name: str) -> float:
    """ln(second/first). A median of close pairs ignores whatever slows both, and the odd interruption."""
    if name.endswith("/memory"):
        return math.log(second.ask("measure", name) / first.ask("measure", name))
    ratios: list[float] = []
    start = time.monotonic()
    while len(ratios) < 2 * TURNS or time.monotonic() - start < SECONDS_A_SAMPLE:
        a, b, c, d = (worker.ask("measure", name) for worker in (first, second, second, first))
        ratios += [math.log(b / a), math.log(c / d)]
        if len(ratios) >= 4 and time.monotonic() - start > 2 * SECONDS_A_SAMPLE:
            break
    return statistics.median(ratios)
