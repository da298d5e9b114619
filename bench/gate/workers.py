"""Fresh processes, each of which imports one copy of the sources and answers requests about it."""

import contextlib
import gc
import mmap
import multiprocessing
import os
import random
import signal
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numba
import numpy as np
import sympy

from bench.gate import workloads
from bench.gate.fingerprints import fingerprints
from bench.gate.reach import is_ours
from theory.plumbing.importing import collection_paused

# A fork has the libraries already, and they are most of a start. Elsewhere forking is not safe.
_PROCESSES: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")


class Failed(Exception):
    """A request could not be met on one side."""


class Worker:
    def __init__(self, sources: Path, side: str) -> None:
        self.side = side
        _load_numba()
        self._line, far_end = _PROCESSES.Pipe()
        self._process = _PROCESSES.Process(target=_serve, args=(sources, far_end, self._line))
        self._process.start()
        far_end.close()

    def send(self, *request: object) -> None:
        """The name of one of `_Side`'s methods, and its arguments."""
        with contextlib.suppress(OSError):
            self._line.send(request)

    def receive(self) -> Any:
        """The answer, or a `Failed`."""
        try:
            error, answer = self._line.recv()
        except (EOFError, OSError):
            error, answer = "its process died", None
        return Failed(f"in {self.side}: {error}") if error else answer

    def ask(self, *request: object) -> Any:
        self.send(*request)
        if isinstance(answer := self.receive(), Failed):
            raise answer
        return answer

    def pin(self, core: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.sched_setaffinity(self._process.pid, {core})

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._line.close()


Pair = tuple[Worker, Worker]


@contextlib.contextmanager
def pair_of(old: Path, new: Path) -> Iterator[Pair]:
    with (
        contextlib.closing(Worker(old, "the revision")) as first,
        contextlib.closing(Worker(new, "this checkout")) as second,
    ):
        yield first, second


def ask_both(pair: Pair, *request: object) -> list[Any]:
    """Side by side, for what is not timed."""
    for worker in pair:
        worker.send(*request)
    answers = [worker.receive() for worker in pair]
    for answer in answers:
        if isinstance(answer, Failed):
            raise answer
    return answers


@cache
def _load_numba() -> None:
    with collection_paused():
        numba.njit(lambda: 0)()  # numba loads most of itself on first use


def own_seconds(call: Callable[[], Any]) -> float:
    """Less the time for which other processes kept it off its core. Sleep and its own threads do count."""
    queued, worked = _seconds_queued(), time.process_time()
    elapsed = workloads.seconds(call)
    worked = time.process_time() - worked
    return max(elapsed - (_seconds_queued() - queued), min(worked, elapsed))


def _seconds_queued() -> float:
    try:
        return int(Path("/proc/thread-self/schedstat").read_bytes().split()[1]) / 1e9
    except OSError:  # only Linux keeps this
        return 0.0


class _Side:
    def __init__(self, sources: Path) -> None:
        self._sources = sources
        self._made: dict[str, workloads.Workload] = {}
        # Forks would all lay out their memory alike, and a lucky layout would favour one side every time.
        self._chance = random.Random()
        self._gaps = [mmap.mmap(-1, mmap.PAGESIZE * self._chance.randint(1, 64)) for _ in range(64)]
        self._gaps = self._chance.sample(self._gaps, 32)
        self._padding = [self._pad() for _ in range(256)]
        # Once a block this large is freed, malloc stops returning smaller ones to the system by chance.
        np.empty(30 * 2**20, np.uint8)

    def _pad(self) -> object:
        return np.empty(int(2 ** self._chance.uniform(0, 10)))

    def names(self) -> list[str]:
        return workloads.names()

    def fingerprints(self, only: list[str]) -> dict[str, str | None]:
        return fingerprints(self._sources, only)

    def warm_up(self, name: str) -> None:
        """Compiles, or loads what an earlier process compiled."""
        self._made[name] = workloads.workload(name)
        self._made[name].prepare()()

    def measure(self, name: str) -> float:
        for _ in range(8):
            self._padding[self._chance.randrange(len(self._padding))] = self._pad()
        work = self._made[name]
        return workloads.peak_bytes(work) if name.endswith("/memory") else own_seconds(work.prepare())


def _serve(sources: Path, line: Connection, parents_end: Connection) -> None:
    parents_end.close()  # or this would outlive a parent that is killed
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _turn_to(sources)
    side = _Side(sources)
    with contextlib.suppress(EOFError, OSError):
        while True:
            method, *arguments = line.recv()
            try:
                line.send((None, getattr(side, method)(*arguments)))
            except Exception as error:
                line.send((f"{type(error).__name__}: {next(iter(str(error).splitlines()), '')}", None))


def _turn_to(sources: Path) -> None:
    """Forget the `theory` and `impl` that the parent had, so that these are imported instead."""
    gc.freeze()
    for name in list(filter(is_ours, sys.modules)):
        del sys.modules[name]
    workloads.forget_tables()
    sympy.core.cache.clear_cache()
    sys.path.insert(0, str(sources))
    sys.dont_write_bytecode = False
    os.environ["NUMBA_CACHE_DIR"] = str(sources / "compiled")
    numba.config.reload_config()
    sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
    for stream in (1, 2):
        os.dup2(sys.stdout.fileno(), stream)
