"""From paired ratios to a verdict."""

import math
import statistics
from dataclasses import dataclass
from functools import cache

FALSE_ALARM = 0.01  # for a whole comparison: every benchmark, and every look at it
# For one benchmark. "All are the same" is wrong only if a given one is, so this needs no sharing.
FALSE_SAME = 0.05
FIRST_LOOK = 4  # process pairs
LAST_LOOK = 40


@dataclass(frozen=True)
class Judgement:
    verdict: str  # slower, faster, same or inconclusive
    ratio: float = math.nan  # this checkout over the revision
    low: float = 0.0
    high: float = math.inf
    pairs: int = 0
    note: str = ""


@cache
def t_quantile(tails: float, degrees: int) -> float:
    """The t that Student's distribution exceeds, on either side, with this probability."""
    from scipy.special import stdtrit  # slow to import

    return -float(stdtrit(degrees, tails / 2))


def judge(log_ratios: list[float], threshold: float, benchmarks: int) -> Judgement:
    """`log_ratios` has one value for each pair of fresh processes, since a process has a bias of its own.

    `same`: the interval lies within the threshold. `slower`: the ratio is past the threshold, and the
    whole interval past half of it.
    """
    pairs = len(log_ratios)
    if pairs < FIRST_LOOK:
        ratio = math.exp(statistics.fmean(log_ratios)) if pairs else math.nan
        return Judgement("inconclusive", ratio, pairs=pairs, note="too few samples; raise --budget")
    mean, limit = statistics.fmean(log_ratios), math.log1p(threshold)
    look, error = pairs - FIRST_LOOK + 1, statistics.stdev(log_ratios) / math.sqrt(pairs)
    share = 3 / ((look + 2) * (look + 3))  # of the error rate; over all looks these add up to 1
    margin = t_quantile(FALSE_SAME * share, pairs - 1) * error
    verdict = "same" if abs(mean) + margin <= limit else "inconclusive"
    if verdict != "same":
        margin = t_quantile(FALSE_ALARM / benchmarks * share, pairs - 1) * error
        if abs(mean) > limit and abs(mean) - margin > limit / 2:
            verdict = "slower" if mean > 0 else "faster"
    low, high = (math.exp(max(-50, min(50, end))) for end in (mean - margin, mean + margin))
    return Judgement(verdict, math.exp(mean), low, high, pairs)
