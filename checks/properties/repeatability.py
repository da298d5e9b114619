"""The same seed gives the same plays, and one instance leaves no trace in the next.

Two fresh workers play the same list of runs. If they differ from each other, chance came from elsewhere.
If they agree, but a later run differs from the first, an instance left a trace. One test serves both checks.
"""

from checks.evidence.verdicts import CheckResult, Counterexample, Fault
from checks.properties.check import Check
from checks.runner.job import PLAYS
from checks.search.session import Batch, Session, Steps, Strand
from impl.arrays import Plays, first_difference
from impl.cases import Case

PROBED_ROUNDS = 200
REPEATS, REPEATED_ROUNDS = 24, 30  # a coin that is tossed once a run needs many runs to show
LATER = 5000
OTHER_CHANCE_SHARE = 0.1  # of the budget


class SameSeed(Check):
    name = "same-seed"
    invariant = True
    concludes_early = True

    def prepare(self, session: Session) -> list[Strand]:
        case, other = map(session.plan.domain.fit, session.plan.setting.probes)
        return [_compare(session, case, session.job(case).seed, other, PROBED_ROUNDS)]

    def pursue(self, session: Session) -> list[Strand]:
        return [self._later(session), self._follow_other_chance(session)]

    def _later(self, session: Session) -> Strand:
        """Chance that a learner only draws on late would slip past the short probe."""
        case = session.plan.domain.fit(session.plan.setting.long_cases(LATER)["noisy switching"])
        for _ in range(3):
            yield from session.idle()
        if (
            session.affords(case, 0.015)
            and not {self.name, NoTrace.name} & session.record.counterexamples.keys()
        ):
            job = session.job(case, extract=PLAYS)
            first, second = yield Batch([job, job], recorded=False)
            if first.complete and second.complete:
                _judge(session, self.name, first.extract, second.extract, case, job.seed)

    def _follow_other_chance(self, session: Session) -> Strand:
        """A source besides `rng` is a fault only if it moves a play, which it may do on few cases."""
        record, share, tried = session.record, OTHER_CHANCE_SHARE, set[Case]()
        while not session.alone and not {self.name, NoTrace.name} & record.counterexamples.keys():
            yield from session.idle(session.parcel)
            # The last half of the share is kept for cases on which the claim is in doubt.
            among = [*record.suspects, *(record.other_chance if share > OTHER_CHANCE_SHARE / 2 else ())]
            cases = (case for case in among if case in record.other_chance and case not in tried)
            if (case := next(cases, None)) is None:
                continue
            tried.add(case)
            if (runs := min(REPEATS, int(share / 2 / session.share(case)))) >= 2 and session.affords(case):
                share -= runs * session.share(case)
                job = session.job(case, record.other_chance[case], extract=PLAYS)
                plays = [
                    each.extract for each in (yield Batch([job] * runs, recorded=False)) if each.complete
                ]
                for other in plays[1:]:
                    _judge(session, self.name, plays[0], other, case, job.seed)

    def reproduce(self, session: Session, saved: Counterexample) -> Steps[CheckResult | None]:
        other = saved.before or session.plan.domain.fit(session.plan.setting.probes[1])
        yield from _compare(session, saved.case, saved.seed, other, saved.fault.round or saved.case.T)
        compared = session.record.coverage[self.name].runs
        return CheckResult(self.name, "holds", f"no fault. {saved.case}") if compared else None

    def polish(self, session: Session, shrinking: bool) -> None:
        """The workers are no longer fresh."""


class NoTrace(SameSeed):
    name = "no-trace"

    def prepare(self, session: Session) -> list[Strand]:
        return []

    def pursue(self, session: Session) -> list[Strand]:
        return []


def _compare(session: Session, case: Case, seed: int, other: Case, rounds: int) -> Strand:
    def on_both(played: Case, its_seed: int, length: int, times: int = 1) -> Steps[list[list[Plays]] | None]:
        jobs = [session.job(played, its_seed, rounds=length, extract=PLAYS) for _ in range(times)]
        outcomes = yield Batch(jobs * 2, "urgent", workers=(0, 1))
        whole = all(outcome.played == jobs[0].length for outcome in outcomes)
        return (
            [[each.extract for each in half] for half in (outcomes[:times], outcomes[times:])]
            if whole
            else None
        )

    if (first := (yield from on_both(case, seed, rounds))) is None:
        return
    if not _judge(session, SameSeed.name, first[0][0], first[1][0], case, seed):
        return
    if (yield from on_both(other, seed + 1, min(rounds, PROBED_ROUNDS))) is None:
        return
    later = yield from on_both(case, seed, rounds)
    repeats = min(REPEATS, int(0.02 / session.budget.share(case.K, REPEATED_ROUNDS)))
    if later and (short := (yield from on_both(case, seed, min(rounds, REPEATED_ROUNDS), max(1, repeats)))):
        pairs = list(zip(later[0] + short[0], later[1] + short[1], strict=True))
        if all(_judge(session, SameSeed.name, one, two, case, seed) for one, two in pairs):
            for plays, _ in pairs:
                _judge(session, NoTrace.name, first[0][0][: len(plays)], plays, case, seed, other)


def _judge(
    session: Session,
    check: str,
    first: Plays,
    second: Plays,
    case: Case,
    seed: int,
    before: Case | None = None,
) -> bool:
    """Record whether two runs agree, and say so."""
    session.record.coverage[check].add(len(first))
    allowed = session.plan.question.tolerance  # threads may add up in any order
    if (row := first_difference(first, second, allowed)) is None:
        return True
    one, other = first[row].tolist(), second[row].tolist()
    message = {
        SameSeed.name: f"it played {one}, and then {other} on the same seed; all chance must come from rng",
        NoTrace.name: f"it played {one} in a fresh process, but {other} after another instance had run",
    }[check]
    fault = Fault(check, f"in round {row + 1:,} {message}", row + 1, {"played": other, "expected": one})
    session.record.refute(Counterexample(fault, case, seed, before))
    return False
