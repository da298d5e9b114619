"""Reading a column of labels as times."""

import contextlib
import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from impl.arrays import Floats, Integers
from theory import InputError

DAY = 86_400e6  # microseconds
TIME_OF_DAY = r"(?i)(\d{1,2})[:h](\d\d)(?::(\d\d(?:\.\d+)?))?\s*([ap]m)?"
_TIME_AND_ZONE = rf"(?:[T,:_ ]+|, at ){TIME_OF_DAY}\s*[A-Z]{{0,4}}(?:([+-])(\d\d):?(\d\d)?)?$"
_WEEKDAY = r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* "
_YEAR_FIRST = r"^\d{4}[-/.]\d\d?[-/.]\d\d?([T ]\d\d:[\d:.]+)?$"
_DAY_AND_MONTH = re.compile(r"\d{1,2}([-/.])\d{1,2}\1(\d{4}|\d\d)$")
# polars infers none of these. It takes "24" for the year 24, so %y comes before %Y.
_DAYS = ("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %y", "%d %B %Y", "%d-%b-%y", "%d-%b-%Y", "%d%b%Y")
_DAYS_AND_MONTHS = (
    *_DAYS,
    *("%B %d, %Y", "%B %d %Y", "%Y-%b-%d", "%Y%m%d"),
    *("%Y-%m", "%Y/%m", "%m/%Y", "%m-%Y", "%B %Y", "%b-%y", "%b-%Y", "%Y %B", "%Y-%b"),
)
_PERIODS = (
    r"(?i)^(?<year>[0-9]{4})[-:/._ ]?(?<unit>[WMQHS])(?<part>[0-9]{1,2})$",
    r"(?i)^(?<unit>[WMQHS])(?<part>[0-9]{1,2})[-:/._ ]*(?<year>[0-9]{4})$",
    r"(?i)^(?<part>[0-9])(?<unit>[QH])[-:/._ ]?(?<year>[0-9]{4})$",
)
_MONTHS_IN = {"M": 1, "Q": 3, "H": 6, "S": 6}
_UNIX_SECONDS = 3e8, 4.2e9  # 1979 to 2103
_SPREADSHEET_DAYS, _SPREADSHEET_1970 = (20_000, 80_000), 25_569


@dataclass(frozen=True)
class Clock:
    name: str
    times: Floats  # microseconds since 1970, or the user's own numbers
    dated: bool
    offsets: Floats | None = None  # from UTC, where the cells give them

    @property
    def local(self) -> Floats:
        """As the cells show them. A day starts at the table's own midnight."""
        return self.times if self.offsets is None else self.times + self.offsets

    def keeping(self, rounds: Integers) -> "Clock":
        offsets = None if self.offsets is None else self.offsets[rounds]
        return replace(self, times=self.times[rounds], offsets=offsets)

    def is_monotone(self, series: pl.Series | None) -> bool:
        steps = steps_within(self.times, series_codes(series, len(self.times)))
        return bool((steps >= 0).all() or (steps <= 0).all())


def series_codes(series: pl.Series | None, rows: int) -> Integers:
    if series is None:
        return np.zeros(rows, np.int32)
    return series.cast(pl.Enum(series.unique(maintain_order=True))).to_physical().to_numpy().astype(np.int32)


def steps_within(times: Floats, codes: Integers) -> Floats:
    """From each row to the next of its series."""
    if not codes.any():
        return np.diff(times)
    order = np.argsort(codes, kind="stable")
    return np.diff(times[order])[np.diff(codes[order]) == 0]


def read_clock(cells: pl.Series, name: str, date_format: str | None) -> Clock | None:
    """None unless every cell is a date of one form, or a number. An empty one repeats the one above."""
    if cells.null_count() == len(cells):
        return None
    cells = cells.fill_null(strategy="forward").fill_null(strategy="backward")  # as merged cells leave them
    if date_format is not None and (times := _parsed(cells, date_format)) is not None:
        return Clock(name, times, True, _time_and_offset(cells)[1] if "z" in date_format else None)
    if not (numbers := cells.cast(pl.Float64, strict=False)).has_nulls():
        return _from_numbers(numbers.to_numpy(), name) if numbers.is_finite().all() else None
    if not any(map(str.isdigit, cells[0])):
        return None
    times = _parsed(cells, None) if cells.str.contains(_YEAR_FIRST).all() else _periods(cells)
    return _from_day_and_time(cells, name) if times is None else Clock(name, times, True)


def time_of_day(parts: pl.DataFrame) -> Floats:
    """From the groups of TIME_OF_DAY. A cell with none is at midnight."""
    hour, minute, second = (pl.nth(k).cast(pl.Float64).fill_null(0) for k in range(3))
    half = pl.nth(3).str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    return parts.select((3600 * hour + 60 * minute + second) * 1e6).to_series().to_numpy().round()


