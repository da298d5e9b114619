"""What a benchmark's cost depends on, as a digest. With equal digests there is nothing to time.

This alters numpy and numba, so it runs in a process of its own that times nothing.
"""

import ast
import gc
import os
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numba.extending
import numpy as np

from bench.gate import revisions, workloads
from bench.gate.reach import Code, Reach, is_ours

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


def fingerprints(sources: Path, only: Sequence[str] = ()) -> dict[str, str | None]:
    """None for a benchmark that is left out, or cannot be set up. Call it before the sources are imported."""
    reach = Reach(sources, _record_compiler_options())
    vars(np).update(empty=_zeroed(np.empty), empty_like=_zeroed(np.empty_like))
    own: dict[str, str | None] = dict.fromkeys(workloads.names())
    for name in own:
        if only and not any(workloads.matches(name, pattern) for pattern in only):
            continue
        try:
            work = workloads.workload(name)
            # The call holds the starting state and the inputs. Peak memory also covers making the state.
            call = work.prepare()
        except Exception:
            continue  # timing it will say why
        own[name] = reach.digest(work.rounds, call, work.prepare if name.endswith("/memory") else None)
    shared = reach.digest(_settings(), *_data_files(sources), *_effects_of_importing())
    return {name: digest and f"{digest} {shared}" for name, digest in own.items()}


def _zeroed(allocate: Callable[..., Any]) -> Callable[..., Any]:
    """Whatever happens to lie in a scratch array is no difference between the sides."""

    def zeroed(*arguments: Any, **keywords: Any) -> Any:
        array = allocate(*arguments, **keywords)
        if array.dtype.kind in "biufc":
            array.fill(0)
        return array

    zeroed.__module__, zeroed.__qualname__ = "numpy", allocate.__name__
    return zeroed


def _record_compiler_options() -> dict[Any, list[Any]]:
    """`register_jitable` keeps its options inside numba, and hands back the function as it was."""
    recorded, register = defaultdict(list), numba.extending.register_jitable

    def recording(*functions: Any, **options: Any) -> Any:
        def decorate(function: Any) -> Any:
            recorded[function].append(options)
            return register(**options)(function)

        return decorate(*functions) if functions else decorate

    recording.__module__, recording.__qualname__ = "numba.extending", "register_jitable"
    numba.extending.register_jitable = recording
    return recorded


def _settings() -> object:
    """Of the whole process, which any import may have changed."""
    cache = ("NUMBA_CACHE_DIR", "CACHE_DIR")
    variables = {
        **os.environ,
        **{name: value for name, value in vars(numba.config).items() if name.isupper()},
    }
    return (
        sorted((name, repr(value)) for name, value in variables.items() if name not in cache),
        (gc.isenabled(), gc.get_threshold(), np.geterr(), np.getbufsize()),
        (threading.active_count(), sys.gettrace() is None, sys.getprofile() is None),
    )


def _data_files(sources: Path) -> Iterator[object]:
    return (
        (str(path), path.read_bytes()) for path in revisions.source_files(sources) if path.suffix != ".py"
    )


def _effects_of_importing() -> Iterator[object]:
    """Statements that do more than define a name, and the whole of any module that can instruct numba."""
    for name, module in sorted(sys.modules.items()):
        if not is_ours(name) or not (file := getattr(module, "__file__", None)):
            continue
        tree = ast.parse(Path(file).read_bytes())
        whole = any(map(_imports_the_compiler, ast.walk(tree)))
        idle = _only_imports if whole else _only_defines
        statements = [each for each in _without_docstrings(tree).body if not idle(each)]
        if statements:
            yield Code(compile(ast.Module(statements, []), file, "exec"), vars(module))


def _imports_the_compiler(node: ast.AST) -> bool:
    names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
    names += [node.module or ""] if isinstance(node, ast.ImportFrom) else []
    return any(name.partition(".")[0] in ("numba", "llvmlite") for name in names)


def _without_docstrings(tree: ast.Module) -> ast.Module:
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
    return tree


def _only_imports(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _only_defines(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(body=body, orelse=otherwise):
            return all(map(_only_defines, body + otherwise))
        case ast.Assign(targets=targets):
            parts = [part for target in targets for part in ast.walk(target)]
            return not any(isinstance(part, ast.Attribute | ast.Subscript) for part in parts)
        case ast.AnnAssign(target=ast.Name()) | ast.Expr(value=ast.Constant()):
            return True
    return isinstance(statement, _DEFINITIONS)
