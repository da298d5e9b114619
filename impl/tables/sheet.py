"""A table as it was given, with its cells not yet interpreted."""

import csv
import io
import json
import math
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

from impl.tables.decoding import encoding_of, is_utf8, open_text
from impl.tables.layout import MISSING, find_layout
from impl.tables.options import TableOptions
from impl.tables.workbook import read_worksheet
from theory import InputError

MOST_CELLS = 200_000_000
MOST_BYTES = 6 * 10**9
HEAD_CHARACTERS = 2**17
ROW = "row"
ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Sheet:
    """Columns go by position, since polars would read a name such as `*` or `^a$` as a pattern."""

    frame: pl.LazyFrame  # ROW, counted from 1, and then c0, c1, …
    names: list[str]
    decimal: str = "."
    lines_above: int | None = None  # None when the table is not a text file
    notes: list[str] = field(default_factory=list)
    index: int = 0  # this many columns at the left were a pandas index, and are never experts

    def position(self, name: str) -> int:
        if self.names.count(name) != 1:
            found = "no" if name not in self.names else "more than one"
            raise InputError(f"there is {found} column {name!r}; the columns are {listed(self.names)}")
        return self.names.index(name)

    def text(self, position: int) -> pl.Expr:
        """Null where the cell is empty, or says that it is missing."""
        cell = pl.col(f"c{position}").cast(pl.String).str.strip_chars()
        return pl.when(~cell.is_in(MISSING)).then(cell).alias(f"c{position}")

    def label(self, position: int) -> pl.Expr:
        return pl.col(f"c{position}").cast(pl.String).str.strip_chars().replace("", None)

    def place(self, row: int) -> str:
        return f"row {row:,}" + ("" if self.lines_above is None else f" (line {row + self.lines_above:,})")

    def collect(self, *columns: pl.Expr) -> pl.DataFrame:
        return self.frame.select(*columns).collect(engine="streaming")

    def keeping(self, rows: pl.Expr) -> "Sheet":
        return replace(self, frame=self.frame.filter(rows))


def listed(names: list[str], most: int = 30) -> str:
    return ", ".join(map(repr, names[:most])) + f" and {len(names) - most:,} more" * (len(names) > most)


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        raise InputError(
            f"the table has {rows:,} rows × {columns:,} columns, past the limit of {MOST_CELLS:,} cells"
        )


def open_sheet(table: Any, options: TableOptions) -> Sheet:
    """`table` is the path of a CSV, TSV, Parquet or .xlsx file, or a DataFrame."""
    magic = b""
    if isinstance(table, str | Path):
        if not Path(table).is_file():
            raise InputError(f"there is no file {table}")
        with Path(table).open("rb") as file:
            magic = file.read(4)
    if options.sheet is not None and magic != ZIP:
        raise InputError("--sheet is for an .xlsx workbook, and this table is not one")
    if magic == OLD_OFFICE:
        raise InputError(f"{table} is an old .xls workbook, or has a password; save it as .xlsx or CSV")
    if magic == ZIP:
        sheet = _from_workbook(Path(table), options)
    elif magic == b"PAR1":
        sheet = _from_parquet(Path(table))
    elif isinstance(table, str | Path):
        sheet = _from_text(Path(table), options)
    elif isinstance(table, pl.DataFrame | pl.LazyFrame | pl.Series):
        sheet = _from_frame((table.to_frame() if isinstance(table, pl.Series) else table).lazy())
    elif hasattr(table, "iloc"):
        sheet = _from_pandas(table.to_frame() if table.ndim == 1 else table)
    elif hasattr(table, "columns"):
        sheet = _from_frame(pl.LazyFrame({str(name): table[name].to_list() for name in table}, strict=False))
    else:
        raise InputError(f"a table is a path or a DataFrame, not a {type(table).__name__}")
    check_size(sheet.collect(pl.len()).item(), len(sheet.names))
    return sheet


def _from_workbook(path: Path, options: TableOptions) -> Sheet:
    worksheet = read_worksheet(path, options.sheet)
    text = worksheet.text
    head = text[: text.find("\n", HEAD_CHARACTERS) + 1 or None]
    try:
        sheet = _scanned(io.StringIO(text), head, replace(options, separator=",", decimal="."))
    except InputError:
        worksheet.refuse_unsaved_formulas(1, set())  # they may be why
        raise
    named = {*options.experts, *options.series, *options.batch, options.outcome}
    named |= {condition.split("=")[0].strip() for condition in options.where}
    unread = {
        position
        for position, name in enumerate(sheet.names)
        if name in options.ignore or (options.experts and not options.long and name and name not in named)
    }
    worksheet.refuse_unsaved_formulas(sheet.lines_above or 0, unread)
    return replace(sheet, notes=[f"read the sheet {worksheet.title!r}", *sheet.notes])


