"""Runs several strands of a search at once, in an order that does not depend on the machine.

A strand is a generator that yields batches of jobs. A batch's outcomes are read once enough other work has
been sent after it to keep the workers busy meanwhile. That work is counted in rounds, never in seconds.
"""

import heapq
import itertools
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

import numpy as np

from checks.claims.claim import Claim
from checks.claims.place import Reading
from checks.evidence.betting import FALSE_ALARM
from checks.evidence.case_log import Cause
from checks.evidence.record import Record
from checks.evidence.tally import Tally
from checks.evidence.verdicts import Counterexample, Fault
from checks.plan import Plan
from checks.runner.job import Job, Outcome
from checks.runner.runner import Parcel, Runner
from checks.search.budget import Budget
from impl.cases import Case

Progress = Callable[[str, Case], None]
Haste = Literal["urgent", "in turn", "unawaited"]
PYTHON_PARCEL, COMPILED_PARCEL = 32, 200_000  # in overheads and in work: some tens of milliseconds


@dataclass(eq=False)
class Batch:
    jobs: Sequence[Job]
    haste: Haste = "in turn"
    recorded: bool = True
    workers: Sequence[int] = ()  # if given, these take equal parts of the jobs, in order
    delay: float = 0.0  # work that the other strands get before it is read
    parcels: list[Parcel] = field(default_factory=list)


Result = TypeVar("Result")
Steps = Generator[Batch, list[Outcome], Result]
Strand = Steps[None]


