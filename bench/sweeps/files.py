"""Writing to a disk that may fill up."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from theory import InputError
from theory.plumbing.outputs import write_whole


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror or error}. "
            "The results so far are kept; mend that, and run the same command to go on"
        ) from None


def save(path: Path, content: bytes) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)


def put(path: Path, content: bytes, mode: str) -> None:
    with path.open(mode) as file:
        file.write(content)
