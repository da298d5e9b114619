"""Choosing the worst of some cases, and measuring it again on runs that had no part in the choice."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from checks.claims import quantities
from checks.claims.bounds import Function
from checks.evidence.growth import Growth, Point
from checks.evidence.tally import Tally
from checks.search.session import Batch, Session, Steps, Strand
from impl.cases import Case
from theory.quantities import OF_A_RUN

MOST_POINTS = 5
MOST_RUNS = 400  # of one case in one step


@dataclass
class Ladder:
    """The worst case that was found at each of several values of one parameter."""

    parameter: str
    among: str
    champions: dict[float, Tally] = field(default_factory=dict)
    fresh: dict[Tally, Tally] = field(default_factory=dict)
    noisy: bool | None = None  # if it is for one kind of case

    @property
    def reach(self) -> float:
        return max(map(self.value_of, self.champions.values()), default=0.0)

    def value_of(self, tally: Tally) -> float:
        assert tally.problem is not None
        return tally.problem.known()[self.parameter]

    def points(self, session: Session) -> list[Point]:
        points = []
        for champion in (self.champions[level] for level in sorted(self.champions)):
            runs = champion if champion.exact else self.fresh.get(champion)
            if runs is not None and runs.runs >= (1 if runs.exact else fewest_runs(session)):
                points.append(_point(self.value_of(champion), runs))
        return points[-MOST_POINTS:]

    def growth(self, session: Session) -> Growth | None:
        points = self.points(session)
        if len(points) < 3 or len({point.value for point in points}) < len(points):
            return None
        return Growth(self.parameter, self.among, tuple(points), _claimed(session, self.parameter, points))


def fewest_runs(session: Session) -> int:
    """To know an error, or a quantile."""
    delta = session.plan.claim.given.get("delta") if session.plan.claim else None
    return math.ceil(1.5 / delta) if delta else 3


def _point(value: float, runs: Tally) -> Point:
    regret = (
        runs.level * runs.bound / runs.terms.bound
        if runs.sense.pathwise
        else runs.level + runs.bound - runs.terms.bound
    )
    size = max(1.0, runs.mean if runs.sense.pathwise else regret)  # a mean near 0 may be all noise
    # Few runs may happen to agree, so an error is never taken to be tiny; and an extreme is known less well.
    least = math.sqrt(0.05 / runs.runs / max(1, runs.runs - 1))
    error = math.hypot(runs.error / size * widening(runs.runs), least) * (1 + runs.sense.pathwise)
    return Point(value, runs.case, regret, runs.bound, 0.0 if runs.exact else error, runs.runs)


def widening(runs: int) -> float:
    """Near Student's t over 2, at the confidence of two standard errors."""
    return 1 + 1.14 / max(runs - 2.1, 0.2)


def _claimed(session: Session, parameter: str, points: list[Point]) -> float:
    """With all else as in the last case. A rate that depends on the run is taken as the cases have it."""
    claim, first, last = session.plan.claim, points[0], points[-1]
    assert claim is not None
    rates = [first.rate, last.rate]
    if not isinstance(claim.bound, Function) and not claim.bound.needs & OF_A_RUN.keys():
        environment = last.case.environment()
        lower = {**quantities.measure(claim.bound.needs, environment), **claim.given, parameter: first.value}
        if parameter == "K":  # on which the size of a box depends
            lower |= replace(environment.problem, K=int(first.value), Lambda=None).known()
        if (formula := claim.bound.on(lower, lower)) and (rate := float(claim.scaled(formula({})))) > 0:
            rates[0] = rate
    return math.log(rates[1] / rates[0]) / math.log(last.value / first.value)


def contests(session: Session, fields: Sequence[Sequence[Case]], share: float) -> Steps[list[Tally | None]]:
    """The worst case of each field. The first cases have the first call on the budget."""
    tallies, each, jobs = session.record.tallies, share / max(1, len(fields)), []
    for cases in fields:
        left = each
        for position, case in enumerate(case for case in cases if case not in tallies):
            chance = case.noisy or session.record.randomised
            cost = session.share(case) * (4 if chance else 1)  # the later heats included
            if session.affords(case) and (cost <= left or position == 0):
                runs = int(np.clip(each / len(cases) / session.share(case) / 3, 1, 8)) if chance else 1
                jobs += session.jobs(case, runs)
                left -= cost * runs
    yield Batch(jobs, "urgent")
    for kept in (4, 2):
        jobs = []
        for leaders in (ranked(session, cases)[:kept] for cases in fields):
            for tally in leaders if len(leaders) > 1 else []:
                runs = 0 if tally.exact else round(each / 3 / len(leaders) / session.share(tally.case))
                jobs += session.jobs(tally.case, min(runs, math.ceil(4 + 40 * tally.scatter)))
        yield Batch(jobs, "urgent")
    return [next(iter(ranked(session, cases)), None) for cases in fields]


def ranked(session: Session, cases: Iterable[Case]) -> list[Tally]:
    tallies = (session.record.tallies.get(case) for case in dict.fromkeys(cases))
    return sorted((each for each in tallies if each and each.terms.bound > 0), key=lambda each: -each.assured)


def measure(session: Session, ladders: Sequence[Ladder], share: float) -> Strand:
    """More runs of each champion with chance in it: many of a cheap one, and more where runs differ."""
    entries = [(ladder, each) for ladder in ladders for each in ladder.champions.values() if not each.exact]
    costs = np.array([session.share(each.case) for _, each in entries])
    wanted = np.sqrt(np.array([0.1 + each.scatter for _, each in entries]) / costs)
    if session.plan.claim and session.plan.claim.sense.pathwise:
        wanted = np.ones(len(entries))  # an extreme of more runs would be larger for that alone
    counts = np.minimum(wanted * share / max(wanted @ costs, 1e-300), MOST_RUNS).astype(int)
    runs = [
        (ladder, each, job)
        for (ladder, each), count in zip(entries, counts, strict=True)
        if session.affords(each.case)
        for job in session.jobs(each.case, int(count) if each in ladder.fresh else max(3, int(count)))
    ]
    runs.sort(key=lambda run: -run[1].case.T)  # the workers then finish together
    outcomes = yield Batch([job for *_, job in runs], "urgent")
    for (ladder, champion, job), outcome in zip(runs, outcomes, strict=True):
        if outcome.complete and outcome.reading:
            fresh = ladder.fresh.setdefault(champion, Tally(champion.case, champion.terms, champion.sense))
            fresh.add(outcome.reading, True, job.seed)
