"""Why a rate that does not grow may still not be said to hold, and what would settle that."""

from checks.cases.domain import Domain
from checks.evidence.growth import WARMED_UP, Growth, Point, fitted, least_constant
from checks.evidence.verdicts import Lead
from checks.search.heading import Heading, steady_regrets
from checks.search.rates.horizons import LONGEST_RUNS, NARROWEST
from checks.search.rates.outliers import outliers
from checks.search.rates.sideways import all_arms, values_of
from checks.search.rates.surveying import Exponents
from checks.search.session import Batch, Session, Strand
from theory.quantities import GREEK

LOGARITHMS = 3.0  # a regret that is steady must be heading for this many times the constant
STEADY_RUNS = 10
Doubt = tuple[str, Lead | None]


def uninformative(session: Session, top: Growth) -> Doubt | None:
    plan, idle = session.plan, []
    longer = min(max(100_000, NARROWEST * plan.domain.T[0]), plan.domain.longest(plan.domain.K[0]))
    for T in (longer // NARROWEST, longer):
        cases = map(plan.domain.fit, plan.setting.clear_cases(plan.domain.K[0], T)[:5])
        worst = max(
            filter(None, map(plan.terms, cases)), key=lambda each: each.ratio(each.idle), default=None
        )
        idle += [Point(T, top.points[0].case, worst.idle, worst.limit, 0.0, 1)] if worst else []
    if len(idle) == 2 and (slope := fitted(idle)).estimate > slope.allowed:
        return None
    return "a learner that learns nothing would keep this rate too, so that tells nothing", None


def untested(session: Session, exponents: Exponents) -> Doubt | None:
    """Along a parameter that it names, or on a case that was played."""
    if found := outliers(session, exponents.measured):
        case, beyond = found[0].case, found[0].case.T > exponents.horizons[-1]
        message = f"one case has a regret/rate of {found[0].ratio:.3g}, far above the cases that were fitted"
        budget = session.budget.option(max(2.0, 1.5 * LONGEST_RUNS * session.share(case)))
        advice = "" if beyond else "; check longer forms of it against a --bound"
        return message + advice, Lead(case, budget if beyond else None)
    for name in exponents.unvaried:
        fixing = {"K": "give one --K", "Lambda": "give --noiseless"}.get(name, "give --stationary")
        roomy = values_of(session, name, session.plan.domain.T[1])
        widening = session.more_budget() if roomy else "widen --K" if name == "K" else "widen --T"
        shown = GREEK.get(name, name)
        return f"the rate names {shown}, which could not be varied enough; {widening}, or {fixing}", None
    return None


def left_open(session: Session, exponents: Exponents, growths: list[Growth]) -> Doubt | None:
    remedy, by_K = session.more_budget(), exponents.by_K
    if exponents.unmeasured or (by_K and len(by_K.points(session)) < len(all_arms(session.plan.domain))):
        return f"some of the worst cases were not measured in time; {remedy}", None
    if any(growth.points[-1].value < exponents.horizons[-2] for growth in growths if growth.parameter == "T"):
        return f"the longest horizons were not reached; {remedy}", None
    if heading := _steady(session, growths):
        message = (
            f"on one case the regret a round is small but not falling at T = {heading.tally.case.T:,}; "
            "it would outgrow the rate at horizons that this budget could not afford"
        )
        return message, Lead(heading.crossing, session.budget.option(10))
    return None


def _steady(session: Session, growths: list[Growth]) -> Heading | None:
    return (
        next(steady_regrets(session, LOGARITHMS * max(least_constant(growths), 1e-3)), None)
        if growths
        else None
    )


def rerun_steady(session: Session, exponents: Exponents) -> Strand:
    """One run at each of two horizons can look steady by luck."""
    while heading := _steady(session, exponents.growths):
        pair = filter(None, (heading.tally, session.record.shorter_self(heading.tally)))
        unsure = [each.case for each in pair if not each.exact and each.runs < STEADY_RUNS]
        jobs = [
            job for case in unsure if session.affords(case, session.left / 8) for job in session.jobs(case, 3)
        ]
        if not jobs or not all(outcome.complete for outcome in (yield Batch(jobs, "urgent"))):
            return


def remedy(session: Session, growth: Growth) -> str:
    """More budget buys longer horizons, if the domain has them, and smaller errors, if there are any."""
    domain, last = session.plan.domain, growth.points[-1]
    if growth.parameter != "T" or 2 * last.value <= domain.longest(last.case.K):
        return session.more_budget()
    if domain.longest(last.case.K) == domain.T[1] < Domain.T[1]:
        return "widen --T" + f", or {session.more_budget()}" * bool(last.error)
    longest = "no longer run is possible, so write in the logarithms that the rate hides, or give --bound"
    return session.more_budget() if last.error and last.value >= WARMED_UP else longest