class Session:
    def __init__(
        self,
        plan: Plan,
        runner: Runner,
        budget: Budget,
        seed: int | Sequence[int],
        *,
        false_alarm: float = FALSE_ALARM,
    ) -> None:
        self.plan, self.runner, self.budget, self.record = plan, runner, budget, Record(false_alarm)
        self.starts: Sequence[Case] = ()
        self.progress: Progress | None = None
        self._seeds, self.rng = np.random.default_rng(seed).spawn(2)  # every run's seed is fresh
        self.until = 1.0  # where the present stage ends, as a share of the budget
        self.alone = False  # only idle strands are left
        self._stage, self._clock, self._order = "", 0.0, itertools.count()
        self._went_short = False  # of budget, for some case
        self._due: list[tuple[float, int, Strand | None, Batch]] = []

    @property
    def left(self) -> float:
        return self.until - self.budget.spent

    @property
    def broken(self) -> bool:
        """A learner has taken a worker along, and would again."""
        return "responds" in self.record.counterexamples or self.record.cases.has(Cause.STALLED)

    def job(self, case: Case, seed: int | None = None, **options: Any) -> Job:
        seed = int(self._seeds.integers(2**53)) if seed is None else seed
        if tally := self.record.tallies.get(case):
            options.setdefault("place", tally.place)
        return Job(case, seed, self.record.run_alarms.take(), **options)

    def jobs(self, case: Case, runs: int, **options: Any) -> list[Job]:
        return [self.job(case, **options) for _ in range(runs)]

    def share(self, case: Case) -> float:
        return self.budget.share(case.K, case.T)

    def affords(self, case: Case, share: float = 1.0) -> bool:
        affordable = self.share(case) <= share and self.budget.span(case.K, case.T) <= 0.9 * self.left
        self._went_short |= not affordable
        return affordable

    def affords_with_reruns(self, case: Case, share: float) -> bool:
        """One run with chance in it may be above the bound by luck, and then it has to be run again."""
        runs = 5 if case.noisy or self.record.randomised else 1
        return self.affords(case, share) and runs * self.budget.span(case.K, case.T) <= self.left

    def more_budget(self, times: float | None = None) -> str:
        keyword, amount = self.budget.option(max(2.0, times or 2.0))
        return f"give --{keyword} {amount}" if times else f"raise --{keyword}"

    def remedy(self, times: float | None = None) -> str:
        """For a check that got too few runs, which so many times the budget might give it."""
        if self.record.counterexamples:
            return "mend the refuted check first"
        if self.record.cases.lost:
            return "see to the lost cases first"
        return self.more_budget(times) if self._went_short or self.budget.spent > 0.5 else "widen --K or --T"

    def work(self, K: int, T: int) -> float:
        """A run's nominal cost in rounds, the harness's overhead included."""
        rounds = T * (1 + K * T / 2000) if self.plan.domain.quadratic_limit else T
        return (
            10_000 + rounds * (K + 2) / 4
            if self.record.compiled
            else self.budget.overhead + rounds * (K + 30) / 32
        )

    @property
    def parcel(self) -> float:
        """The work that is worth one message. A slow learner's is less, so that the search stays nimble."""
        work, K = (
            COMPILED_PARCEL if self.record.compiled else PYTHON_PARCEL * self.budget.overhead,
            self.plan.domain.K[0],
        )
        while work > 100 and self.budget.share(K, int(work)) > 0.01:
            work //= 4
        return work

    def idle(self, work: float = 0.0) -> Strand:
        """Let the other strands go on for a moment, or for so much work."""
        yield Batch((), delay=work)

    def run(
        self, stage: str, strands: Iterable[Strand], until: float, stop: Callable[[], bool] = bool
    ) -> None:
        """Until the strands end, or that share of the budget is spent, or `stop` says so."""
        self._stage, self.until, self.alone = stage, until, False
        ready: deque[tuple[Strand, Any]] = deque((strand, None) for strand in strands)
        while (ready or self._due) and not self.broken and not stop():
            if ready and self.left > 0 and not (self._due and self._due[0][0] <= self._clock):
                self._resume(*ready.popleft(), ready)
                continue
            if not self._due:
                break
            self.alone = not ready and not any(each.jobs for *_, each in self._due)
            due, _, strand, batch = heapq.heappop(self._due)
            self._clock = max(self._clock, due)
            if (outcomes := self._collect(batch)) is None:
                break
            if strand is not None and self.left > 0 and not stop() and not self.broken:
                self._resume(strand, outcomes, ready)
            elif strand is not None and batch.jobs and not self.broken:
                self._resume_for_the_last_time(strand, outcomes)
        self._due.clear()
        for job, outcome in self.runner.cancel():
            self._note(job, outcome, False)

    def _resume(self, strand: Strand, outcomes: Any, ready: deque[tuple[Strand, Any]]) -> None:
        try:
            batch = strand.send(outcomes)
        except StopIteration:
            return
        works = [self.work(job.case.K, job.length) for job in batch.jobs]
        work = sum(works)
        batch.parcels = list(self._parcels(batch, work))
        for parcel in reversed(batch.parcels) if batch.haste == "urgent" else batch.parcels:
            self.runner.submit(parcel, batch.haste == "urgent")
        self._clock += work
        lanes = max(2, self.budget.lanes)
        lag = 0 if batch.haste == "urgent" else lanes * 1.5 * self.parcel + lanes * max(works, default=0)
        if batch.haste == "unawaited":
            ready.append((strand, []))
        waiting = None if batch.haste == "unawaited" else strand
        heapq.heappush(self._due, (self._clock + lag + batch.delay, next(self._order), waiting, batch))

    def _resume_for_the_last_time(self, strand: Strand, outcomes: list[Outcome]) -> None:
        """It may draw its conclusion, but start nothing."""
        try:
            strand.send(outcomes)
        except StopIteration:
            return

    def _parcels(self, batch: Batch, work: float) -> Iterator[Parcel]:
        jobs = list(map(self._charged, batch.jobs))
        for position, worker in enumerate(batch.workers):
            part = len(jobs) // len(batch.workers)
            yield Parcel(jobs[position * part : (position + 1) * part], worker)
        size = min(self.parcel, work / self.runner.workers) if batch.haste == "urgent" else self.parcel
        start, filled = 0, 0.0
        for end, job in enumerate([] if batch.workers else jobs, 1):
            filled += self.work(job.case.K, job.length)
            if filled >= size or end == len(jobs):
                yield Parcel(jobs[start:end])
                start, filled = end, 0.0

    def _charged(self, job: Job) -> Job:
        """A learner that slows down far more than was foreseen must not take the whole budget."""
        self.budget.charge(job)
        if job.length <= 1000:
            return job
        return replace(job, seconds=self.budget.seconds(5 * self.budget.span(job.case.K, job.length) + 0.1))

    def _collect(self, batch: Batch) -> list[Outcome] | None:
        outcomes: list[Outcome] = []
        for parcel in batch.parcels:
            if not self.runner.wait(parcel, time.monotonic() + self.budget.seconds(self.left)):
                return None
            outcomes += parcel.outcomes or []
        for job, outcome in zip(batch.jobs, outcomes, strict=True):
            self._note(job, outcome, batch.recorded)
        return outcomes

    def _note(self, job: Job, outcome: Outcome, recorded: bool) -> None:
        record = self.record
        self.budget.learn(job, outcome)
        if outcome.skipped:
            record.cases.skip(job.case, outcome.skipped)
        if outcome.complete and job.faithful:
            record.cases.finish(job.case)
        if outcome.other_chance and outcome.complete and job.faithful:
            record.other_chance.setdefault(job.case, job.seed)
        record.feedback = outcome.feedback or record.feedback
        if outcome.played:
            record.played.add(outcome.played)
        record.compiled |= outcome.compiled
        record.randomised |= outcome.used_chance
        if self.progress is not None:
            self.progress(self._stage, job.case)
        for name, inspection in outcome.inspections.items():
            if isinstance(inspection, Fault) and (recorded or name == "responds"):
                record.refute(Counterexample(inspection, job.case, job.seed))
            elif recorded and not isinstance(inspection, Fault):
                record.coverage[name].add(outcome.played, inspection, job.case)
        if recorded and outcome.complete and outcome.reading and self.plan.claim:
            self._tally(job, outcome, outcome.reading, self.plan.claim)

    def _tally(self, job: Job, outcome: Outcome, reading: Reading, claim: Claim) -> None:
        """In expectation, a case's first run chooses the place, and counts only until others read there."""
        record, chance = self.record, outcome.may_vary
        if (tally := record.tallies.get(job.case)) is None:
            tally = record.tallies[job.case] = Tally(job.case, reading.terms, claim.sense, outcome.problem)
            if claim.has_choices and not claim.sense.pathwise:
                tally.place, tally.scouted = reading.place, chance and job.place is None
        elif tally.scouted and job.place is not None:
            tally.restart()
        elif job.place != tally.place and chance and not tally.scouted:
            return
        was_exact = tally.exact and not chance
        tally.add(reading, chance, job.seed)
        if was_exact and tally.regrets[-1] - tally.regrets[0] > tally.terms.slack:
            record.hidden_chance, record.other_chance[job.case] = True, job.seed
        record.count(tally, accusing=not claim.rate)
        record.coverage["regret"].add(outcome.played)
