"""Which of a table's labels say when each row is, alone or together."""

import contextlib
import re
from collections.abc import Mapping

import numpy as np
import polars as pl

from impl.arrays import Integers
from impl.tables.clock import DAY, TIME_OF_DAY, Clock, read_clock, series_codes, start_of, time_of_day
from impl.tables.options import TableOptions
from theory import InputError

TIME_WORDS = (
    "ds|date|time|datetime|timestamp|ts|epoch|round|year|quarter|qtr|month|week|day|hour|minute|step|period|t"
)
TIME_NAME = re.compile(rf"(.*[ _.])?({TIME_WORDS})([ _.](utc|local))?", re.I)
_HOUR_NAME = re.compile(r"(.*[ _.])?(hour|hr)([ _.].*)?", re.I)
_YEAR = r"(?:^|\D)((?:1[89]|2[01])[0-9]{2})(?:\D|$)"
GLANCE = 20_000  # rows from which the pace is judged

Labels = list[tuple[str, pl.Series]]  # columns, each with its name


def find_clock(
    labels: Labels, options: TableOptions, series: pl.Series | None
) -> tuple[pl.Series, Clock] | None:
    """And its cells. Dates come before counters, and a cutoff comes last."""
    found, unread = [], []
    for name, cells in labels:
        timely = bool(TIME_NAME.fullmatch(name))
        # A column of remarks may have a date here and there.
        if name in options.series or (cells.has_nulls() and not timely):
            continue
        if (clock := read_clock(cells, name, options.date_format)) is None:
            unread.append((name, cells))
        # A counter that goes round, as a month's number does, gives no order.
        elif clock.dated or name == "ds" or (timely and clock.is_monotone(series)):
            second_best = name in options.batch or name.lower() == "cutoff"
            found.append(((second_best, not clock.dated, not timely), cells, clock))
    if options.date_format is not None and not any(clock.dated for _, _, clock in found):
        raise InputError(f"no column fits --date-format {options.date_format!r} in every row")
    best = min(found, key=lambda entry: entry[0])[1:] if found else None
    for name, cells in unread:
        if best is None or TIME_NAME.fullmatch(name):
            refuse_unread_dates_newest_first(cells, name, options.date_format, best is None)
    return from_parts({name: cells for name, cells in labels if name not in options.series}, best) or best


def refuse_unread_dates_newest_first(
    cells: pl.Series, name: str, date_format: str | None, alone: bool
) -> None:
    """Their ends may still be read. If they are `alone` in telling the time, their years tell enough."""
    ends = read_clock(cells.gather([0, -1]), name, date_format)
    falling = bool(ends and ends.dated and ends.times[0] > ends.times[1] and TIME_NAME.fullmatch(name))
    if alone and not falling and cells.gather([0, -1]).str.contains(_YEAR).all():
        years = cells.str.extract(_YEAR).drop_nulls().cast(pl.Int32)
        falling = years[0] > years[-1] and years.is_sorted(descending=True)
    if falling:
        raise InputError(
            f"the rows seem to be newest first, but not every cell of {name!r} can be read as a date, as in "
            f"{cells[0]!r}; mend them, give --date-format, or put the rows oldest first"
        )


def from_parts(
    labels: Mapping[str, pl.Series], days: tuple[pl.Series, Clock] | None
) -> tuple[pl.Series, Clock] | None:
    """A time that is spread over columns: year and quarter, say, or `days` and an hour."""
    named, used = {name.lower(): name for name in labels}, []

    def part(word: str, low: int, high: int) -> Integers | None:
        if word not in named or (numbers := calendar_numbers(labels[named[word]])) is None:
            return None
        if numbers.min() < low or numbers.max() > high:
            return None
        used.append(named[word])
        return numbers

    if days is not None and days[1].dated:
        if days[1].offsets is not None or np.any(days[1].times % DAY):
            return None
        times, daily = days[1].times, True
        used.append(days[1].name)
    elif (year := part("year", 1000, 2999)) is None:
        return None
    elif (month := part("month", 1, 12)) is not None:
        daily = (day := part("day", 1, 31)) is not None
        times = start_of(year, month, 1 if day is None else day)
    elif (week := part("week", 0, 53)) is not None:
        times, daily = start_of(year, 1, np.maximum(7 * week - 6, 0)), False
    elif (quarter := part("quarter", 1, 4)) is not None:
        times, daily = start_of(year, 3 * quarter - 2, 1), False
    else:
        return None
    # A date that stands in one row needs no hour, and an hour beside it may be something else.
    if daily and len(np.unique(times)) < len(times):
        clocks = [name for name, cells in labels.items() if _all_match(cells, rf"^{TIME_OF_DAY}$")]
        if clocks:
            times = times + time_of_day(labels[clocks[0]].str.extract_groups(TIME_OF_DAY).struct.unnest())
            used.append(clocks[0])
        elif (hour := part("hour", 0, 24)) is not None:
            minute = part("minute", 0, 59)
            ending = hour.max() == 24 and hour.min() > 0  # hours 1 to 24 are all of one day
            times = times + (60 * (hour - ending) + (0 if minute is None else minute)) * 60e6
    if len(used) < 2:
        return None
    return joined([labels[name] for name in used]), Clock(" ".join(used), times, True)


def calendar_numbers(cells: pl.Series) -> Integers | None:
    """Of cells such as 3, Q3 or March."""
    cells = cells.fill_null(strategy="forward")
    numbers = cells.str.extract(r"^\D*([0-9]{1,9})(?:\.0)?$").cast(pl.Int64)
    if numbers.has_nulls():
        numbers = (cells + " 2000").str.to_date("%B %Y", strict=False).dt.month()
    return None if numbers.has_nulls() else numbers.to_numpy().astype(np.int64)


def joined(columns: list[pl.Series]) -> pl.Series:
    if len(columns) == 1:
        return columns[0]
    return pl.select(pl.concat_str(map(pl.lit, columns), separator=" / ", ignore_nulls=True)).to_series()


def rows_in_a_day(labels: Labels, series: pl.Series | None) -> int:
    """With no clock of dates, an ignored column or an hour may still show that rows are finer than a day."""
    most = 1
    for name, column in labels:
        cells = column[:GLANCE]
        rows = pl.DataFrame({"series": series_codes(None if series is None else series[:GLANCE], len(cells))})
        clock = None
        with contextlib.suppress(InputError):  # the order of its dates may be unclear
            clock = read_clock(cells, name, None)
        if clock and clock.dated and np.ptp(clock.times):
            days = rows.with_columns(day=clock.local // DAY)
            most = max(most, int(days.group_by("series", "day").len()["len"].to_numpy().max()))
        elif clock and _HOUR_NAME.fullmatch(name) and len(hours := np.unique(clock.times % 24)) > 1:
            runs = rows.with_columns(hour=clock.times).select(
                pl.col("hour").rle_id().over("series"), "series"
            )
            most = max(most, len(hours) * round(len(runs) / runs.n_unique()))
        elif _all_match(cells, TIME_OF_DAY):
            most = max(most, cells.str.extract(TIME_OF_DAY, 0).n_unique())
    return most


def _all_match(cells: pl.Series, pattern: str) -> bool:
    return all(part.str.contains(pattern).fill_null(False).all() for part in (cells[:1], cells))
