"""The claim that regret is of the order of a rate. Its failing verdict, `grows`, is evidence and no proof."""

from dataclasses import asdict, replace
from typing import Any

from checks.evidence.growth import Growth, Point, fitted
from checks.evidence.verdicts import CheckResult, Counterexample, Fault, Lead
from checks.plan import Plan
from checks.properties.check import Check
from checks.search.heading import steady_regrets
from checks.search.rates.contest import Ladder, contests
from checks.search.rates.horizons import NARROWEST
from checks.search.rates.surveying import Exponents
from checks.search.session import Session, Steps, Strand
from impl.cases import Case
from theory.quantities import GREEK

LOGARITHMS = 3.0  # a regret that is steady must be heading for this many times the constant


class Rate(Check):
    name = "rate"

    def applies(self, plan: Plan) -> bool:
        return plan.claim is not None and plan.claim.rate

    def pursue(self, session: Session) -> list[Strand]:
        assert session.plan.claim is not None
        self._exponents = Exponents(session, session.plan.claim.bound.needs)
        return [self._exponents.search()]

    def reproduce(self, session: Session, saved: Counterexample) -> Steps[CheckResult | None]:
        """Its cases are measured again, with no new search."""
        details, self._exponents = saved.fault.details, Exponents(session, ())
        ladder, cases = Ladder(details["parameter"], "the saved cases"), map(Case.from_json, details["cases"])
        winners = yield from contests(session, [[case] for case in cases], 0.1)
        ladder.champions = {ladder.value_of(tally): tally for tally in winners if tally}
        self._exponents.ladders.append(ladder)
        yield from self._exponents.sharpen()
        if (growth := ladder.growth(session)) is None:
            return None
        session.record.growths = [growth]
        return _result(growth, _evidence([growth], growth), _described(growth))

    def so_far(self, session: Session) -> CheckResult:
        if (worst := session.record.worst) is None:
            return super().so_far(session)
        message = f"no exponent is settled; the worst regret/rate so far is {worst.ratio:.3g}. {worst.case}"
        return CheckResult(self.name, "inconclusive", message, {"constant": worst.ratio})

    def conclude(self, session: Session) -> CheckResult:
        exponents, remedy = self._exponents, session.record.remedy()
        session.record.growths = growths = exponents.growths
        in_T = [growth for growth in growths if growth.parameter == "T"]
        if not in_T:
            reason = f"a rate needs horizons that span a factor of {NARROWEST}, on which it is defined"
            return CheckResult(self.name, "inconclusive", f"{reason}; widen --T, or {remedy}")
        top = max(in_T, key=lambda growth: growth.points[-1].ratio)
        growing = [growth for growth in growths if growth.verdict == "grows"]
        open_ = [
            growth for growth in growths if growth.verdict == "inconclusive" and not _is_covered(growth, top)
        ]
        leading = max(
            growing or open_ or [top], key=lambda each: (each.parameter == "T", each.points[-1].ratio)
        )
        evidence = _evidence(growths, leading)
        others = [each for each in growths if each.parameter not in ("T", leading.parameter)]
        others = [top] * (leading.parameter != "T") + others
        lines = list(map(_described, [leading, *others]))
        lines.append(f"the constant would have to be at least {_constant(growths):.3g}")
        if exponents.unvaried:
            names = " and ".join(GREEK.get(name, name) for name in exponents.unvaried)
            lines.append(f"{names} could not be varied enough")
        message = "\n".join(lines)
        if leading.verdict == "holds" and (doubt := _doubt(session, exponents, growths, top)):
            return CheckResult(self.name, "inconclusive", f"{doubt[0]}\n{message}", evidence, lead=doubt[1])
        return _result(
            leading, evidence, message + f"\nThat does not settle it; {remedy}" * bool(open_ and not growing)
        )


def _is_covered(growth: Growth, top: Growth) -> bool:
    """Well under a worse kind of case that keeps the rate, and not seen to grow."""
    last = growth.points[-1]
    under = (last.regret + last.spread) / last.rate < top.points[-1].ratio
    return growth.parameter == "T" and under and growth.excess.low <= growth.excess.allowed


def _doubt(
    session: Session, exponents: Exponents, growths: list[Growth], top: Growth
) -> tuple[str, Lead | None] | None:
    plan, remedy = session.plan, session.record.remedy()
    if exponents.unmeasured:
        return f"some of the worst cases were not measured in time; {remedy}", None
    if any(growth.points[-1].value < exponents.horizons[-2] for growth in growths if growth.parameter == "T"):
        return f"the longest horizons were not reached; {remedy}", None
    if heading := next(steady_regrets(session, LOGARITHMS * max(_constant(growths), 1e-3)), None):
        message = (
            f"on one case the regret a round is small but not falling at T = {heading.tally.case.T:,}; "
            "it would outgrow the rate at horizons that this budget could not afford"
        )
        return message, Lead(heading.crossing, session.budget.option(10))
    idle = []
    for T in (min(exponents.horizons[-1], 100_000) // NARROWEST, min(exponents.horizons[-1], 100_000)):
        cases = map(plan.domain.fit, plan.setting.clear_cases(plan.domain.K[0], T)[:5])
        worst = max(
            filter(None, map(plan.terms, cases)), key=lambda each: each.ratio(each.idle), default=None
        )
        idle += [Point(T, top.points[0].case, worst.idle, worst.limit, 0.0, 1)] if worst else []
    if len(idle) < 2 or (slope := fitted(idle)).estimate <= slope.allowed:
        return "a learner that learns nothing would keep this rate too, so that tells nothing", None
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


def _evidence(growths: list[Growth], leading: Growth) -> dict[str, Any]:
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

    return summary(leading) | {"constant": _constant(growths), "exponents": list(map(in_full, growths))}


def _result(leading: Growth, evidence: dict[str, Any], message: str) -> CheckResult:
    if leading.verdict != "grows":
        return CheckResult(Rate.name, leading.verdict, message, evidence)
    details = {"parameter": leading.parameter, "cases": [point.case.to_json() for point in leading.points]}
    found = Counterexample(Fault(Rate.name, message, None, details), leading.points[-1].case, 0)
    return CheckResult(Rate.name, "grows", message, evidence, found)
