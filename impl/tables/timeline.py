"""The order of a table's rows in time, and when each outcome becomes known."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from impl.arrays import Floats, Integers
from impl.tables.clock import Clock, read_clock, series_codes, steps_within
from impl.tables.grid import NEWEST_FIRST, Grid
from impl.tables.options import TableOptions
from impl.tables.sheet import listed
from theory import InputError

FLAGS = (
    "--series COLUMN gives each series a learner of its own, --batch COLUMN holds outcomes back until that "
    "column changes, --batch-every 1d until a new day starts, and --delay N holds each back for N rows"
)


@dataclass(frozen=True)
class Series:
    name: str | None
    rows: Integers  # of the timeline
    due: Integers  # for each of those, how many of them are forecast before its outcome is known


@dataclass(frozen=True)
class Timeline:
    values: Floats  # the cells as given
    outcomes: Floats | None  # NaN where one is not in
    labels: pl.Series | None
    clock: Clock | None
    series: list[Series]
    steps: Integers  # each row's place in time, from 0; rows of different series may share one
    rows_in_a_day: int = 1  # where no clock has dates

    @cached_property
    def scored(self) -> np.ndarray:
        return np.ones(len(self.values), bool) if self.outcomes is None else ~np.isnan(self.outcomes)

    @cached_property
    def waiting(self) -> Integers:
        """The rows with no outcome."""
        return np.flatnonzero(~self.scored)

    @cached_property
    def complete(self) -> bool:
        return not np.isnan(self.values.sum())

    @cached_property
    def span(self) -> int:
        """The steps up to the last outcome."""
        return int(self.steps[self.scored].max()) + 1

    @cached_property
    def longest_wait(self) -> int:
        """In rows, and 1 if each outcome is known before the next row."""
        return max(int((one.due - np.arange(len(one.due))).max()) for one in self.series)

    @cached_property
    def series_names(self) -> pl.Series | None:
        """Of each row."""
        if self.series[0].name is None:
            return None
        codes = np.empty(len(self.values), np.int64)
        for code, one in enumerate(self.series):
            codes[one.rows] = code
        return pl.Series([one.name for one in self.series]).gather(codes)

    def tomorrow(self, series: Series) -> np.ndarray:
        """Who forecasts in the row after the last outcome; or, if there is no such row, in the last one."""
        known = np.flatnonzero(self.scored[series.rows])
        following = min(known[-1] + 1 if len(known) else 0, len(series.rows) - 1)
        return ~np.isnan(self.values[series.rows[following]])


def in_time_order(grid: Grid, options: TableOptions) -> Grid:
    """Oldest first within each series, by batch and then by date. The series keep their places."""
    if grid.clock is None:
        return grid
    codes, key = series_codes(grid.series, len(grid.values)), grid.clock.times
    if grid.batches is not None:
        cutoffs = _cutoffs(grid, options)
        if cutoffs is not None or not grid.clock.is_monotone(grid.series):
            frame = pl.DataFrame({"series": codes, "batch": grid.batches, "time": key})
            opens = pl.col("time").min().over("series", "batch") if cutoffs is None else pl.lit(cutoffs)
            key = frame.select(pl.struct(opens.alias("opens"), "time").rank("dense")).to_numpy()[:, 0] * 1.0
    steps = steps_within(key, codes)
    if (steps >= 0).all():
        return grid
    order = np.arange(len(key))[::-1].copy()
    note = NEWEST_FIRST.format(grid.clock.name)
    if (steps > 0).any():
        order[np.argsort(codes, kind="stable")] = np.lexsort((key, codes))
        note = f"the rows are not in the order of {grid.clock.name!r}, and are replayed oldest first"
    grid = grid.keeping(order, np.ones(len(grid.experts), bool))
    sorted_already = (
        options.long and (steps > 0).any()
    )  # by round, so the file's own order is not in question
    return grid if sorted_already else replace(grid, notes=[*grid.notes, note])


def refuse_a_leak(grid: Grid, options: TableOptions) -> None:
    if options.forecasts and not options.timed and (sign := _sign_of_a_leak(grid)):
        raise InputError(
            f"{sign}, so row by row a learner might see outcomes that were not known yet. "
            f"Say when they were: {FLAGS}. "
            "For statsforecast's frames that is --series unique_id --batch cutoff. "
            "If each outcome is known before the next row, give --delay 0"
        )


def timeline_of(grid: Grid, options: TableOptions) -> tuple[Timeline, list[str]]:
    """And notes on it. The grid is in time order."""
    T = len(grid.values)
    codes, cutoffs = series_codes(grid.series, T), _cutoffs(grid, options)
    batches = None if grid.batches is None else series_codes(grid.batches, T)
    names = [None] if grid.series is None else grid.series.unique(maintain_order=True).to_list()
    groups = np.split(np.argsort(codes, kind="stable").astype(np.int32), np.cumsum(np.bincount(codes))[:-1])
    periods = None if options.batch_every is None else _periods(grid.clock, options.batch_every)
    series, steps, overlapping = [], np.empty(T, np.int32), False
    for name, rows in zip(names, groups, strict=True):
        steps[rows] = places = np.arange(len(rows), dtype=np.int32)
        due = places + 1 + min(options.delay or 0, T)
        if batches is not None:
            ends = np.flatnonzero(np.diff(batches[rows], append=-1)) + 1
            due = np.maximum(due, ends[np.searchsorted(ends, places, "right")])
        if batches is not None and grid.clock is not None:
            dated = _not_before_its_date(grid.clock.times[rows], None if cutoffs is None else cutoffs[rows])
            overlapping |= bool((dated > due).any())
            due = np.maximum(due, dated)
        if periods is not None:
            due = np.maximum(due, first_after(periods[rows], periods[rows]))
        series.append(Series(name, rows, np.minimum(due, len(rows)).astype(np.int32)))
    if len(series) > 1 and grid.clock is not None:
        steps = np.unique(grid.clock.times, return_inverse=True)[1].astype(np.int32)
    timeline = Timeline(
        grid.values, grid.outcomes, grid.labels, grid.clock, series, steps, grid.rows_in_a_day
    )
    waiting, keys = len(timeline.waiting), listed(list(options.series))
    sign = not options.arrivals_given and _sign_of_a_leak(grid)
    notes = {
        f"{len(series):,} series by {keys}, each with a learner of its own": options.series,
        f"each outcome is held back for {options.delay} row{'s' * (options.delay != 1)}": options.delay,
        f"outcomes are held back until {' or '.join(map(repr, options.batch))} changes": options.batch,
        f"outcomes are held back until a new period of {options.batch_every} starts": options.batch_every,
        "the batches overlap in time, so each outcome also waits for its own date to pass": overlapping,
        f"{waiting:,} row{'s have' if waiting > 1 else ' has'} no outcome, and only a forecast": waiting,
        f"{sign}, and yet each outcome is taken as known before the next row: {FLAGS}": sign,
    }
    return timeline, [note for note, due_note in notes.items() if due_note]


def _cutoffs(grid: Grid, options: TableOptions) -> Floats | None:
    """The batches' own times, where they are the last that was known when each row was forecast."""
    if grid.batches is None or grid.clock is None:
        return None
    clock = read_clock(grid.batches, " ".join(options.batch), options.date_format)
    if (
        clock is None
        or clock.dated != grid.clock.dated
        or not (clock.dated or clock.name.lower() == "cutoff")
    ):
        return None
    return clock.times if (clock.times < grid.clock.times).all() else None


