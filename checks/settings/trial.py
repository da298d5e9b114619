"""One run of a learner on a case, kept whole so that every check can read it."""

from dataclasses import dataclass
from functools import cached_property

from checks.settings.setting import Setting
from impl import Environment, LearnerError
from impl.arrays import Floats, Plays
from impl.cases import Case
from theory import Problem
from theory.problem import Feedback


@dataclass(frozen=True)
class Trial:
    setting: Setting
    case: Case
    seed: int
    environment: Environment
    told: Problem
    feedback: Feedback | None  # None if no learner was made
    means: Floats  # these three cover the rounds that were played validly
    losses: Floats
    plays: Plays
    error: LearnerError | None = None  # it raised, or its play was invalid
    used_chance: bool = False  # from `rng`
    other_chance: bool = False
    compiled: bool = False
    construction_seconds: float = 0.0

    @property
    def complete(self) -> bool:
        return len(self.plays) == self.told.T

    @cached_property
    def late_excess(self) -> float:
        """Dynamic regret in the last quarter of the rounds played."""
        start = len(self.plays) * 3 // 4
        return self.setting.excess(self.plays[start:], self.means[start:])

    @cached_property
    def excess(self) -> float:
        """Dynamic regret so far. It only grows, so a run that was cut short understates it."""
        start = len(self.plays) * 3 // 4
        return self.setting.excess(self.plays[:start], self.means[:start]) + self.late_excess
