"""What openpyxl does not tell while it streams a sheet: merged cells, and formulas with no saved value."""

import posixpath
import zipfile
from dataclasses import dataclass
from xml.etree import ElementTree


@dataclass(frozen=True)
class Markup:
    """Rows and columns count from 1."""

    merged: list[tuple[int, int, int]]  # the first column, and the first and last rows
    unsaved: list[tuple[int, int]]  # row and column


def read_markup(archive: zipfile.ZipFile, title: str) -> Markup:
    from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries

    part, stale = _find_sheet(archive, title)
    merged, unsaved, zeros, computed, row = [], [], [], False, 0
    with archive.open(part) as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag.endswith("}mergeCell"):
                column, first, _, last = range_boundaries(element.attrib["ref"])
                merged.append((column, first, last))
            elif element.tag.endswith("}row"):
                row = int(element.get("r", row + 1))
                for column, cell in enumerate(element if element.find("{*}c/{*}f") is not None else (), 1):
                    if cell.find("{*}f") is None:
                        continue
                    place = coordinate_to_tuple(cell.attrib["r"]) if "r" in cell.attrib else (row, column)
                    value = cell.findtext("{*}v")
                    if value == "0":
                        zeros.append(place)
                    elif value or (value == "" and cell.get("t") == "str") or cell.get("t") == "inlineStr":
                        computed = True
                    else:
                        unsaved.append(place)
                element.clear()
    # XlsxWriter saves 0 for every formula, and asks whoever opens the file to recalculate.
    return Markup(merged, unsaved + zeros * (stale and not computed))


def _find_sheet(archive: zipfile.ZipFile, title: str) -> tuple[str, bool]:
    """Its part of the archive, and whether the workbook says that its saved values are stale."""
    book = _target(archive, "", "Type", "officeDocument")
    root = ElementTree.fromstring(archive.read(book))
    sheet = next(one for one in root.iterfind("{*}sheets/{*}sheet") if one.get("name") == title)
    link = next(value for key, value in sheet.attrib.items() if key.endswith("}id"))
    stale = any(one.get("fullCalcOnLoad") in ("1", "true") for one in root.iterfind("{*}calcPr"))
    return _target(archive, book, "Id", link), stale


def _target(archive: zipfile.ZipFile, source: str, key: str, wanted: str) -> str:
    folder, name = posixpath.split(source)
    links = ElementTree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    target = next(link.attrib["Target"] for link in links if link.attrib[key].rpartition("/")[2] == wanted)
    return posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