def _not_before_its_date(times: Floats, cutoffs: Floats | None) -> Integers:
    if cutoffs is not None:
        return np.searchsorted(cutoffs, times)
    return first_after(times, times)


def first_after(times: Floats, moments: Floats) -> Integers:
    """For each moment, the row from which all the times are later."""
    return np.searchsorted(np.minimum.accumulate(times[::-1])[::-1], moments, "right")


def _periods(clock: Clock | None, every: str) -> Floats:
    """When each row's period starts."""
    if clock is None or not clock.dated:
        raise InputError(
            "--batch-every needs a column of dates, and none was read; give --date-format, "
            "or count in rows with --delay N"
        )
    try:
        starts = pl.Series(clock.local.astype("datetime64[us]")).dt.truncate(every)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"--batch-every {every} cannot be used: {str(error).splitlines()[0]}") from None
    return starts.to_physical().to_numpy().astype(np.float64)


def _sign_of_a_leak(grid: Grid) -> str | None:
    for name in grid.sheet.names:
        if name.lower() == "cutoff":
            return f"the table has a column {name!r}"
    if grid.clock is not None:
        codes = series_codes(grid.series, len(grid.values))
        if (steps_within(grid.clock.times, codes) == 0).any():
            empty = grid.labels is not None and grid.labels.has_nulls()
            return f"the dates in {grid.clock.name!r} {'are not all filled in' if empty else 'repeat'}"
    return None
