"""Importing a user's file by its path, under the name that their own `import` would give it."""

import importlib
import importlib.util
import os
import sys
import traceback
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType

from theory.errors import InputError, message_of
from theory.plumbing.imports import digest, imported_by, leading_dots

_loaded: dict[Path, tuple[bytes, ModuleType]] = {}  # each with the source that it was made from
_helpers: dict[Path, dict[Path, str | None]] = {}  # of each: the user's files that it imports, as they were
_added_folders: set[str] = set()  # to sys.path
_brought: dict[str, Path] = {}  # top-level modules that were imported from a user's folder, and that folder


def import_named(place: str, name: str) -> object:
    """What `path/to/file.py` or `package.module` has under this dotted name, or None."""
    if place.endswith(".py") and not Path(place).is_file():
        raise InputError(f"there is no file {place}")
    try:
        found: object = import_file(Path(place)) if place.endswith(".py") else _from_package(place)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" (line {each.lineno})" for each in frames if Path(each.filename) == Path(place).resolve()]
        message = f"importing {place} raised {type(error).__name__}: {message_of(error)}"
        raise InputError(message + "".join(lines[-1:])) from error
    for part in name.split("."):
        found = getattr(found, part, None)
    return found


def files_named(names: Iterable[object]) -> tuple[Path, ...]:
    """The files behind those that have the form `path/to/file.py:NAME`, and the user's that they import."""
    places = (name.rpartition(":")[0] for name in names if isinstance(name, str))
    files = dict.fromkeys(Path(place).resolve() for place in places if place.endswith(".py"))
    imported = (path for file in files if file.is_file() for path in imported_files(file).values())
    return tuple(dict.fromkeys([*files, *imported]))


def imported_files(path: Path) -> dict[str, Path]:
    """The user's own files that this one imports, at any depth and inside functions too. Nothing is run."""
    path = path.resolve()
    with neighbourhood(path)():
        return imported_by(path, _outermost_package(path, leading_dots(path.read_bytes())))


def neighbourhood(path: Path) -> Callable[[], AbstractContextManager[None]]:
    """Inside it, an import in one of the file's functions finds its neighbours, not another file's."""
    top = _outermost_package(path := path.resolve(), leading_dots(path.read_bytes()))
    return partial(_preferring, list(dict.fromkeys([top.parent, path.parent])), _free_name(top))


def _from_package(name: str) -> ModuleType:
    if "" not in sys.path:
        sys.path.append("")  # a console script, unlike `python -m`, does not look in the current folder
    return importlib.import_module(name)


def import_file(path: Path) -> ModuleType:
    """The file's module, which is run again only if it, or a file that it imports, has changed."""
    _forget_the_stale()
    path = path.resolve()
    source = path.read_bytes()
    if path in _loaded and _loaded[path][0] == source:
        return _loaded[path][1]
    importlib.invalidate_caches()  # the file, or one beside it, may be new
    dots = leading_dots(source)
    top = _outermost_package(path, dots)
    _helpers[path] = _helpers_of(path)  # and again below, since the file may extend sys.path
    try:
        module = _import(path, source, top)
    except _PackageFailed as failure:
        if dots:
            raise failure.error from None
        module = _import(path, source, path)  # it may well do without its package
    _loaded[path], _helpers[path] = (source, module), _helpers_of(path)
    return module


def _helpers_of(path: Path) -> dict[Path, str | None]:
    return {helper: digest(helper) for helper in imported_files(path).values()}


def _forget_the_stale() -> None:
    """A module keeps what it took from an edited one, so all that the file imports goes with it."""
    for path, helpers in list(_helpers.items()):
        if any(digest(helper) != old for helper, old in helpers.items()):
            stale = {path, *_helpers.pop(path)}
            for name, module in list(sys.modules.items()):
                file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
                if file and file.endswith(".py") and name != "__main__" and Path(file).resolve() in stale:
                    del sys.modules[name]
                    package, _, leaf = name.rpartition(".")
                    getattr(sys.modules.get(package), "__dict__", {}).pop(leaf, None)
            for each in stale:
                _loaded.pop(each, None)


class _PackageFailed(Exception):
    def __init__(self, error: Exception) -> None:
        self.error = error


def _outermost_package(path: Path, dots: int) -> Path:
    """Or the file itself. A relative import makes packages even of folders with no __init__.py."""
    top = path
    for depth, folder in enumerate(path.parents[:-1]):
        if depth >= dots and ("." in top.stem or not (folder / "__init__.py").is_file()):
            break
        top = folder
    return top


def _import(path: Path, source: bytes, top: Path) -> ModuleType:
    folders = list(dict.fromkeys([top.parent, path.parent]))
    for folder in map(str, folders):  # they stay, for imports inside the learner's methods
        if folder not in sys.path:
            sys.path.append(folder)
            _added_folders.add(folder)
    top_name = _free_name(top)
    inner = path.relative_to(top).with_suffix("").parts if top != path else ()
    name = ".".join([top_name, *inner]).removesuffix(".__init__")
    package, _, leaf = name.rpartition(".")
    # numba does not notice that a function which it cached uses a file that has changed.
    versions = "".join(map(str, _helpers[path].values())).encode()
    with _preferring(folders, top_name), _leaving_no_caches(f"{name}-{zlib.crc32(versions):08x}"):
        if package:
            try:
                _import_package(package, top_name, top)
            except Exception as error:
                raise _PackageFailed(error) from error
        if name in sys.modules and path not in _loaded and not _edited_since_import(path):
            return sys.modules[name]
        module = _run(name, path, source)
        if package:
            setattr(sys.modules[package], leaf, module)
        return module


