"""On a Dask worker: passing calls on to watched interpreters, so that no learner can take the worker along.

Dask blames a worker's death on every task that it held, and cannot stop a task that hangs.
"""

import contextlib
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import distributed

from impl.execution.calls import Call, Home, Service
from impl.execution.local import LocalExecutor
from theory import InputError
from theory.plumbing.imports import digest

LINGER = 20.0  # seconds for which idle interpreters wait for a client that may have died


@dataclass(frozen=True)
class Offer:
    """A service, and what its interpreters need to know of the client."""

    service: Service
    home: Home
    digests: dict[Path, str | None]
    show_output: bool


@dataclass(eq=False)
class _Numbered(Call):
    number: int = 0


@dataclass
class _Client:
    """What this worker holds for one client."""

    offer: Offer
    seats: dict[int, LocalExecutor] = field(default_factory=dict)
    busy: set[int] = field(default_factory=set)
    cancelled: int = 0  # the calls up to this number
    last_used: float = field(default_factory=time.monotonic)


_clients: dict[str, _Client] = {}
_changed = threading.Condition()
_begun: set[str] = set()  # Dask's keys, of the calls that are running
_withdrawn: set[str] = set()


def run(token: str, offer: bytes, number: int, seat: int | None, request: bytes) -> bytes:
    """Returns the number, reply and loss of each call that ended meanwhile, pickled.

    A cancelled call may return before it has ended. If it then hangs, the next on its seat tells.
    """
    key = distributed.get_worker().get_current_task()
    with _changed:
        _begun.add(key)
    try:
        return pickle.dumps([] if key in _withdrawn else _run(token, offer, number, seat, request))
    finally:
        _begun.remove(key)


def _run(token: str, offer: bytes, number: int, seat: int | None, request: bytes) -> list[Any]:
    call, abandoned = _Numbered(request, number=number), _watch_for_abandonment()
    ended: list[Any] = []
    with _seated(token, offer, seat) as (client, executor):
        executor.submit(call)
        while call not in ended:
            if abandoned():
                dismiss(token)
            if _clients.get(token) is not client:
                break
            if number <= client.cancelled:
                ended += executor.cancel()
                break
            ended += executor.look()
    return [(each.number, each.reply, each.loss) for each in ended]


def withdraw(keys: list[str]) -> list[str]:
    """Those that have not begun never will, even if the worker resumes. Returns the others."""
    with _changed:
        _withdrawn.update(set(keys) - _begun)
        return [key for key in keys if key in _begun]


def cancel(token: str, number: int) -> None:
    if client := _clients.get(token):
        client.cancelled = number


def dismiss(token: str) -> None:
    """A busy interpreter is ended by the thread that watches it."""
    with _changed:
        if client := _clients.pop(token, None):
            for seat in client.seats.keys() - client.busy:
                client.seats[seat].__exit__()


def _watch_for_abandonment() -> Callable[[], bool]:
    """When a client disconnects, Dask marks its tasks as cancelled, but lets their threads run on."""
    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    return lambda: task.state == "cancelled"


@contextlib.contextmanager
def _seated(token: str, offer: bytes, seat: int | None) -> Iterator[tuple[_Client, LocalExecutor]]:
    with _changed:
        client = _clients.get(token) or _admit(token, pickle.loads(offer))
        if seat is None:
            unnamed = min([0, *client.seats]) - 1  # those from 0 up are asked for by number
            seat = min(client.seats.keys() - client.busy, default=unnamed)
        _changed.wait_for(lambda: seat not in client.busy)
        client.busy.add(seat)
        if seat not in client.seats:
            home = client.offer.home
            if not Path(str(home.folder)).is_dir():
                home = Home(hash_seed=home.hash_seed)
            client.seats[seat] = LocalExecutor(1, client.offer.show_output, home)
            client.seats[seat].offer(client.offer.service)
    try:
        yield client, client.seats[seat]
    except InputError:  # its service did not start
        client.seats[seat].__exit__()
        raise
    finally:
        with _changed:
            client.busy.remove(seat)
            client.last_used = time.monotonic()
            if _clients.get(token) is not client:
                client.seats[seat].__exit__()
            _changed.notify_all()


def _admit(token: str, offer: Offer) -> _Client:
    for path, expected in offer.digests.items():
        if (found := digest(path)) != expected:
            raise InputError(
                f"the Dask worker at {distributed.get_worker().address} "
                f"{'has another version of' if found else 'lacks'} {path}; "
                "workers need your files at the same paths"
            )
    client = _clients[token] = _Client(offer)

    def dismiss_once_idle() -> None:
        while _clients.get(token) is client:
            time.sleep(1)
            with _changed:
                if not client.busy and time.monotonic() - client.last_used > LINGER:
                    dismiss(token)

    threading.Thread(target=dismiss_once_idle, daemon=True).start()
    return client
