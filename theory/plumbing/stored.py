"""Reading what we stored earlier, which may have been damaged since."""

import hashlib
import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Any, get_args, get_origin

from theory.errors import InputError

if TYPE_CHECKING:
    import polars as pl

_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


@contextmanager
def loading(what: object) -> Iterator[None]:
    """Whatever goes wrong while a document is taken apart is its own fault, and is reported so."""
    try:
        yield
    except InputError as error:
        raise InputError(f"cannot load {what}: {error}") from None
    except _DAMAGE as error:
        raise InputError(f"cannot load {what}: it is damaged ({type(error).__name__}: {error})") from None


def with_checksum(document: dict[str, Any]) -> dict[str, Any]:
    """It covers the values, so the text may be indented or sorted anew."""
    rest = {key: value for key, value in document.items() if key != "checksum"}
    return rest | {"checksum": hashlib.sha256(json.dumps(rest, sort_keys=True).encode()).hexdigest()[:16]}


def read_document(
    path: Path, what: str, file_format: str, newest: int, checksum_since: int | None = None
) -> dict[str, Any]:
    """A JSON file with a format, a version and perhaps a checksum. Call it while `loading`."""
    document = json.loads(path.read_bytes())
    if not isinstance(document, dict) or document.get("format") != file_format:
        raise InputError(f"it is not a {what}")
    if type(version := document["version"]) is not int or not 1 <= version <= newest:
        raise InputError(f"it has version {version!r:.20}, and this release reads up to {newest}")
    expected = "checksum" in document or (checksum_since is not None and version >= checksum_since)
    if expected and document.get("checksum") != with_checksum(document)["checksum"]:
        raise InputError("it is damaged, or was edited: its checksum does not match")
    return document


def read_table(content: bytes, schema: dict[str, Any]) -> "pl.DataFrame":
    """Parquet, with exactly these columns."""
    import polars as pl

    try:
        table = pl.read_parquet(content)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, *_DAMAGE) as error:
        raise InputError(f"it is damaged ({str(error).partition(chr(10))[0]})") from None
    if table.schema != pl.Schema(schema):
        raise InputError(f"its columns are not {', '.join(schema)}, with their types")
    return table


def from_plain(kind: Any, saved: Any) -> Any:
    """The reverse of `dataclasses.asdict`, with every type checked. A float is finite."""
    origin, inner = get_origin(kind) or kind, get_args(kind)
    if origin is UnionType:
        fitting = (each for each in inner if isinstance(saved, get_origin(each) or each))
        return from_plain(next(fitting, inner[0]), saved)
    if is_dataclass(kind) and isinstance(kind, type):
        return kind(**{each.name: from_plain(each.type, saved[each.name]) for each in fields(kind)})
    if kind is Any or (kind is float and type(saved) in (int, float) and math.isfinite(saved)):
        return saved
    if type(saved) is not origin or kind is float:
        raise TypeError(f"{saved!r:.60} is no {origin.__name__}")
    if origin is dict:
        return {key: from_plain(inner[1], value) for key, value in saved.items()}
    return [from_plain(inner[0], value) for value in saved] if origin is list else saved
