"""What is sent to a worker, and what comes back."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, Protocol

from checks.cases.ambushes import Ambush
from checks.claims.place import Place, Reading
from checks.evidence.case_log import Skip
from checks.evidence.verdicts import Fault
from checks.plan import Plan
from checks.settings.trial import Trial
from impl.cases import Case
from theory import Problem
from theory.problem import Feedback

PLAYS = attrgetter("plays")  # an `extract`


@dataclass(frozen=True)
class Job:
    case: Case
    seed: int  # fixes both the noise and the learner's chance
    alpha: float = 0.0  # the chance of a false alarm that a check of this one run may take
    rounds: int | None = None  # stop after so many
    seconds: float = math.inf  # or after so long
    drop_below: float = 0.0  # or once the regret a round has fallen under this
    told: Problem | None = None  # in place of the case's own parameters
    ambush: Ambush | None = None  # in place of the case's own losses
    place: Place | None = None  # where to read the claim, in place of this run's worst
    pauses: tuple[int, ...] = ()  # rounds after which the learner is passed through `meanwhile`
    meanwhile: Callable[[Any], Any] | None = None
    extract: Callable[[Trial], Any] | None = None  # what to send back, besides the outcome's usual fields

    @property
    def length(self) -> int:
        return min(self.case.T, self.rounds or self.case.T)

    @property
    def faithful(self) -> bool:
        """Its case and seed alone would repeat it, so a fault in it is a counterexample."""
        return self.told is None and self.ambush is None and self.meanwhile is None


@dataclass
class Outcome:
    played: int = 0
    complete: bool = False
    feedback: Feedback | None = None
    compiled: bool = False
    used_chance: bool = False  # the learner's `rng`; the case's noise is `noisy`
    other_chance: bool = False  # a source besides `rng`
    noisy: bool = False
    inspections: dict[str, Fault | float] = field(default_factory=dict)  # by check; a number is a closeness
    problem: Problem | None = None  # the case's true parameters
    reading: Reading | None = None
    extract: Any = None
    skipped: Skip | None = None
    construction_seconds: float = 0.0
    seconds: float = 0.0

    @property
    def may_vary(self) -> bool:
        """Another run of its case could go otherwise."""
        return self.used_chance or self.other_chance or self.noisy


class Inspector(Protocol):
    name: str

    def inspect(self, trial: Trial, plan: Plan, alpha: float) -> Fault | float | None:
        """A fault; or how near the run came to one, which is at 1; or None if it says nothing."""
