"""Taking the case that would cross the bound soonest straight towards where it would."""

import math
from collections import Counter
from collections.abc import Iterator

from checks.evidence.tally import Tally
from checks.search.race import Race
from checks.search.rungs import Family
from checks.search.session import Batch, Session, Steps, Strand
from impl.cases import Case

AIM = 1.7  # regret/bound: clear, and about the cheapest to confirm
LONGEST_LEAP = 6
SHARE = 0.35  # of what has been spent
LEAST_EXPONENT = 0.15
FARTHEST = 30  # budgets: a crossing that costs more than this is not worth a leap


def leap(session: Session, race: Race) -> Strand:
    record, tried, spent = session.record, set[Case](), 0.0
    failures = Counter[tuple[int, Family]]()

    def hopefuls() -> Iterator[tuple[float, Tally, tuple[int, Family]]]:
        """With the share of the budget that a counterexample would cost, if it went on growing."""
        race.take_results()
        for rung in race.rungs:
            for kind, leaders in rung.leaders.items():
                below = rung.below.height_of(kind) if rung.below else 0.0
                above = max(
                    (each.height_of(kind) for each in race.rungs if each.longest > rung.longest), default=0
                )
                for tally in leaders:
                    if tally.case.T < 100 or tally.case in tried or not 0 < tally.assured < 1:
                        continue
                    # A case may gain only because it was not yet the worst of its family.
                    with_its_family = math.log(tally.assured / below, 4) + 0.2 if below > 0 else 1
                    exponent = min(expected_exponent(session, tally), with_its_family)
                    exponent *= 0.7 ** failures[rung.longest, kind]
                    if exponent >= LEAST_EXPONENT and tally.assured * LONGEST_LEAP**exponent > above:
                        runs = 3 if tally.exact else 30 * (1 + tally.scatter)
                        cost = runs * session.work(tally.case.K, _crossing(tally, exponent))
                        yield cost, tally, (rung.longest, kind)

    while "regret" not in record.counterexamples and not session.alone:
        yield from session.idle()
        if spent > SHARE * session.budget.spent or record.about_to_refute:
            continue
        if (best := min(hopefuls(), key=lambda each: each[0], default=None)) is None:
            continue
        tally: Tally | None = best[1]
        failures[best[2]] += 1
        while tally is not None and tally.ratio < 0.85 * AIM:
            tried.add(tally.case)
            tally, share = yield from _leap(session, tally)
            spent += share


def expected_exponent(session: Session, tally: Tally) -> float:
    """Of regret/bound in T: as measured from its shorter self, or else as a lasting regret's over a root."""
    shorter = session.record.shorter_self(tally)
    if shorter is None:
        return (0.5 if len(tally.case.phases) == 1 else 0.3) * tally.lasting**2
    measured = math.log(max(tally.ratio, 1e-9) / shorter.ratio) / math.log(tally.case.T / shorter.case.T)
    return min(measured, 0.3 + 0.4 * tally.lasting)


def _crossing(tally: Tally, exponent: float) -> int:
    return int(tally.case.T * math.exp(min(20.0, math.log(AIM / max(tally.assured, 1e-9)) / exponent)))


def _leap(session: Session, tally: Tally) -> Steps[tuple[Tally | None, float]]:
    """The longer case's tally if it is worth the leap, and the share of the budget that it took."""
    record, case, spent = session.record, tally.case, 0.0
    if not tally.exact and tally.runs < 2 + 6 * tally.scatter and session.affords(case, 0.01):
        runs = int(min(1 + 6 * tally.scatter, 0.02 / session.share(case)))
        yield Batch(session.jobs(case, runs))
        spent += runs * session.share(case)
    if tally.assured <= 0 or (exponent := expected_exponent(session, tally)) < LEAST_EXPONENT:
        return None, spent
    crossing = _crossing(tally, exponent)
    if session.share(case) * crossing / case.T > FARTHEST:
        return None, spent
    T = min(max(crossing, 3 * case.T // 2), LONGEST_LEAP * case.T, session.plan.domain.longest(case.K))
    most = min(0.15 if tally.exact else 0.04, 0.01 + session.budget.spent / 6 + 0.15 * tally.assured**2)
    while T >= 1.4 * case.T and not session.affords_with_reruns(
        longer := stretched_again(session, case, T), most
    ):
        T = T * 3 // 4
    if T < 1.4 * case.T or longer in record.tallies:
        return None, spent
    record.shorter[longer] = case
    runs = 1 if tally.exact else max(1, int(min(1 + 3 * tally.scatter, most / session.share(longer))))
    yield Batch(session.jobs(longer, runs))
    return record.tallies.get(longer), spent + runs * session.share(longer)


def stretched_again(session: Session, case: Case, T: int) -> Case:
    """In the way that made it from its shorter self, or else in the setting's first way."""
    plan, shorter = session.plan, session.record.shorter.get(case)
    stretches = plan.setting.stretches
    ways = (*stretches, *plan.setting.narrowings)
    same = [each for each in ways if shorter and plan.domain.fit(each(shorter, case.T)) == case]
    return plan.domain.fit((same or stretches)[0](case, T))
