"""Turning the first counterexample to a bound into one that shows why: clear, small, and with its growth."""

import math
from dataclasses import replace

from checks.evidence.tally import Tally
from checks.evidence.verdicts import Counterexample
from checks.search.confirming import Confirmation, confirm
from checks.search.race import Race
from checks.search.session import Batch, Session, Steps, Strand
from checks.search.shrinking import shrink
from impl.cases import Case

CLEAR = 1.5  # regret/bound
CLARIFYING, SHRINKING, CONFIRMING, GROWING = 0.04, 0.03, 0.05, 0.03  # the most of the budget for each


def polish(session: Session) -> None:
    record = session.record
    first = best = record.tallies[record.counterexamples["regret"].case]

    def stage(name: str, share: float, *strands: Strand) -> None:
        session.run(name, strands, session.budget.spent + share)

    def is_clear() -> bool:
        return _clearest(session, first).assured >= CLEAR

    def first_to_fail(cases: list[Case]) -> Steps[Case | None]:
        nonlocal best
        for tally in (yield from _tried(session, cases, best, target)):
            if _surely(tally) >= target and _can_confirm(session, tally):
                best = tally
                return tally.case
        return None

    def adopt() -> Strand:
        if best is not first and (found := (yield from confirm(session, best))):
            record.counterexamples["regret"] = found

    if not is_clear():
        strands = _lengthen(session, first), Race(session).run(lambda: True)
        session.run("clarifying", strands, session.budget.spent + CLARIFYING, is_clear)
    best = _clearest(session, first)
    target = min(CLEAR, 1 + 0.9 * (best.ratio - 1))
    if Confirmation(session, best).cost < 2 * CONFIRMING:
        stage("shrinking", SHRINKING, shrink(session, best.case, first_to_fail))
    stage("confirming", CONFIRMING, adopt())


def _surely(tally: Tally) -> float:
    return -math.inf if tally.scouted else tally.terms.ratio(tally.surely)


def _can_confirm(session: Session, tally: Tally) -> bool:
    return Confirmation(session, tally).cost <= CONFIRMING * 0.7


def _clearest(session: Session, first: Tally) -> Tally:
    """The shortest of the clear suspects, or else the one that is furthest past the bound."""
    suspects = [
        each for each in session.record.suspects.values() if _surely(each) > 1 and _can_confirm(session, each)
    ]
    return max([first, *suspects], key=lambda each: (min(each.assured, CLEAR), -each.case.T))


def _tried(session: Session, cases: list[Case], like: Tally, worth_more: float) -> Steps[list[Tally]]:
    """Each case's tally, after a few runs; and after some more if they reach that ratio."""
    runs, tallies = min(12, round(2 + 3 * like.scatter)), session.record.tallies
    unsure = [case for case in cases if case not in tallies]
    yield Batch(
        [job for case in unsure for job in session.jobs(case, runs if case.noisy or not like.exact else 1)],
        "urgent",
    )
    known = [tallies[case] for case in cases if case in tallies]
    unsure = [
        each.case for each in known if not each.exact and each.ratio >= worth_more and each.runs < 3 * runs
    ]
    yield Batch([job for case in unsure[:2] for job in session.jobs(case, 2 * runs)], "urgent")
    return known


def _stretched(session: Session, tally: Tally, factor: int, share: float) -> Steps[Tally | None]:
    """The worst of the ways to make it so many times as long."""
    plan, runs = session.plan, 1 if tally.exact else 4
    cases = dict.fromkeys(
        plan.domain.fit(each(tally.case, factor * tally.case.T)) for each in plan.setting.stretches
    )
    longer = [case for case in cases if case.T > tally.case.T and session.affords(case, share / runs)]
    longer = longer[: int(share / runs / session.share(longer[0]))] if longer else []
    return max(
        (yield from _tried(session, longer, tally, float("inf"))), key=lambda each: each.ratio, default=None
    )


def _lengthen(session: Session, tally: Tally) -> Strand:
    while (
        longer := (yield from _stretched(session, tally, 3, CLARIFYING / 2))
    ) and longer.ratio > tally.ratio:
        tally = longer


def measure_growth(session: Session) -> None:
    """Adds to the counterexample what happens at four and sixteen times its horizon."""
    found = session.record.counterexamples["regret"]
    tallies = [session.record.tallies[found.case]]

    def grow() -> Strand:
        while len(tallies) < 3 and (longer := (yield from _stretched(session, tallies[-1], 4, GROWING / 2))):
            tallies.append(longer)

    session.run("measuring its growth", [grow()], session.budget.spent + GROWING)
    tallies = tallies if len(tallies) > 1 else _shorter_self(session, tallies[0])
    session.record.counterexamples["regret"] = _with_growth(found, tallies)


def _shorter_self(session: Session, tally: Tally) -> list[Tally]:
    return [*filter(None, [session.record.shorter_self(tally)]), tally]


def _with_growth(found: Counterexample, tallies: list[Tally]) -> Counterexample:
    details, T = found.fault.details, found.case.T
    growth = [
        {"T": T, "regret": details["regret"], "bound": details["bound"], "ratio": details["ratio"]}
        if each.case == found.case
        else {"T": each.case.T, "regret": each.level, "bound": each.terms.bound, "ratio": each.ratio}
        for each in tallies
    ]
    ratios = ", ".join(f"{point['ratio']:.3g} at T = {point['T']:,}" for point in growth)
    if details["bound"] <= 0:
        remark = f"The formula is {details['bound']:g} there. For longer horizons only, give --T {T + 1}:"
    elif len(growth) == 1:
        remark = ""
    elif growth[-1]["ratio"] > 1.1 * growth[0]["ratio"]:
        remark = f"The excess grows: regret/bound is {ratios}."
    elif growth[-1]["ratio"] > 1:
        remark = f"The excess stays but does not grow: regret/bound is {ratios}."
    else:
        remark = f"The excess fades: regret/bound is {ratios}. If the claim is about longer runs, narrow --T."
    return replace(found, fault=replace(found.fault, details=details | {"growth": growth, "remark": remark}))
