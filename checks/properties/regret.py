"""The claim about regret. `holds` takes cases that could have failed, and no lead left open."""

from typing import Any

from checks.claims.place import Place
from checks.evidence.tally import Tally
from checks.evidence.verdicts import CheckResult, Counterexample
from checks.plan import Plan
from checks.properties.check import Check
from checks.properties.regret_doubts import lack, open_heading, open_suspect
from checks.properties.silence import left_out, refuse_if_undefined, why_nothing_was_read
from checks.search import informing, polishing
from checks.search.attacks import attack
from checks.search.confirming import confirm, follow_suspects
from checks.search.heading import settle_headings
from checks.search.leaping import leap
from checks.search.race import Race
from checks.search.session import Batch, Session, Steps, Strand

SETTLING, RESTING = 0.82, 0.92  # from these shares of the budget on: suspects only; nothing new at all
REPLAYED_RUNS = 50


class Regret(Check):
    name = "regret"

    def applies(self, plan: Plan) -> bool:
        return plan.claim is not None and not plan.claim.rate

    def refuse_if_futile(self, plan: Plan) -> None:
        refuse_if_undefined(plan)

    def pursue(self, session: Session) -> list[Strand]:
        record, race = session.record, Race(session)

        def go_on() -> bool:
            until = SETTLING if record.suspects else RESTING
            return self.name not in record.counterexamples and session.budget.spent < until

        def racing() -> Strand:
            yield from race.run(go_on)
            while (worst := record.worst) and _unsure(session, worst):
                yield Batch(session.jobs(worst.case, 2))

        return [
            racing(),
            follow_suspects(session),
            attack(session),
            informing.inform(session),
            leap(session, race),
            settle_headings(session),
        ]

    def settle(self, session: Session) -> list[Strand]:
        return [follow_suspects(session)] if session.record.suspects else []

    def reproduce(self, session: Session, saved: Counterexample) -> Steps[CheckResult | None]:
        """Confirmed anew, on fresh seeds; and where one run can refute, on the saved one."""
        runs = max(REPLAYED_RUNS, 3 * saved.fault.details.get("seeds", 0))
        runs = 1 if session.plan.claim and session.plan.claim.sense.sure else runs
        yield Batch([session.job(saved.case, saved.seed)], "urgent")
        tally, place = session.record.tallies.get(saved.case), saved.fault.details.get("place")
        if tally and not tally.exact and not tally.sense.sure:
            del session.record.tallies[saved.case]  # the worst of many runs must not be counted again
            session.record.suspects.clear()
        chosen = {"place": Place(**place)} if place and tally and tally.scouted else {}
        if tally and tally.sense.sure and (found := (yield from confirm(session, tally))):
            session.record.refute(found)
            return None
        while True:
            outcomes = yield Batch(session.jobs(saved.case, 4, **chosen), "urgent")
            if (tally := session.record.tallies.get(saved.case)) is None:
                silent = CheckResult(self.name, "inconclusive", f"the claim says nothing of it. {saved.case}")
                return silent if outcomes[0].complete else None
            if found := (yield from confirm(session, tally)):
                session.record.refute(found)
                return None
            if not tally.suspect and (tally.exact or tally.runs >= runs):
                return CheckResult(
                    self.name, "holds", f"no fault: regret/bound is {tally.ratio:.3g}. {saved.case}"
                )

    def polish(self, session: Session, shrinking: bool) -> None:
        if shrinking:
            polishing.polish(session)
        polishing.measure_growth(session)

    def so_far(self, session: Session) -> CheckResult:
        if (worst := session.record.worst) is None:
            return super().so_far(session)
        evidence = _evidence(session, worst)
        if lead := open_suspect(session):
            return CheckResult(self.name, "inconclusive", lead[0], evidence, lead=lead[1])
        message = f"worst regret/bound {worst.ratio:.3g} so far, over {evidence['cases']:,} cases"
        return CheckResult(self.name, "inconclusive", f"{message}. {worst.case}", evidence)

    def conclude(self, session: Session) -> CheckResult:
        record, setting = session.record, session.plan.setting
        if (worst := record.worst) is None:
            return CheckResult(self.name, "inconclusive", why_nothing_was_read(session))
        evidence = _evidence(session, worst)
        if lead := open_suspect(session) or open_heading(session):
            return CheckResult(self.name, "inconclusive", lead[0], evidence, lead=lead[1])
        if missing := lack(session, evidence):
            return CheckResult(self.name, "inconclusive", missing, evidence)
        message = (
            f"worst regret/bound {worst.ratio:.3g} over {evidence['cases']:,} cases with K up to "
            f"{evidence['most_arms']} and T up to {evidence['longest']:,}; "
            f"in {evidence['informative_cases']:,} of them {setting.idle} would have twice the bound or more"
        )
        if informing.is_about_tracking(session.plan):
            message += f", and in {evidence['tracking_cases']:,} the best fixed {setting.play} would fail"
        return CheckResult(self.name, "holds", message + left_out(session), evidence)


def _unsure(session: Session, worst: Tally) -> bool:
    """The worst ratio that is reported should not be a lucky run's."""
    wanted = not (worst.exact or worst.suspect or session.record.counterexamples) and worst.runs < 20
    return wanted and session.affords(worst.case, session.left / 4)


def _evidence(session: Session, worst: Tally) -> dict[str, Any]:
    record = session.record
    informative = [tally for tally in record.tallies.values() if tally.terms.informative]
    closest = max(informative, key=lambda tally: tally.assured, default=None)
    return {
        "cases": len(record.tallies),
        "informative_cases": len(informative),
        "tracking_cases": informing.tracking_cases(record),
        "worst_ratio": worst.ratio,
        "worst_informative_ratio": closest and closest.ratio,
        "worst_case": str(worst.case),
        "worst_case_seeds": worst.runs,
        "runs": record.coverage["regret"].runs,
        "rounds": record.coverage["regret"].rounds,
        "longest": record.coverage["regret"].longest,
        "most_arms": max(case.K for case in record.tallies),
    }
