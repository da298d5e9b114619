"""Reading cells as numbers, or as keys. A column holds numbers or labels, never some of each."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from impl.arrays import Floats
from impl.tables.dating import joined
from impl.tables.sheet import ROW, Sheet
from theory import InputError

# A number with a currency, a unit or brackets around it; a date has more groups of digits.
_DRESSED_NUMBER = r"^[^\w]{0,3}(\d{1,3}([ '’\u{a0}\u{202f}.,]\d{3})+|\d+)([.,]\d+)?\s?[^\w]{0,2}$"
_TRUTHS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}


def read_keys(sheet: Sheet, names: Sequence[str], complaint: str = "it is empty") -> pl.Series:
    """These columns together, as one label for each row."""
    columns = []
    for name in names:
        rows, cells = sheet.collect(pl.col(ROW), sheet.label(sheet.position(name)))
        if cells.has_nulls():
            raise InputError(f"{sheet.place(rows.filter(cells.is_null())[0])}, column {name!r}: {complaint}")
        columns.append(cells)
    return joined(columns)


def is_among(values: Floats, numbers: Sequence[float]) -> np.ndarray:
    """Also where the file kept them in single precision."""
    with np.errstate(over="ignore"):
        return np.isin(values, [*numbers, *np.array(numbers, np.float32).tolist()])


def as_numbers(texts: Sequence[str]) -> list[float]:
    """Those of a flag's values that are numbers, with either decimal mark."""
    cells = pl.Series(texts, dtype=pl.String).str.replace(",", ".", literal=True)
    return cells.cast(pl.Float64, strict=False).drop_nulls().to_list()


def without_codes(values: Floats, na: Sequence[str]) -> Floats:
    """With NaN for the numbers that mean missing. It is not for an index, whose 0 is never a code."""
    return np.where(is_among(values, codes), np.nan, values) if (codes := as_numbers(na)) else values


def _quick(sheet: Sheet, position: int, dtype: pl.DataType) -> pl.Expr:
    cell = pl.col(f"c{position}")
    if dtype.is_numeric() or dtype == pl.Boolean:
        return cell.cast(pl.Float64)
    if dtype != pl.String or sheet.decimal == ",":
        return _careful(sheet, position)
    return cell.cast(pl.Float64, strict=False)


def _careful(sheet: Sheet, position: int) -> pl.Expr:
    """Also takes padding, thousands marks, a decimal comma, a typeset minus and a percent sign."""
    text = sheet.text(position).str.replace("−", "-", literal=True)
    bare = text.str.strip_suffix("%").str.strip_chars_end()
    thousands, point = (r"\.", ",") if sheet.decimal == "," else (",", r"\.")
    marks = rf"[{thousands} '\u{{a0}}\u{{202f}}]"
    grouped = bare.str.contains(rf"^[-+]?[1-9]\d{{0,2}}({marks}\d{{3}})+({point}\d*)?$")
    plain = (
        pl.when(grouped).then(bare.str.replace_all(marks, "")).when(~bare.str.contains(thousands)).then(bare)
    )
    number = plain.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return pl.when(text.str.ends_with("%")).then(number / 100).otherwise(number).alias(f"c{position}")


def read_numbers(
    sheet: Sheet, positions: list[int], na: Sequence[str], required: bool = False
) -> dict[int, Floats]:
    """The columns that hold numbers, with NaN for a missing cell. If `required`, all of them must."""
    schema = sheet.frame.collect_schema()
    quick = sheet.collect(*(_quick(sheet, position, schema[f"c{position}"]) for position in positions))
    columns = {}
    for position in positions:
        column = quick.drop_in_place(f"c{position}")
        if column.has_nulls():
            careful = _read_carefully(sheet, position, na, required)
            if careful is None:
                continue
            column = careful
        columns[position] = column.fill_null(np.nan).to_numpy()
    return columns


def read_values(sheet: Sheet, position: int, na: Sequence[str]) -> Floats:
    return without_codes(read_numbers(sheet, [position], na, required=True)[position], na)


def _read_carefully(sheet: Sheet, position: int, na: Sequence[str], required: bool) -> pl.Series | None:
    cells = sheet.collect(
        pl.col(ROW), sheet.text(position).alias("text"), _careful(sheet, position).alias("number")
    )
    words = cells.drop_nulls("text").filter(~pl.col("text").is_in(list(na)) & pl.col("number").is_null())
    if words.is_empty():
        return cells["number"]
    if required and words["text"].str.to_lowercase().is_in(list(_TRUTHS)).all():
        truths = cells["text"].str.to_lowercase().replace_strict(_TRUTHS, default=None)
        return truths.fill_null(cells["number"])
    dressed = words["text"].str.contains(_DRESSED_NUMBER).all()
    if cells["number"].count() == 0 and not required and not dressed:
        return None
    row, text, _ = words.row(0)
    remedy = "" if required else ", or leave the column out with --ignore"
    raise InputError(
        f"{sheet.place(row)}, column {sheet.names[position]!r}: {text[:60]!r} is not a number; "
        f"mend the cell, or give --na if that means missing{remedy}"
    )
