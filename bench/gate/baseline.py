"""A saved baseline: each benchmark's time over that of a reference workload, timed alongside it."""

import json
import math
import os
import platform
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path

import numba
import numpy as np

from bench.gate.workloads import Workload, seconds
from impl.arrays import Floats
from impl.compiling import cached_njit
from theory import InputError
from theory.plumbing.outputs import check_output, write_whole
from theory.plumbing.stored import from_plain, loading, read_document, with_checksum

FORMAT, VERSION = "regretcheck-baseline", 1
_REFERENCE_TABLE = np.linspace(0, 1, 100_000).reshape(-1, 10)


@cached_njit
def _reference(table: Floats) -> float:
    """Short loops, a division and an exp a round, like a learner. Changing it needs a new VERSION."""
    totals, mixed = np.ones(table.shape[1]), 0.0
    for row in table:
        weight = 0.0
        for k in range(len(row)):
            totals[k] += row[k]
            weight += math.sqrt(totals[k])
        mixed += math.exp(-1 / weight)
    return mixed


def reference_seconds() -> float:
    return seconds(lambda: _reference(_REFERENCE_TABLE))


def relative_time(work: Workload, runs: int) -> float:
    """Least time over least time: a busy neighbour slows the two unequally, but never speeds one up."""
    own, alongside = zip(*((seconds(work.prepare()), reference_seconds()) for _ in range(runs)), strict=True)
    return min(own) / min(alongside)


def this_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    models = (
        [line for line in cpuinfo.read_text().splitlines() if "model name" in line]
        if cpuinfo.exists()
        else []
    )
    processor = models[0].partition(":")[2].strip() if models else platform.processor()
    return (
        f"{processor} ({numba.config.CPU_NAME or _llvm_processor()}), {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}, numba {version('numba')}"
    )


def _llvm_processor() -> str:
    from llvmlite import binding

    return str(binding.get_host_cpu_name())


@dataclass(frozen=True)
class Baseline:
    machine: str
    commit: str
    values: dict[str, float]  # relative times; bytes for a name that ends in /memory

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        check_output(path, ours=_is_baseline)
        document = with_checksum({"format": FORMAT, "version": VERSION, **asdict(self)})
        write_whole(path, (json.dumps(document, indent=1) + "\n").encode())

    @classmethod
    def load(cls, path: Path) -> "Baseline":
        with loading(path):
            baseline = from_plain(cls, read_document(path, "baseline", FORMAT, VERSION))
            if not all(value > 0 for value in baseline.values.values()):
                raise InputError("its values must be positive")
            return baseline


def _is_baseline(path: Path) -> bool:
    try:
        Baseline.load(path)
    except InputError:
        return False
    return True
