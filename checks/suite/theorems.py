"""The claims that `pytest checks` tests on regret, and the kinds of case that each is about."""

from typing import NamedTuple

import theory
from checks.plan import Plan
from checks.question import EXPECTED
from checks.suite.soundness import own_plan
from impl import CONVEX_LEARNERS, LEARNERS
from theory.convex_statements.ogd_curved import CURVED
from theory.problem import SET_NAMES
from theory.worst_seen import WorstSeen, key_of, worst_seen

CURVATURE = 0.5  # for a learner that needs some
# Its bound exceeds T on every case with a switch that the checker can hold. A test keeps that true.
OUT_OF_REACH = {"glr-klucb": "switching"}


class OwnClaim(NamedTuple):
    """One form of a built-in learner's theorem, in one setting."""

    learner: str
    form: str = EXPECTED
    setting: str = "arms"

    def __str__(self) -> str:
        return f"{self.learner}-{self.form}" + f"-{self.setting}" * (self.setting != "arms")

    @property
    def bound(self) -> theory.Bound:
        return (LEARNERS | CONVEX_LEARNERS)[self.learner].bound

    @property
    def key(self) -> str:
        return key_of(self.bound, self.form, self.setting)

    @property
    def record(self) -> WorstSeen | None:
        return worst_seen(self.bound, self.form, self.setting)

    def plan(self) -> Plan:
        curved = CURVED in self.bound.conditions
        return own_plan(self.learner, self.form, self.setting, CURVATURE * curved)


# A form that holds on every path is a certificate, and is checked on every run.
CLAIMS = [
    *(OwnClaim(name) for name, learner in LEARNERS.items() if not learner.bound.rate_only),
    *(
        OwnClaim(name, form.name)
        for name, learner in LEARNERS.items()
        for form in learner.bound.sharper.values()
        if not (form.every_path or form.rate)
    ),
    *(OwnClaim(name, EXPECTED, setting) for name in CONVEX_LEARNERS for setting in SET_NAMES),
]


def shapes_of(plan: Plan) -> list[str]:
    """Its theorem is about the changes that its rate counts; against a fixed comparator, about all."""
    theorem = plan.question.theorem
    assert theorem is not None and plan.claim is not None
    if plan.domain.stationary:
        return ["stationary"]
    named = theorem.needs(*(form.rate for form in theorem.forms))
    counted = [shape for shape, name in (("switching", "Gamma"), ("drifting", "V")) if name in named]
    return counted if counted and plan.claim.kind.moving else ["stationary", "switching", "drifting"]


def reachable_shapes(plan: Plan) -> list[str]:
    """A quadratic learner cannot reach the horizons at which a bound says anything of drift."""
    theorem = plan.question.theorem
    assert theorem is not None
    beyond = "drifting" if theorem.quadratic else OUT_OF_REACH.get(theorem.id)
    return [shape for shape in shapes_of(plan) if shape != beyond]
