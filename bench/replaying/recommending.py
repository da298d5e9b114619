"""Which learner the table supports, if any."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from bench.replaying.intervals import in_blocks, intervals
from bench.replaying.memory import memory
from bench.replaying.standing import Measure, Standing
from impl import LEARNERS
from impl.mixing.rules import RULES
from impl.tables.delays import Delay
from impl.tables.loss_table import LossTable

LEVEL = 0.95
FEWEST_ROUNDS = 16
MOST_BLOCKS = 24


@dataclass(frozen=True)
class Margin:
    """How much better than another, in the measure that ranks. A table that is too short has no interval."""

    value: float
    low: float | None = None
    high: float | None = None

    @property
    def ahead(self) -> bool:
        return self.low is not None and self.low > 0

    @property
    def behind(self) -> bool:
        return self.high is not None and self.high < 0


@dataclass(frozen=True)
class Delayed:
    """A learner, replayed with outcomes that come later than the table says."""

    standing: Standing
    delay: Delay
    over_uniform: Margin


@dataclass(frozen=True)
class Verdict:
    choice: Standing | None = None
    leader: Standing | None = None  # the best candidate that is ahead of uniform play, or else the best
    # The candidates that cannot be told from it, itself included.
    tied: list[str] = field(default_factory=list)
    over_uniform: dict[str, Margin] = field(default_factory=dict)
    over_best_expert: dict[str, Margin] = field(default_factory=dict)
    blocks: int = 0
    delayed: Delayed | None = None  # the choice at its worst, or else the leader where it failed
    delayed_over_best_expert: Margin | None = None  # of that replay; it does not bear on the choice


def judge(
    table: LossTable,
    standings: Sequence[Standing],
    candidates: Sequence[Standing],
    yardsticks: tuple[Standing, Standing],
    delays: Sequence[Delay],
    replay_late: Callable[[str, Delay], Standing],
    rng: np.random.Generator,
) -> Verdict:
    """`candidates` are those of the standings that could be recommended, best first.

    `yardsticks` are uniform play and the best expert. A gain must also be shown under each of the `delays`.
    """
    comparison, uniform = _Comparison(table, rng), yardsticks[0]
    # The candidates' intervals allow for the candidates, and the others' for every learner.
    over_uniform, over_best = (
        comparison.margins(standings, other) | comparison.margins(candidates, other) for other in yardsticks
    )
    leader = min(candidates, key=lambda one: not over_uniform[one.name].ahead, default=None)
    beside = comparison.margins([one for one in candidates if one is not leader], leader) if leader else {}
    apart = {name for name, margin in beside.items() if margin.ahead or margin.behind}
    tied = [one for one in candidates if one.name not in apart]

    def at_its_worst(name: str, level: float) -> Delayed | None:
        found = []
        for delay in delays:
            late = replay_late(name, delay)
            margin = comparison.margins([late], uniform, delay.timeline.longest_wait, level)[name]
            found.append(Delayed(late, delay, margin))
            if not margin.ahead:
                return found[-1]
        return min(found, key=lambda one: one.over_uniform.value, default=None)

    choice = delayed = None
    # One that is behind the leader while outcomes are prompt may be the only one to survive a delay.
    preferred = [*sorted(tied, key=_complexity), *(one for one in candidates if one.name in apart)]
    for tried, one in enumerate((one for one in preferred if over_uniform[one.name].ahead), 1):
        worst = at_its_worst(one.name, 1 - (1 - LEVEL) / tried)  # the interval allows for those before it
        if worst is None or worst.over_uniform.ahead:
            choice, delayed = one, worst
            break
        if one is leader:
            delayed = worst
    names = [one.name for one in tied]
    late_over_best = None
    if delayed is not None:  # last, so that its draws change none that the choice rests on
        wait = delayed.delay.timeline.longest_wait
        late_over_best = comparison.margins([delayed.standing], yardsticks[1], wait)[delayed.standing.name]
    return Verdict(
        choice, leader, names, over_uniform, over_best, comparison.blocks(), delayed, late_over_best
    )


class _Comparison:
    def __init__(self, table: LossTable, rng: np.random.Generator) -> None:
        self._table, self._rng, self._memory = table, rng, memory(table)

    def blocks(self, wait: int = 1) -> int:
        """Each is longer than the leads' memory, and than the wait for an outcome."""
        timeline = self._table.timeline
        length = max(5 * self._memory, 2 * wait, 2 * timeline.longest_wait)
        # Real changes look like a long memory too, so a long table keeps enough blocks to show them.
        fewest = np.clip(np.sqrt(timeline.span) / 2.2, 4, 8)
        return int(np.clip(timeline.span / length, fewest, MOST_BLOCKS)) * (timeline.span >= FEWEST_ROUNDS)

    def margins(
        self, family: Sequence[Standing], other: Standing, wait: int = 1, level: float = LEVEL
    ) -> dict[str, Margin]:
        if not family:
            return {}
        measure, T, blocks = Measure.of(self._table), len(self._table.losses), self.blocks(wait)
        gains = np.stack([other.account.scores - one.account.scores for one in family], axis=1)
        gains[np.abs(gains) <= 1e-12 * np.abs(other.account.scores)[:, None]] = 0.0  # only rounding
        ends = intervals(in_blocks(gains, blocks), level, self._rng) if blocks else ()
        result = {}
        for k, one in enumerate(family):
            # A difference of roots is the difference of their squares, over their sum.
            roots = measure(other.score, T) + measure(one.score, T) if measure.root else 1.0
            per = (T if measure.mean else 1) * (roots or 1.0)
            most = measure(other.score, T) if measure.mean else np.inf  # no error is below 0
            values = gains[:, k].sum(), *(end[k] for end in ends)
            result[one.name] = Margin(*(float(min(most, value / per)) for value in values))
        return result


def _complexity(standing: Standing) -> tuple[bool, bool, bool, int, int]:
    """The least to supply and to pay comes first: built in, not quadratic, told nothing, a Mixer's."""
    known = LEARNERS.get(standing.name)
    return (
        standing.feedback == "bandit",
        known is None,
        bool(known and known.quadratic_limit),
        len(known.bound.must_be_told()) if known else 0,
        RULES.index(standing.name) if standing.name in RULES else len(RULES),
    )
