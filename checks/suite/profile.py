"""How many cases `pytest checks` draws, and from which seed. hypothesis's global settings play no part."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.database import DirectoryBasedExampleDatabase

EXAMPLES = 100


@dataclass(frozen=True)
class Profile:
    effort: int = 1  # how many times the usual number of cases
    seed: int = 0
    database: Path | None = None  # of examples. With one, hypothesis draws without the seed
    shrink: bool = True
    save_to: Path | None = None  # for a case that fails

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def part(self, name: str) -> Self:
        """With a database of its own: hypothesis deletes a stored example that passes another test."""
        return replace(self, database=self.database and self.database / name)

    def for_all(
        self, *strategies: st.SearchStrategy, examples: int = EXAMPLES
    ) -> Callable[[Callable[..., None]], None]:
        """A decorator that runs the function at once, on drawn arguments."""
        left_out = {hypothesis.Phase.explain} | (set() if self.shrink else {hypothesis.Phase.shrink})
        settings = hypothesis.settings(
            max_examples=examples * self.effort,
            phases=[phase for phase in hypothesis.Phase if phase not in left_out],
            backend="hypothesis",
            database=DirectoryBasedExampleDatabase(self.database) if self.database else None,
            deadline=None,
            derandomize=False,
            report_multiple_bugs=False,
            suppress_health_check=list(hypothesis.HealthCheck),
        )

        def run(holds: Callable[..., None]) -> None:
            test = settings(hypothesis.given(*strategies)(holds))
            (test if self.database else hypothesis.seed(self.seed)(test))()

        return run
