"""A table's numbers, with a row per round and a column per expert."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from impl.arrays import Floats, Integers
from impl.tables.clock import Clock
from impl.tables.sheet import Sheet

NEWEST_FIRST = "the rows are newest first by {!r}, and are replayed oldest first"
A_LOG = (
    "One arm a round is a bandit's log, not a table of losses: it does not say what the other arms would "
    "have paid, so no learner can be replayed on it."
)


@dataclass(frozen=True)
class Grid:
    sheet: Sheet
    experts: list[str]
    values: Floats  # NaN where a cell is missing
    rows: Integers  # the sheet's row for each round; in a long table, for each cell, and 0 for none
    labels: pl.Series | None
    outcomes: Floats | None
    notes: list[str]
    clock: Clock | None = None  # when each round is
    series: pl.Series | None = None
    batches: pl.Series | None = None
    rows_in_a_day: int = 1  # where no clock has dates

    def place(self, t: int, k: int) -> str:
        if self.rows.ndim == 1:
            return f"{self.sheet.place(int(self.rows[t]))}, column {self.experts[k]!r}"
        assert self.labels is not None
        where = f"round {self.labels[t]!r}, expert {self.experts[k]!r}"
        return f"{self.sheet.place(int(self.rows[t, k]))}, {where}" if self.rows[t, k] else where

    def keeping(self, rounds: np.ndarray, arms: np.ndarray) -> "Grid":
        """`rounds` is a mask, or the positions in a new order."""
        picked = np.flatnonzero(rounds) if rounds.dtype == bool else rounds

        def texts(column: pl.Series | None) -> pl.Series | None:
            return None if column is None else column.gather(picked)

        return replace(
            self,
            clock=self.clock and self.clock.keeping(picked),
            series=texts(self.series),
            batches=texts(self.batches),
            experts=[name for name, kept in zip(self.experts, arms, strict=True) if kept],
            values=np.ascontiguousarray(self.values[rounds][:, arms]),
            rows=self.rows[rounds] if self.rows.ndim == 1 else self.rows[rounds][:, arms],
            labels=texts(self.labels),
            outcomes=None if self.outcomes is None else self.outcomes[rounds],
        )
