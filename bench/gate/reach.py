"""A digest of all the code and data that some objects can reach, found without running or compiling them.

Our functions count by their bytecode and by the values of the names in it, our classes by all their
members, and a library's by name. Whatever cannot be read gets a digest that equals no other.
"""

import builtins
import copyreg
import dis
import functools
import hashlib
import importlib
import os
import re
import sys
import threading
import types
from abc import ABC
from collections.abc import Iterator, Mapping
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, Generic, NamedTuple

import numpy as np
from numba.core.dispatcher import Dispatcher

from bench.gate.revisions import PACKAGES

_PLAIN = {type(None), type(...), type(NotImplemented), bool, int, float, complex, bytes, range}
_LOCKS = (type(threading.Lock()), type(threading.RLock()))
_SLOTS = (types.GetSetDescriptorType, types.MemberDescriptorType)
# With these, code can reach what it does not name.
_DYNAMIC = set(map(id, (eval, exec, globals, __import__, importlib.import_module, sys.modules)))
# Members that describe a class or a module, and do nothing.
_INERT = {"__doc__", "__annotations__", "__firstlineno__", "_abc_impl", "__orig_bases__", "__slotnames__"}
_INERT |= {"__builtins__", "__cached__", "__loader__", "__spec__", "__annotate_func__"}
_STATELESS = (object, ABC, Generic)
_MISSING = "no such name"


class Unreadable(Exception):
    pass


class Code(NamedTuple):
    """Code, with the globals that it runs in."""

    code: types.CodeType
    namespace: dict[str, Any]


def is_ours(module: object) -> bool:
    return isinstance(module, str) and module.partition(".")[0] in PACKAGES


class Reach:
    def __init__(self, sources: Path, compiler_options: Mapping[Any, Any]) -> None:
        """`compiler_options` has what numba was told about a function, which the function does not show."""
        self._folder, self._compiler_options = f"{sources}{os.sep}", compiler_options
        self._read_before: dict[int, tuple[object, list[object]]] = {}

    def digest(self, *roots: object) -> str:
        try:
            return self._digest(roots)
        except Unreadable as what:
            return f"unreadable {what} {os.urandom(16).hex()}"

    def _digest(self, root: object) -> str:
        digest, waiting = hashlib.sha256(), [root]
        seen: dict[int, tuple[int, object]] = {}  # holds each object, or a later one could take its id
        while waiting:
            value = waiting.pop()
            if type(value) is str:
                label = repr(value.removeprefix(self._folder))
            elif type(value) in _PLAIN:
                label = repr(value)
            elif id(value) in seen:
                label = f"object {seen[id(value)][0]}"
            else:
                if type(value) is not tuple:  # whether equal tuples are shared is an accident
                    seen[id(value)] = len(seen), value
                parts = self._listed_parts(value)
                label = f"{type(value).__name__} of {len(parts)}"
                waiting += parts
            digest.update(f"{label}\n".encode())
        return digest.hexdigest()

    def _listed_parts(self, value: object) -> list[object]:
        """Most of the code is common to all benchmarks, and is read once."""
        if type(value) is tuple:
            return list(value)
        if not isinstance(value, type | types.FunctionType | Code):
            return list(self._parts(value))
        if id(value) not in self._read_before:
            self._read_before[id(value)] = value, list(self._parts(value))
        return self._read_before[id(value)][1]

    def _parts(self, value: Any) -> Iterator[object]:
        kind = type(value)
        if id(value) in _DYNAMIC:
            raise Unreadable(getattr(value, "__name__", "sys.modules"))
        if kind is list:
            yield from value
        elif kind in (dict, types.MappingProxyType):
            yield from value.items()
        elif kind in (set, frozenset):
            yield from sorted(map(self._digest, value))
        elif kind is np.ndarray and not value.dtype.hasobject:
            yield from (str(value.dtype), value.shape, value.strides, value.flags.writeable)
            yield hashlib.sha256(np.ascontiguousarray(value).reshape(-1).view(np.uint8).data).digest()
        elif kind is Code:
            yield from _code_parts(*value)
        elif isinstance(value, types.ModuleType):
            yield value.__name__
            yield from _members(value) if is_ours(value.__name__) else ()
        elif name := self._name_in_a_library(value):
            yield name
        elif kind is types.FunctionType:
            yield from (Code(value.__code__, value.__globals__), value.__defaults__, value.__kwdefaults__)
            yield from (value.__closure__, vars(value), self._compiler_options.get(value))
        elif kind is types.CellType:
            yield from _contents(value)
        elif isinstance(value, type):
            yield from (kind, value.__name__, value.__bases__, *_members(value))
        else:
            yield from _instance_parts(value)

    def _name_in_a_library(self, value: Any) -> str | None:
        """Both sides have the same libraries, so that the name says it all."""
        if not callable(value) or isinstance(value, Dispatcher):
            return None
        module, name = getattr(value, "__module__", None), getattr(value, "__qualname__", None)
        if not isinstance(module, str) or not isinstance(name, str) or is_ours(module):
            return None
        if isinstance(value, types.FunctionType) and value.__code__.co_filename.startswith(self._folder):
            return None  # ours, under a name that it borrowed
        found = functools.reduce(
            lambda at, part: getattr(at, part, None), name.split("."), sys.modules.get(module)
        )
        built_in = isinstance(value, type) and module == "builtins"
        return f"{module}.{name}" if found is value or built_in else None


