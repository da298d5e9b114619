"""The claim that regret is of the order of a rate. Its failing verdict, `grows`, is evidence and no proof."""

import math
from dataclasses import asdict, replace
from typing import Any

from checks.cases.domain import Domain
from checks.evidence.growth import WARMED_UP, Growth, Point, fitted
from checks.evidence.verdicts import CheckResult, Counterexample, Fault, Lead
from checks.plan import Plan
from checks.properties.check import Check
from checks.properties.silence import left_out, refuse_if_undefined, why_nothing_was_read
from checks.search.heading import steady_regrets
from checks.search.rates.contest import Ladder, contests
from checks.search.rates.horizons import LONGEST_RUNS, NARROWEST, few_arms
from checks.search.rates.outliers import outliers, rerun_outliers
from checks.search.rates.sideways import all_arms, values_of
from checks.search.rates.surveying import Exponents
from checks.search.session import Session, Steps, Strand
from impl.cases import Case
from theory import InputError
from theory.quantities import GREEK

LOGARITHMS = 3.0  # a regret that is steady must be heading for this many times the constant


class Rate(Check):
    name = "rate"

    def applies(self, plan: Plan) -> bool:
        return plan.claim is not None and plan.claim.rate

    def refuse_if_futile(self, plan: Plan) -> None:
        refuse_if_undefined(plan)
        domain = replace(plan.domain, quadratic_limit=None)
        needed = max(WARMED_UP, NARROWEST * domain.T[0])
        if (longest := domain.longest(few_arms(domain).most_arms)) < needed:
            raise InputError(
                f"a rate is judged on horizons that reach {WARMED_UP:,} and span a factor of {NARROWEST}, "
                f"but T runs from {domain.T[0]:,} to {longest:,}: widen --T, or give a constant with --bound"
            )

    def pursue(self, session: Session) -> list[Strand]:
        assert session.plan.claim is not None
        named = set(session.plan.claim.bound.needs)
        if named & {"R", "G"} and session.plan.domain.setting == "box":  # whose size is √K
            named.add("K")
        self._exponents = Exponents(session, named, each_K="K" not in named)
        return [self._exponents.search()]

    def settle(self, session: Session) -> list[Strand]:
        return [rerun_outliers(session, self._exponents.measured)]

    def reproduce(self, session: Session, saved: Counterexample) -> Steps[CheckResult | None]:
        """Its cases are measured again, with no new search."""
        if "cases" not in saved.fault.details:
            raise InputError("one case says nothing of a rate: give this file to --start, not to --replay")
        details, self._exponents = saved.fault.details, Exponents(session, ())
        ladder, cases = Ladder(details["parameter"], "the saved cases"), map(Case.from_json, details["cases"])
        winners = yield from contests(session, [[case] for case in cases], 0.1)
        ladder.champions = {ladder.value_of(tally): tally for tally in winners if tally}
        self._exponents.ladders.append(ladder)
        yield from self._exponents.sharpen()
        if (growth := ladder.growth(session)) is None:
            return None
        session.record.growths = [growth]
        return _result(growth, _evidence([growth], growth, _constant([growth])), _described(growth))

    def so_far(self, session: Session) -> CheckResult:
        if (worst := session.record.worst) is None:
            return super().so_far(session)
        message = f"no exponent is settled; the worst regret/rate so far is {worst.ratio:.3g}. {worst.case}"
        return CheckResult(self.name, "inconclusive", message, {"constant": worst.ratio})

    def conclude(self, session: Session) -> CheckResult:
        exponents = self._exponents
        session.record.growths = growths = exponents.growths
        in_T = [growth for growth in growths if growth.parameter == "T"]
        if session.record.worst is None:
            return CheckResult(self.name, "inconclusive", why_nothing_was_read(session))
        if not in_T:
            reason = f"a rate needs horizons that span a factor of {NARROWEST}, on which it is defined"
            return CheckResult(
                self.name, "inconclusive", f"{reason}; {session.more_budget()}{left_out(session)}"
            )
        top = max(in_T, key=lambda growth: growth.points[-1].ratio)
        growing = [growth for growth in growths if growth.verdict == "grows"]
        open_ = [
            growth for growth in growths if growth.verdict == "inconclusive" and not _is_covered(growth, top)
        ]
        leading = max(
            growing or open_ or [top], key=lambda each: (each.parameter == "T", each.points[-1].ratio)
        )
        by_K = exponents.by_K.points(session) if exponents.by_K else []
        constant = max(_constant(growths), _worst_played(session), *(point.ratio for point in by_K))
        evidence = _evidence(growths, leading, constant)
        others = [each for each in growths if each.parameter not in ("T", leading.parameter)]
        others = [top] * (leading.parameter != "T") + others
        lines = list(map(_described, [leading, *others]))
        lines.append(f"the constant would have to be at least {constant:.3g}")
        if by_K and not growing:
            evidence["constant_by_K"] = constants = _constants_by_K(session, by_K, top)
            lines[-1] = _for_each_fixed_K(constants, top)
        message = "\n".join(lines) + left_out(session)
        if growing:
            return _result(leading, evidence, message)
        doubt = _uninformative(session, exponents, top) or _untested(session, exponents)
        doubt = doubt or (None if open_ else _left_open(session, exponents, growths))
        if doubt:
            return CheckResult(self.name, "inconclusive", f"{doubt[0]}\n{message}", evidence, lead=doubt[1])
        advice = f"\nThat does not settle it; {_remedy(session, leading)}" * bool(open_)
        return _result(leading, evidence, message + advice)


