"""The learner neither hangs nor kills its process. Only the pool can see it fail."""

from checks.evidence.verdicts import Fault
from checks.plan import Plan
from checks.properties.check import Check
from checks.search.session import Session
from checks.settings.trial import Trial


class Responds(Check):
    name = "responds"
    invariant = True

    def inspect(self, trial: Trial, plan: Plan, alpha: float) -> Fault | float | None:
        return 0.0 if len(trial.plays) else None

    def polish(self, session: Session, shrinking: bool) -> None:
        """Each smaller case would cost a worker."""