def _members(owner: Any) -> Iterator[object]:
    for name, member in list(vars(owner).items()):
        if name == "__reduce_ex__" and isinstance(member, types.FunctionType):
            yield _read(member.__code__).text  # it leads to unpickling, which no benchmark does
        elif name not in _INERT:
            yield name, member


def _contents(cell: types.CellType) -> list[object]:
    try:
        return [cell.cell_contents]
    except ValueError:
        return []


def _instance_parts(value: Any) -> Iterator[object]:
    yield type(value)
    if isinstance(value, Dispatcher):
        yield from (value.py_func, value.targetoptions, value.locals, str(value.signatures))
    elif isinstance(value, types.MethodType):
        yield from (value.__func__, value.__self__)
    elif isinstance(value, property):
        yield from (value.fget, value.fset, value.fdel)
    elif isinstance(value, classmethod | staticmethod):
        yield value.__func__
    elif isinstance(value, functools.cached_property):
        yield value.func
    elif isinstance(value, functools._lru_cache_wrapper):
        yield from (value.__wrapped__, value.cache_parameters())
    elif isinstance(value, _LOCKS):
        pass
    elif isinstance(value, _SLOTS):
        yield value.__name__
    elif type(value).__name__ == "_tuplegetter":  # a NamedTuple's field, whose other part is a docstring
        yield value.__reduce__()[1][0]
    elif all(is_ours(base.__module__) or base in _STATELESS for base in type(value).__mro__):
        yield object.__getstate__(value)  # its own pickling may give no more than a name
    else:
        yield from _pickled_parts(value)


def _pickled_parts(value: Any) -> Iterator[object]:
    try:
        reduce = copyreg.dispatch_table.get(type(value))
        parts = reduce(value) if reduce else value.__reduce_ex__(4)
    except Exception:
        raise Unreadable(type(value).__name__) from None
    if isinstance(parts, str):
        yield from (parts, getattr(value, "__wrapped__", None))
    else:
        yield from (list(part) if isinstance(part, Iterator) else part for part in parts)


class _Reading(NamedTuple):
    text: bytes  # a digest that leaves out line numbers, docstrings and the names of local variables
    chains: list[list[str]]  # each global that it loads, with the attributes that follow
    imports: list[tuple[str, tuple[str, ...]]]
    inner: list[types.CodeType]


_READINGS: dict[int, tuple[types.CodeType, _Reading]] = {}


def _read(code: types.CodeType) -> _Reading:
    if id(code) in _READINGS:
        return _READINGS[id(code)][1]
    # sympy numbers a formula's arguments by how many it has made before.
    arguments = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    text: list[object] = [re.sub(r"Dummy_\d+", "Dummy", name) for name in arguments]
    text += [code.co_argcount, code.co_posonlyargcount, code.co_flags, code.co_exceptiontable]
    chains: list[list[str]] = []
    imports, inner, chained = [], [], False
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for number, step in enumerate(steps):
        operand: object = step.arg
        if isinstance(step.argval, types.CodeType):
            inner.append(step.argval)
            operand = None
        elif step.opcode in dis.hasconst:
            constant = code.co_consts[step.arg or 0]
            operand = sorted(map(repr, constant)) if isinstance(constant, frozenset) else [constant]
        elif step.opcode in dis.hasname:
            operand = step.argrepr
        text.append((step.opname, operand))
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"):
            chains.append([step.argval])
            chained = True
        elif chained and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            chains[-1].append(step.argval)
        else:
            chained = False
        if step.opname == "IMPORT_NAME":
            imports.append(("." * steps[number - 2].argval + step.argval, steps[number - 1].argval or ()))
    _READINGS[id(code)] = code, _Reading(hashlib.sha256(repr(text).encode()).digest(), chains, imports, inner)
    return _READINGS[id(code)][1]


def _code_parts(code: types.CodeType, namespace: dict[str, Any]) -> Iterator[object]:
    reading = _read(code)
    yield reading.text
    yield from (Code(each, namespace) for each in reading.inner)
    for name, *attributes in reading.chains:
        yield _follow(namespace.get(name, vars(builtins).get(name, _MISSING)), attributes)
    for name, wanted in reading.imports:
        if name.startswith(".") or is_ours(name):
            if not wanted:  # the package lands in a local variable, where its uses cannot be followed
                raise Unreadable(f"import {name}")
            try:
                module = __import__(resolve_name(name, namespace.get("__package__")), fromlist=wanted)
            except Exception:
                raise Unreadable(f"import {name}") from None
            yield from (_follow(module, [each]) for each in wanted)


def _follow(value: object, attributes: list[str]) -> object:
    """Of a module, only the member that is named can be reached."""
    for name in attributes:
        if isinstance(value, types.ModuleType):
            value = getattr(value, name, _MISSING)
    return value