def _worst_played(session: Session) -> float:
    known = (each for each in session.record.tallies.values() if each.exact or each.runs >= 3)
    return max((each.assured for each in known if each.terms.bound > 0), default=0.0)


def _constants_by_K(session: Session, points: list[Point], top: Growth) -> list[dict[str, float]]:
    """Every case that was played counts, at the next K that was measured."""
    constants, fewer = [], 0.0
    for point in points:
        played = (each for case, each in session.record.tallies.items() if fewer < case.K <= point.value)
        fitted_in_T = (each.ratio for each in top.points if fewer < each.case.K <= point.value)
        ratios = [point.ratio, *fitted_in_T, *(each.assured for each in played if each.terms.bound > 0)]
        constants.append({"K": int(point.value), "constant": max(ratios)})
        fewer = point.value
    return constants


def _for_each_fixed_K(constants: list[dict[str, float]], top: Growth) -> str:
    first, last = constants[0], constants[-1]
    listed = ", ".join(f"{each['constant']:.3g} at K = {each['K']}" for each in constants)
    text = (
        f"the rate leaves out K, so this is for each fixed K, with the growth in T measured on K up to "
        f"{max(point.case.K for point in top.points)}. The constant would have to be at least {listed}"
    )
    if last["K"] > first["K"] and min(first["constant"], last["constant"]) > 0:
        exponent = math.log(last["constant"] / first["constant"], last["K"] / first["K"])
        text += f", which goes as K^{_two(exponent)}"
    return text


def _remedy(session: Session, growth: Growth) -> str:
    """More budget buys longer horizons, if the domain has them, and smaller errors, if there are any."""
    domain, last = session.plan.domain, growth.points[-1]
    if growth.parameter != "T" or 2 * last.value <= domain.longest(last.case.K):
        return session.more_budget()
    if domain.longest(last.case.K) == domain.T[1] < Domain.T[1]:
        return "widen --T" + f", or {session.more_budget()}" * bool(last.error)
    longest = "no longer run is possible, so write in the logarithms that the rate hides, or give --bound"
    return session.more_budget() if last.error and last.value >= WARMED_UP else longest


def _is_covered(growth: Growth, top: Growth) -> bool:
    """Well under a worse kind of case that keeps the rate, and not seen to grow."""
    last = growth.points[-1]
    under = (last.regret + last.spread) / last.rate < top.points[-1].ratio
    return growth.parameter == "T" and under and growth.excess.low <= growth.excess.allowed