def _time_and_offset(cells: pl.Series) -> tuple[Floats, Floats | None]:
    parts = cells.str.extract_groups(_TIME_AND_ZONE).struct.unnest()
    minutes = 60 * pl.nth(5).cast(pl.Float64) + pl.nth(6).cast(pl.Float64).fill_null(0)
    offsets = parts.select(pl.when(pl.nth(4) == "-").then(-minutes).otherwise(minutes) * 60e6).to_series()
    return time_of_day(parts), offsets.fill_null(0).to_numpy() if offsets.count() else None


def _from_day_and_time(cells: pl.Series, name: str) -> Clock | None:
    cells = cells.str.replace(r"^(\d{4}-\d\d-\d\d[T ]\d\d)$", "${1}:00")
    days = cells.str.replace(_TIME_AND_ZONE, "").str.replace(_WEEKDAY, "")
    forms: tuple[str, ...] = _DAYS_AND_MONTHS
    if match := _DAY_AND_MONTH.match(days[0]):
        mark, year = match[1], "%Y" if len(match[2]) == 4 else "%y"
        forms = mark.join(["%d", "%m", year]), mark.join(["%m", "%d", year])
    readings = [times for form in forms if (times := _parsed(days, form)) is not None]
    if not readings:
        return None
    time, offsets = _time_and_offset(cells)
    readings = [day + (time if offsets is None else time - offsets) for day in readings]
    return Clock(name, _day_or_month_first(readings, cells, name) if match else readings[0], True, offsets)


def _from_numbers(numbers: Floats, name: str) -> Clock:
    """Dates, if they are digits as in 20240131, Unix times, or a spreadsheet's days with fractions."""
    low, high, whole = numbers.min(), numbers.max(), not np.any(numbers % 1)
    for digits in (8, 10, 12, 14):
        if whole and 18 <= low / 10 ** (digits - 2) <= high / 10 ** (digits - 2) < 22:
            texts = pl.Series(numbers * 10 ** (14 - digits)).cast(pl.Int64).cast(pl.String)
            if (times := _parsed(texts, "%Y%m%d%H%M%S")) is not None:
                return Clock(name, times, True)
    for per_second in (1, 1e3, 1e6, 1e9):
        if _UNIX_SECONDS[0] <= low / per_second and high / per_second <= _UNIX_SECONDS[1]:
            return Clock(name, numbers * (1e6 / per_second), True)
    if not whole and _SPREADSHEET_DAYS[0] <= low and high <= _SPREADSHEET_DAYS[1]:
        return Clock(name, ((numbers - _SPREADSHEET_1970) * DAY).round(-6), True)
    return Clock(name, numbers, False)


def _periods(cells: pl.Series) -> Floats | None:
    """The start of each week, month, quarter or half of a year."""
    for form in _PERIODS:
        if cells[:1].str.contains(form).all() and cells.str.contains(form).all():
            parts = cells.str.extract_groups(form).struct.unnest()
            year, part = (parts[key].cast(pl.Int64).to_numpy() for key in ("year", "part"))
            unit = parts["unit"][0].upper()
            return (
                start_of(year, 1, 7 * part - 6)
                if unit == "W"
                else start_of(year, _MONTHS_IN[unit] * (part - 1) + 1, 1)
            )
    return None


def start_of(year: Integers, month: Integers | int, day: Integers | int) -> Floats:
    months = (12 * (year - 1970) + month - 1).astype("datetime64[M]")
    return (months.astype("datetime64[D]").astype(np.int64) + day - 1) * DAY


def _day_or_month_first(readings: list[Floats], cells: pl.Series, name: str) -> Floats:
    """Where both fit, they may give one order anyway; or the rows are in order under just one of them."""
    if np.array_equal(readings[0].argsort(kind="stable"), readings[-1].argsort(kind="stable")):
        return min(readings, key=np.ptp)
    in_order = [times for times in readings if Clock(name, times, True).is_monotone(None)]
    if len(in_order) != 1:
        raise InputError(
            f"in column {name!r}, dates such as {cells[0]!r} have no clear order: "
            "give --date-format, as in %d/%m/%Y"
        )
    return in_order[0]


def _parsed(cells: pl.Series, form: str | None) -> Floats | None:
    """With no form, polars infers it, and raises if it finds none."""
    with contextlib.suppress(*[pl.exceptions.ComputeError] * (form is None)):
        for sample in (cells[:1], cells):
            times = sample.str.to_datetime(form, time_unit="us", strict=False)
            if times.has_nulls():
                return None
        return times.to_physical().to_numpy().astype(np.float64)
    return None