def _free_name(top: Path) -> str:
    """Its own, unless `import` gives something else for that."""
    name = top.name if top.is_dir() else top.stem
    if name in sys.modules:
        spec = getattr(sys.modules[name], "__spec__", None)
    else:
        spec = None if "." in name else importlib.util.find_spec(name)
    if top in _places(spec):
        return name
    return f"{name.replace('.', '_')}_{zlib.crc32(bytes(top)):08x}"


def _places(spec: ModuleSpec | None) -> list[Path]:
    """A module's file, or a package's folders."""
    if spec is None:
        return []
    places = spec.submodule_search_locations or ([str(spec.origin)] if spec.has_location else [])
    return [Path(place).resolve() for place in places]


def _import_package(package: str, top_name: str, top: Path) -> None:
    if top_name != top.name and top_name not in sys.modules:  # `import` cannot find it by that name
        if (init := top / "__init__.py").is_file():
            _run(top_name, init, init.read_bytes())
        else:
            spec = ModuleSpec(top_name, None)
            spec.submodule_search_locations = [str(top)]
            sys.modules[top_name] = importlib.util.module_from_spec(spec)
    importlib.import_module(package)


def _edited_since_import(path: Path) -> bool:
    """For a module that something else imported. Only the bytecode written then can tell."""
    bytecode = Path(importlib.util.cache_from_source(str(path)))
    return bytecode.is_file() and bytecode.stat().st_mtime_ns < path.stat().st_mtime_ns


def _run(name: str, path: Path, source: bytes) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, path, loader=SourceFileLoader(name, str(path)))
    assert spec is not None  # it was given a loader
    previous = sys.modules.get(name)
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    try:
        # From the source: bytecode passes for fresh after an edit of equal length in the same second.
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except BaseException:
        sys.modules.pop(name, None)
        if previous is not None:
            sys.modules[name] = previous
        raise
    return module


class _ForNow(str):
    """An entry of sys.path, told apart from an equal one that is there to stay."""


class _Nearest:
    """A finder. The current folder leads sys.path, but must not hide a file's neighbours from it."""

    def __init__(self, entries: list[str]) -> None:
        self._entries = entries

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        in_both = path is None and _found_in([""], name) and _found_in(self._entries, name)
        return PathFinder.find_spec(name, self._entries) if in_both else None


@contextmanager
def _preferring(folders: list[Path], own_name: str) -> Iterator[None]:
    """Two learners in two folders may each have a `helpers.py`, and each must get its own."""
    entries = list(map(str, folders))
    rivals = {
        name
        for name, home in _brought.items()
        if home not in folders and name != own_name and _found_in(entries, name)
    }
    hidden = {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] in rivals}
    position = next((n for n, entry in enumerate(sys.path) if entry in _added_folders), len(sys.path))
    sys.path[position:position] = map(_ForNow, entries)
    sys.meta_path.insert(sys.meta_path.index(PathFinder), nearest := _Nearest(entries))
    before = set(sys.modules)
    try:
        yield
    finally:
        sys.meta_path.remove(nearest)
        sys.path[:] = [entry for entry in sys.path if not isinstance(entry, _ForNow)]
        for name in set(sys.modules) - before:
            if name.partition(".")[0] in rivals:
                del sys.modules[name]
            elif "." not in name:
                for place in _places(getattr(sys.modules[name], "__spec__", None)):
                    if place.parent in folders:
                        _brought[name] = place.parent
        sys.modules.update(hidden)


def _found_in(entries: list[str], name: str) -> bool:
    spec = PathFinder.find_spec(name, entries)
    return spec is not None and spec.has_location


@contextmanager
def _leaving_no_caches(name: str) -> Iterator[None]:
    """numba's cache records the module's name, and breaks an import of the same file under any other.

    The user may know `pkg/learner.py` as `learner` or as `pkg.learner`, so ours is kept apart from theirs.
    """
    setting, writing = os.environ.get("NUMBA_CACHE_DIR"), sys.dont_write_bytecode
    theirs = sys.modules["numba"].config.CACHE_DIR if "numba" in sys.modules else setting or ""
    caches = theirs or os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    sys.dont_write_bytecode, ours = True, str(Path(caches, "regretcheck", name))
    _point_numba_at(ours, ours)
    try:
        yield
    finally:
        sys.dont_write_bytecode = writing
        _point_numba_at(theirs, setting)


def _point_numba_at(folder: str, setting: str | None) -> None:
    """It may be imported already, or be about to be, and then it reads the environment."""
    os.environ.pop("NUMBA_CACHE_DIR", None)
    os.environ.update({"NUMBA_CACHE_DIR": setting} if setting is not None else {})
    if "numba" in sys.modules:
        sys.modules["numba"].config.CACHE_DIR = folder
