"""`sweep.json`, which makes a folder a sweep's."""

import json
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from bench.sweeps import files
from theory import InputError
from theory.plumbing.stored import loading, read_document, with_checksum

FORMAT, VERSION = "regretcheck-sweep", 3
NAME = "sweep.json"


def reading_manifest(folder: Path) -> AbstractContextManager[None]:
    return loading(folder / NAME)


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / NAME).is_file():
        raise InputError(f"{folder} does not hold a sweep: it has no {NAME}")
    with reading_manifest(folder):
        return read_document(folder / NAME, "regretcheck sweep", FORMAT, VERSION, checksum_since=3)


def write_manifest(folder: Path, description: dict[str, Any]) -> None:
    document = json.loads(json.dumps({"format": FORMAT, "version": VERSION, **description}, default=str))
    content, path = (json.dumps(with_checksum(document), indent=1) + "\n").encode(), folder / NAME
    if not path.exists() or path.read_bytes() != content:
        files.save(path, content)
