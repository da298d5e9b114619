"""Which cases and clippings of a tuning some problems reach."""

from collections.abc import Iterable
from contextlib import suppress

import sympy as sp

from theory import Bound, Problem
from theory.errors import Undefined


def unreached(bound: Bound, problems: Iterable[Problem]) -> set[tuple[sp.Basic, sp.Basic]]:
    """Each case of a Piecewise, and each argument of a Min or a Max, that never gives the value."""
    formulas = list(bound.tuning.values())
    formulas += [bound.where[each] for part in formulas for each in part.free_symbols & bound.where.keys()]
    forks = {fork for formula in formulas for fork in formula.atoms(sp.Piecewise, sp.Min, sp.Max)}
    left = {(fork, branch) for fork in forks for branch in fork.args}
    for problem in problems:
        values = {**bound.assumed, **problem.known(), **bound.tune(problem.known())}
        for fork in forks:
            with suppress(Undefined):  # it lies in a case that is not in force
                if isinstance(fork, sp.Piecewise):
                    taken = [next(case for case in fork.args if bound.evaluate(case.cond, values))]
                else:
                    value = bound.evaluate(fork, values)
                    taken = [each for each in fork.args if bound.evaluate(each, values) == value]
                left -= {(fork, branch) for branch in taken}
    return left
