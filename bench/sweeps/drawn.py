"""The figures and tables in a folder: ours are replaced, and anything else is kept."""

import contextlib
import hashlib
import json
import re
from itertools import chain, count
from pathlib import Path

from bench.sweeps.files import save
from theory import InputError
from theory.plumbing.outputs import is_stamped, stamped
from theory.plumbing.stored import loading

_NAMES = re.compile(r"regret-\d+-[\w-]*(\.new\d*)?\.png|figures/[\w-]+(\.new\d*)?\.(pdf|svg|png|tex)")


class Drawn:
    """The index lists what we drew, and from which results. It also vouches for files that have no stamp."""

    def __init__(self, out: Path, results: bytes) -> None:
        self.notes: list[str] = []
        self._out, self._index, self._basis = out, out / "figures" / "drawn.json", _digest(results)
        self._earlier_basis: str | None = None
        self._earlier: dict[str, str] = {}
        self._files: dict[str, str] = {}
        self._may_index = not self._index.exists()
        with contextlib.suppress(InputError, OSError), loading(self._index):
            earlier = json.loads(self._index.read_bytes())
            if earlier.keys() == {"basis", "files"}:
                self._earlier = {
                    name: value for name, value in earlier["files"].items() if _NAMES.fullmatch(name)
                }
                self._earlier_basis, self._may_index = earlier["basis"], True

    def write(self, name: str, content: bytes) -> Path:
        """Under this name, or beside the file that has it."""
        wanted = Path(name)
        others = (
            wanted.with_suffix(f".new{number if number > 1 else ''}{wanted.suffix}") for number in count(1)
        )
        free = next(each.as_posix() for each in chain([wanted], others) if self._is_free(each.as_posix()))
        if free != name:
            self.notes.append(
                f"{self._out / name} was edited, or is not ours, so it is kept and may be out of date. "
                f"The new one is {Path(free).name}."
            )
        save(self._out / free, content := stamped(content, wanted.suffix))
        self._files[free] = _digest(content)
        return self._out / free

    def remove_stale(self) -> None:
        """Files that we drew from other results go, if nobody has edited them. Other views of these stay."""
        redrawn = set(map(_wanted, self._files))
        for name, digest in self._earlier.items():
            if name in self._files or not self._is_as_listed(name):
                continue
            if self._earlier_basis == self._basis and _wanted(name) not in redrawn:
                self._files[name] = digest
            else:
                (self._out / name).unlink()
        if self._may_index:
            index = {"basis": self._basis, "files": self._files}
            save(self._index, json.dumps(index, indent=1, sort_keys=True).encode())
        else:
            self.notes.append(
                f"{self._index} is not our index, so figures of earlier results are not removed."
            )

    def _is_free(self, name: str) -> bool:
        path = self._out / name
        return not path.exists() or self._is_as_listed(name) or (path.is_file() and is_stamped(path))

    def _is_as_listed(self, name: str) -> bool:
        return (path := self._out / name).is_file() and _digest(path.read_bytes()) == self._earlier.get(name)


def _wanted(name: str) -> str:
    return re.sub(r"\.new\d*\.", ".", name)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
