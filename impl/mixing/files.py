"""The mixer's file: versioned JSON with a checksum, which is replaced whole or not at all."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from theory import InputError
from theory.plumbing.outputs import check_output, write_whole
from theory.plumbing.stored import loading, read_document, with_checksum

FORMAT, VERSION = "regretcheck mixer", 2

File = str | os.PathLike[str]


def write(path: File, body: dict[str, Any]) -> None:
    text = json.dumps(with_checksum({"format": FORMAT, "version": VERSION, **body}), allow_nan=False)
    check_output(Path(path), ours=is_saved_mixer)
    write_whole(Path(path), f"{text}\n".encode())


@contextmanager
def reading(path: File) -> Iterator[dict[str, Any]]:
    with loading(path):
        yield read_document(Path(path), "saved mixer", FORMAT, VERSION, checksum_since=2)


def is_saved_mixer(path: File) -> bool:
    """Did `Mixer.save` or `Mixer.save_each` write it, and has nobody changed it since?"""
    try:
        with Path(path).open("rb") as file:  # a large stranger is not read whole
            if FORMAT.encode() not in file.read(256):
                return False
        with reading(path):
            return True
    except (InputError, OSError):
        return False
