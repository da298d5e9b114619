"""One run, thinned for a report's plots."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from checks.claims.place import Place
from checks.plan import Plan
from checks.search.session import Batch, Session, Strand
from checks.settings.trial import Trial
from impl.arrays import Floats, Integers
from impl.cases import Case

COLUMNS = 600


class Curve(NamedTuple):
    """Regret up to each of these rounds."""

    rounds: Integers
    dynamic: Floats
    static: Floats


@dataclass(frozen=True)
class Exhibit:
    title: str
    case: Case
    edges: Integers  # the rounds between two edges are averaged
    means: Floats
    plays: Floats
    curve: Curve
    bounds: dict[int, float]  # t -> the claim's formula on the first t rounds
    marked_round: int | None
    place: Place | None = None  # where a claim with choices is read


def exhibits(session: Session, shown: list[Exhibit]) -> Strand:
    """Adds the counterexamples to `shown`, or else the cases that came closest to the bound."""
    record = session.record
    chosen = {
        found.case: (f"Counterexample to {check}", found.seed, found.fault.round)
        for check, found in record.counterexamples.items()
    }
    tallies = list(record.tallies.values())
    if record.growths:
        tallies = [
            record.tallies[growth.points[-1].case] for growth in record.growths if growth.parameter == "T"
        ]
    informative = [tally for tally in tallies if tally.terms.informative]
    for title, among in (("The closest informative case", informative), ("The closest case of all", tallies)):
        if among and not record.counterexamples:
            closest = max(among, key=lambda tally: tally.assured)
            chosen.setdefault(closest.case, (title, closest.worst_seed, None))
    jobs = [
        session.job(
            case, seed, extract=partial(_exhibit, session.plan, title, marked, session.job(case).place)
        )
        for case, (title, seed, marked) in chosen.items()
    ]
    outcomes = yield Batch(jobs, "urgent", recorded=False)
    shown += [outcome.extract for outcome in outcomes if outcome.extract]


def _exhibit(plan: Plan, title: str, marked: int | None, place: Place | None, trial: Trial) -> Exhibit | None:
    case, played = trial.case, len(trial.plays)
    if not played:
        return None
    edges = np.unique(np.linspace(0, played, COLUMNS + 1).astype(np.int64))
    plays = trial.plays[:, None] == np.arange(case.K) if trial.feedback == "bandit" else trial.plays
    means, plays = (
        np.add.reduceat(table, edges[:-1], dtype=np.float64) / np.diff(edges)[:, None]
        for table in (trial.means, plays)
    )
    rounds = np.unique(np.linspace(1, case.T, 25).astype(np.int64)).tolist()
    formula = plan.claim is not None and plan.claim.plain and not plan.claim.rate
    terms = {t: plan.terms(case.truncated(t)) for t in rounds if formula}
    reading = plan.read(trial, None, place)
    bounds = {t: each.bound for t, each in terms.items() if each is not None}
    return Exhibit(
        title,
        case,
        edges,
        means,
        plays,
        _curve(trial, edges),
        bounds,
        marked,
        reading.place if reading else None,
    )


def _curve(trial: Trial, edges: Integers) -> Curve:
    setting, rounds = trial.setting, edges[1:]

    def so_far(each_round: Floats) -> Floats:
        return np.add.reduceat(each_round, edges[:-1]).cumsum(axis=0)

    best = setting.incurred(setting.best_each_round(trial.means), trial.means)
    averages = so_far(trial.losses) / rounds[:, None]  # a fixed comparator's loss is linear in the rows
    best_fixed = rounds * setting.incurred(setting.best_each_round(averages), averages)
    dynamic = so_far(setting.incurred(trial.plays, trial.means) - best)
    return Curve(rounds, dynamic, so_far(setting.incurred(trial.plays, trial.losses)) - best_fixed)
