"""The search for cases that break a bound.

The rungs share the work. Many cases run on the short ones, and each family's best move up. "Best" is not
only the highest regret/bound: a regret that is still growing at the end of a run, and a family that gains
from rung to rung, count for where they are going.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from checks.cases.domain import Domain
from checks.evidence.tally import Tally
from checks.search.rungs import Family, Rung, rungs_of
from checks.search.session import Batch, Session, Strand
from impl.cases import Case

LARGEST_RUN = 0.02  # of the budget
MOST_TRIED = 25_000  # entries on one rung: each is remembered, and a night's search must fit in memory
FIRST_OPENINGS = 7  # a rung that affords few runs should still meet these patterns
FAVOUR = {"stationary": 2.0, "periodic": 1.3, "switching": 1.3, "drifting": 0.4}  # simple cases teach most

Entry = tuple[Case, int]  # a case, and how many runs it gets


class Race:
    def __init__(self, session: Session, domain: Domain | None = None) -> None:
        """Within `domain`, if that is narrower than the plan's."""
        self.session, self.record, self.rng = session, session.record, session.rng
        self.setting, self.domain = session.plan.setting, domain or session.plan.domain
        self.rungs = rungs_of(self.domain)
        for rung in self.rungs:
            rung.openings = self._openings(rung)
        self._entered: set[Case] = set()
        self._rerun_at: dict[Tally, int] = {}  # the runs that it had when it was last sent again
        self.record.updated = list(self.record.tallies.values())

    def run(self, go_on: Callable[[], bool]) -> Strand:
        empty_batches = 0
        while go_on() and empty_batches < 20:
            self.take_results()
            if (rung := self._next_rung()) is None:
                return
            jobs, work = [], 0.0
            for _ in range(100):
                case, runs = self._entry(rung)
                rung.tried += bool(runs)
                if self.session.affords_with_reruns(case, 2 * LARGEST_RUN if rung.below else 0.5):
                    room = min(LARGEST_RUN, self.session.left / 3) / self.session.share(case)
                    runs = min(runs, max(1, int(room)))
                    jobs += self.session.jobs(case, runs)
                    work += runs * self.session.work(case.K, case.T)
                if work >= self.session.parcel:
                    break
            rung.work += max(work, self.session.parcel)
            empty_batches = 0 if jobs else empty_batches + 1
            yield Batch(jobs, "unawaited")

    def take_results(self) -> None:
        """From every strand: whatever has been run joins the race."""
        for tally in dict.fromkeys(self.record.updated):
            if self.domain.excludes(tally.case):
                continue
            next(rung for rung in self.rungs if tally.case.T <= rung.longest).enter(tally)
        self.record.updated.clear()

    def _next_rung(self) -> Rung | None:
        K, session = self.domain.K[0], self.session

        def affordable(rung: Rung) -> bool:
            T = rung.longest if rung.below else rung.shortest
            cheap = session.budget.share(K, T) <= (LARGEST_RUN if rung.below else 0.25)
            return cheap and rung.tried < MOST_TRIED and session.budget.span(K, T) <= session.left / 3

        def turn(rung: Rung) -> float:
            run, near = session.work(K, rung.longest), min(rung.height, 1.0)
            # A short run is mostly the harness's overhead, and short rungs are soon searched out.
            weight = (1 - session.work(K, 0) / run) ** 2 * min(
                1.0, (run / session.parcel / 2) ** 0.25
            ) + 0.015
            return (rung.work + run) / (weight * (1 + 3 * near**4))

        return min(filter(affordable, self.rungs), key=turn, default=None)

    def _entry(self, rung: Rung) -> Entry:
        chance = self.rng.random()
        if chance < (0.65 if rung.opened < FIRST_OPENINGS else 0.25) and (
            opening := next(rung.openings, None)
        ):
            rung.opened += 1
            return self._fresh(opening)
        if self.rng.random() < 0.8 and (kind := self._family(rung)):
            leaders, shorter = (
                rung.leaders.get(kind, []),
                rung.below.leaders.get(kind, []) if rung.below else [],
            )
            behind = rung.below is not None and rung.height_of(kind) < rung.below.height_of(kind)
            if (
                shorter
                and self.rng.random() < (0.8 if behind else 0.3)
                and (entry := self._promoted(shorter, rung))
            ):
                return entry
            if leaders:
                return (self.rng.random() < 0.5 and self._rerun(leaders)) or self._mutated(leaders, rung)
        T = (
            rung.longest
            if self.rng.random() < 0.7
            else int(self.rng.integers(rung.shortest, rung.longest + 1))
        )
        return self._fresh(self.setting.draw(self.domain, T, self.rng))

    def _family(self, rung: Rung) -> Family | None:
        below = rung.below or rung
        kinds = list(dict.fromkeys([*rung.leaders, *below.leaders]))
        top = max(rung.height, below.height, 1e-9)

        def promise(kind: Family) -> float:
            heights = [each.height_of(kind) for each in (below.below, below, rung) if each]
            gain = max(
                later / earlier if earlier > 0 else 1 for earlier, later in itertools.pairwise(heights)
            )
            expected = max(0.0, *heights[-2:]) / top * min(2.0, max(1.0, gain))
            return FAVOUR.get(kind.shape, 1.0) * (0.7 if kind.many_arms else 1) * (0.15 + expected**2)

        weights = np.cumsum([promise(kind) for kind in kinds])
        return kinds[int(weights.searchsorted(self.rng.random() * weights[-1]))] if kinds else None

    def _leader(self, leaders: list[Tally]) -> Tally:
        if self.rng.random() < 0.4:
            leaders = sorted(leaders, key=lambda tally: -tally.assured * tally.lasting)
        return leaders[min(len(leaders), self.rng.geometric(0.7)) - 1]

    def _is_new(self, case: Case) -> bool:
        return case not in self._entered and case not in self.record.tallies

    def _fresh(self, case: Case, parent: Tally | None = None) -> Entry:
        """A lock-in may happen in one run of five, so a case with chance gets several from the start."""
        if not self._is_new(case):
            return case, 0
        self._entered.add(case)
        if not (case.noisy or self.record.randomised):
            return case, 1
        if parent is not None and parent.runs > 2:
            return case, min(12, round(1 + 2 * parent.scatter))
        return case, 3 if self.record.feedback == "bandit" and case.T <= 600 else 1

    def _rerun(self, leaders: list[Tally]) -> Entry | None:
        """A leader that may only have been lucky."""
        for tally in (max(leaders, key=lambda each: each.ratio), leaders[0]):
            if not tally.exact and self._rerun_at.get(tally, 0) < tally.runs < min(
                60, 2 + 10 * tally.scatter
            ):
                self._rerun_at[tally] = tally.runs
                return tally.case, tally.runs
        return None

    def _promoted(self, leaders: list[Tally], rung: Rung) -> Entry | None:
        parent, stretches = self._leader(leaders), self.setting.stretches
        for position in (0, *self.rng.permutation(len(stretches)).tolist()):
            case = self.domain.fit(stretches[position](parent.case, rung.longest))
            if self._is_new(case) and case.T > parent.case.T:
                self.record.shorter[case] = parent.case
                return self._fresh(case, parent)
        return None

    def _mutated(self, leaders: list[Tally], rung: Rung) -> Entry:
        parent, other = self._leader(leaders), self.rungs[self.rng.integers(len(self.rungs))]
        donors = list(other.leaders.values()) or [leaders]
        donor = donors[self.rng.integers(len(donors))][0]
        if donor.case.T > rung.longest and donor.assured > parent.assured and self.rng.random() < 0.3:
            parent, case = donor, donor.case
        elif self.rng.random() < 0.35:
            variants = self.setting.variants(parent.case, self.domain)
            case = variants[self.rng.integers(len(variants))]
        else:
            case = self.setting.mutate(parent.case, donor.case, self.rng)
        if case.T > rung.longest:
            case = self.setting.stretches[0](case, rung.longest)
        return self._fresh(self.domain.fit(case), parent)

    def _openings(self, rung: Rung) -> Iterator[Case]:
        fewest, most = self.domain.K[0], self.domain.most_arms
        sizes = dict.fromkeys(min(most, arms) for arms in (fewest, 16 * fewest, fewest + 2))
        claim = self.session.plan.claim
        aimed = partial(self.setting.aimed_cases, claim.aims if claim else frozenset())
        for patterns in (
            lambda K, T: in_turn([self.setting.telling_cases(K, T), aimed(K, T)]),
            self.setting.hard_cases,
            self.setting.repeating_cases,
            self.setting.clear_cases,
        ):
            for K in sizes:
                for case in map(self.domain.fit, patterns(K, rung.longest)[: None if K == fewest else 4]):
                    shorter = self.setting.stretches[0](case, math.ceil(case.T / 4))
                    known = self.record.tallies.get(shorter)
                    if self._is_new(case) and not (known and known.ratio < -1):
                        self.record.shorter.setdefault(case, shorter)
                        yield case


def in_turn(lists: Sequence[Sequence[Case]]) -> list[Case]:
    return [case for row in itertools.zip_longest(*lists) for case in row if case is not None]
