"""One worker, as its executor sees it."""

import contextlib
import json
import mmap
import os
import signal
import subprocess
import sys
import tempfile
from collections import deque
from multiprocessing import Pipe

from impl.execution.calls import BOARD_BYTES, CANCELLED, IDLE, ROUND, Call, Home

START = (
    "import gc, json, sys; gc.disable(); sys.path[:], files = json.loads(sys.argv.pop());"
    "from impl.execution.serving import serve; serve(*files)"
)
ONE_CORE = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
# However the caller ends, this one's input closes. A worker in compiled code could not act on that itself.
SENTINEL = 'read line; kill -s KILL -- "-$0"'


def hash_seed() -> str:
    """The order of a set must not differ between workers."""
    return os.environ.get("PYTHONHASHSEED") or "0"


class WorkerProcess:
    """A fresh interpreter in a process group of its own, so that whatever the learner starts ends with it."""

    def __init__(self, show_output: bool, home: Home) -> None:
        self.connection, far_end = Pipe()
        with tempfile.TemporaryFile() as board_file, far_end:
            board_file.truncate(BOARD_BYTES)
            self.board = memoryview(mmap.mmap(board_file.fileno(), BOARD_BYTES)).cast("q")
            self.board[ROUND] = IDLE
            files = [far_end.fileno(), board_file.fileno()]
            search_path = [os.path.abspath(entry) for entry in (*sys.path, *home.search_path)]  # noqa: PTH100
            output = 2 if show_output else subprocess.DEVNULL
            self._process = subprocess.Popen(
                [
                    sys.executable,
                    *["-u"] * show_output,
                    "-P",
                    "-c",
                    START,
                    json.dumps([search_path, files]),
                ],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=home.folder,
                pass_fds=files,
                start_new_session=True,
                env=ONE_CORE | dict(os.environ) | {"PYTHONHASHSEED": home.hash_seed or hash_seed()},
            )
        self._sentinel = subprocess.Popen(
            ["/bin/sh", "-c", SENTINEL, str(self._process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self.sent: deque[Call] = deque()  # the first is being answered
        self.still = 0.0  # seconds for which the board has not changed
        self._seen: list[int] = []

    @property
    def round(self) -> int:
        return self.board[ROUND]

    @property
    def exit_code(self) -> int | None:
        return self._process.poll()

    def watch(self, seconds: float) -> None:
        place = self.board[:CANCELLED].tolist()
        self.still = self.still + seconds if self.sent and place == self._seen else 0.0
        self._seen = place

    def end(self, grace: float = 0.0) -> int:
        """Kill its process group, and return its exit code. One that is exiting may need some seconds."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(grace)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self.connection.close()
        with self._sentinel:
            self._sentinel.kill()
        return self._process.wait()
