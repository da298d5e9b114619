"""The mixer's file: versioned JSON, which is replaced whole or not at all."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from theory import InputError

FORMAT, VERSION = "regretcheck mixer", 1


def is_saved_mixer(path: Path) -> bool:
    try:
        with reading(path):
            return True
    except (InputError, RecursionError):
        return False


def write(path: str | os.PathLike[str], body: dict[str, Any]) -> None:
    text = json.dumps({"format": FORMAT, "version": VERSION, **body}, allow_nan=False)
    target = Path(path).resolve()  # through a link, not over it
    if not target.parent.is_dir():
        raise InputError(f"cannot write {path}: no such folder")
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        whole = Path(scratch) / "whole"
        with whole.open("w", encoding="utf-8") as file:
            file.write(f"{text}\n")
            file.flush()
            os.fsync(file.fileno())
        if target.is_file():
            shutil.copymode(target, whole)
        whole.replace(target)


@contextmanager
def reading(path: str | os.PathLike[str]) -> Iterator[dict[str, Any]]:
    """Whatever goes wrong while the document is taken apart is the file's fault, and is reported so."""
    try:
        document = json.loads(Path(path).read_bytes())
        if not isinstance(document, dict) or document.get("format") != FORMAT:
            raise InputError("it is not a saved mixer")
        if document["version"] > VERSION:
            raise InputError(f"it has version {document['version']}, and this release reads up to {VERSION}")
        yield document
    except InputError as error:
        raise InputError(f"cannot load {path}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError) as error:
        raise InputError(f"cannot load {path}: it is damaged ({type(error).__name__}: {error})") from None
