"""What the runs of one stationary case say: does the learner end up far better than idle play?

A run counts its *share*: its regret over the last quarter of the rounds, over that of idle play.
"""

import itertools
import math
from dataclasses import dataclass, field
from statistics import fmean, variance

from checks.evidence.betting import Bet
from impl.cases import Case

MUCH_BETTER = 0.5  # the share of a learner that has learnt
STUCK = 1.2  # a learner that is merely slow is no worse than idle play
STEP = 4  # from one horizon to the next
RUNS, MORE_RUNS, MOST_RUNS = 3, 12, 400  # at one horizon: at first; to settle a doubt; in a bet
LEAST_FALL = 0.01


@dataclass
class Shares:
    """Of the runs at one horizon."""

    values: list[float] = field(default_factory=list)
    bet: Bet | None = None  # on the runs that were made after it was opened

    def __len__(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> float:
        return fmean(self.values) if self.values else math.nan

    @property
    def error(self) -> float:
        return math.sqrt(variance(self.values) / len(self)) if len(self) > 1 else 0.0

    def is_low(self, fewest: int) -> bool:
        clear = self.mean + 2 * self.error <= MUCH_BETTER or len(self) >= MORE_RUNS
        return len(self) >= fewest and self.mean <= MUCH_BETTER and clear

    def is_above(self, share: float) -> bool:
        return len(self) >= RUNS and self.mean - 2 * self.error > share

    def falls_to(self, later: "Shares") -> bool:
        margin = max(LEAST_FALL, 2 * math.hypot(self.error, later.error))
        return min(len(self), len(later)) >= RUNS and self.mean - later.mean > margin


@dataclass(eq=False)
class Progress:
    """One case, at ever longer horizons."""

    case: Case  # of any length
    kind: str
    T: int  # the horizon in question
    decisive: float = math.inf  # from this horizon on, a share that is high and does not fall is a fault
    telling: float = math.inf  # and from this one on, a share above idle play's is
    at: dict[int, Shares] = field(default_factory=dict)
    fewest: int = RUNS  # runs to pass on
    passed: int = 0  # the longest horizon at which it has

    @property
    def shares(self) -> Shares:
        return self.at.setdefault(self.T, Shares())

    @property
    def shorter(self) -> int:
        return max(1, self.T // STEP)

    @property
    def passes(self) -> bool:
        return self.shares.is_low(self.fewest)

    @property
    def falls(self) -> bool:
        """On the way to this horizon, or past it."""
        nearby = [self.at[T] for T in sorted(self.at) if self.shorter <= T]
        learnt = any(
            self.T < T and len(each) >= RUNS and each.mean <= MUCH_BETTER for T, each in self.at.items()
        )
        return learnt or any(one.falls_to(later) for one, later in itertools.combinations(nearby, 2))

    @property
    def allowed(self) -> float:
        """The mean share of a learner that learns, at this horizon."""
        return MUCH_BETTER if self.decisive <= self.T else 1.0

    @property
    def suspect(self) -> bool:
        if self.decisive <= self.T:
            return self.shares.mean > MUCH_BETTER and not self.falls
        return self.telling <= self.T and self.stuck

    def new_bet(self, alpha: float) -> Bet:
        return Bet(alpha, (share / self.allowed for share in self.shares.values))

    @property
    def stuck(self) -> bool:
        return self.shares.is_above(STUCK) and not self.falls
