"""What the rest of the checker needs to know about a setting."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from checks.cases.ambushes import Ambush
from checks.cases.domain import Domain
from checks.cases.stretching import Stretch
from impl import Environment
from impl.arrays import Floats, Plays
from impl.cases import Case
from theory.problem import Feedback


class Comparators(NamedTuple):
    """Total mean losses."""

    each_round: float  # of each round's best play
    fixed: float  # of the best fixed play
    idle: float  # of the play that learns nothing


Cost = Callable[[Floats], Floats]  # a table of n rounds -> what each of M comparators loses in each, M × n


class Setting(Protocol):
    @property
    def play(self) -> str:
        """What a fixed comparator is called."""

    @property
    def idle(self) -> str:
        """And the play that learns nothing."""

    @property
    def curvature(self) -> float: ...

    @property
    def meaningless(self) -> frozenset[str]:
        """Symbols of the claim language."""

    @property
    def reaches(self) -> Sequence[float]:
        """The shares of its way that a moving comparator may go, from the best fixed one."""

    @property
    def probes(self) -> tuple[Case, Case]:
        """Two short cases, for runs that are compared with each other."""

    @property
    def stretches(self) -> Sequence[Stretch]: ...

    @property
    def narrowings(self) -> Sequence[Stretch]:
        """The stretches that keep a case as hard to learn."""

    @property
    def ambushes(self) -> Sequence[Ambush]: ...

    def feedback(self, learner: Any) -> Feedback: ...

    def empty_plays(self, feedback: Feedback, T: int, K: int) -> Plays: ...

    def advance(
        self,
        learner: Any,
        losses: Floats,
        plays: Plays,
        first: int,
        on_round: Callable[[int], None],
        tolerance: float,
    ) -> None:
        """Play some rounds into `plays`. Raises LearnerError, which is an InvalidPlay for a bad play."""

    def comparators(self, environment: Environment) -> Comparators: ...

    def excess(self, plays: Plays, means: Floats) -> float:
        """The plays' mean loss, less that of each round's best play."""

    def incurred(self, plays: Plays, table: Floats) -> Floats:
        """Each round's loss. A comparator is a play for each round, and is scored in the same way."""

    def rivals(self, table: Floats) -> Cost:
        """A few fixed comparators, among which the best one on any stretch of rounds nearly is."""

    def best_fixed(self, table: Floats) -> Plays: ...

    def best_each_round(self, table: Floats) -> Plays: ...

    def best_moving(self, table: Floats, price: float, reach: float = 1.0) -> Plays:
        """The comparator with the least loss, once it has paid this price for each unit that it moves."""

    def steps(self, comparator: Plays) -> Floats:
        """‖u_t − u_{t−1}‖₂, which is 0 in the first round."""

    def idle_plays(self, feedback: Feedback, T: int, K: int) -> Plays:
        """Those of a learner that learns nothing."""

    def as_plays(self, feedback: Feedback, comparator: Plays, K: int) -> Plays: ...

    def named(self, play: Any) -> str:
        """One round of a comparator, in words."""

    def luck(self, environment: Environment, losses: Floats) -> float:
        """How much less the best fixed play in hindsight lost than the one that is best on the means."""

    def loss_range(self, K: int) -> tuple[float, float]:
        """Of any play in any round."""

    def slack(self, feedback: Feedback, K: int) -> float:
        """The most that an error of 1 in a play could add to one round's regret."""

    def rounding(self, feedback: Feedback, environment: Environment) -> float:
        """The most that an error of 1 in each number of each play could add to the regret."""

    def corner_cases(self) -> Iterator[Case]: ...

    def clear_cases(self, K: int, T: int) -> list[Case]: ...

    def steady_cases(self, fewest: int, most: int) -> dict[str, list[Case]]:
        """Stationary ones of one round, by kind, with K between these."""

    def narrowing_cases(self, K: int) -> list[Case]:
        """Stationary ones of one round, each about four times as hard to learn as the last."""

    def draw_steady(self, K: int, rng: np.random.Generator) -> Case: ...

    def telling_cases(self, K: int, T: int) -> list[Case]: ...

    def hard_cases(self, K: int, T: int) -> list[Case]: ...

    def repeating_cases(self, K: int, T: int) -> list[Case]: ...

    def aimed_cases(self, symbols: frozenset[str], K: int, T: int) -> list[Case]:
        """Those on which a bound in these symbols is small."""

    def along(self, parameter: str, value: float, K: int, T: int, rng: np.random.Generator) -> Case:
        """A fresh case with about this K, Γ, V or Λ."""

    def long_cases(self, T: int) -> dict[str, Case]: ...

    def draw(self, domain: Domain, T: int, rng: np.random.Generator) -> Case: ...

    def mutate(self, case: Case, donor: Case, rng: np.random.Generator) -> Case: ...

    def variants(self, case: Case, domain: Domain) -> list[Case]: ...

    def simpler(self, case: Case, domain: Domain) -> Iterator[Case]: ...
