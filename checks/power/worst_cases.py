"""The worst regret that the search finds on the ball, beside the exact one of a semidefinite program.

PEPit's program ranges over every convex set inside the ball and every 1-Lipschitz convex loss. So it bounds
our setting from above, and a case that exceeded it would show a fault in the checker.
"""

import math
from importlib.util import find_spec
from typing import Any

import numpy as np

from checks.api import check_learner
from theory import ConvexProblem, InputError
from theory.plumbing.text_tables import markdown_table

HORIZONS = (2, 3, 5, 8)
SOLVER_ERROR = 1e-3


class Descent:
    """With the step 1/√T. The lazy one projects its sum of gradients: it is FTRL."""

    lazy = False

    def __init__(self, problem: ConvexProblem, rng: np.random.Generator) -> None:
        self.problem, self.x, self.y = problem, np.zeros(problem.K), np.zeros(problem.K)

    def predict(self) -> Any:
        return self.x

    def update(self, gradient: Any) -> None:
        self.y = (self.y if self.lazy else self.x) - gradient / math.sqrt(self.problem.T)
        self.x = self.problem.project(self.y)


class LazyDescent(Descent):
    lazy = True


def exact_worst_case(T: int, lazy: bool) -> float:
    from PEPit import PEP
    from PEPit.functions import ConvexIndicatorFunction, ConvexLipschitzFunction
    from PEPit.primitive_steps import proximal_step

    program = PEP()
    centre = program.set_initial_point()
    inside = program.declare_function(ConvexIndicatorFunction, R=1, center=centre)
    comparator, x, y, regret = program.set_initial_point(), centre, centre, 0
    for point in (centre, comparator):
        inside.oracle(point)
    for _ in range(T):
        loss = program.declare_function(ConvexLipschitzFunction, M=1)
        gradient, value = loss.oracle(x)
        regret += value - loss(comparator)
        y = (y if lazy else x) - gradient / math.sqrt(T)
        x, _, _ = proximal_step(y, inside, 1)
    program.set_performance_metric(regret)
    return float(program.solve(verbose=0))


def table(budget: float) -> tuple[str, bool]:
    if find_spec("PEPit") is None:
        raise InputError("this part needs PEPit: pip install PEPit")
    rows, clean = [], True
    for name, learner in (("gradient descent", Descent), ("lazy gradient descent", LazyDescent)):
        cells = []
        for T in HORIZONS:
            exact = exact_worst_case(T, learner.lazy)
            question = {"bound": f"{exact:.6f}", "regret": "static", "setting": "ball", "noiseless": True}
            report = check_learner(learner, T=T, K=(1, T), budget=budget, tolerance=SOLVER_ERROR, **question)  # type: ignore[arg-type]
            evidence = report["regret"].evidence
            found = evidence.get("regret") or evidence["worst_ratio"] * (exact + SOLVER_ERROR * T)
            cells.append(f"{found / exact:.3f} of {exact:.3f}")
            clean &= report.verdict != "refuted"
        rows.append([name, *cells])
    return markdown_table(["method", *(f"T = {T}" for T in HORIZONS)], rows), clean
