"""From a sheet, wide or long, to a grid."""

import numpy as np
import polars as pl

from impl.tables.grid import Grid
from impl.tables.long import long_grid
from impl.tables.options import TableOptions
from impl.tables.sheet import ROW, Sheet, listed
from impl.tables.wide import wide_grid
from theory import InputError


def to_grid(sheet: Sheet, options: TableOptions) -> Grid:
    notes = list(sheet.notes)
    if sheet.lines_above is not None:
        blank = pl.all_horizontal(sheet.label(position).is_null() for position in range(len(sheet.names)))
        if empty := sheet.collect(blank.sum()).item():
            sheet, notes = sheet.keeping(~blank), [*notes, f"skipped {empty:,} empty row{'s' * (empty > 1)}"]
    for name, wanted in options.conditions:
        sheet = _filtered(sheet, name, wanted)
    rows = sheet.collect(pl.col(ROW))[ROW].to_numpy().astype(np.int64)
    if not len(rows):
        raise InputError("the table has no rows of data")
    return (long_grid if options.long else wide_grid)(sheet, options, rows, notes)


def _filtered(sheet: Sheet, name: str, wanted: str) -> Sheet:
    cell = sheet.label(sheet.position(name))
    found = sheet.collect(cell.drop_nulls().unique(maintain_order=True)).to_series().to_list()
    if wanted not in found:
        raise InputError(f"no row has {name} = {wanted!r}; the column has {listed(found, 8)}")
    alone = cell.is_not_null() & cell.shift(-1).is_null()
    headings = cell.first().is_not_null() & (cell != cell.shift()).all() & (alone & (cell == wanted)).any()
    headings &= cell.null_count() >= cell.count()
    if sheet.collect(headings & ((len(found) > 1) | (cell.count() == 1))).item():
        raise InputError(
            f"in column {name!r}, {wanted!r} has empty cells under it, which may mean the same or nothing; "
            "fill them in, so that --where can tell"
        )
    return sheet.keeping(cell == wanted)
