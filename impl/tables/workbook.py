"""One sheet of an .xlsx workbook as CSV text, so that titles and headers are judged as in any other file.

polars' `read_excel` would not do: in a column under a name it rounds numbers to nine decimals, and it
reads an error such as #DIV/0! as an empty cell.
"""

import csv
import io
import warnings
import zipfile
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from impl.tables.workbook_markup import Markup, read_markup
from theory import InputError

MOST_UNPACKED_BYTES = 500_000_000
GLANCE = 200  # rows in which a sheet must show numbers, to count as a table


@dataclass(frozen=True)
class Worksheet:
    title: str
    text: str
    margin: int  # the empty columns at the left, which the text leaves out
    unsaved: list[tuple[int, int]]  # the row and column, from 1, of each formula that has no saved value

    def refuse_unsaved_formulas(self, from_row: int, unread: set[int]) -> None:
        """`unread` has positions in the text."""
        from openpyxl.utils import get_column_letter

        cells = [
            (row, column)
            for row, column in self.unsaved
            if row >= from_row and column - 1 - self.margin not in unread
        ]
        if cells:
            raise InputError(
                f"in the sheet {self.title!r}, formulas have no saved values ({len(cells):,} in all, from "
                f"{get_column_letter(cells[0][1])}{cells[0][0]}); open the workbook in a spreadsheet "
                "program, recalculate it and save it"
            )


def read_worksheet(path: Path, name: str | None) -> Worksheet:
    """A formula gives the value that was saved with it, and a merged cell counts in each of its rows."""
    import openpyxl  # slow to import

    try:
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and extensions, which hold no cells
            archive = zipfile.ZipFile(file)
            size = sum(part.file_size for part in archive.infolist())
            if size > MOST_UNPACKED_BYTES:
                raise InputError(
                    f"{path} unpacks to {size:,} bytes, past the limit of {MOST_UNPACKED_BYTES:,}; "
                    "save it as CSV"
                )
            with closing(openpyxl.load_workbook(file, read_only=True, data_only=True)) as book:
                sheet = _chosen(book.worksheets, name, archive)
                markup = read_markup(archive, sheet.title)
                rows = [_trimmed(row) for row in sheet.values]
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise InputError(
            f"{path} cannot be read as an .xlsx workbook ({error}); save the sheet as CSV"
        ) from None
    _fill_merged(rows, markup)
    text, width = io.StringIO(), max(map(len, rows), default=0)
    margin = min((next(k for k, cell in enumerate(row) if cell) for row in rows if row), default=0)
    csv.writer(text, lineterminator="\n").writerows(
        (row + [""] * (width - len(row)))[margin:] for row in rows
    )
    return Worksheet(sheet.title, text.getvalue(), margin, markup.unsaved)


def _fill_merged(rows: list[list[str]], markup: Markup) -> None:
    """Downwards only: a title that is merged across the columns must not pass for their names."""
    for column, first, last in markup.merged:
        if first <= len(rows) and column <= len(rows[first - 1]):
            for row in filter(None, rows[first:last]):
                row += [""] * (column - len(row))
                row[column - 1] = rows[first - 1][column - 1]


def _chosen(sheets: list[Any], name: str | None, archive: zipfile.ZipFile) -> Any:
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs record them wrongly
    titles = ", ".join(repr(sheet.title) + " (hidden)" * (sheet.sheet_state != "visible") for sheet in sheets)
    if name is not None:
        if not (named := [sheet for sheet in sheets if sheet.title == name]):
            raise InputError(f"there is no sheet {name!r}; the sheets are {titles}")
        return named[0]
    if len(sheets) == 1:
        return sheets[0]
    tables = [
        sheet
        for sheet in sheets
        if sheet.sheet_state == "visible"
        and (_shows_numbers(sheet) or read_markup(archive, sheet.title).unsaved)
    ]
    if len(tables) != 1:
        raise InputError(f"the workbook has the sheets {titles}: choose one with --sheet")
    return tables[0]


def _shows_numbers(sheet: Any) -> bool:
    return any(isinstance(cell, int | float) for row in islice(sheet.values, GLANCE) for cell in row)


def _trimmed(row: tuple[Any, ...]) -> list[str]:
    cells = [
        ""
        if cell is None
        else str(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)
        for cell in row
    ]
    while cells and not cells[-1]:
        cells.pop()
    return cells
