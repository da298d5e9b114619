"""Writing files without losing the user's.

A picture, page or table that we write carries a stamp: the SHA-256 of the rest of it, in a comment.
So a later run can tell its own untouched output, which it may replace, from anything else.
"""

import hashlib
import os
import re
import shutil
import struct
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from theory.errors import InputError

DRAFTS = ".draft-"  # how the name of a scratch folder begins
_STAMP = re.compile(rb"regretcheck sha256:[0-9a-f]{64}")
_PNG_END = 12  # bytes, of the chunk that must come last


def _comment(suffix: str, stamp: bytes) -> bytes:
    if suffix == ".png":
        chunk = b"tEXtComment\0" + stamp
        return struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return b"% " + stamp + b"\n" if suffix in (".pdf", ".tex") else b"<!-- " + stamp + b" -->\n"


def stamped(content: bytes, suffix: str) -> bytes:
    """For PNG, PDF and LaTeX. Anything else is taken to be HTML, SVG or Markdown."""
    suffix = suffix.lower()
    place = {".png": len(content) - _PNG_END, ".pdf": content.rfind(b"startxref")}.get(suffix, len(content))
    stamp = b"regretcheck sha256:" + hashlib.sha256(content).hexdigest().encode()
    return content[:place] + _comment(suffix, stamp) + content[place:]


def is_stamped(path: Path) -> bool:
    """Did we write it, and has nobody changed it since?"""
    with path.open("rb") as file:  # the stamp is near the end, so a large stranger is not read whole
        file.seek(max(0, path.stat().st_size - 1024))
        stamps = _STAMP.findall(file.read())
    if not stamps:
        return False
    content = path.read_bytes()
    before, _, after = content.rpartition(_comment(path.suffix.lower(), stamps[-1]))
    return stamped(before + after, path.suffix) == content


def check_output(
    path: Path,
    suffixes: tuple[str, ...] = (),
    inputs: Iterable[object] = (),
    ours: Callable[[Path], bool] = is_stamped,
) -> None:
    """Refuse, before the work is done, a path that cannot be written or whose file would be lost."""
    if path.exists() and any(_is_same_file(read, path) for read in inputs):
        raise InputError(f"cannot write {path}: it is also an input")
    if not path.resolve().parent.is_dir() or path.is_dir():
        raise InputError(f"cannot write {path}: {'it is a folder' if path.is_dir() else 'no such folder'}")
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"cannot write {path}: its name must end in {' or '.join(suffixes)}")
    if path.is_file() and path.stat().st_size and not ours(path):
        raise InputError(
            f"cannot write {path}: it exists, and regretcheck did not write it, or it has been edited since. "
            "Delete it, or choose another name"
        )


def _is_same_file(read: object, path: Path) -> bool:
    return isinstance(read, str | Path) and os.path.exists(read) and path.samefile(read)  # noqa: PTH110


def check_distinct(outputs: Mapping[str, Path]) -> None:
    """`outputs` has each flag's path. A file system may well take W.csv for w.csv."""
    flags: dict[str, str] = {}
    for flag, path in outputs.items():
        if (first := flags.setdefault(str(path.resolve()).casefold(), flag)) != flag:
            raise InputError(f"{first} and {flag} would both write {path}: give each a file of its own")


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Somewhere to write, which then takes the file's place: it appears whole or not at all."""
    if path.exists() and not path.is_file():  # such as /dev/stdout
        yield path
        return
    target = path.resolve()  # through a link, not over it
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=DRAFTS) as scratch:
        yield (draft := Path(scratch, "draft"))
        with draft.open("ab") as file:
            os.fsync(file.fileno())  # some file systems report a full disk only now
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)


def write_whole(path: Path, content: bytes) -> None:
    with drafting(path) as draft:
        draft.write_bytes(content)


def write_stamped(path: Path, content: bytes) -> None:
    """The path is checked again, since a file may have come there during the work."""
    check_output(path)
    write_whole(path, stamped(content, path.suffix))
