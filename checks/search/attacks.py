"""Cases made against this very learner: ambushes, and switches that are hidden from a bandit."""

from dataclasses import replace

import numpy as np

from checks.cases.ambushes import BINARY_AMBUSHES
from checks.cases.hiding import hiding_level
from checks.cases.tables import case_of_rows
from checks.runner.job import PLAYS
from checks.search.session import Batch, Session, Strand
from checks.settings.trial import Trial
from impl.cases import Case, Phase
from theory import Problem

LARGEST_RUN = 0.003  # of the budget
MOST_CELLS = 100_000


def attack(session: Session) -> Strand:
    domain = session.plan.domain
    horizons = dict.fromkeys(min(max(T, domain.T[0]), domain.T[1]) for T in (30, 240, 2000, 16_000))
    for T in () if domain.stationary or domain.drifting else horizons:
        for K in dict.fromkeys(min(domain.most_arms, arms) for arms in (domain.K[0], domain.K[0] + 3)):
            blank = Case((Phase(T, ((0.0,) * K,)),), setting=domain.setting, curvature=domain.curvature)
            if (
                min(K + blank.of_gradients, T) > 1
                and K * T <= MOST_CELLS
                and not replace(domain, switching=False).excludes(blank)
                and session.affords(blank, LARGEST_RUN)
            ):
                yield from _ambush(session, blank)
                if session.record.feedback == "bandit" and not domain.binary:
                    yield from _hide_a_switch(session, K, T)
                yield from session.idle(16 * session.work(K, T))


def _ambush(session: Session, blank: Case) -> Strand:
    plan, truth = session.plan, blank.environment().problem
    told = replace(
        truth, Gamma=blank.T, V=blank.T * (2 * truth.known()["R"] if blank.of_gradients else 1)
    )  # true of any table
    ambushes = [each for each in plan.setting.ambushes if each in BINARY_AMBUSHES or not plan.domain.binary]
    jobs = [session.job(blank, told=told, ambush=each, extract=_as_case) for each in ambushes]
    outcomes = yield Batch(jobs, recorded=False)
    tables = dict.fromkeys(outcome.extract for outcome in outcomes if outcome.complete)
    yield Batch([session.job(plan.domain.fit(case)) for case in tables])


def _as_case(trial: Trial) -> Case | None:
    return case_of_rows(trial.losses, trial.case.setting, trial.case.curvature) if trial.complete else None


def _hide_a_switch(session: Session, K: int, T: int) -> Strand:
    """As Theorem 4.1 does: the second arm turns best where the learner goes longest without it."""
    quiet, turned = hiding_level(K), hiding_level(K, turned=True)
    job = session.job(Case((Phase(T, (quiet,)),)), told=Problem(K, T, 2, 2, 0), extract=PLAYS)
    (outcome,) = yield Batch([job], recorded=False)
    if outcome.complete:
        looks = np.r_[0, np.flatnonzero(outcome.extract[1:] == 1) + 1, T]
        turn = min(T - 1, int(looks[np.diff(looks).argmax()]) + 1)
        yield Batch([session.job(Case((Phase(turn, (quiet,)), Phase(T - turn, (turned,)))))])
