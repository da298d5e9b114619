"""A sheet with a column for each expert, among labels."""

import re

import numpy as np
import polars as pl

from impl.arrays import Floats, Integers
from impl.tables.cells import read_keys, read_numbers, read_values, without_codes
from impl.tables.clock import series_codes, steps_within
from impl.tables.covariates import follows
from impl.tables.dating import GLANCE, TIME_NAME, TIME_WORDS, find_clock, rows_in_a_day
from impl.tables.grid import A_LOG, Grid
from impl.tables.options import TableOptions
from impl.tables.sheet import Sheet, listed
from theory import InputError

_INDEX_NAME = re.compile(r"(.*[ _.])?(index|id)", re.I)
_NEVER_AN_EXPERT = re.compile(r"ds|cutoff|unique_id|date|time|timestamp", re.I)
_PANDAS_INDEX = re.compile(r"__index_level_\d+__")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum|average", re.I)


def wide_grid(sheet: Sheet, options: TableOptions, rows: Integers, notes: list[str]) -> Grid:
    outcome = (
        [] if options.outcome is None or options.outcomes is not None else [sheet.position(options.outcome)]
    )
    left_out = {*map(sheet.position, options.ignore), *outcome}
    series, batches = (
        read_keys(sheet, names) if names else None for names in (options.series, options.batch)
    )
    grouping = set(map(sheet.position, (*options.series, *options.batch)))
    filters = {sheet.position(name) for name, _ in options.conditions}
    offered = list(map(sheet.position, options.experts)) or [
        p
        for p in range(sheet.index, len(sheet.names))
        if p not in filters and not _PANDAS_INDEX.fullmatch(sheet.names[p])
    ]
    offered = [p for p in offered if p not in left_out | grouping]
    columns = read_numbers(sheet, offered, options.na, required=bool(options.experts))
    outcomes = read_values(sheet, outcome[0], options.na) if outcome else None
    if not options.experts:
        codes = series_codes(series, len(rows))
        columns = {
            p: c for p, c in columns.items() if not _is_label(sheet.names[p], p, c, options, outcomes, codes)
        }
        _refuse_a_log(sheet, [sheet.names[p] for p in columns], options)
    if not columns:
        raise InputError(f"no column holds an expert's numbers; the columns are {listed(sheet.names)}")
    experts = [sheet.names[p] or f"column_{p + 1}" for p in columns]
    if len(set(experts)) < len(experts):
        twice = next(name for name in experts if experts.count(name) > 1)
        raise InputError(f"more than one column is named {twice!r}; give each expert its own name")
    aside = [p for p in range(len(sheet.names)) if p not in columns and p not in outcome]
    if aside:
        notes.append(f"left aside: {listed([sheet.names[p] or f'unnamed column {p + 1}' for p in aside])}")
    named = [p for p in aside if sheet.names[p] and p not in left_out | filters] or aside
    labels = sheet.collect(sheet.label(named[0])).to_series() if named else None
    if labels is not None and _TOTAL.fullmatch(labels[-1] or ""):
        raise InputError(f"{sheet.place(rows[-1])} is labelled {labels[-1]!r} and is not a round; remove it")
    values = np.empty((len(rows), len(columns)))
    for k, position in enumerate(list(columns)):
        values[:, k] = without_codes(columns.pop(position), options.na)
    texts = {
        p: (sheet.names[p], sheet.collect(sheet.label(p)).to_series())
        for p in aside
        if _may_be_a_time(sheet, p, options)
    }
    heeded = [texts[p] for p in texts if p not in left_out]
    labels, clock = find_clock(heeded, options, series) or (labels, None)
    pace = 1 if clock and clock.dated else rows_in_a_day(list(texts.values()), series)
    return Grid(sheet, experts, values, rows, labels, outcomes, notes, clock, series, batches, pace)


def _may_be_a_time(sheet: Sheet, position: int, options: TableOptions) -> bool:
    """Any text may. Large numbers can pass for Unix times, so they must be named so, or be in order."""
    name = sheet.names[position]
    if TIME_NAME.fullmatch(name) or name in options.batch or name.lower() == "cutoff" or options.date_format:
        return True
    cells = sheet.frame.select(sheet.label(position)).head(GLANCE).collect().to_series()
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.null_count() > cells.null_count():
        return True
    in_order = numbers.is_sorted() or numbers.is_sorted(descending=True)
    return in_order and (numbers == numbers.round()).all()


def _refuse_a_log(sheet: Sheet, experts: list[str], options: TableOptions) -> None:
    arm = next((name for name in sheet.names if name.lower() in ("arm", "action")), None)
    paid = {name.lower() for name in experts} & {"reward", "loss", "cost", "click"}
    if arm and paid and arm not in options.ignore:
        raise InputError(
            f"each row names one {arm!r} and its {min(paid)}. {A_LOG} "
            "If every round does have a row for every arm, give --round, --expert and --value"
        )


def _may_be_a_forecast(name: str, column: Floats, outcomes: Floats) -> bool:
    """Though it is named like a time, as last_week is."""
    if follows(column, outcomes):
        return True
    steps, known = np.diff(column), outcomes[~np.isnan(outcomes)]
    if re.fullmatch(TIME_WORDS, name, re.I) or not len(known) or (steps > 0).all() or (steps < 0).all():
        return False
    return bool(not steps.any() or known.min() <= np.median(column) <= known.max())


def _is_label(
    name: str, position: int, column: Floats, options: TableOptions, outcomes: Floats | None, series: Integers
) -> bool:
    """An index or a date written as a number, or the empty column after a trailing separator."""
    unnamed, timely = name == "" or name.startswith("Unnamed: "), bool(TIME_NAME.fullmatch(name))
    if np.isnan(column).all():
        return unnamed
    if not np.isfinite(column).all():
        return False
    whole = not np.any(column % 1)
    if whole and ((position == 0 and unnamed) or _NEVER_AN_EXPERT.fullmatch(name)):
        return True
    if not (whole or timely) or (
        timely and outcomes is not None and _may_be_a_forecast(name, column, outcomes)
    ):
        return False
    if whole and timely and (options.timed or outcomes is not None):  # it may repeat, or go round
        return True
    steps = steps_within(column, series)
    if len(steps) < 2 or not (np.all(steps > 0) or np.all(steps < 0)):
        return False
    if not whole:  # as in 1980.25; losses may rise too, but not from so high
        return bool(column.min() >= 1000)
    return (
        unnamed or timely or bool(_INDEX_NAME.fullmatch(name)) or (position == 0 and bool(np.all(steps == 1)))
    )
