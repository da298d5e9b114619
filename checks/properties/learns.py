"""With no theorem: on clear stationary cases, it ends up doing much better than uniform play."""

import math
from dataclasses import dataclass, field, replace
from statistics import stdev

import numpy as np

from checks.evidence.betting import Bet
from checks.evidence.verdicts import CheckResult, Counterexample, Fault
from checks.plan import Plan
from checks.properties.check import Check
from checks.search.session import Batch, Session, Steps, Strand
from checks.settings import Setting
from checks.settings.trial import Trial
from impl.cases import Case

HORIZON = 20_000
MUCH_BETTER = 0.5  # of uniform play's regret, over the last quarter of the rounds
RUNS, SHARE = 4, 0.25  # of each case at first, and the most of the budget for those
MOST_RUNS = 400


@dataclass
class Progress:
    """Of one case: each run's late regret, as a share of uniform play's."""

    case: Case
    shares: list[float] = field(default_factory=list)
    bet: Bet | None = None

    @property
    def mean(self) -> float:
        return float(np.mean(self.shares)) if self.shares else 0.0

    @property
    def passes(self) -> bool:
        runs = len(self.shares)
        return runs >= RUNS and self.mean + 2 * stdev(self.shares) / math.sqrt(runs) <= MUCH_BETTER

    def __str__(self) -> str:
        idle = "the centre" if self.case.of_gradients else "uniform play"
        return (
            f"in the last quarter of {self.case.T:,} rounds its regret is {self.mean:.2g} times "
            f"{idle}'s, over {len(self.shares):,} seeds"
        )


class Learns(Check):
    name = "learns"

    def __init__(self) -> None:
        self._cases: list[Progress] = []

    def applies(self, plan: Plan) -> bool:
        return plan.question.learns

    def pursue(self, session: Session) -> list[Strand]:
        return [self._try_the_cases(session)]

    def reproduce(self, session: Session, saved: Counterexample) -> Steps[CheckResult | None]:
        self._cases = [Progress(saved.case)]
        yield from self._decide(session)
        return self.conclude(session)

    def polish(self, session: Session, shrinking: bool) -> None:
        """The case is as plain as can be, and a shorter one would not show where the learner ends up."""

    def _try_the_cases(self, session: Session) -> Strand:
        """A slow learner may pass at a shorter horizon, but fails only at the full one."""
        plan = session.plan
        yield Batch([session.job(case, rounds=1000) for case in _easy_cases(plan, 1000)[:1]])
        T = HORIZON
        while T > 100 and RUNS * sum(map(session.share, _easy_cases(plan, T))) > SHARE:
            T //= 2
        self._cases = list(map(Progress, _easy_cases(plan, T)))
        yield from self._run(session, self._cases)
        for position, each in enumerate(self._cases):
            if not each.passes and (longer := plan.domain.fit(each.case.stretched(HORIZON))) != each.case:
                self._cases[position] = Progress(longer)
        yield from self._decide(session)

    def _decide(self, session: Session) -> Strand:
        while self.name not in session.record.counterexamples:
            unsure = [each for each in self._cases if not each.passes and len(each.shares) < MOST_RUNS]
            worst = max(unsure, key=lambda each: each.mean, default=None)
            if worst is None or not session.affords(worst.case):
                return
            if worst.bet is None and worst.shares:
                studied = (share / MUCH_BETTER for share in worst.shares)
                worst.bet = Bet(session.record.bet_alarms.take(), studied)
            yield from self._run(session, [worst])

    def _run(self, session: Session, cases: list[Progress]) -> Strand:
        runs = [(each, job) for each in cases for job in session.jobs(each.case, RUNS, extract=_late_share)]
        outcomes = yield Batch([job for _, job in runs], "urgent")
        for (each, job), outcome in zip(runs, outcomes, strict=True):
            each.shares += [outcome.extract] * outcome.complete
            if each.bet is not None:
                each.bet.settle(outcome.extract / MUCH_BETTER if outcome.complete else 0.0)
                if each.bet.won:
                    session.record.refute(Counterexample(self._fault(each, each.bet), each.case, job.seed))

    def _fault(self, failed: Progress, bet: Bet) -> Fault:
        message = f"{failed}; a learner that learns has at most {MUCH_BETTER:g} times"
        mistake = "climb the gradient" if failed.case.of_gradients else "take losses for rewards"
        message += f". Does it {mistake}?" * (failed.mean > 1.2)
        details = {"share": failed.mean, "seeds": len(failed.shares), "false_alarm": bet.alpha}
        return Fault(self.name, message, None, details)

    def conclude(self, session: Session) -> CheckResult:
        remedy = session.record.remedy()
        worst = max(self._cases, key=lambda each: (not each.passes, each.mean), default=None)
        if worst is None or not worst.shares:
            message = f"a clear case was not played to its end; allow two arms, or {remedy}"
            return CheckResult(self.name, "inconclusive", message)
        cases = len(self._cases)
        evidence = {
            "share": worst.mean,
            "seeds": len(worst.shares),
            "cases": cases,
            "worst_case": str(worst.case),
        }
        if worst.passes:
            return CheckResult(self.name, "holds", f"{worst}, on the worst of {cases} clear cases", evidence)
        return CheckResult(self.name, "inconclusive", f"{worst}; {remedy}. {worst.case}", evidence)


def _easy_cases(plan: Plan, T: int) -> list[Case]:
    fewest = plan.domain.K[0]
    cases = (case for K in (max(2, fewest), fewest + 3) for case in plan.setting.easy_cases(K, T))
    steady = replace(plan.domain, stationary=True)
    return [each for each in dict.fromkeys(map(steady.fit, cases)) if _idle_regret(plan.setting, each) > 0]


def _idle_regret(setting: Setting, case: Case) -> float:
    """A round."""
    comparators = setting.comparators(case.truncated(1).environment())
    return comparators.idle - comparators.each_round


def _late_share(trial: Trial) -> float:
    rounds = len(trial.plays) - len(trial.plays) * 3 // 4
    return trial.late_excess / max(rounds, 1) / _idle_regret(trial.setting, trial.case)
