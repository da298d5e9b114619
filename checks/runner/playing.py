"""Playing one job, in this process."""

import copy
import time
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from checks.cases.ambushes import AmbushedBandit, AmbushedPredictor
from checks.claims.terms import Terms
from checks.evidence.case_log import Cause, Skip
from checks.plan import Plan
from checks.runner.chance import Tripwire
from checks.runner.job import Inspector, Job, Outcome
from checks.settings import SETTINGS, Setting
from checks.settings.trial import Trial
from impl import Environment, LearnerError
from impl.cases import Case
from impl.cases.case import sample
from impl.execution.calls import IDLE
from impl.python_loop import SIMPLEX_TOLERANCE, Compiled, Factory, raised
from theory import InputError, Problem
from theory.errors import WrongSetting, message_of
from theory.problem import Feedback

FIRST_CHUNK, PYTHON_CHUNK, COMPILED_CHUNK = 128, 1024, 32_768  # rounds between looks at the clock


class Declined(Exception):
    """The learner refused the problem with an InputError: it lies past the learner's stated limit."""


def run_trial(
    factory: Factory,
    job: Job,
    setting: Setting | None = None,
    *,
    environment: Environment | None = None,
    tolerance: float = SIMPLEX_TOLERANCE,
    on_round: Callable[[int], None] = lambda number: None,
    cancelled: Callable[[], bool] = bool,
    watchful: bool = False,
) -> Trial:
    """`on_round` hears 0 for the construction, and IDLE at the end.

    Chance from outside `rng` is looked for where there is no noise, or if `watchful`.
    """
    setting = setting or SETTINGS[job.case.setting](job.case.curvature)
    environment = environment or job.case.environment()
    told = job.told or job.case.told(environment.problem)
    means, losses = sample(environment, job.seed)
    tripwire, started = (
        Tripwire(job.seed, others_too=watchful or not environment.problem.Lambda),
        time.perf_counter(),
    )
    learner, feedback, plays, error = None, None, np.empty(0, dtype=np.int64), None
    played, constructed = 0, started
    try:
        on_round(0)
        learner = _construct(factory, told, tripwire.rng)
        constructed, feedback = time.perf_counter(), setting.feedback(learner)
        plays = setting.empty_plays(feedback, job.length, told.K)
        if job.ambush is not None:
            kind = AmbushedBandit if feedback == "bandit" else AmbushedPredictor
            learner, means = kind(learner, job.ambush, losses, setting.curvature), losses
        size, most = (COMPILED_CHUNK,) * 2 if isinstance(learner, Compiled) else (FIRST_CHUNK, PYTHON_CHUNK)
        review = job.length // 16
        while played < job.length and not cancelled() and time.perf_counter() - constructed < job.seconds:
            if played in job.pauses and job.meanwhile:
                on_round(played + 1)
                learner = _through(job.meanwhile, learner, played + 1)
            rows = slice(played, min(played + size, job.length, *(t for t in job.pauses if t > played)))
            on_round(played + 1)
            setting.advance(learner, losses[rows], plays[rows], played + 1, on_round, tolerance)
            played, size = rows.stop, min(2 * size, most)
            if job.drop_below and played >= review:
                recent, review = slice(played // 2, played), 2 * played
                if setting.excess(plays[recent], means[recent]) < job.drop_below * played / 2:
                    break
    except LearnerError as failure:
        played, error = max(0, failure.round - 1), failure
    finally:
        on_round(IDLE)
    rounds = means[:played], losses[:played], plays[:played]
    chance = tripwire.tripped, tripwire.tripped_elsewhere()
    manner = isinstance(learner, Compiled), constructed - started
    return Trial(setting, job.case, job.seed, environment, told, feedback, *rounds, error, *chance, *manner)


def _construct(factory: Factory, told: Problem, rng: np.random.Generator) -> Any:
    try:
        return factory(copy.copy(told), rng)
    except WrongSetting:
        raise
    except InputError as error:
        raise Declined(message_of(error)) from error
    except (Exception, SystemExit) as error:
        raise raised(0, error) from error


def _through(change: Callable[[Any], Any], learner: Any, round_number: int) -> Any:
    try:
        return change(learner)
    except (Exception, SystemExit) as error:
        raise raised(round_number, error) from error


class Player:
    """Plays jobs with one learner, and puts each trial through every inspector."""

    def __init__(self, factory: Factory, plan: Plan, inspectors: Sequence[Inspector]) -> None:
        self.factory, self.plan, self.inspectors = factory, plan, inspectors
        self._environment = lru_cache(maxsize=2)(Case.environment)
        self._terms = lru_cache(maxsize=64)(self._measure_terms)

    def play(self, job: Job, **hooks: Any) -> Outcome:
        try:
            return self._play(job, **hooks)
        except Declined as refusal:
            return Outcome(skipped=self._unless_outside(job, Skip(Cause.DECLINED, str(refusal))))
        except MemoryError as error:
            return Outcome(skipped=Skip(Cause.MEMORY, message_of(error)))

    def _play(self, job: Job, **hooks: Any) -> Outcome:
        started, plan = time.perf_counter(), self.plan
        environment, tolerance = self._environment(job.case), plan.question.tolerance
        trial = run_trial(
            self.factory, job, plan.setting, environment=environment, tolerance=tolerance, **hooks
        )
        outcome = Outcome(len(trial.plays), trial.complete, trial.feedback, trial.compiled)
        outcome.used_chance, outcome.other_chance = trial.used_chance, trial.other_chance
        if trial.feedback is not None:
            plan.check_feedback(trial.feedback)
        if job.faithful:
            found = ((each.name, each.inspect(trial, plan, job.alpha)) for each in self.inspectors)
            outcome.inspections = {name: inspection for name, inspection in found if inspection is not None}
            outcome.reading = plan.read(trial, self._terms(job.case, trial.feedback), job.place)
            outcome.problem, outcome.noisy = environment.problem, environment.problem.Lambda != 0
        outcome.extract = job.extract(trial) if job.extract else None
        outcome.skipped = self._skip(job, trial, outcome)
        outcome.construction_seconds = trial.construction_seconds
        outcome.seconds = time.perf_counter() - started
        return outcome

    def _skip(self, job: Job, trial: Trial, outcome: Outcome) -> Skip | None:
        if job.meanwhile is not None:  # what goes wrong then is for the check that interfered to say
            return None
        if trial.error is not None:
            cause = Cause.MEMORY if isinstance(trial.error.__cause__, MemoryError) else Cause.FAULT
            return self._unless_outside(job, Skip(cause, str(trial.error)))
        if outcome.played < job.length and not job.drop_below:
            return Skip(Cause.TOO_LONG)
        if self.plan.claim and job.faithful and trial.complete and outcome.reading is None:
            return self._unless_outside(job, Skip(Cause.UNDEFINED))
        return None

    def _unless_outside(self, job: Job, skip: Skip) -> Skip:
        outside = self.plan.is_outside(job.case, self._environment(job.case), job.told)
        return Skip(Cause.CONDITION) if outside else skip

    def _measure_terms(self, case: Case, feedback: Feedback | None) -> Terms | None:
        return self.plan.terms(case, feedback, self._environment(case))
