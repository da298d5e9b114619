"""Every play is one that the setting allows."""

from checks.evidence.verdicts import Fault
from checks.plan import Plan
from checks.properties.check import Check
from checks.search import surveying
from checks.search.session import Session, Strand
from checks.settings.trial import Trial
from impl import InvalidPlay


class ValidPlays(Check):
    name = "valid-plays"
    invariant = True

    def inspect(self, trial: Trial, plan: Plan, alpha: float) -> Fault | float | None:
        if isinstance(trial.error, InvalidPlay):
            return Fault(self.name, str(trial.error), trial.error.round)
        return 0.0 if len(trial.plays) else None

    def pursue(self, session: Session) -> list[Strand]:
        return [surveying.starts(session), surveying.survey(session)]
