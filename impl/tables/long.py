"""A sheet with a row for each round and expert."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from impl.arrays import Integers
from impl.tables.cells import read_keys, read_values
from impl.tables.clock import Clock, read_clock
from impl.tables.dating import (
    calendar_numbers,
    from_parts,
    joined,
    refuse_unread_dates_newest_first,
    rows_in_a_day,
)
from impl.tables.grid import NEWEST_FIRST, Grid
from impl.tables.options import TableOptions
from impl.tables.sheet import ROW, Sheet, check_size, listed
from theory import InputError


def long_grid(sheet: Sheet, options: TableOptions, rows: Integers, notes: list[str]) -> Grid:
    what = sheet.position(str(options.value))
    when = {name: read_keys(sheet, [name], "the round is missing") for name in options.round}
    who = read_keys(sheet, options.expert, "the expert is missing")
    keys = pl.DataFrame({"round": joined(list(when.values())), "expert": who})
    firsts = keys["round"].arg_unique()
    distinct = {name: cells.gather(firsts) for name, cells in when.items()}
    order, clock = _in_order(distinct, len(keys["round"].rle()) == len(firsts), options.date_format)
    dates, experts = keys["round"].gather(firsts).gather(order), keys["expert"].unique(maintain_order=True)
    if len(dates) > 1 and (np.diff(order) < 0).all():
        notes.append(NEWEST_FIRST.format(" ".join(options.round)))
    # A round is a date of one series, as it was forecast in one batch.
    named = {"series": options.series, "batch": options.batch}
    groups = {key: read_keys(sheet, names) for key, names in named.items() if names}
    parts = pl.DataFrame({**groups, "round": keys["round"].cast(pl.Enum(dates))})
    rounds = parts.unique(maintain_order=True).sort("round", maintain_order=True)
    labels = rounds["round"].cast(pl.String)
    check_size(len(labels), len(experts))
    t = parts.join(rounds.with_row_index("t"), parts.columns, how="left", maintain_order="left")[
        "t"
    ].to_numpy()
    k = keys["expert"].cast(pl.Enum(experts)).to_physical().to_numpy()
    if (twice := (keys := keys.with_columns(t=t)).is_duplicated()).any():
        first = keys.filter(twice).row(0)
        pair = rows[((keys["t"] == first[2]) & (keys["expert"] == first[1])).to_numpy()][:2].tolist()
        raise _repeated(
            sheet, first[0], first[1], pair, [*options.round, *options.expert, str(options.value)]
        )
    values, origins = (
        np.full((len(labels), len(experts)), np.nan),
        np.zeros((len(labels), len(experts)), np.int64),
    )
    values[t, k], origins[t, k] = read_values(sheet, what, options.na), rows
    outcomes = None
    if options.outcome is not None and options.outcomes is None:
        position, outcomes = sheet.position(options.outcome), np.full(len(labels), np.nan)
        given = read_values(sheet, position, options.na)
        known = ~np.isnan(given)
        outcomes[t[known]] = given[known]
        if len(clashes := np.flatnonzero(known & (outcomes[t] != given))):
            raise InputError(
                f"{sheet.place(rows[clashes[0]])}: its round has more than one {options.outcome!r}"
            )
    names = experts.to_list()
    if unknown := [name for name in (*options.experts, *options.ignore) if name not in names]:
        raise InputError(f"there is no expert {unknown[0]!r}; there are {listed(names)}")
    wanted = np.array([name in (options.experts or names) and name not in options.ignore for name in names])
    clock = clock and clock.keeping(order[rounds["round"].to_physical().to_numpy()])
    pace = 1 if clock and clock.dated else rows_in_a_day(list(distinct.items()), None)
    series, batches = (rounds.get_column(key, default=None) for key in named)
    grid = Grid(sheet, names, values, origins, labels, outcomes, notes, clock, series, batches, pace)
    return grid.keeping(np.ones(len(labels), bool), wanted)


def _in_order(
    parts: dict[str, pl.Series], together: bool, date_format: str | None
) -> tuple[Integers, Clock | None]:
    """Of the distinct rounds. If each one's rows stand `together`, the file gives an order too."""
    clocks = {name: read_clock(cells, name, date_format) for name, cells in parts.items()}
    days = next(((parts[name], one) for name, one in clocks.items() if one and one.dated), None)
    name, cells = next(iter(parts.items()))
    if date_format is not None and (days is None or _misfits(days[0], date_format).len()):
        raise InputError(f"the round {_misfits(cells, date_format)[0]!r} does not fit {date_format!r}")
    dated = from_parts(parts, days) or days
    clock = dated[1] if dated else clocks[name] if len(parts) == 1 else None
    keys = [one.times if one else calendar_numbers(parts[name]) for name, one in clocks.items()]
    if clock is not None:
        return np.lexsort([*(key for key in keys[::-1] if key is not None), clock.times]), clock
    if len(parts) > 1 and all(key is not None for key in keys):
        return np.lexsort([key for key in keys[::-1] if key is not None]), None
    if len(parts) == 1 and cells.str.contains(r"^\d{4}-W?\d\d").all():
        return cells.arg_sort().to_numpy().astype(np.int64), None
    if not together:
        raise InputError(
            f"rounds such as {joined(list(parts.values()))[0]!r} have no clear order: "
            "give --date-format, as in %d/%m/%Y"
        )
    refuse_unread_dates_newest_first(cells, name, date_format, True)
    return np.arange(len(cells)), None


def _misfits(cells: pl.Series, date_format: str) -> pl.Series:
    return cells.filter(cells.str.to_datetime(date_format, strict=False).is_null())


def _repeated(sheet: Sheet, label: str, expert: str, pair: list[int], used: Sequence[str]) -> InputError:
    others = [position for position, name in enumerate(sheet.names) if name not in used]
    cells = sheet.keeping(pl.col(ROW).is_in(pair)).collect(pl.col(ROW), *map(sheet.label, others))
    differing = [f"{sheet.names[p]}={cells[f'c{p}'][0]}" for p in others if cells[f"c{p}"].n_unique() > 1]
    return InputError(
        f"{sheet.place(pair[0])} and {sheet.place(pair[1])} are both round {label!r} of expert {expert!r}; "
        + (
            f"choose with a filter such as --where {differing[0]!r}, or part them with --series or --batch"
            if differing
            else "remove one"
        )
    )
