"""Cases that are under the bound at every horizon that could be afforded, and look set to cross it later."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from checks.claims import quantities
from checks.evidence.tally import Tally
from checks.search.leaping import stretched_again
from checks.search.session import Batch, Session, Strand
from impl.cases import Case

STEADY = 0.85  # the least exponent of T that is taken for a regret that will not level off
RISING = 0.08  # and of the worst regret/bound, from each rung to the next
MEASURED_CELLS = 1_000_000
CLEAR_EXCESS = 1.3  # aim this far past the bound


@dataclass(frozen=True)
class Heading:
    tally: Tally
    trend: str
    crossing: Case  # the case at a horizon where it would be past the bound


def heading_across(session: Session) -> Heading | None:
    """The case that would cross soonest, among those whose growth gives reason to think so."""
    headings = [*steady_regrets(session), *_rising_worst_case(session)]
    return min(headings, key=lambda heading: heading.crossing.T, default=None)


def settle_headings(session: Session) -> Strand:
    """Late in the search, put each heading to the test as far as the budget allows."""
    record, due, tested = session.record, 0.55, set[tuple[Case, int]]()
    while "regret" not in record.counterexamples:
        while session.budget.spent < due and not session.alone:
            yield from session.idle()
        heading = None if record.suspects else heading_across(session)
        if heading and (key := (heading.tally.case, heading.tally.runs)) not in tested:
            tested.add(key)
            yield from _test(session, heading)
        elif session.alone:
            return
        else:
            due = session.budget.spent + 0.05


def _test(session: Session, heading: Heading) -> Strand:
    tally, plan, share = heading.tally, session.plan, min(0.15, session.left / 2)
    unsure = [each for each in (tally, session.record.shorter_self(tally)) if each and not each.exact]
    unsure = [
        each for each in unsure if each.runs < 3 + 10 * each.scatter and session.affords(each.case, share / 8)
    ]
    if unsure:
        yield Batch([job for each in unsure for job in session.jobs(each.case, 3)], "urgent")
        return
    T = min(heading.crossing.T, 4 * tally.case.T)
    while T >= 2 * tally.case.T and not session.affords_with_reruns(tally.case.stretched(T), share / 2):
        T = T * 3 // 4
    ways = (
        stretched_again(session, tally.case, T),
        *(each(tally.case, T) for each in plan.setting.stretches[::-1]),
    )
    cases = [case for case in dict.fromkeys(map(plan.domain.fit, ways)) if case not in session.record.tallies]
    if T >= 2 * tally.case.T:
        session.record.shorter |= dict.fromkeys(cases[:2], tally.case)
        yield Batch([session.job(case) for case in cases[:2]], "urgent")


def _exponent(longer: Tally, shorter: Tally, quotient: float) -> float:
    return math.log(quotient) / math.log(longer.case.T / shorter.case.T)


def _late(tally: Tally) -> float:
    return tally.lasting * tally.mean


def _far_enough(session: Session, tally: Tally) -> bool:
    """Only growth at the end of what could be afforded is left open. Earlier growth was followed."""
    longest = session.budget.share(2, session.record.coverage["regret"].longest)
    return 30 * session.share(tally.case) > min(0.1, longest)


def steady_regrets(session: Session, scale: float = 1.0) -> Iterator[Heading]:
    """Regret a round that hardly falls from one horizon to the next, though the gaps are plain to see.

    The bound counts `scale` times over.
    """
    record, steady = session.record, []
    followed = {shorter for case, shorter in record.shorter.items() if case in record.tallies}
    for longer in (tally for case, tally in record.tallies.items() if case not in followed):
        shorter = record.shorter_self(longer)
        if shorter is None or min(longer.lasting, shorter.lasting) <= 0 or not _far_enough(session, longer):
            continue
        exponent = min(1.0, _exponent(longer, shorter, _late(longer) / _late(shorter)))
        if exponent >= STEADY and longer.terms.idle > scale * longer.terms.limit > 0:
            steady.append((longer.ratio * longer.lasting, exponent, longer))
    for _, exponent, tally in sorted(steady, key=lambda each: -each[0])[:4]:
        gap = quantities.measure(["Delta"], tally.case.environment())["Delta"]
        for case, limit in (
            _limits_ahead(session, tally) if gap * tally.case.T > 2 * scale * tally.terms.limit else ()
        ):
            regret = tally.mean + _late(tally) * ((case.T / tally.case.T) ** exponent - 1) / exponent
            if regret > CLEAR_EXCESS * scale * limit:
                yield Heading(tally, "its regret a round is not falling", case)
                break


def _limits_ahead(session: Session, tally: Tally) -> Iterator[tuple[Case, float]]:
    """The case at ever longer horizons, with its bound. One that is costly to know keeps its pace."""
    case, limit, exponent = tally.case, tally.terms.limit, None
    plain = session.plan.claim and session.plan.claim.plain
    if not plain and (shorter := session.record.shorter_self(tally)):
        exponent = _exponent(tally, shorter, limit / shorter.terms.limit)
    while case.T < session.plan.domain.longest(case.K):
        longer = stretched_again(session, tally.case, 3 * case.T)
        if exponent is None or (plain and longer.K * longer.T <= MEASURED_CELLS):
            terms = session.plan.terms(longer, session.record.feedback)
            if terms is None or terms.limit <= 0:
                return
            exponent = math.log(terms.limit / limit, longer.T / case.T)
        case, limit = longer, limit * (longer.T / case.T) ** exponent
        yield case, limit


def _rising_worst_case(session: Session) -> Iterator[Heading]:
    """The worst ratio rises with the horizon, perhaps on ever slighter gaps, and is not slowing enough."""
    tallies = session.record.tallies.values()
    worst = max(
        (each for each in tallies if _far_enough(session, each)), key=lambda each: each.assured, default=None
    )
    if worst is None or worst.assured <= 0:
        return
    longer = (case for case, shorter in session.record.shorter.items() if shorter == worst.case)
    if sum(case in session.record.tallies and case.T >= 2 * worst.case.T for case in longer) >= 2:
        return  # it was stretched in two ways, and neither is worse
    steps = [worst]
    for _ in range(2):
        shorter = [each for each in tallies if steps[-1].case.T / 8 <= each.case.T <= steps[-1].case.T / 2.5]
        if not shorter or (best := max(shorter, key=lambda each: each.assured)).assured <= 0:
            return
        steps.append(best)
    now, before = (_exponent(a, b, a.assured / b.assured) for a, b in (steps[:2], steps[1:]))
    ratio, T, exponent = worst.assured, worst.case.T, now if before < RISING else min(now, before)
    longest, slowing = session.plan.domain.longest(worst.case.K), max(0.0, before - now)
    # With one rise only, the next rung is as far as it is trusted.
    longest = min(longest, 6 * T) if before < RISING else longest
    while ratio <= 1 and T < longest and exponent >= RISING and worst.terms.idle > worst.terms.limit / 2:
        ratio, T, exponent = ratio * min(4, longest / T) ** exponent, min(longest, 4 * T), exponent - slowing
    if worst.assured < 1 < ratio:
        yield Heading(worst, f"grows as T^{now:.2f}", stretched_again(session, worst.case, T))
