"""Copies of the sources to time. Git is only ever read, so an interruption has nothing to undo."""

import hashlib
import io
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

from theory import InputError

PACKAGES = ("theory", "impl")


def git(root: Path, *arguments: str) -> bytes:
    result = subprocess.run(["git", "--no-optional-locks", "-C", str(root), *arguments], capture_output=True)
    if result.returncode:
        raise InputError(f"git {arguments[0]}: {result.stderr.decode(errors='replace').strip()}")
    return result.stdout


def checkout_root(inside: Path) -> Path:
    root = Path(git(inside, "rev-parse", "--show-toplevel").decode().strip())
    if not all((root / package).is_dir() for package in PACKAGES):
        raise InputError(f"{root} is not a checkout of regretcheck: it has no theory and impl")
    return root


def resolve(root: Path, revision: str) -> str:
    try:
        return (
            git(root, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}").decode().strip()
        )
    except InputError:
        raise InputError(f"{revision!r} is not a revision of this repository") from None


def export_revision(root: Path, commit: str, folder: Path) -> None:
    with tarfile.open(fileobj=io.BytesIO(git(root, "archive", commit, *PACKAGES))) as archive:
        archive.extractall(folder, filter="data")


def export_checkout(root: Path, folder: Path) -> None:
    """With its uncommitted changes, and without what editors leave behind."""
    for package in PACKAGES:
        shutil.copytree(
            root / package, folder / package, ignore=shutil.ignore_patterns("__pycache__", ".*", "*~")
        )


def digest(sources: Path) -> str:
    contents = [(path.relative_to(sources).as_posix(), path.read_bytes()) for path in source_files(sources)]
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:32]


def source_files(sources: Path) -> list[Path]:
    found = (path for package in PACKAGES for path in (sources / package).rglob("*") if path.is_file())
    return sorted(path for path in found if "__pycache__" not in path.relative_to(sources).parts)


def filed(export: Callable[[Path], None], shelf: Path) -> Path:
    """A copy named by its content, so that equal sources share one folder, and what was compiled there."""
    with tempfile.TemporaryDirectory(dir=shelf) as scratch:
        export(fresh := Path(scratch, "sources"))
        folder = shelf / digest(fresh)
        try:
            fresh.rename(folder)
        except OSError:
            if digest(folder) != folder.name:
                raise InputError(f"the copy in {folder} has been altered; delete that folder") from None
    return folder


def current_commit(root: Path) -> str:
    try:
        changed = bool(git(root, "status", "--porcelain", "--", *PACKAGES))
        return resolve(root, "HEAD") + "+changes" * changed
    except (InputError, OSError):
        return "unknown"
