"""The table that learners are replayed on."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from impl.arrays import Floats
from impl.forecast_loss import LARGEST, ForecastLoss
from impl.tables.clock import series_codes
from impl.tables.covariates import refuse_covariates
from impl.tables.grid import A_LOG, Grid
from impl.tables.interval_ends import without_interval_ends
from impl.tables.missing_codes import refuse_missing_codes
from impl.tables.options import TableOptions
from impl.tables.scaling import Scale, choose_scale
from impl.tables.shapes import to_grid
from impl.tables.sheet import explain_failure, listed, open_sheet
from impl.tables.timeline import Timeline, in_time_order, refuse_a_leak, timeline_of
from theory import InputError

RELATIVES = "0:2"  # their range, unless a scale is given


@dataclass(frozen=True)
class Forecasts:
    values: Floats
    outcomes: Floats
    loss: ForecastLoss
    name: str


@dataclass(frozen=True)
class LossTable:
    experts: list[str]
    # A row for each round that has an outcome, and NaN where an expert sits out.
    losses: Floats  # in [0, 1], but for forecasts that were given no scale
    own_units: Floats  # the same before scaling: the user's losses or rewards, or the forecasts' errors
    scale: Scale
    labels: pl.Series | None
    forecasts: Forecasts | None
    notes: list[str]
    timeline: Timeline  # every row, whether or not its outcome is in
    scaled: bool = True
    survivors: bool = False  # experts were dropped for gaps that came later

    @cached_property
    def complete(self) -> bool:
        return not np.isnan(self.losses.sum())

    @cached_property
    def filled(self) -> Floats:
        """An absent expert is charged the mean of those present."""
        return self.losses if self.complete else fill_absent(self.losses)


def fill_absent(values: Floats) -> Floats:
    return np.where(np.isnan(values), np.nanmean(values, axis=1, keepdims=True), values)


def read_table(table: Any, options: TableOptions) -> LossTable:
    with _explained(table, options):
        grid = to_grid(open_sheet(table, options), options)
        grid = in_time_order(grid, options) if options.outcomes is None else _with_outcomes(grid, options)
    _refuse_a_log(grid)
    refuse_a_leak(grid, options)
    if options.forecasts and not options.experts:
        grid = without_interval_ends(grid, options.quantile)
    refuse_missing_codes(grid, options)
    _refuse_infinities(grid)
    if options.forecasts and not options.experts:
        refuse_covariates(grid, options.quantile)
    whole = _settle_missing(_relatives(grid) if options.prices else grid, options.missing_rule)
    survivors = options.missing == "drop" and len(whole.experts) < len(grid.experts)
    timeline, notes = timeline_of(whole, options)
    grid = (
        whole if timeline.scored.all() else whole.keeping(timeline.scored, np.ones(len(whole.experts), bool))
    )
    own_units, forecasts, place = grid.values, None, grid.place
    if grid.outcomes is not None:
        name = options.loss or "square"
        forecasts = Forecasts(grid.values, grid.outcomes, ForecastLoss.named(name, options.quantile), name)
        own_units = forecasts.loss.of(grid.values, grid.outcomes[:, None])

        def place(t: int, k: int) -> str:
            return f"{grid.place(t, k)}, {name} loss"

    asked = options.scale or (RELATIVES if options.prices else None)
    scaled = forecasts is None or asked is not None
    scale = choose_scale(asked, own_units, options.rewards or options.prices, place) if scaled else Scale()
    losses, notes = scale.apply(own_units), grid.notes + notes
    return LossTable(
        grid.experts, losses, own_units, scale, grid.labels, forecasts, notes, timeline, scaled, survivors
    )


@contextmanager
def _explained(table: Any, options: TableOptions) -> Iterator[None]:
    try:
        yield
    except pl.exceptions.PolarsError as error:
        if isinstance(table, str | Path):
            raise explain_failure(Path(table), options, error) from None
        raise InputError(f"the table cannot be read: {str(error).splitlines()[0]}") from None


def _with_outcomes(grid: Grid, options: TableOptions) -> Grid:
    """They join by row: as the files stand, or oldest first where each has dates of its own."""
    second = _second_table(options, len(grid.values))
    if grid.clock and second.clock and not (options.series or options.batch):
        outcomes = in_time_order(second, options).values[:, 0]
        return replace(in_time_order(grid, options), outcomes=outcomes)
    if grid.labels is None or (grid.clock is None and second.clock is not None):
        grid = replace(grid, labels=second.labels, clock=second.clock, rows_in_a_day=second.rows_in_a_day)
    return in_time_order(replace(grid, outcomes=second.values[:, 0]), options)


def _second_table(options: TableOptions, T: int) -> Grid:
    column = () if options.outcome is None else (options.outcome,)
    its_options = TableOptions(
        options.separator, options.decimal, options.header, options.encoding, column, na=options.na
    )
    try:
        with _explained(options.outcomes, its_options):
            grid = to_grid(open_sheet(options.outcomes, its_options), its_options)
    except InputError as error:
        raise InputError(f"in the outcomes: {error}") from None
    if len(grid.experts) > 1:
        raise InputError(f"the outcomes have the columns {listed(grid.experts)}: choose one with --outcome")
    if len(grid.values) != T:
        raise InputError(
            f"there are {T:,} rounds of forecasts but {len(grid.values):,} outcomes; they join by row"
        )
    return grid


def _refuse_a_log(grid: Grid) -> None:
    if min(grid.values.shape) > 1 and np.isnan(grid.values[0]).any():
        present = np.count_nonzero(~np.isnan(grid.values), axis=1)
        if present.max() == 1:
            raise InputError(f"no round has a value for more than one expert. {A_LOG}")


def _refuse_infinities(grid: Grid) -> None:
    if grid.outcomes is None:
        return  # the scale sees to it
    if len(wild := np.argwhere(np.abs(grid.values) > LARGEST)):
        raise InputError(f"{grid.place(*wild[0].tolist())}: the value is not finite, or is past {LARGEST:g}")
    if len(rounds := np.flatnonzero(np.abs(grid.outcomes) > LARGEST)):
        row = int(grid.rows[rounds[0]].max())
        raise InputError(f"the outcome of {grid.sheet.place(row)} is not finite, or is past {LARGEST:g}")


def _relatives(grid: Grid) -> Grid:
    """Each price over the one before it in its series."""
    if len(bad := np.argwhere((grid.values <= 0) | np.isinf(grid.values))):
        raise InputError(f"{grid.place(*bad[0].tolist())}: a price must be positive and finite")
    series = pl.DataFrame({"series": series_codes(grid.series, len(grid.values))})
    before = series.with_row_index().select(pl.col("index").shift().over("series")).to_series()
    if before.count() == 0:
        raise InputError("--prices needs two rows or more")
    later = grid.keeping(before.is_not_null().to_numpy(), np.ones(len(grid.experts), bool))
    note = "read as prices: a round's reward is its price over the one before"
    values = later.values / grid.values[before.drop_nulls().to_numpy()]
    return replace(later, values=values, notes=[*grid.notes, note])


def _settle_missing(grid: Grid, rule: str) -> Grid:
    if not grid.experts:
        raise InputError("no expert is left")
    absent = np.isnan(grid.values)
    unscored = np.zeros(len(absent), bool) if grid.outcomes is None else np.isnan(grid.outcomes)
    if unscored.all():
        raise InputError("no row has an outcome yet, so there is nothing to learn from")
    if not absent.any():
        return grid
    if rule == "refuse":
        raise InputError(
            f"{grid.place(*np.argwhere(absent)[0].tolist())}: the value is missing ({absent.sum():,} "
            "in all). Give --missing sit-out to let absent experts sit their rounds out, "
            "or --missing drop to drop those experts"
        )
    rounds = ~absent.all(axis=1)
    gaps = absent[rounds & ~unscored].any(axis=0) if rule == "drop" else absent.all(axis=0)
    arms = ~np.asarray(gaps)
    rounds = ~np.asarray(absent[:, arms].all(axis=1))
    absent = absent[rounds]
    if not (rounds & ~unscored).any():
        raise InputError(f"--missing {rule} leaves nothing to replay{'; try sit-out' * (rule == 'drop')}")
    dropped = [name for name, kept in zip(grid.experts, arms, strict=True) if not kept]
    notes = {
        f"skipped {(~rounds).sum():,} rounds with no expert": not rounds.all(),
        f"dropped for missing values: {listed(dropped)}": dropped,
        f"experts sit out {absent[:, arms].sum():,} cells; alone, they are charged the round's mean there": (
            absent[:, arms].any()
        ),
    }
    return replace(
        grid.keeping(rounds, arms), notes=grid.notes + [note for note, due in notes.items() if due]
    )
