"""The learners' weights in every round, as a file."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl

from impl.arrays import Floats
from impl.python_loop import SIMPLEX_TOLERANCE
from impl.tables.loss_table import LossTable
from theory.plumbing.outputs import check_output, drafting

SUFFIXES = (".csv", ".tsv", ".parquet")
# Apostrophes that are already there count too, or two names could become one.
_FORMULA_START = r"^('*(\s*[=+\-@]|[\t\r]))"


def is_weights_file(path: Path) -> bool:
    """Whether it is whole, as `weight_writer` leaves it. A stamp would get in the way of a CSV reader."""
    try:
        with path.open("rb") as file:
            parquet, start = path.suffix.lower() == ".parquet", file.read(len("learner"))
        if not parquet and start != b"learner":
            return False
        frame = (
            pl.scan_parquet(path, glob=False)
            if parquet
            else pl.scan_csv(path, separator=_separator(path), infer_schema=False, glob=False)
        )
        names = [name.rstrip("_") for name in frame.collect_schema().names()]
        if names[:3] != ["learner", "round", "label"] or len(names) == 3:
            return False
        # An expert may itself be named series.
        return _adds_up(frame, 3, len(names)) or (
            names[3] == "series" and len(names) > 4 and _adds_up(frame, 4, len(names))
        )
    except pl.exceptions.PolarsError:
        return False


def _adds_up(frame: pl.LazyFrame, first: int, width: int) -> bool:
    """Each row is a distribution, and each learner has all its rounds, in order."""
    learner, number, label = pl.nth(0), pl.nth(1).cast(pl.Int64, strict=False), pl.nth(2)
    weights = (pl.nth(k).cast(pl.Float64, strict=False) for k in range(first, width))
    total = pl.sum_horizontal(weights, ignore_nulls=False)
    follows = pl.when(learner.eq_missing(learner.shift())).then(
        (number == number.shift() + 1) | ((number == number.shift()) & (label == "next"))
    )
    sound = ((total - 1).abs() <= width * SIMPLEX_TOLERANCE) & follows.otherwise(number == 1)
    return bool(frame.select(sound.fill_null(False).all()).collect(engine="streaming").item())


def _separator(path: Path) -> str:
    return "\t" if path.suffix.lower() == ".tsv" else ","


class WeightWriter:
    """A row for each learner and round. The rows labelled "next" are what it would play next."""

    def __init__(self, table: LossTable, scratch: Path, for_spreadsheets: bool) -> None:
        self._table, self._scratch, self._for_spreadsheets = table, scratch, for_spreadsheets
        self.parts: list[Path] = []
        self._names = self._as_text(pl.Series(table.experts)).to_list()
        for name in ("series",) * (table.timeline.series_names is not None) + ("label", "round", "learner"):
            while name in self._names:
                name += "_"
            self._names.insert(0, name)

    def add(self, learner: str, weights: Floats, tomorrow: list[Floats | None]) -> None:
        timeline, T = self._table.timeline, len(weights)
        known = [(one.name, p) for one, p in zip(timeline.series, tomorrow, strict=True) if p is not None]
        weights = np.vstack([weights, *(p for _, p in known)])
        labels = (
            pl.repeat(None, T, dtype=pl.String, eager=True) if timeline.labels is None else timeline.labels
        )
        texts = [(labels, ["next"] * len(known))]
        if timeline.series_names is not None:
            texts.append((timeline.series_names, [str(name) for name, _ in known]))
        columns = [
            self._as_text(pl.Series([learner])).new_from_index(0, len(weights)),
            np.minimum(np.arange(len(weights)), T) + 1,
            *(
                self._as_text(pl.concat([cells.rename(""), pl.Series(more, dtype=pl.String)]))
                for cells, more in texts
            ),
            *weights.T,
        ]
        self.parts.append(self._scratch / f"{len(self.parts)}.parquet")
        pl.DataFrame(dict(zip(self._names, columns, strict=True))).write_parquet(self.parts[-1])

    def _as_text(self, cells: pl.Series) -> pl.Series:
        """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
        return cells.str.replace(_FORMULA_START, "'$1") if self._for_spreadsheets else cells


@contextmanager
def weight_writer(table: LossTable, path: Path | None) -> Iterator[WeightWriter | None]:
    """The file appears only once it is whole."""
    if path is None:
        yield None
        return
    suffix = path.suffix.lower()
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        writer = WeightWriter(table, Path(scratch), for_spreadsheets=suffix != ".parquet")
        yield writer
        check_output(path, ours=is_weights_file)  # a file may have come there during the work
        with drafting(path) as draft:
            parts = pl.scan_parquet(writer.parts, glob=False)
            if suffix == ".parquet":
                parts.sink_parquet(draft)
            else:
                parts.sink_csv(draft, separator=_separator(path))
