"""Hypothesis strategies. They draw a description, never the T × K table, so long horizons are cheap.

hypothesis mixes the constants of whatever local modules are imported into its floats, and into its integers
from 100 up, so one seed would draw different cases in different places. Here all is made of smaller integers.
Each strategy is built once, since that costs more than a draw.
"""

from functools import cache

from hypothesis import strategies as st

from checks.cases.domain import Domain
from impl.cases.case import Case
from impl.cases.phase import MOTIONS, NOISES, Level, Phase, one_best

DIGITS = st.integers(0, 99)
# Thousandths of [0, 1]. hypothesis favours 0 by itself, and the overshoot does as much for 1.
SHARES = st.tuples(DIGITS, st.integers(0, 10)).map(lambda d: min(1000, d[0] * 103 // 10 + d[1]) / 1000)
ENDS = st.sampled_from([0.0, 1.0, 0.5])
# Decimals such as 0.9 are inexact in binary, which brings out rounding faults that 0 and 1 hide.
MEANS = st.one_of(ENDS, st.integers(0, 10).map(lambda tenths: tenths / 10), SHARES)

_COINS = st.booleans()
_EIGHTHS = st.integers(0, 7)
_MOTIONS = st.sampled_from(MOTIONS)
_NOISES = st.sampled_from(("none", *NOISES))
_STRENGTHS = st.sampled_from([1.0, 0.5, 0.2, 0.05])
_OVERESTIMATES = st.sampled_from([1.0, 1.0, 1.0, 1.5, 4.0])


@cache
def wholes(low: int, high: int) -> st.SearchStrategy[int]:
    """Any from `low` to `high`, if they are at most a thousand apart."""
    if high - low < 100:
        return st.integers(0, high - low).map(lambda step: low + step)
    return SHARES.map(lambda share: low + round(share * (high - low)))


def reals(low: float, high: float) -> st.SearchStrategy[float]:
    """Anywhere in the range, at its ends and its middle, and at every small distance from those."""
    spread = st.tuples(*[DIGITS] * 4).map(lambda digits: sum(d / 100**i for i, d in enumerate(digits, 1)))
    near = st.builds(lambda end, off, power: abs(end - off / 2**power), ENDS, spread, st.integers(1, 99))
    return st.one_of(spread, ENDS, near).map(lambda share: min(high, low + share * (high - low)))


def log_scaled(low: int, high: int, share: float) -> int:
    """Every order of magnitude about equally often."""
    return round(low * (high / low) ** share)


@cache
def level(K: int) -> st.SearchStrategy[Level]:
    apart = st.tuples(wholes(0, K - 1), MEANS, MEANS).map(lambda drawn: one_best(K, *drawn))
    return apart if K > 6 else st.one_of(apart, st.tuples(*[MEANS] * K))


@cache
def _levels(K: int) -> st.SearchStrategy[list[Level]]:
    return st.lists(level(K), min_size=1, max_size=3)


@st.composite
def _phase(draw: st.DrawFn, K: int) -> Phase:
    length = log_scaled(1, 1000, draw(SHARES))
    steady = draw(_EIGHTHS) < 4
    return Phase(
        length,
        tuple(draw(_levels(K))),
        "steps" if steady else draw(_MOTIONS),
        log_scaled(1, length, draw(SHARES)),
        draw(_NOISES),
        draw(_STRENGTHS),
        draw(_COINS),
    )


@cache
def _phases(K: int) -> st.SearchStrategy[list[Phase]]:
    return st.lists(_phase(K), min_size=1, max_size=4)


@st.composite
def cases(draw: st.DrawFn, domain: Domain, shortest: int, longest: int) -> Case:
    fewest, most = domain.K[0], domain.most_arms
    K = (
        log_scaled(fewest, most, draw(SHARES))
        if draw(_COINS)
        else draw(wholes(fewest, min(most, fewest + 2)))
    )
    case = Case(tuple(draw(_phases(K))), draw(wholes(0, 255)), draw(_OVERESTIMATES))
    return domain.fit(case.stretched(log_scaled(shortest, longest, draw(SHARES)), holds_too=draw(_COINS)))
