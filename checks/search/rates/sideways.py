"""The worst case at each K, Γ, V or Λ, with everything else free and the horizon up to a fixed one."""

import math

import numpy as np

from checks.cases.domain import Domain
from checks.cases.variants import with_so_many_arms
from checks.evidence.tally import Tally
from checks.search.rates.contest import Ladder, contests, ranked
from checks.search.rates.horizons import few_arms
from checks.search.session import Session, Strand
from impl.cases import Case

PARAMETERS = ("K", "Gamma", "V", "Lambda")
LEVELS, NARROWEST, GENERATIONS = 4, 8, 2
FEWEST, MOST = 3, 40  # fresh cases for a level


def can_vary(domain: Domain, parameter: str) -> bool:
    """With one law throughout, V is only the largest mean."""
    if parameter == "K":
        return domain.K[0] < domain.most_arms
    return not (domain.noiseless if parameter == "Lambda" else domain.stationary)


def all_arms(domain: Domain) -> list[float]:
    return np.unique(np.geomspace(domain.K[0], domain.most_arms, LEVELS).round()).tolist()


def values_of(session: Session, parameter: str, T: int) -> list[float]:
    """Far enough below T for a regret to be free to grow. None where the domain leaves too little room."""
    domain = session.plan.domain
    low, high = {
        "K": (max(domain.K[0], min(8, domain.most_arms // NARROWEST)), min(domain.most_arms, T // 12)),
        "Gamma": (4, 0 if domain.stationary else T // 16),
        "V": (2, 0 if domain.stationary else T // 32),
        "Lambda": (4, 0 if domain.noiseless else domain.K[0] * T // 4),
    }[parameter]
    low = max(low, high // 128)
    return np.geomspace(low, high, LEVELS).round().tolist() if high >= NARROWEST * low else []


def explore(session: Session, ladder: Ladder, values: list[float], T: int, share: float) -> Strand:
    domain = session.plan.domain if ladder.parameter == "K" else few_arms(session.plan.domain)
    width, spare = math.sqrt(values[1] / values[0]), 1.0 if ladder.parameter == "K" else 1.1

    def at(value: float) -> list[Case]:
        return [
            case
            for case, tally in session.record.tallies.items()
            if case.T <= T
            and value / width < ladder.value_of(tally) <= spare * value
            and not domain.excludes(case)
            and not case.frozen
        ]

    each = share / GENERATIONS / 2
    for _ in range(GENERATIONS):
        donors = list(ladder.champions.values())
        fields = [_fresh(session, ladder.parameter, value, T, each / len(values), donors) for value in values]
        yield from contests(session, [list(map(domain.fit, cases)) for cases in fields], each)
        leaders = [[tally.case for tally in ranked(session, at(value))[:6]] for value in values]
        winners = yield from contests(session, leaders, each)
        ladder.champions = {value: tally for value, tally in zip(values, winners, strict=True) if tally}


def _fresh(
    session: Session, parameter: str, value: float, T: int, share: float, donors: list[Tally]
) -> list[Case]:
    setting, rng, domain = session.plan.setting, session.rng, session.plan.domain
    K = int(value) if parameter == "K" else domain.K[0]
    cases = []
    if parameter == "K":  # what is worst at one K is tried at every other
        cases += [with_so_many_arms(tally.case, K) for tally in donors]
        cases += [] if donors else setting.telling_cases(K, T)[:4]
    for position in range(int(np.clip(2 * share / session.budget.share(K, T), FEWEST, MOST))):
        # Regret/rate may be highest where the horizon is hardly more than the parameter.
        shortest = max(domain.T[0], min(T, 2 * value))
        length = T if position % 3 else shortest * (T / shortest) ** rng.random()
        cases.append(setting.along(parameter, value, K, int(length), rng))
    return cases
