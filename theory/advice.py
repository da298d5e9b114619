"""Which guarantee is best: a ranking at given parameters, and a map over two of them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from theory.bound import Bound
from theory.calculator import Entry
from theory.maps import Map, best_map, draw
from theory.plumbing.text_tables import text_table
from theory.problem import Feedback, Values
from theory.rendering import figure

MAP_CELLS = 32


def ranking(entries: Mapping[str, Entry], feedback: Feedback) -> list[Entry]:
    """Best first. Static bounds come after dynamic ones, since they promise less."""
    upper = [e for e in entries.values() if (e.statement.side, e.statement.feedback) == ("upper", feedback)]
    return sorted(upper, key=lambda e: (e.statement.regret == "static", bool(e.vacuous), e.bound))


def ranking_json(ranked: list[Entry]) -> list[dict[str, Any]]:
    return [
        {
            "id": e.statement.id,
            "learner": e.statement.learner,
            "must_be_told": e.statement.must_be_told(),
            "own": e.statement.own,
        }
        for e in ranked
    ]


def _standing(found: Entry) -> str:
    if found.unmet:
        return f"needs {', '.join(found.unmet)}"
    if found.statement.rate_only:
        return "only a rate"
    return figure(found.bound) + " (vacuous)" * bool(found.vacuous)


def ranking_table(ranked: list[Entry]) -> str:
    rows = [
        [
            e.statement.name,
            e.statement.regret,
            _standing(e),
            e.constants,
            ", ".join(e.statement.must_be_told()) or "nothing",
        ]
        for e in ranked
    ]
    table = text_table(["learner", "regret", "bound", "constants", "must be told"], rows)
    return (
        f"Guarantees, best first. They are worst cases, and a looser proof is not a worse learner.\n{table}"
    )


def draw_map(
    values: Values, feedback: Feedback, x: str, y: str, path: Path, theorems: Sequence[Bound] = ()
) -> Map:
    found = best_map(values, feedback, x, y, theorems, MAP_CELLS)
    draw(found, path)
    return found
