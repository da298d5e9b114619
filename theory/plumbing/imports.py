"""Which of the user's own files a Python file imports, found by reading them. Nothing is run."""

import ast
import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

PACKAGES = ("theory", "impl", "checks", "bench")


def digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


@cache
def _library_folders() -> tuple[str, ...]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    folders += [str(Path(__file__).resolve().parents[2] / package) for package in PACKAGES]
    return tuple(f"{Path(folder).resolve()}{os.sep}" for folder in folders)


def is_users(path: Path) -> bool:
    """Is it neither Python's, nor an installed library's, nor ours?"""
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return not installed and not f"{path}{os.sep}".startswith(_library_folders())


def imported_by(file: Path, top: Path) -> dict[str, Path]:
    """At any depth, and inside functions too. `top` is the file's outermost package, or the file itself.

    Each is named from the folder in which `import` finds it, so the names survive a move of the project.
    The file's own package counts even where it is installed.
    """
    found = {file.resolve(): ""}
    unread = [(file, top.parent)]
    for current in unread:
        for path, root in _imported_directly(*current, top):
            if path.resolve() not in found:
                found[path.resolve()] = Path(os.path.relpath(path, root)).as_posix()
                unread.append((path, root))
    return {name: path for path, name in found.items() if name}


def _imported_directly(file: Path, root: Path, top: Path) -> Iterator[tuple[Path, Path]]:
    for folder in file.parents:
        if root in folder.parents and (folder / "__init__.py").is_file():
            yield folder / "__init__.py", root
    for dots, parts in _statements(file.read_bytes()) if file.suffix == ".py" else ():
        if dots >= len(file.parents):
            continue
        spec = PathFinder.find_spec(parts[0], [str(file.parents[dots - 1])]) if dots else _top_level(parts[0])
        for depth, below in enumerate([*parts[1:], None]):
            if spec is None:
                break
            if spec.has_location and (path := Path(str(spec.origin)).absolute()).is_file():
                if not is_users(path.resolve()) and top not in path.parents:
                    break
                yield path, root if dots else path.parents[depth + bool(spec.submodule_search_locations)]
            folders = list(spec.submodule_search_locations or ())
            spec = PathFinder.find_spec(below, folders) if below else None


def _top_level(name: str) -> ModuleSpec | None:
    """As a fresh interpreter would find it, whatever this one has imported."""
    return next(filter(None, (finder.find_spec(name, None) for finder in sys.meta_path)), None)


@lru_cache(maxsize=1024)
def _statements(source: bytes) -> list[tuple[int, tuple[str, ...]]]:
    """Each import's leading dots, and the parts of its name. The last part need not be a module."""
    try:
        nodes = ast.walk(ast.parse(source))
    except (SyntaxError, ValueError, RecursionError):  # whoever imports it will say so
        return []
    found: list[tuple[int, str]] = []
    for node in nodes:
        if isinstance(node, ast.Import):
            found += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            found += [(node.level, f"{node.module or ''}.{alias.name}".lstrip(".")) for alias in node.names]
    return [(dots, tuple(name.split("."))) for dots, name in dict.fromkeys(found)]


def leading_dots(source: bytes) -> int:
    """The most that any of its relative imports has."""
    return max((dots for dots, _ in _statements(source)), default=0)
