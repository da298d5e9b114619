"""How a text table is laid out, judged from its first rows: separator, title, header and decimal mark."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass

from impl.tables.options import TableOptions
from theory import InputError

MISSING = ("", "NA", "N/A", "#N/A", "n/a", "na", "NaN", "nan", "NAN", "null", "NULL", "None", "<NA>", "-")
_NUMBER = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?\s?%?")
_DOTTED_DATE = re.compile(r"\d{1,4}\.\d{1,2}\.\d{1,4}")

SEPARATORS = "\t;,|"
SNIFFED_LINES = 100

Row = list[str]


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str
    names: list[str]
    lines_above: int  # before the first row of data
    notes: list[str]


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell)) and not _DOTTED_DATE.fullmatch(cell)


def find_layout(head: str, options: TableOptions) -> Layout:
    separator = options.separator or _separator(head)
    numbered = [(line, row) for line, row in _rows(head, separator) if any(row)]
    if not numbered:
        raise InputError("the table is empty")
    width = _width([row for _, row in numbered])
    start = next((i for i in range(len(numbered)) if _opens_table(numbered, i, width)), 0)
    for line, row in numbered[:start]:
        if len(row) > 1 and all(map(is_number, row)):  # data, not a title
            raise InputError(f"line {line} has {len(row)} cells, and most lines have {width}")
    rows = [row for _, row in numbered[start:]]
    if len(rows[0]) == width - 1 and _has_row_names(rows[1:]):  # as R's write.table leaves it
        rows[0] = ["", *rows[0]]
    has_header = _has_header(rows) if options.header is None else options.header
    names = rows[0] if has_header else [f"column_{position + 1}" for position in range(width)]
    notes = [f"skipped above the table: {' '.join(filter(None, row))}" for _, row in numbered[:start]]
    notes += ["no header row, so the columns are numbered"] * (not has_header)
    above = numbered[start][0] if has_header else numbered[start - 1][0] if start else 0
    decimal = options.decimal or _decimal_mark(rows[has_header:], separator)
    return Layout(separator, decimal, names + [""] * (width - len(names)), above, notes)


def _rows(head: str, separator: str) -> list[tuple[int, Row]]:
    """Each row with the number of its last line."""
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=separator != " ")
    try:
        return [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} cannot be read as a table: {error}") from None


def _width(rows: list[Row]) -> int:
    counts = Counter(map(len, rows))
    return max(counts, key=lambda width: (counts[width], width))


def _separator(head: str) -> str:
    import clevercsv  # slow to import

    lines = [line for line in head.splitlines() if line.strip()][:SNIFFED_LINES]
    # The punctuation of titles and names misleads it, so it gets the lower half, and at least two lines.
    sample = lines[-max(2, len(lines) // 2) :]
    # Dates and decimals put a comma in every line, but hardly anything else puts a tab or a semicolon there.
    offered = [mark for mark in "\t;" if all(mark in re.sub('"[^"]*"', "", line) for line in sample)]
    dialect = clevercsv.Detector().detect("\n".join(sample), delimiters=offered or list(SEPARATORS))
    separator = (dialect and dialect.delimiter) or [*offered, ";"][0]  # one column may have decimal commas
    rows = [row for _, row in _rows(head, separator) if any(row)] or [[""]]
    if separator == "," and _width(rows) == 2 and len(rows[0]) == 1 and _whole_pairs(rows[1:]):
        raise InputError(
            f"under the one name {rows[0][0]!r}, {','.join(rows[1])} is one number or two: "
            "give --separator ';' for a decimal comma, or --separator ','"
        )
    return separator


def _whole_pairs(rows: list[Row]) -> bool:
    return bool(rows) and all(re.fullmatch(r"-?\d+", cell) for row in rows for cell in row)


def _opens_table(numbered: list[tuple[int, Row]], position: int, width: int) -> bool:
    row, below = numbered[position][1], [row for _, row in numbered[position + 1 :]]
    if any(map(is_number, row)) and len(row) >= width and sum(map(bool, row)) > width / 2:
        return True
    if not below or not any(map(is_number, below[0])):
        # Words under words: the upper row is a title, unless it is as full as a header.
        return len(row) >= width > 1 and sum(map(bool, row)) >= max(2, width - 1)
    if len(row) == width - 1:
        return _has_row_names(below)
    return len(row) >= width and (width == 1 or any(row[1:]) or is_number(row[0]))


def _has_row_names(rows: list[Row]) -> bool:
    firsts = [row[0] for row in rows]
    counted = firsts == [str(number) for number in range(1, len(firsts) + 1)]
    return bool(rows) and (counted or not any(map(is_number, firsts)))


def _has_header(rows: list[Row]) -> bool:
    first, body = rows[0], rows[1:]
    numeric = [k for k in range(len(first)) if any(k < len(row) and is_number(row[k]) for row in body)]
    cells = [first[k] for k in numeric if first[k] not in MISSING] if body else first
    numbers = [cell for cell in cells if is_number(cell)]
    whole = all(cell.isdigit() for cell in numbers) and len(set(numbers)) == len(numbers)
    if not numbers or (whole and len(numbers) < len(cells)):
        return True
    if len(numbers) == len(cells):
        counting = numbers in ([str(n + start) for n in range(len(numbers))] for start in (0, 1))
        whole_below = any(all(row[k].isdigit() for k in numeric if k < len(row)) for row in body)
        if whole and counting and (first[0] == "" or (len(numbers) > 2 and not whole_below)):
            return True  # the column numbers that pandas writes
        if not whole or len(numbers) == 1 or (whole_below and not counting):
            return False
    raise InputError(
        f"the first row ({', '.join(first[:6])}{', …' * (len(first) > 6)}) could be names or data: "
        "give --header or --no-header"
    )


def _decimal_mark(rows: list[Row], separator: str) -> str:
    numbers = [cell for row in rows for cell in row if is_number(cell)]
    grouped = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*")  # 1,234 might be either
    for cell in numbers:
        if not grouped.fullmatch(cell) and (marks := re.findall("[.,]", cell)):
            return str(marks[-1])
    unclear = next((cell for cell in numbers if ("." if separator == ";" else ",") in cell), None)
    if unclear is not None:
        raise InputError(
            f"{unclear} could have a decimal mark or a thousands mark: give --decimal . or --decimal ,"
        )
    return "," if any("," in cell for cell in numbers) else "."
