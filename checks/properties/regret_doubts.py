"""Why a bound that was not refuted may still not be said to hold, and what would settle that."""

import math
from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from typing import Any

from checks.cases.domain import Domain
from checks.claims.terms import INFORMATIVE, Terms
from checks.evidence.verdicts import Lead
from checks.plan import Plan
from checks.properties.agreement import Agreement
from checks.properties.long_horizons import long_enough
from checks.search import informing
from checks.search.confirming import Confirmation
from checks.search.heading import MEASURED_CELLS, heading_across
from checks.search.session import Session
from impl.cases import Case

CASES_NEEDED = 40
ROUNDS_NEEDED, HORIZONS_NEEDED = 250_000, 20  # or so many times the horizon, if that is short


def _lead(session: Session, case: Case, budgets: float) -> Lead:
    return Lead(case, session.budget.option(max(2.0, budgets)))


def open_suspect(session: Session) -> tuple[str, Lead] | None:
    confirmations = [Confirmation(session, tally) for tally in session.record.suspects.values()]
    if not confirmations:
        return None
    cheapest = min(confirmations, key=lambda each: (each.tally.assured <= 1, each.cost))
    tally = cheapest.tally
    seeds = (
        f"{tally.runs:,} seeds (± {tally.error / max(tally.terms.limit, 1e-9):.2g})"
        if tally.runs > 1
        else "1 seed"
    )
    message = f"on one case the regret averaged {tally.ratio:.3g} times the bound over {seeds}"
    if tally.sense.pathwise:
        failures = sum(regret > tally.terms.limit for regret in tally.regrets)
        message = f"on one case the bound failed on {failures:,} of {tally.runs:,} seeds"
    if tally.terms.least == -math.inf and not (tally.sense.pathwise or tally.exact):
        reason = (
            "the bound is random and has no known largest value, so no number of runs can refute it in "
            "expectation; give --every-path or --probability, or a formula that has a value on every run"
        )
    elif cheapest.cost == math.inf and tally.surely > tally.terms.limit:
        reason = "that is too slight, beside the range of a run's regret, for any number of runs to confirm"
    else:
        span = session.budget.span(tally.case.K, tally.case.T)
        cost = cheapest.cost if cheapest.cost < math.inf else 4 * tally.runs * span
        return f"{message}, too few to confirm", _lead(session, tally.case, max(6 * span, 3 * cost))
    return f"{message}, but {reason}", Lead(tally.case, None)


def open_heading(session: Session) -> tuple[str, Lead] | None:
    if _plays_as_its_reference(session) or (heading := heading_across(session)) is None:
        return None
    tally, case = heading.tally, heading.crossing
    message = (
        f"regret/bound is {tally.ratio:.3g} at T = {tally.case.T:,} and {heading.trend}; "
        f"at that pace it would be above 1 by T = {case.T:,}, which this budget could not afford"
    )
    return message, _lead(session, case, session.budget.span(case.K, case.T) * (4 if tally.exact else 60))


def _plays_as_its_reference(session: Session) -> bool:
    """In every round so far. Any trend is then the reference's own, and its theorem says where that ends.

    A bandit's draws are compared only in law, and a calibrated constant is no theorem.
    """
    record, question, algorithm = session.record, session.plan.question, session.plan.algorithm
    if not (question.implements and algorithm) or question.fraction < 1:
        return False
    compared = record.coverage[Agreement.name].rounds >= record.coverage["regret"].rounds
    agreed = compared and Agreement.name not in record.counterexamples
    return (
        agreed and algorithm.bound.feedback == "full" and "calibrated" not in algorithm.bound.constants_of()
    )


def lack(session: Session, evidence: dict[str, Any]) -> str | None:
    setting, searched = (
        session.plan.setting,
        f"{evidence['cases']:,} cases with T up to {evidence['longest']:,}",
    )
    if evidence["informative_cases"] < informing.INFORMATIVE_NEEDED:
        return (
            f"the bound was at most {INFORMATIVE:g} of the regret of {setting.idle} in only "
            f"{evidence['informative_cases']} of {searched}, so a learner that learns nothing would pass "
            f"too; tighten the bound{_or_longer_runs(session, attrgetter('informative'))}"
        )
    if informing.is_about_tracking(session.plan) and evidence["tracking_cases"] < informing.TRACKING_NEEDED:
        return (
            f"the best fixed {setting.play} would fail the claim in only {evidence['tracking_cases']} of "
            f"{searched}, so a learner that never tracks would pass too; "
            f"give --stationary{' instead' * (session.plan.domain.drifting or session.plan.domain.switching)}"
            f"{_or_longer_runs(session, attrgetter('needs_tracking'))}"
        )
    if evidence["cases"] < CASES_NEEDED:
        return f"the search got no further than {searched}; {session.remedy()}"
    if (played := evidence["rounds"] - evidence["longest"]) < (needed := _rounds_needed(session)):
        return (
            f"worst regret/bound {evidence['worst_ratio']:.3g}, but besides its longest run the search "
            f"played only {played:,} rounds, and so few often miss a false claim; "
            + session.remedy(min(10.0, 1.5 * needed / max(1, played)))
        )
    return None


def _or_longer_runs(session: Session, wanted: Callable[[Terms], bool]) -> str:
    """Only where the bound would be as wanted on a long clear case."""
    plan, record = session.plan, session.record
    if any(wanted(tally.terms) for tally in record.tallies.values()) or _on_a_long_case(plan, wanted):
        return f", or {session.remedy()}"
    wider = replace(
        plan, question=replace(plan.question, T=(plan.domain.T[0], max(*plan.domain.T, *Domain.T)))
    )
    return ", or allow a longer --T" * (wider.domain != plan.domain and _on_a_long_case(wider, wanted))


def _on_a_long_case(plan: Plan, wanted: Callable[[Terms], bool]) -> bool:
    K = plan.domain.K[0]
    T = plan.domain.longest(K) if plan.claim and plan.claim.plain else MEASURED_CELLS // K
    cases = dict.fromkeys(map(plan.domain.fit, plan.setting.clear_cases(K, T)[:3:2]))
    return any(map(wanted, filter(None, map(plan.terms, cases))))


def _rounds_needed(session: Session) -> int:
    """Agreement with a reference shows a fault far sooner than regret does."""
    if session.plan.question.implements:
        return 0
    return min(ROUNDS_NEEDED, HORIZONS_NEEDED * long_enough(session.plan))
