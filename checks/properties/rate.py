"""The claim that regret is of the order of a rate. Its failing verdict, `grows`, is evidence and no proof."""

from dataclasses import replace
from typing import Any

from checks.evidence.growth import WARMED_UP, Growth, least_constant
from checks.evidence.verdicts import CheckResult, Counterexample, Fault
from checks.plan import Plan
from checks.properties.check import Check
from checks.properties.rate_doubts import left_open, remedy, rerun_steady, uninformative, untested
from checks.properties.rate_wording import constants_by_K, described, evidence_of, for_each_fixed_K
from checks.properties.silence import left_out, refuse_if_undefined, why_nothing_was_read
from checks.search.rates.contest import Ladder, contests
from checks.search.rates.horizons import NARROWEST, few_arms
from checks.search.rates.outliers import outliers, rerun_outliers
from checks.search.rates.surveying import Exponents
from checks.search.session import Session, Steps, Strand
from impl.cases import Case
from theory import InputError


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
        return [rerun_outliers(session, self._exponents.measured), rerun_steady(session, self._exponents)]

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
        return _result(growth, evidence_of([growth], growth, least_constant([growth])), described(growth))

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
        constant = max(least_constant(growths), _worst_played(session), *(point.ratio for point in by_K))
        evidence = evidence_of(growths, leading, constant)
        others = [each for each in growths if each.parameter not in ("T", leading.parameter)]
        others = [top] * (leading.parameter != "T") + others
        lines = list(map(described, [leading, *others]))
        lines.append(f"the constant would have to be at least {constant:.3g}")
        if by_K and not growing and not outliers(session, exponents.measured):
            evidence["constant_by_K"] = constants = constants_by_K(session, by_K, top)
            lines[-1] = for_each_fixed_K(constants, top)
        message = "\n".join(lines) + left_out(session)
        if growing:
            return _result(leading, evidence, message)
        doubt = uninformative(session, top) or untested(session, exponents)
        doubt = doubt or (None if open_ else left_open(session, exponents, growths))
        if doubt:
            return CheckResult(self.name, "inconclusive", f"{doubt[0]}\n{message}", evidence, lead=doubt[1])
        advice = f"\nThat does not settle it; {remedy(session, leading)}" * bool(open_)
        return _result(leading, evidence, message + advice)


def _worst_played(session: Session) -> float:
    known = (each for each in session.record.tallies.values() if each.exact or each.runs >= 3)
    return max((each.assured for each in known if each.terms.bound > 0), default=0.0)


def _is_covered(growth: Growth, top: Growth) -> bool:
    """Well under a worse kind of case that keeps the rate, and not seen to grow."""
    last = growth.points[-1]
    under = (last.regret + last.spread) / last.rate < top.points[-1].ratio
    return growth.parameter == "T" and under and growth.excess.low <= growth.excess.allowed


def _result(leading: Growth, evidence: dict[str, Any], message: str) -> CheckResult:
    if leading.verdict != "grows":
        return CheckResult(Rate.name, leading.verdict, message, evidence)
    details = {"parameter": leading.parameter, "cases": [point.case.to_json() for point in leading.points]}
    found = Counterexample(Fault(Rate.name, message, None, details), leading.points[-1].case, 0)
    return CheckResult(Rate.name, "grows", message, evidence, found)
