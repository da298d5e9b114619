"""From the bytes of a file to its text."""

import codecs
import gzip
import io
import math
from pathlib import Path
from typing import IO, Any

import charset_normalizer

from theory import InputError

SAMPLE_BYTES = 2**24
# A few names among digits are too little to tell code pages apart, so only the commonest is offered.
# The first that fits wins: by its own ranking, the library takes some UTF-8 for Windows-1252.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def _opened(path: Path) -> IO[bytes]:
    opener: Any = gzip.open if path.suffix == ".gz" else open
    return opener(path, "rb")


def encoding_of(path: Path) -> str:
    with _opened(path) as file:
        sample = file.read(SAMPLE_BYTES)
        while sample[-1:] > b"\x7f" and (more := file.read(4)):  # so as not to cut a character
            sample += more
    matches = charset_normalizer.from_bytes(
        sample, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise InputError(f"{path} is not text in Unicode or Windows-1252; see --encoding")
    return min((match.encoding for match in matches), key=ENCODINGS.index)


def open_text(path: Path, encoding: str) -> IO[str]:
    """utf-8-sig reads past a byte-order mark, as utf-16 does."""
    return io.TextIOWrapper(_opened(path), "utf-8-sig" if is_utf8(encoding) else encoding, newline="")


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name == "utf-8"
