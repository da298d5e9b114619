"""The search for a stationary case on which a learner never gets far ahead of idle play.

A slow learner looks like a broken one for a long time, so each case has a horizon before which it accuses
nobody. That horizon comes from the learner's own pace on plain cases with ever narrower gaps.
"""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from statistics import median

from checks.cases.steady import CLEAR
from checks.evidence.learning import MORE_RUNS, MOST_RUNS, MUCH_BETTER, RUNS, STEP, Progress, Shares
from checks.search.session import Batch, Session, Steps, Strand
from checks.settings import SETTINGS
from checks.settings.trial import Trial
from impl.cases import Case
from theory import InputError

NARROWING, DRAWN = "narrowing gaps", "drawn at random"
SHORTEST, FIRST, WARMING_UP = 4000, 100, 20_000  # horizons: to accuse; to pass; to learn a clear case in
DIFFICULTIES, PATIENCE = 6, 4  # a decisive horizon is so many times the case's difficulty, and the pace's
LONGEST, MOST_DRAWN = 300_000, 300  # for cases that have passed; drawn cases
BATCH, SLOW_CASE = 0.03, 0.25  # of the budget: for one step; for the runs at one horizon that accuses nobody
QUICKEST, PACE_ROUNDS = 32, 6000  # the pace's first horizon, and about what it plays at each


@lru_cache(maxsize=64)
def idle_regret(case: Case) -> float:
    """A round."""
    comparators = SETTINGS[case.setting](case.curvature).comparators(case.truncated(1).environment())
    return comparators.idle - comparators.each_round


def difficulty(case: Case) -> float:
    """K ln K/Δ², the order of the rounds that a bandit needs, for a typical gap Δ."""
    low, high = SETTINGS[case.setting](case.curvature).loss_range(case.K)
    return case.K * math.log(1 + case.K) / (idle_regret(case) * (1 + 1 / case.K) / (high - low)) ** 2


def _late_share(trial: Trial) -> float:
    rounds = len(trial.plays) - len(trial.plays) * 3 // 4
    return trial.late_excess / max(rounds, 1) / idle_regret(trial.case)