def _from_parquet(path: Path) -> Sheet:
    """pandas writes its index as the last columns, and names them in the file's metadata."""
    frame = pl.scan_parquet(path, glob=False)
    names = frame.collect_schema().names()
    try:
        with path.open("rb") as file:
            index = json.loads(pl.read_parquet_metadata(file)["pandas"])["index_columns"]
        first = [position for position, name in enumerate(names) if name in index]
    except (LookupError, ValueError, TypeError):
        first = []
    order = [*first, *(position for position in range(len(names)) if position not in first)]
    return replace(_from_frame(frame.select(map(pl.nth, order))), index=len(first))


def _from_frame(frame: pl.LazyFrame) -> Sheet:
    names = frame.collect_schema().names()
    renamed = frame.select(pl.nth(position).alias(f"c{position}") for position in range(len(names)))
    return Sheet(renamed.with_row_index(ROW, 1), names)


def _from_pandas(frame: Any) -> Sheet:
    """Column by column, since `polars.from_pandas` needs pyarrow. An index that says something is kept."""
    check_size(*frame.shape)
    index = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    levels = [
        (level.name or "", level)
        for level in index
        if level.name not in list(frame.columns) and (level.name or level.dtype.kind not in "iu")
    ]
    named = [*levels, *frame.items()]

    def cells(column: Any) -> pl.Series:
        if column.dtype.kind in "iu" and not column.hasnans:
            return pl.Series(column.to_numpy("int64"))
        if column.dtype.kind in "iufb":
            return pl.Series(column.to_numpy("float64", na_value=math.nan), nan_to_null=True)
        return pl.Series(column.astype("string").to_numpy(object, na_value=None).tolist(), dtype=pl.String)

    columns = pl.LazyFrame({f"c{position}": cells(column) for position, (_, column) in enumerate(named)})
    return Sheet(columns.with_row_index(ROW, 1), [str(name) for name, _ in named], index=len(levels))


def _from_text(path: Path, options: TableOptions) -> Sheet:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{path} has {path.stat().st_size:,} bytes, past the limit of {MOST_BYTES:,}")
    try:
        encoding = options.encoding or encoding_of(path)
        with open_text(path, encoding) as file:
            head = file.read(HEAD_CHARACTERS) + file.readline()
            # polars scans only UTF-8.
            source = path if is_utf8(encoding) else io.StringIO(head + file.read(), newline="")
    except (UnicodeError, LookupError, EOFError, zlib.error) as error:
        raise InputError(f"{path} cannot be read as text ({error}); see --encoding") from None
    if "\0" in head:
        raise InputError(
            f"{path} has zero bytes, so it is not text, or needs --encoding utf-16-le or the like"
        )
    sheet = _scanned(source, head, options)
    guessed = options.encoding is None and encoding == "cp1252"
    return replace(
        sheet, notes=["read as Windows-1252; if names look wrong, give --encoding"] * guessed + sheet.notes
    )


def _scanned(source: Path | io.StringIO, head: str, options: TableOptions) -> Sheet:
    layout = find_layout(head, options)
    frame = pl.scan_csv(
        source,
        has_header=False,
        separator=layout.separator,
        skip_lines=layout.lines_above,
        schema={f"c{position}": pl.String for position in range(len(layout.names))},
        eol_char="\r" if "\r" in head and "\n" not in head else "\n",
        missing_columns="insert",
        raise_if_empty=False,
        glob=False,
    )
    return Sheet(frame.with_row_index(ROW, 1), layout.names, layout.decimal, layout.lines_above, layout.notes)


def explain_failure(path: Path, options: TableOptions, error: Exception) -> InputError:
    """polars does not say which line it could not read."""
    reason = str(error).splitlines()[0]
    if "fields" in reason or "columns" in reason:
        with open_text(path, options.encoding or encoding_of(path)) as file:
            layout = find_layout(file.read(HEAD_CHARACTERS), options)
            file.seek(0)
            reader = csv.reader(file, delimiter=layout.separator)
            for row in reader:
                if len(row) > len(layout.names) and reader.line_num > layout.lines_above:
                    reason = f"line {reader.line_num:,} has {len(row)} cells, not {len(layout.names)}"
                    break
    return InputError(f"{path} cannot be read: {reason}{'; see --encoding' * ('utf' in reason.lower())}")
