"""One task of a sweep: a learner, an environment and a seed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from bench.sweeps.entrants import Entrant
from impl import Environment, load_factory, play
from impl.python_loop import Factory
from theory import Problem

POINTS = 50

Key = tuple[str, str, int]  # learner, environment, seed
Row = dict[str, Any]


@dataclass(frozen=True)
class Task:
    entrant: Entrant
    name: str
    environment: Environment
    seed: int
    told: Problem | None = None  # by default, the truth

    @property
    def key(self) -> Key:
        return self.entrant.label, self.name, self.seed

    def row(self, **fields: Any) -> Row:
        return {"learner": self.entrant.label, "environment": self.name, "seed": self.seed, **fields}

    def failure(self, error: str) -> Row:
        return self.row(status="failed", error=error.encode(errors="backslashreplace").decode())


def run_task(task: Task, load: Callable[[str], Factory] = load_factory) -> Row:
    """A seed gives every learner the same losses. A learner that cannot be loaded here stops the sweep."""
    factory = load(task.entrant.learner)
    for_noise, for_learner = (np.random.default_rng([task.seed, purpose]) for purpose in (0, 1))
    try:
        learner = factory(task.told or task.environment.problem, for_learner, **task.entrant.options)
        run = play(learner, task.environment, for_noise, points=POINTS)
    except (Exception, SystemExit) as error:
        return task.failure(f"{type(error).__name__}: {error}{_hint(task.entrant)}")
    return task.row(
        status="ok",
        loss=run.loss,
        dynamic_regret=run.dynamic_regret,
        static_regret=run.static_regret,
        rounds=run.curve.rounds.tolist(),
        dynamic_curve=run.curve.dynamic.tolist(),
        static_curve=run.curve.static.tolist(),
    )


def _hint(entrant: Entrant) -> str:
    lists = [name for name, value in entrant.options.items() if isinstance(value, list)]
    if not lists:
        return ""
    return f" ({lists[0]} was passed as one list; for a grid, write {lists[0]} = {{ grid = [...] }})"
