"""The learner does not raise."""

import traceback

from checks.evidence.verdicts import Fault
from checks.plan import Plan
from checks.properties.check import Check
from checks.runner import playing
from checks.settings.trial import Trial
from impl import InvalidPlay, python_loop


class NoException(Check):
    name = "no-exception"
    invariant = True

    def inspect(self, trial: Trial, plan: Plan, alpha: float) -> Fault | float | None:
        error = trial.error
        if error is None or isinstance(error, InvalidPlay):
            return 0.0 if len(trial.plays) else None
        if isinstance(error.__cause__, MemoryError):  # the other workers may have taken it; the case is lost
            return None
        shown = traceback.TracebackException.from_exception(error.__cause__ or error)
        harness = (playing.__file__, python_loop.__file__)
        shown.stack[:] = [frame for frame in shown.stack if frame.filename not in harness]
        return Fault(self.name, str(error), error.round, {"traceback": "".join(shown.format())})