Doubt = tuple[str, Lead | None]


def _uninformative(session: Session, exponents: Exponents, top: Growth) -> Doubt | None:
    plan, idle = session.plan, []
    longer = max(min(exponents.horizons[-1], 100_000), NARROWEST * plan.domain.T[0])
    for T in (longer // NARROWEST, longer):
        cases = map(plan.domain.fit, plan.setting.clear_cases(plan.domain.K[0], T)[:5])
        worst = max(
            filter(None, map(plan.terms, cases)), key=lambda each: each.ratio(each.idle), default=None
        )
        idle += [Point(T, top.points[0].case, worst.idle, worst.limit, 0.0, 1)] if worst else []
    if len(idle) == 2 and (slope := fitted(idle)).estimate > slope.allowed:
        return None
    if longer < WARMED_UP:  # a logarithm is still steep there
        return None
    return "a learner that learns nothing would keep this rate too, so that tells nothing", None


def _untested(session: Session, exponents: Exponents) -> Doubt | None:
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


def _left_open(session: Session, exponents: Exponents, growths: list[Growth]) -> Doubt | None:
    remedy, by_K = session.more_budget(), exponents.by_K
    if exponents.unmeasured or (by_K and len(by_K.points(session)) < len(all_arms(session.plan.domain))):
        return f"some of the worst cases were not measured in time; {remedy}", None
    if any(growth.points[-1].value < exponents.horizons[-2] for growth in growths if growth.parameter == "T"):
        return f"the longest horizons were not reached; {remedy}", None
    if heading := next(steady_regrets(session, LOGARITHMS * max(_constant(growths), 1e-3)), None):
        message = (
            f"on one case the regret a round is small but not falling at T = {heading.tally.case.T:,}; "
            "it would outgrow the rate at horizons that this budget could not afford"
        )
        return message, Lead(heading.crossing, session.budget.option(10))
    return None


def _described(growth: Growth) -> str:
    name, (low, high) = GREEK.get(growth.parameter, growth.parameter), growth.interval
    first, last = growth.points[0], growth.points[-1]
    return (
        f"the worst regret goes as {name}^{_two(growth.exponent)} ({_two(low)} to {_two(high)}) among "
        f"{growth.among}; the rate has {_two(growth.claimed)}, and a logarithm may add "
        f"{growth.excess.allowed:.2f}. Regret/rate is {first.ratio:.3g} at {name} = {first.value:,.0f} "
        f"and {last.ratio:.3g} at {last.value:,.0f}"
    )


def _two(exponent: float) -> str:
    return f"{round(exponent, 2) + 0:.2f}"


def _constant(growths: list[Growth]) -> float:
    """The least that would do."""
    return max(point.ratio for growth in growths for point in growth.points)


def _evidence(growths: list[Growth], leading: Growth, constant: float) -> dict[str, Any]:
    def summary(growth: Growth) -> dict[str, Any]:
        return {
            "parameter": growth.parameter,
            "exponent": growth.exponent,
            "interval": list(growth.interval),
            "claimed": growth.claimed,
            "allowance": growth.excess.allowed,
        }

    def in_full(growth: Growth) -> dict[str, Any]:
        points = [
            {**asdict(replace(each, case=None)), "ratio": each.ratio, "case": str(each.case)}  # type: ignore[arg-type]
            for each in growth.points
        ]
        return summary(growth) | {"among": growth.among, "verdict": growth.verdict, "points": points}

    return summary(leading) | {"constant": constant, "exponents": list(map(in_full, growths))}


def _result(leading: Growth, evidence: dict[str, Any], message: str) -> CheckResult:
    if leading.verdict != "grows":
        return CheckResult(Rate.name, leading.verdict, message, evidence)
    details = {"parameter": leading.parameter, "cases": [point.case.to_json() for point in leading.points]}
    found = Counterexample(Fault(Rate.name, message, None, details), leading.points[-1].case, 0)
    return CheckResult(Rate.name, "grows", message, evidence, found)
