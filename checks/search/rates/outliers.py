"""Cases that were played, and are far worse than the worst cases that a rate was fitted to.

A fit speaks only for its own points. A case that the user gave, or that another check played, may lie
outside them: at a longer horizon, on more arms, or of a kind that cannot be carried to other horizons.
"""

import math
from collections.abc import Sequence

from checks.evidence.growth import Point
from checks.evidence.tally import Tally
from checks.search.rates.contest import Ladder
from checks.search.session import Batch, Session, Strand

MARGIN = 2.0  # no search finds the very worst case
MOST_RUNS = 64  # of a case that may only have been unlucky


def outliers(session: Session, ladders: Sequence[Ladder]) -> list[Tally]:
    """The worst first. A case that is shorter than every fitted one can only raise the constant."""
    measured = [(ladder.parameter, points) for ladder in ladders if (points := ladder.points(session))]
    shortest = min((points[0].value for name, points in measured if name == "T"), default=math.inf)
    found = [
        tally
        for case, tally in session.record.tallies.items()
        if shortest <= case.T
        and tally.terms.bound > 0
        and tally.assured > MARGIN * max(_accounted_for(tally, *each) for each in measured)
    ]
    return sorted(found, key=lambda tally: -tally.assured)


def _accounted_for(tally: Tally, parameter: str, points: list[Point]) -> float:
    """The regret/rate that these points lead one to expect, with one logarithm past their horizon."""
    if parameter == "K":
        points = points[: 1 + sum(point.value < tally.case.K for point in points)]
    horizon = max(2, *(point.case.T for point in points))
    ratio = max(max(1.0, point.regret + point.spread) / point.rate for point in points)
    return ratio * max(1.0, math.log(tally.case.T, horizon))


def rerun_outliers(session: Session, ladders: Sequence[Ladder]) -> Strand:
    def unsure(tally: Tally) -> bool:
        return (
            not (tally.exact or tally.sense.sure) and tally.runs < MOST_RUNS and session.affords(tally.case)
        )

    while tallies := list(filter(unsure, outliers(session, ladders)))[:8]:
        runs = [max(1, min(each.runs, int(session.left / 16 / session.share(each.case)))) for each in tallies]
        jobs = [
            job for each, count in zip(tallies, runs, strict=True) for job in session.jobs(each.case, count)
        ]
        if not all(outcome.complete for outcome in (yield Batch(jobs, "urgent"))):
            return
