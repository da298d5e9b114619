"""How late outcomes may well be, where the user has not said."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from impl.arrays import Integers
from impl.tables.clock import DAY
from impl.tables.timeline import Timeline, first_after

FINER_THAN_A_DAY = DAY * 22 / 24  # a day has 23 hours when the clocks go forward


@dataclass(frozen=True)
class Delay:
    words: str  # they follow "with outcomes"
    flag: str  # with which a user would say so, or nearly so
    timeline: Timeline


def plausible_delays(timeline: Timeline) -> Iterator[Delay]:
    """A day, for rows that are finer than that, and otherwise a row.

    A day is tried in two ways. At the day's end, a learner still sees the hour just before midnight. After
    exactly a day, it sees the same hour of the day before. Either can flatter it.
    """
    clock, per_day = timeline.clock, timeline.rows_in_a_day

    def delay(words: str, flag: str, due_of: Callable[[Integers], Integers]) -> Delay:
        series = [
            replace(one, due=np.clip(due_of(one.rows), one.due, len(one.rows)).astype(np.int32))
            for one in timeline.series
        ]
        late = replace(timeline, series=series)
        return Delay(words, flag or f"--delay {late.longest_wait - 1}", late)

    steps = (np.diff(clock.times[one.rows]) for one in timeline.series) if clock and clock.dated else ()
    if clock and any((np.abs(step) < FINER_THAN_A_DAY).any() for step in steps):
        times, days = clock.times, clock.local // DAY

        def a_day_later(rows: Integers) -> Integers:
            return np.maximum(first_after(times[rows], times[rows] + DAY - 1), np.arange(len(rows)) + 2)

        yield delay("a day late", "", a_day_later)
        yield delay(
            "at the end of each day", "--batch-every 1d", lambda rows: first_after(days[rows], days[rows])
        )
    elif per_day > 1:
        yield delay("a day late", "", lambda rows: np.arange(len(rows)) + per_day)
    else:
        yield delay("a row late", "", lambda rows: np.arange(len(rows)) + 2)
