"""Edits to the real sources, by which `python -m bench study gate` measures the gate."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from theory.errors import InputError


class Edit(NamedTuple):
    file: str
    old: str
    new: str


class Scenario(NamedTuple):
    edits: Sequence[Edit] = ()
    flags: Sequence[str] = ()


_HEDGE, _GD = "impl/learners/hedge.py", "impl/learners/optimistic_gd.py"
_VECTORS, _LOOP = "impl/vectors.py", "impl/compiled_loop.py"
_PREDICT = "            predict(state)\n"
_STEP = "        step_above(self.p, self.x, self.eta / 2, self.hint, 0.0)\n"
_PROJECTED = "        target[k] = max(target[k] - threshold, 0.0)\n"
_CLIPPING = "    for k in range(2 * len(x) // 3):\n        target[k] = min(target[k], 1.0)\n"

# The slowdowns are sized to cost about 15% where they cost most. The study reports what they do cost.
SCENARIOS = {
    "unchanged": Scenario(),
    "comment": Scenario(
        [Edit(_VECTORS, '"""Ties go to the lowest arm."""', '"""Reworded."""\n    # A comment.')]
    ),
    "slower-learner": Scenario([Edit(_HEDGE, "% 64 == 0", "% 10 == 0")]),
    "slower-helper": Scenario([Edit(_VECTORS, _PROJECTED, _PROJECTED + _CLIPPING)]),
    "slower-loop": Scenario([Edit(_LOOP, _PREDICT, f"{_PREDICT}            if t % 6 == 0:\n    {_PREDICT}")]),
    "extra-projection": Scenario([Edit(_GD, _STEP, _STEP * 2)]),
    "harmless-learner": Scenario([Edit(_GD, "self.eta / 2", "0.5 * self.eta")]),
    "harmless-helper": Scenario([Edit(_VECTORS, "weights[k] * scale + floor", "floor + scale * weights[k]")]),
    "all-timed": Scenario(flags=["--time-all"]),
}


@contextlib.contextmanager
def edited(sources: Path, edits: Sequence[Edit]) -> Iterator[None]:
    originals = {sources / edit.file: (sources / edit.file).read_bytes() for edit in edits}
    try:
        for file, old, new in edits:
            if old not in (text := (sources / file).read_text("utf-8")):
                raise InputError(f"{file} no longer has the text that the study edits: {old.strip()!r}")
            (sources / file).write_text(text.replace(old, new), "utf-8")
        yield
    finally:
        for path, content in originals.items():
            path.write_bytes(content)
