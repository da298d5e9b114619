"""The least bound over a plane of two parameters, and its picture."""

import math
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from theory.bound import Bound
from theory.calculator import trivial_bound
from theory.errors import InputError, Undefined
from theory.plumbing.figures import log_scale, new_figure, save_figure, styled
from theory.problem import COUNTS, Feedback, Regret, Values, checked
from theory.refuting import Contradiction, contradiction_at
from theory.statements import BOUNDS

NONE = "every bound is vacuous"
LARGEST = 1e60
OWN_COLOURS = ("#ffe119", "#fff5b0", "#d4b200")  # a yellow, which no known bound has
COLOURS = ("C0", "C1", "C2", "C4", "C5", "C6", "C9", "C3", "navy", "teal", "C7")


@dataclass(frozen=True)
class Map:
    values: Values
    feedback: Feedback
    regret: Regret
    x: str
    y: str
    xs: Any
    ys: Any
    winners: list[list[str | None]]  # by row of y; None where the parameters are impossible
    false: Mapping[Bound, Mapping[tuple[int, int], Contradiction]]  # each theorem's, by row and column

    def contradiction(self, theorem: Bound) -> Contradiction | None:
        return next(iter(self.false.get(theorem, {}).values()), None)

    def shares(self, theorem: Bound) -> dict[str, float]:
        """Of the cells that are possible."""
        cells = [name for row in self.winners for name in row if name is not None]
        total = max(1, len(cells))
        return {"wins": cells.count(theorem.name) / total, "false": len(self.false[theorem]) / total}

    def summary(self) -> list[str]:
        return [
            f"{theorem.name} is the least bound on {self.shares(theorem)['wins']:.1%} of it"
            + f", and is false on {self.shares(theorem)['false']:.1%}" * bool(cells)
            + "."
            for theorem, cells in self.false.items()
        ]

    def to_json(self) -> dict[str, Any]:
        shares = {theorem.id: self.shares(theorem) for theorem in self.false}
        return {"x": self.x, "y": self.y, "regret": self.regret, "shares": shares}


def best_map(
    values: Values, feedback: Feedback, x: str, y: str, theorems: Sequence[Bound], cells: int
) -> Map:
    """Of dynamic bounds, unless the theorems are static. A tie goes to the known bound."""
    xs, ys = _axes(values, x, y, cells)
    shown = [each for each in theorems if (each.side, each.feedback) == ("upper", feedback)]
    regret, known = shown[0].regret if shown else "dynamic", {*values, x, y}
    for theorem in shown:
        if theorem.regret != regret:
            raise InputError("static and dynamic regret do not share a map: give one theorem at a time")
        if not theorem.usable_forms(known):
            form = theorem.forms[0]
            needed = theorem.needs(form.explicit, form.rate, *theorem.conditions, *theorem.tuning)
            raise InputError(f"a map of {theorem.id} needs --{min(needed - known)}")
    rivals = {
        bound: _remembering(bound)
        for bound in (*BOUNDS.values(), *shown)
        if (bound.side, bound.feedback, bound.regret) == ("upper", feedback, regret)
        and bound.usable_forms(known)
        and not bound.rate_only
    }
    winners: list[list[str | None]] = [[None] * cells for _ in range(cells)]
    false: dict[Bound, dict[tuple[int, int], Contradiction]] = {theorem: {} for theorem in shown}
    for row, column in np.ndindex(cells, cells):
        cell = {n: round(v) if n in COUNTS else v for n, v in ((x, float(xs[column])), (y, float(ys[row])))}
        try:
            here = checked(**{**values, **cell})
        except InputError:
            continue
        least = {bound: value(here) for bound, value in rivals.items()}
        useful = [bound for bound in least if least[bound] < (trivial_bound(bound, here) or 0)]
        winners[row][column] = min(useful, key=least.__getitem__).name if useful else NONE
        for theorem in shown:
            if found := contradiction_at(theorem, here):
                false[theorem][row, column] = found
    return Map(values, feedback, regret, x, y, xs, ys, winners, false)


