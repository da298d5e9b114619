"""A rate's exponents and constants, in words and as evidence."""

import math
from dataclasses import asdict, replace
from typing import Any

from checks.evidence.growth import Growth, Point
from checks.search.session import Session
from theory.quantities import GREEK


def described(growth: Growth) -> str:
    name, (low, high) = GREEK.get(growth.parameter, growth.parameter), growth.interval
    first, last = growth.points[0], growth.points[-1]
    return (
        f"the worst regret goes as {name}^{_two(growth.exponent)} ({_two(low)} to {_two(high)}) among "
        f"{growth.among}; the rate has {_two(growth.claimed)}, and a logarithm may add "
        f"{growth.excess.allowed:.2f}. Regret/rate is {first.ratio:.3g} at {name} = {first.value:,.0f} "
        f"and {last.ratio:.3g} at {last.value:,.0f}"
    )


def _two(exponent: float) -> str:
    return f"{round(exponent, 2) + 0:.2f}"


def evidence_of(growths: list[Growth], leading: Growth, constant: float) -> dict[str, Any]:
    def summary(growth: Growth) -> dict[str, Any]:
        return {
            "parameter": growth.parameter,
            "exponent": growth.exponent,
            "interval": list(growth.interval),
            "claimed": growth.claimed,
            "allowance": growth.excess.allowed,
        }

    def in_full(growth: Growth) -> dict[str, Any]:
        points = [
            {**asdict(replace(each, case=None)), "ratio": each.ratio, "case": str(each.case)}  # type: ignore[arg-type]
            for each in growth.points
        ]
        return summary(growth) | {"among": growth.among, "verdict": growth.verdict, "points": points}

    return summary(leading) | {"constant": constant, "exponents": list(map(in_full, growths))}


def constants_by_K(session: Session, points: list[Point], top: Growth) -> list[dict[str, float]]:
    """Every case that was played counts, at the next K that was measured."""
    constants, fewer = [], 0.0
    for point in points:
        played = (each for case, each in session.record.tallies.items() if fewer < case.K <= point.value)
        fitted_in_T = (each.ratio for each in top.points if fewer < each.case.K <= point.value)
        ratios = [point.ratio, *fitted_in_T, *(each.assured for each in played if each.terms.bound > 0)]
        constants.append({"K": int(point.value), "constant": max(ratios)})
        fewer = point.value
    return constants


def for_each_fixed_K(constants: list[dict[str, float]], top: Growth) -> str:
    first, last = constants[0], constants[-1]
    listed = ", ".join(f"{each['constant']:.3g} at K = {each['K']}" for each in constants)
    text = (
        f"the rate leaves out K, so this is for each fixed K, with the growth in T measured on K up to "
        f"{max(point.case.K for point in top.points)}. The constant would have to be at least {listed}"
    )
    if last["K"] > first["K"] and min(first["constant"], last["constant"]) > 0:
        exponent = math.log(last["constant"] / first["constant"], last["K"] / first["K"])
        text += f", which goes as K^{_two(exponent)}"
    return text
