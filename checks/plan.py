"""The claim and the domain that a question comes to, for one learner."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from checks.cases.domain import Domain
from checks.claims import plain, quantities
from checks.claims.claim import Claim
from checks.claims.place import Place, Reading
from checks.claims.reading import Reader
from checks.claims.terms import Terms
from checks.question import Question
from checks.reference import algorithm_named, option_values
from checks.settings import SETTINGS, Setting
from checks.settings.trial import Trial
from checks.shipping import packed
from impl import Environment, load_factory
from impl.cases import Case
from impl.cases.case import sample
from theory import InputError, Problem
from theory.problem import Feedback

if TYPE_CHECKING:
    from impl.algorithm import Algorithm

QUADRATIC_LIMIT = 5e7  # K·T² in a search: a fraction of a second a run


@dataclass(frozen=True)
class Plan:
    question: Question
    builtin: "Algorithm | None" = None  # the learner itself, when it is built in

    def __reduce__(self) -> tuple[Any, ...]:
        """Without what is cached. A bound or a reference that is a function travels as a learner does."""
        if callable(self.question.bound):
            return _unpacked, (packed(self.question, "bound", "function"), self.builtin)
        if callable(self.question.implements):
            return _unpacked, (packed(self.question, "reference"), self.builtin)
        return Plan, (self.question, self.builtin)

    @cached_property
    def setting(self) -> Setting:
        return SETTINGS[self.question.setting](self.question.curvature)

    @cached_property
    def algorithm(self) -> "Algorithm | None":
        """The algorithm that the learner is said to be, whose certificates then apply."""
        if self.question.implements:
            return algorithm_named(self.question.implements)
        return self.builtin if self.builtin and self.builtin.bound is self.question.theorem else None

    def own_reference(self, problem: Problem, rng: np.random.Generator) -> Any:
        """The factory that the user gave as the reference, with its options."""
        return self._own_factory(problem, rng, **option_values(self.question.option, problem))

    @cached_property
    def _own_factory(self) -> Callable[..., Any]:
        given = self.question.implements
        assert given is not None
        return load_factory(given) if isinstance(given, str) else given

    @cached_property
    def claim(self) -> Claim | None:
        return self.question.regret_claim()

    @cached_property
    def domain(self) -> Domain:
        question, theorem = self.question, self.question.guarantee or self.question.theorem
        stationary = question.stationary or bool(self.claim and theorem and theorem.stationary)
        estimates = self.algorithm is not None and not (self.claim and self.claim.rate)
        domain = Domain(
            question.K, question.T, question.noiseless, stationary, estimates, None, question.binary
        )
        domain = replace(domain, setting=question.setting, curvature=question.curvature)
        if question.drifting or question.switching:
            T = max(2, domain.T[0]), domain.T[1]
            domain = replace(domain, T=T, drifting=question.drifting, switching=question.switching)
        quadratic = any(known and known.quadratic_limit for known in (self.builtin, self.algorithm))
        return replace(domain, quadratic_limit=QUADRATIC_LIMIT) if quadratic else domain

    def terms(
        self, case: Case, feedback: Feedback | None = "full", environment: Environment | None = None
    ) -> Terms | None:
        """None where the claim is silent. A bound that depends on the run is that of the idle play."""
        if self.claim is None or self.domain.excludes(case):
            return None
        environment, setting, feedback = environment or case.environment(), self.setting, feedback or "full"
        told = case.told(environment.problem)
        if self.claim.plain:
            rounding = self.question.tolerance * setting.rounding(feedback, environment)
            return plain.terms(self.claim, setting, environment, told, rounding)
        tables = (*sample(environment, 0), setting.idle_plays(feedback, case.T, case.K))
        return self._reader(Trial(setting, case, 0, environment, told, feedback, *tables)).terms()

    def is_outside(self, case: Case, environment: Environment, told: Problem | None = None) -> bool:
        """Of the domain, or of the claim's stated conditions. `told` stands in for the case's parameters."""
        if self.domain.excludes(case):
            return True
        if self.claim is None:
            return False
        truth = quantities.measure(self.claim.bound.needs, environment) | (told.known() if told else {})
        return self.claim.bound.unmet(
            {**truth, **self.claim.given}, (told or case.told(environment.problem)).known()
        )

    def read(self, trial: Trial, terms: Terms | None, place: Place | None) -> Reading | None:
        """`terms` are the case's own."""
        if self.claim is None or not len(trial.plays) or self.domain.excludes(trial.case):
            return None
        if self.claim.plain:
            return plain.read(self.claim, trial, terms) if terms else None
        if not trial.complete or (reading := self._reader(trial).read(place)) is None:
            return None
        own = reading.terms
        return replace(reading, terms=terms.with_bound(own.bound, own.slack, own.least)) if terms else reading

    def _reader(self, trial: Trial) -> Reader:
        assert self.claim is not None
        return Reader(
            self.claim,
            trial,
            self.question.tolerance * self.setting.slack(trial.feedback or "full", trial.told.K),
        )

    def check_feedback(self, feedback: Feedback) -> None:
        theorem = self.question.theorem
        # A bandit learner may try for a full-information guarantee; the other way round it would cheat.
        if theorem and theorem.feedback != feedback and (self.algorithm or feedback == "full"):
            kinds = {"full": "full-information learners, with predict()", "bandit": "bandits, with select()"}
            raise InputError(f"{theorem.id} is about {kinds[theorem.feedback]}, and this learner is not one")


def _unpacked(question: bytes, builtin: "Algorithm | None") -> Plan:
    return Plan(pickle.loads(question), builtin)
