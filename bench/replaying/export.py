"""The files that a replay writes, and the learners' weights as one of them."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import polars as pl

from impl.arrays import Floats
from impl.tables.loss_table import LossTable
from theory import InputError
from theory.plumbing.outputs import check_output

SUFFIXES = (".csv", ".tsv", ".parquet")
# Apostrophes that are already there count too, or two names could become one.
_FORMULA_START = r"^('*(\s*[=+\-@]|[\t\r]))"


def check_outputs(tables: list[object], learners: Sequence[str], **outputs: Path | str | None) -> None:
    """Before the work is done. No output may be an input, or another output."""
    inputs = [*tables, *(name.rpartition(":")[0] for name in learners if ".py:" in name)]
    paths = {f"--{name.replace('_', '-')}": Path(path) for name, path in outputs.items() if path is not None}
    for flag, path in paths.items():
        for other_flag, other in paths.items():
            # A file system may well take W.csv for w.csv.
            if flag != other_flag and str(path.resolve()).casefold() == str(other.resolve()).casefold():
                raise InputError(
                    f"{flag} and {other_flag} would both write {path}: give each a file of its own"
                )
        check_output(path, SUFFIXES if flag == "--weights" else (), inputs)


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
        whole, parts = Path(scratch) / "whole", pl.scan_parquet(writer.parts, glob=False)
        if suffix == ".parquet":
            parts.sink_parquet(whole)
        else:
            parts.sink_csv(whole, separator="\t" if suffix == ".tsv" else ",")
        whole.replace(path)