class LearningSearch:
    """What it has found stands at every moment, since the budget may end at any."""

    def __init__(self, session: Session) -> None:
        self.session, self.domain = session, replace(session.plan.domain, stationary=True)
        self.cases: dict[Case, Progress] = {}
        self.refuted: tuple[Progress, int] | None = None  # with the seed of its last run
        self.spent = 0.0
        self._pace: list[tuple[float, int]] = []  # a plain case's difficulty, and the horizon that it took
        self._exponent = 2.0  # of that horizon in the difficulty, at its steepest until it is measured
        self.lost: set[Progress] = set()
        self._varied: set[Progress] = set()

    def search(self, share: float) -> Strand:
        """Until `share` of the budget has gone here. An open case is followed for longer."""
        session, setting, most = self.session, self.session.plan.setting, self.domain.most_arms
        fewest = max(self.domain.K[0], 1 if self.domain.fit(setting.probes[0]).of_gradients else 2)
        yield from self._measure_the_pace(setting.narrowing_cases(fewest))
        for kind, cases in setting.steady_cases(fewest, most).items():
            self._add(kind, cases)
        self._add("given to start from", (case for case in session.starts if not self.domain.excludes(case)))
        yield from self.follow(cheaply=True)
        clear = [each for each in self.cases.values() if each.kind == CLEAR]
        yield from self._lengthen(clear[:2], WARMING_UP)
        yield from self._lengthen(self.cases.values())
        yield from self.follow()
        for _ in range(MOST_DRAWN // 10 if self.cases else 0):
            if self.refuted or self.spent > share or session.left < 0.2:
                return
            yield from self._lengthen(self.cases.values())
            sizes = fewest * (min(most, 16 * fewest) / fewest) ** session.rng.random(10) ** 2
            self._add(DRAWN, (setting.draw_steady(round(K), session.rng) for K in sizes))
            yield from self.follow(cheaply=True)

    def start_from(self, case: Case) -> None:
        if self.domain.excludes(case) or idle_regret(case) <= 0:
            raise InputError("the saved case is not a stationary one of its domain, with something to learn")
        self.cases[case] = Progress(case, CLEAR, case.T, case.T)

    def at(self, progress: Progress, T: int | None = None) -> Case:
        return self.domain.fit(progress.case.stretched(T or progress.T))

    def _add(self, kind: str, cases: Iterable[Case]) -> list[Progress]:
        added = []
        for case in (self.domain.fit(case.stretched(1)) for case in cases):
            if case not in self.cases and idle_regret(case) > 1e-9:
                decisive, telling = self._decisive(case, kind), max(SHORTEST, DIFFICULTIES * difficulty(case))
                T = self._within(case, max(FIRST, min(decisive, telling) / STEP**2))
                self.cases[case] = Progress(case, kind, T, decisive, STEP**2 * int(telling / STEP**2))
                added.append(self.cases[case])
        return added

    def _within(self, case: Case, T: float) -> int:
        return int(min(max(T, self.domain.T[0]), self.domain.longest(case.K)))

    def _decisive(self, case: Case, kind: str) -> float:
        hardness, plain = difficulty(case), kind == CLEAR or (kind == NARROWING and not self._pace)
        if not self._pace:
            affordable = self.session.budget.share(case.K, WARMING_UP) <= BATCH / 4
            return self._within(case, WARMING_UP if affordable else WARMING_UP / STEP) if plain else math.inf
        like, horizon = next((each for each in self._pace if each[0] >= hardness), self._pace[-1])
        took = max(
            horizon * max(1.0, hardness / like) ** self._exponent,
            self._pace[0][1] * case.K / self.domain.K[0],
        )
        needed = max(DIFFICULTIES * hardness, PATIENCE * took)
        if needed > self.domain.longest(case.K) and not plain:
            return math.inf
        return self._within(case, max(SHORTEST, needed))

    def _measure_the_pace(self, cases: list[Case]) -> Strand:
        """Each case starts where the last passed, and the horizon doubles until this one does."""
        T = QUICKEST
        for case in cases:
            for progress in self._add(NARROWING, [case]):
                first, last = progress.T, self._within(progress.case, progress.decisive)
                progress.T = T = self._within(progress.case, T)
                while True:
                    runs = min(max(PACE_ROUNDS // T, RUNS), 2 * MORE_RUNS)
                    if not self._affords(progress, T, runs, 2 * BATCH):
                        return
                    yield from self._run([(progress, T, runs)])
                    if progress in self.lost:
                        return
                    if median(progress.shares.values) <= MUCH_BETTER:  # a run that locks in is not slow
                        break
                    if last <= T:
                        return
                    progress.T = T = min(2 * T, last)
                self._pace.append((difficulty(progress.case), T))
                progress.T = max(T, first)
        if len(self._pace) == len(cases):
            (easy, soon), (hard, late) = self._pace[1], self._pace[-1]
            self._exponent = min(2.0, max(1.0, math.log(late / soon, hard / easy))) if hard > easy else 2.0

    def follow(self, cheaply: bool = False) -> Strand:
        """The open cases, from the cheapest to settle, until each passes or is beyond the budget."""
        while not self.refuted:
            wanted, cost = [], 0.0
            for progress in sorted(self._open(), key=self._turn):
                if cost < BATCH and (runs := self._next_runs(progress, cheaply)):
                    wanted += [(progress, T, count) for T, count in runs]
                    cost += sum(count * self._share(progress, T) for T, count in runs)
                    cost += BATCH * (progress.shares.bet is not None)
            if not wanted:
                return
            yield from self._run(wanted)
            for progress in (each for each, *_ in wanted if each.suspect and each not in self._varied):
                self._vary(progress)

    def _open(self) -> list[Progress]:
        for progress in (each for each in self.cases.values() if each.passes):
            progress.passed = progress.T
        return [each for each in self.cases.values() if not each.passes and each not in self.lost]

    def _turn(self, progress: Progress) -> tuple[int, float]:
        """A clear suspect comes first, and a case that could accuse nobody comes last. Then the cheapest."""
        shares = progress.shares
        worse = min(2.0, max(1.0, shares.mean)) ** 4 if shares else 1.0  # than idle play
        if progress.suspect and len(shares) >= RUNS:
            cost = self._runs_to_refute(progress) * self._share(progress, progress.T)
            return 1 - (shares.is_above(MUCH_BETTER) and cost < self.session.left), cost / STEP / worse
        harmless = progress.decisive == math.inf and not progress.stuck
        return 1 + harmless, RUNS * self._share(progress, progress.T * (STEP if shares else 1)) / worse

    def _runs_to_refute(self, progress: Progress) -> float:
        bet = progress.shares.bet or progress.new_bet(self.session.record.bet_alarms.next)
        return min(MOST_RUNS, max(1.0, bet.draws_needed))

    def _next_runs(self, progress: Progress, cheaply: bool) -> list[tuple[int, int]]:
        """Horizons, and how many runs at each. It may move the case on to a longer horizon."""
        shares, T, longer = progress.shares, progress.T, self._longer(progress)
        pressing = progress.passed or progress.stuck or progress.kind == CLEAR
        most = BATCH if cheaply and not pressing else SLOW_CASE
        if len(shares) < RUNS or (shares.mean <= MUCH_BETTER and progress.decisive <= T):
            runs = max(2, RUNS - len(shares))
            return [(T, runs)] * self._affords(progress, T, runs, most)
        if progress.suspect:
            return self._against_a_suspect(progress)
        if shares.mean <= MUCH_BETTER and len(shares) < MORE_RUNS // 2:
            return [(T, RUNS)] * self._affords(progress, T, RUNS, most)
        if longer > T and self._affords(progress, longer, RUNS, 1.0 if progress.stuck else most):
            progress.T = longer
            return [(longer, RUNS)]
        in_doubt = progress.stuck or shares.mean <= MUCH_BETTER
        return [(T, RUNS)] * (in_doubt and len(shares) < MORE_RUNS and self._affords(progress, T, RUNS, most))

    def _longer(self, progress: Progress) -> int:
        """One step on, or straight to the decisive horizon if that is near."""
        T = STEP * progress.T
        return self._within(progress.case, progress.decisive if progress.T < progress.decisive < 2 * T else T)

    def _against_a_suspect(self, progress: Progress) -> list[tuple[int, int]]:
        """The bet, with shorter and longer runs beside it to see whether the share falls."""
        shares, T = progress.shares, progress.T
        if shares.is_above(MUCH_BETTER):
            progress.fewest = MORE_RUNS
        if self._lacks_longer_runs(progress):
            longer = self._longer(progress)
            return [(longer, RUNS)] * self._affords(progress, longer, RUNS, 1.0)
        shares.bet = shares.bet or progress.new_bet(self.session.record.bet_alarms.take())
        room = max(2, int(min(BATCH, self.session.left / 2) / self._share(progress, T)))
        runs = min(math.ceil(self._runs_to_refute(progress)), room, 2 * len(shares))
        if len(shares) >= MOST_RUNS or not self._affords(progress, T, runs, 1.0):
            return []
        wanted, total = [(T, runs)], len(shares) + runs
        shorter, longer = self._within(progress.case, progress.shorter), self._longer(progress)
        if shorter < T and (lacking := total - len(progress.at.get(shorter, ()))) > 0:
            wanted.append((shorter, lacking))
        # A bet that is long is on runs that differ much, and then it takes many longer ones to see a fall.
        spare = self.session.left / 2 - self._runs_to_refute(progress) * self._share(progress, T)
        lacking = max(RUNS, total // 8) - len(progress.at.get(longer, ()))
        if (
            longer > T
            and lacking > 0
            and len(shares) > RUNS
            and self._affords(progress, longer, lacking, spare)
        ):
            wanted.append((longer, lacking))
        return wanted

    def _lacks_longer_runs(self, progress: Progress) -> bool:
        """A slow learner can stay level with idle play for a long time, and then learn all at once."""
        longer = self._longer(progress)
        return not progress.stuck and longer > progress.T and len(progress.at.get(longer, ())) < RUNS

    def _vary(self, progress: Progress) -> None:
        """A share a little above a half is costly to confirm, and a neighbour's may be higher."""
        costly = self._runs_to_refute(progress) * self._share(progress, progress.T) > SLOW_CASE / 2
        if len(progress.shares) >= MORE_RUNS and costly and len(self._varied) < 5:
            self._varied.add(progress)
            session, case = self.session, self.at(progress)
            mutants = (session.plan.setting.mutate(case, case, session.rng) for _ in range(6))
            self._add(DRAWN, [*session.plan.setting.variants(case, self.domain), *mutants])

    def _lengthen(self, cases: Iterable[Progress], at_least: int = 0) -> Strand:
        """A learner may find the best arm and lose it later, so the shortest passes get one longer run."""
        wanted, cost = [], 0.0
        for progress in sorted(
            (each for each in cases if each.passes and not self.refuted), key=_needs_length
        ):
            T = self._within(progress.case, max(at_least, STEP * progress.T))
            if progress.T < T <= LONGEST and (cost := cost + self._share(progress, T)) <= 4 * BATCH:
                progress.T, progress.fewest = T, 1
                wanted.append((progress, T, 1))
        yield from self._run(wanted)

    def _share(self, progress: Progress, T: int) -> float:
        return self.session.budget.share(progress.case.K, T)

    def _affords(self, progress: Progress, T: int, runs: int, share: float) -> bool:
        return self.session.affords(self.at(progress, T), min(share, 0.9 * self.session.left) / runs)

    def _run(self, wanted: list[tuple[Progress, int, int]]) -> Steps[None]:
        runs = [
            (progress, job)
            for progress, T, count in wanted
            for job in self.session.jobs(self.at(progress, T), count, extract=_late_share)
        ]
        runs.sort(key=lambda run: -run[1].case.T)  # the workers then finish together
        self.spent += sum(self.session.share(job.case) for _, job in runs)
        outcomes = yield Batch([job for _, job in runs], "urgent")
        for (progress, job), outcome in zip(runs, outcomes, strict=True):
            shares = progress.at.setdefault(job.case.T, Shares())
            if outcome.complete:
                shares.values.append(outcome.extract)
            else:  # it is lost, and leaving it out could favour the bet
                self.lost.add(progress)
            if shares.bet is not None and job.case.T == progress.T:
                shares.bet.settle(outcome.extract / progress.allowed if outcome.complete else 0.0)
        for progress, job in runs:
            won = progress.shares.bet is not None and progress.shares.bet.won
            if won and progress.suspect and not self._lacks_longer_runs(progress):
                self.refuted = progress, job.seed


def _needs_length(progress: Progress) -> int:
    return progress.T * (STEP**2 if progress.kind == DRAWN else 1)