def _axes(values: Values, x: str, y: str, cells: int) -> tuple[Any, Any]:
    if x == y:
        raise InputError(f"a map needs two different parameters, not {x} twice")
    if missing := [name for name in ("K", "T") if name not in {*values, x, y}]:
        raise InputError(f"a map needs --{missing[0]}, unless it is one of the two parameters")
    if huge := [name for name, value in values.items() if value > LARGEST and name not in (x, y)]:
        raise InputError(f"a map needs {huge[0]} to be at most {LARGEST:g}")
    K, T = (high if name in (x, y) else float(values[name]) for name, high in (("K", 1000), ("T", 1e9)))
    ranges = {"K": (2, K), "T": (100, T), "Gamma": (1, T), "V": (0.1, T), "Lambda": (0.1, K * T / 4)}
    if T == 1 and "Gamma" in (x, y):
        raise InputError("a map over Gamma needs T >= 2")
    return np.geomspace(*ranges[x], cells), np.geomspace(*ranges[y], cells)


def _remembering(bound: Bound) -> Callable[[Values], float]:
    """Its value, or infinity where it is silent. Most bounds ignore an axis, and repeat along it."""
    parts = (part for form in bound.forms for part in (form.explicit, form.rate))
    names = sorted({"K"} | bound.needs(*parts, *bound.conditions, *bound.tuning))

    @cache
    def value(*pairs: tuple[str, float]) -> float:
        try:
            return math.inf if bound.unmet(dict(pairs)) else bound.value(dict(pairs))
        except Undefined:
            return math.inf

    return lambda values: value(*((name, values[name]) for name in names if name in values))


def _edges(centres: Any) -> Any:
    half_step = math.sqrt(centres[1] / centres[0])
    return np.append(centres / half_step, centres[-1] * half_step)


@styled()
def draw(found: Map, path: Path) -> None:
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    own = [theorem.name for theorem in found.false]
    others = sorted({name for row in found.winners for name in row if name} - {*own, NONE})
    colours = {name: OWN_COLOURS[n % len(OWN_COLOURS)] for n, name in enumerate(own)}
    colours |= {name: COLOURS[n % len(COLOURS)] for n, name in enumerate(others)} | {NONE: "0.85"}
    names = list(colours)
    codes = np.ma.masked_less([[names.index(n) if n else -1 for n in row] for row in found.winners], 0)
    picture, (axes,) = new_figure(size=(8, 4.5))
    palette = ListedColormap(list(colours.values()))
    axes.pcolormesh(_edges(found.xs), _edges(found.ys), codes, cmap=palette, vmin=-0.5, vmax=len(names) - 0.5)
    handles = [Patch(color=colour) for colour in colours.values()]
    if codes.mask.any():
        handles.append(Patch(facecolor="white", edgecolor="0.5"))
        names.append("no such problem")
    for number, (theorem, cells) in enumerate(found.false.items()):
        if cells:
            rows, columns = map(list, zip(*cells, strict=True))
            handles += axes.plot(found.xs[columns], found.ys[rows], "k" + "x+1"[number % 3], markersize=4)
            names.append(f"{theorem.id} is false: below a lower bound")
    log_scale(axes)
    held = ", ".join(f"{n} = {value:g}" for n, value in found.values.items() if n not in (found.x, found.y))
    title = f"Least bound on {found.regret} regret, {found.feedback} feedback\n{held}"
    axes.set(xlabel=found.x, ylabel=found.y, title=title)
    axes.set(xlim=_edges(found.xs)[[0, -1]], ylim=_edges(found.ys)[[0, -1]])
    picture.legend(handles, [textwrap.fill(name, 32) for name in names], loc="outside right center")
    save_figure(picture, path, dpi=110)
