"""The worst case at each horizon. It is sought afresh, since the gap that is hardest shrinks with T.

Cases with noise and without climb apart. Each kind must keep the rate by itself, and a growth that is plain
without noise would otherwise hide behind a larger regret that is costly to measure.
"""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from checks.cases.domain import Domain
from checks.evidence.tally import Tally
from checks.search.leaping import stretched_again
from checks.search.race import Race, in_turn
from checks.search.rates.contest import Ladder, contests, fewest_runs, ranked
from checks.search.rungs import MOST_LEVELS, Family, family
from checks.search.session import Batch, Session, Steps, Strand
from impl.cases import Case

LEVELS, RANGE, NARROWEST, SHORTEST = 5, 256, 16, 16
LONGEST_RUNS = 90  # the budget is worth so many runs at the longest horizon
PARENTS, GENERATIONS = 4, 3
ARRIVED = 5000  # rounds


def few_arms(domain: Domain) -> Domain:
    """More arms would only lengthen the warming up, and cost more."""
    return replace(domain, K=(domain.K[0], min(domain.K[1], domain.K[0] + 1)))


def horizons(session: Session, share: float) -> Steps[list[int]]:
    """Those that this share of the budget can afford, or none if they would span too little."""
    domain, setting = session.plan.domain, session.plan.setting
    K = domain.K[0]
    for T in (100, 2000):  # to learn what a round costs
        cases = map(domain.fit, setting.telling_cases(K, T)[:4])
        yield Batch([session.job(case) for case in cases if session.affords(case, 0.01)])
    runs = LONGEST_RUNS * max(1.0, fewest_runs(session) / 12) / share
    top = few_arms(domain).longest(K + 1)
    while top > 1 and session.budget.share(K, top) * runs > 1:
        top = top * 7 // 8
    bottom = max(domain.T[0], SHORTEST, top // RANGE)
    return np.geomspace(bottom, top, LEVELS).round().astype(int).tolist() if top >= NARROWEST * bottom else []


def race(session: Session, longest: int, share: float) -> Strand:
    domain, until = few_arms(session.plan.domain), session.budget.spent + share
    yield from Race(session, replace(domain, T=(domain.T[0], longest))).run(
        lambda: session.budget.spent < until
    )
    yield from session.idle(4 * session.parcel)


def seek_lasting(session: Session, T: int, share: float) -> Strand:
    """A regret that is small now and still linear is tomorrow's worst, so it is climbed for its own sake."""
    setting, domain, rng = session.plan.setting, few_arms(session.plan.domain), session.rng
    K = domain.K[0]
    patterns = [*setting.repeating_cases(K, T), *setting.telling_cases(K, T), *setting.hard_cases(K, T)]
    runs = int(min(share / session.budget.share(K, T), 400))
    yield from _once(session, domain, patterns[: max(8, runs // 2)])
    for _ in range(GENERATIONS):
        near = (case for case in session.record.tallies if T / 5 < case.T <= T and not domain.excludes(case))
        leaders = [each.case for each in _lasting(ranked(session, near), T) if len(each.case.phases) == 1]
        mutants = (
            setting.stretches[0](setting.mutate(leaders[n % len(leaders)], leaders[0], rng), T)
            for n in range(runs // 2 // GENERATIONS if leaders else 0)
        )
        yield from _once(session, domain, mutants)


def _once(session: Session, domain: Domain, cases: Iterable[Case]) -> Strand:
    fresh = (case for case in dict.fromkeys(map(domain.fit, cases)) if case not in session.record.tallies)
    yield Batch([session.job(case) for case in fresh], "urgent")


def _lasting(tallies: list[Tally], T: int) -> list[Tally]:
    """The best of each family at T, if their late regret went on. A periodic one's most likely will."""
    ahead = sorted(tallies, key=lambda each: -each.assured * each.lasting**3 * (T / each.case.T) ** 0.5)
    taken: Counter[Family] = Counter()
    leaders = []
    for each in ahead:
        kind = family(each.case)
        taken[kind] += 1
        leaders += [each] * (taken[kind] <= (3 if kind.shape == "periodic" else 1))
    return leaders[:PARENTS]


def ladders_in_T(session: Session) -> dict[bool, Ladder]:
    """By whether their cases are noisy."""
    kinds = {False: "cases without noise", True: "noisy cases"}
    return {
        noisy: Ladder("T", among, noisy=noisy)
        for noisy, among in kinds.items()
        if not (noisy and session.plan.domain.noiseless)
    }


def climb(session: Session, ladders: dict[bool, Ladder], levels: list[int], share: float) -> Strand:
    """Up the horizons, and then the last champion back down, so that no level lacks its kind of case."""
    weights = np.array(levels) ** 0.6
    for T, weight in zip(levels, weights / weights.sum(), strict=True):
        if (
            levels[-2 if levels[-2] >= ARRIVED else -1] == T
        ):  # a slow drift to the wrong side shows only once it has arrived
            domain = few_arms(session.plan.domain)
            yield from _once(session, domain, session.plan.setting.repeating_cases(domain.K[0], T))
        fields = [_entrants(session, ladder, noisy, T) for noisy, ladder in ladders.items()]
        yield from _decide(session, ladders, T, fields, 0.85 * share * weight)
    for longer, T in itertools.pairwise(levels[::-1]):
        fields = [
            [ladder.champions[T].case, *_carried(session, ladder.champions[longer], T, noisy)]
            if {T, longer} <= ladder.champions.keys()
            else []
            for noisy, ladder in ladders.items()
        ]
        yield from _decide(
            session, ladders, T, fields, 0.15 * share * weights[levels.index(T)] / weights[:-1].sum()
        )


def extend(session: Session, ladder: Ladder, noisy: bool, share: float) -> Strand:
    """One longer horizon, at which a logarithm is flatter, if this share of the budget affords it."""
    champion = ladder.champions[longest := max(ladder.champions)]
    runs = 3 if champion.exact else 3 * fewest_runs(session) + 10 * champion.scatter
    T = min(4 * int(longest), session.plan.domain.longest(champion.case.K))
    while T >= 2 * longest and runs * session.budget.share(champion.case.K, T) > share:
        T = T * 7 // 8
    if T >= 2 * longest:
        entrants = _entrants(session, ladder, noisy, T)[:8]
        yield from _decide(session, {noisy: ladder}, T, [entrants], share if champion.exact else share / 3)
    if T in ladder.champions and longest < T:  # a new kind of worst case may have been worst before, too
        for shorter in sorted(ladder.champions)[-3:-1]:
            rivals = [
                ladder.champions[shorter].case,
                *_carried(session, ladder.champions[T], int(shorter), noisy)[:2],
            ]
            yield from _decide(session, {noisy: ladder}, int(shorter), [rivals], share / 4)


def _decide(
    session: Session, ladders: dict[bool, Ladder], T: int, fields: list[list[Case]], share: float
) -> Strand:
    for ladder, winner in zip(ladders.values(), (yield from contests(session, fields, share)), strict=True):
        if winner is not None:
            ladder.champions[T] = winner


def _belongs(session: Session, case: Case, noisy: bool) -> bool:
    """One lucky draw of noise, or a long table, could not be carried to another horizon."""
    domain = few_arms(session.plan.domain)
    fixed_draw = case.frozen and not (domain.binary and domain.noiseless)
    small = sum(len(phase.levels) for phase in case.phases) <= min(MOST_LEVELS, max(8, case.T // 16))
    return case.noisy == noisy and not fixed_draw and small and not domain.excludes(case)


def _carried(session: Session, parent: Tally, T: int, noisy: bool, afresh: bool = False) -> list[Case]:
    """To that horizon in every way; first in the way that it came by, unless `afresh`."""
    plan, case = session.plan, parent.case
    ways = (plan.setting.stretches[0], *plan.setting.narrowings, *plan.setting.stretches)
    cases = [stretched_again(session, case, T), *(plan.domain.fit(way(case, T)) for way in ways)]
    carried = [
        each for each in dict.fromkeys(cases[afresh:]) if each.T == T and _belongs(session, each, noisy)
    ]
    for each in carried if T > case.T else []:
        session.record.shorter.setdefault(each, case)
    return carried


def _entrants(session: Session, ladder: Ladder, noisy: bool, T: int) -> list[Case]:
    plan, shorter = session.plan, [ladder.champions[level] for level in sorted(ladder.champions)[-1:]]
    near = (
        case for case in session.record.tallies if T / 20 < case.T <= T and _belongs(session, case, noisy)
    )
    everyone = ranked(session, near)
    leaders = {family(each.case): each for each in reversed(everyone)}
    others = sorted(leaders.values(), key=lambda each: -each.assured)[:PARENTS]
    first, *rest = [_carried(session, parent, T, noisy) for parent in dict.fromkeys([*shorter, *others])] or [
        []
    ]
    lasting = [_carried(session, each, T, noisy, afresh=True)[:1] for each in _lasting(everyone, T)]
    rest[:0] = lasting
    soonest = [] if noisy else [case for cases in lasting for case in cases]  # one run of each is enough
    K = plan.domain.K[0]
    patterns = [*plan.setting.telling_cases(K, T), *plan.setting.aimed_cases(frozenset({"Delta"}), K, T)]
    rest.append([case for case in map(plan.domain.fit, patterns) if _belongs(session, case, noisy)])
    mixed = in_turn(rest)
    return list(dict.fromkeys([*first[:1], *soonest, *first[:3], *mixed[: len(rest)], *first, *mixed]))
