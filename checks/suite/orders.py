"""Tunings and rates as powers of K, Γ, V, Λ and T, with constants and logarithms set aside."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import cache

import numpy as np
import sympy as sp

from theory import Bound
from theory.evaluation import evaluate
from theory.problem import Values

Powers = Mapping[str, Fraction]  # each parameter is x to this power, for a huge x


def piece(expression: sp.Basic, at: Values) -> sp.Basic:
    """The smooth formula that is in force at these values: its case, unclipped if it is, and unrounded."""
    if isinstance(expression, sp.Piecewise):
        return piece(next(value for value, when in expression.args if evaluate(when, at)), at)
    if isinstance(expression, sp.Min | sp.Max):
        choose = min if isinstance(expression, sp.Min) else max
        return piece(choose(expression.args, key=lambda each: evaluate(each, at)), at)
    if isinstance(expression, sp.ceiling | sp.floor):
        return piece(expression.args[0], at)
    return expression.func(*(piece(each, at) for each in expression.args)) if expression.args else expression


def ratio(top: sp.Expr, bottom: sp.Expr) -> sp.Expr:
    """Simplified, for positive parameters."""
    quotient = top / bottom
    positive = {each: sp.Dummy(positive=True) for each in quotient.free_symbols if not each.is_positive}
    simple = sp.simplify(sp.powdenest(quotient.xreplace(positive), force=True))
    return simple.xreplace({new: old for old, new in positive.items()})


def order(expression: sp.Basic, powers: Powers, meanings: Mapping[sp.Symbol, sp.Expr]) -> Fraction:
    """The power of x that it grows like. `meanings` are the tunings and abbreviations."""

    def of(part: sp.Basic) -> Fraction:
        if isinstance(part, sp.Symbol):
            return of(meanings[part]) if part in meanings else powers[part.name]
        if part.is_number:
            return Fraction(0)
        if isinstance(part, sp.log):  # ln(1 + ε) is as small as ε
            excess = _less_one(part.args[0])
            return Fraction(0) if excess is None else min(Fraction(0), of(excess))
        if isinstance(part, sp.Piecewise):
            return of(next(value for value, when in part.args if holds(when)))
        if isinstance(part, sp.Pow) and part.exp.is_Rational:
            return of(part.base) * Fraction(part.exp.p, part.exp.q)
        if isinstance(part, sp.ceiling | sp.floor):
            return max(Fraction(0), of(part.args[0]))
        if isinstance(part, sp.Mul):
            return sum(map(of, part.args), Fraction(0))
        if isinstance(part, sp.Min):
            return min(map(of, part.args))
        if isinstance(part, sp.Add | sp.Max):
            return max(of(each) for each in part.args if each != 0)
        raise NotImplementedError(f"{part} is no power of its parameters")

    def holds(when: sp.Basic) -> bool:
        if when is sp.true:
            return True
        if isinstance(when, sp.And):
            return all(map(holds, when.args))
        if isinstance(when, sp.Eq):  # no power of x is 0 or 1
            return False
        return when.lts == 0 or of(when.gts) >= of(when.lts)

    return of(expression)


@cache
def _less_one(value: sp.Expr) -> sp.Expr | None:
    return sp.cancel(value - 1) if value.is_rational_function() else None


def drawn_powers(rng: np.random.Generator, count: int, least_drift: int = 0) -> Iterator[Powers]:
    """T = x, with K and Γ up to T, Λ up to KT, and V from x^least_drift up to Γ. Gaps are constants."""

    def between(low: Fraction | int, high: Fraction | int) -> Fraction:
        return low + (high - low) * Fraction(int(rng.integers(1, 1009)), 1009)

    for _ in range(count):
        K, Gamma = between(0, 1) ** 2, between(0, 1)
        V, Lambda = between(least_drift, Gamma), between(-1, 1 + K)
        R, mu, zero = K / 2 * int(rng.integers(2)), between(-1, 1), Fraction(0)  # on the ball, or the box
        others = {"R": R, "mu": mu, "G": R + max(zero, mu), "Delta": zero, "Delta_change": zero}
        yield {"T": Fraction(1), "K": K, "Gamma": Gamma, "V": V, "Lambda": Lambda, **others}


def assert_gives_rate(bound: Bound, form: str, proof: sp.Expr, trivial: sp.Expr, powers: Powers) -> bool:
    """The proof's inequality, at the bound's own tuning, grows like the stated rate.

    Above the trivial bound they need not agree. Returns whether the rate was below it.
    """
    (rate,) = (each.rate for each in bound.forms if each.name == form)
    meanings = {**bound.where, **bound.tuning}
    found, stated, most = (order(each, powers, meanings) for each in (proof, rate, trivial))
    place = ", ".join(f"{name} = x^{float(power):.3f}" for name, power in powers.items())
    assert min(found, most) == min(stated, most), (
        f"with {place}, the tuning of {bound.id} gives x^{float(found):.3f}, "
        f"but its rate {rate} is x^{float(stated):.3f}"
    )
    return stated < most
