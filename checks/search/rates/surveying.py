"""One search for a rate's exponents, within a share of the budget."""

from collections.abc import Collection

from checks.evidence.growth import Growth
from checks.search.rates import horizons, sideways
from checks.search.rates.contest import Ladder, measure
from checks.search.session import Batch, Session, Strand

RACING, SIDEWAYS, CLIMBING = 0.12, 0.2, 0.35  # of the whole; for each parameter; of what is then left
MOST_SIDEWAYS, SIDEWAYS_RUNS = 0.35, 120
EACH_K, LONGER = 0.12, 64  # of the whole, for a K that is left out; times its horizon, for one more run
LEAST_SIDEWAYS = 1200  # rounds, for a parameter to have room
PRECISE = 0.06  # a margin at which a decided exponent needs no more runs


class Exponents:
    """What it has found stands at every moment, since the budget may end at any."""

    def __init__(self, session: Session, parameters: Collection[str], each_K: bool = False) -> None:
        """With `each_K`, the constant is also measured at several K, which is not among the parameters."""
        self.session, domain = session, session.plan.domain
        self._parameters = [
            name for name in sideways.PARAMETERS if name in parameters and sideways.can_vary(domain, name)
        ]
        self.by_K = Ladder("K", "all cases") if each_K and sideways.can_vary(domain, "K") else None
        self.horizons: list[int] = []
        self.ladders: list[Ladder] = []

    @property
    def unvaried(self) -> list[str]:
        """The domain or the budget leaves them too little room."""
        varied = {ladder.parameter for ladder in self.ladders if len(ladder.champions) >= 3}
        return [name for name in self._parameters if name not in varied]

    @property
    def unmeasured(self) -> bool:
        """A ladder has no exponent, though the claim is about cases of its kind."""
        kinds = {case.noisy for case in self.session.record.tallies}
        wanted = (ladder for ladder in self.ladders if ladder.champions or ladder.noisy in kinds)
        return not all(ladder.growth(self.session) for ladder in wanted)

    @property
    def measured(self) -> list[Ladder]:
        return [*self.ladders, *filter(None, [self.by_K])]

    @property
    def growths(self) -> list[Growth]:
        return [growth for ladder in self.ladders if (growth := ladder.growth(self.session))]

    def search(self) -> Strand:
        session, whole = self.session, self.session.left
        self.horizons = levels = yield from horizons.horizons(session, whole)
        if not levels:
            return
        middle = levels[len(levels) // 2]
        yield from horizons.race(session, middle, RACING * whole)
        yield from horizons.seek_lasting(session, middle, RACING * whole * 2 / 3)
        varied = [name for name in self._parameters if sideways.values_of(session, name, levels[-1])]
        for name in varied:
            yield from self._vary(name, whole * min(SIDEWAYS, MOST_SIDEWAYS / len(varied)))
        in_T = horizons.ladders_in_T(session)
        self.ladders[:0] = in_T.values()
        yield from horizons.climb(session, in_T, levels, CLIMBING * session.left)
        yield from measure(session, self.ladders[: len(in_T)], 0.3 * session.left)
        if self.by_K and not self._plainly_grows():
            yield from self._vary_the_constant(self.by_K, min(EACH_K * whole, 0.4 * session.left))
        for noisy, ladder in in_T.items():
            # More runs would not help where the margin is small and the logarithm still too steep.
            growth = ladder.growth(session)
            wanted = (
                growth and (not noisy or growth.verdict == "inconclusive") and growth.excess.margin < PRECISE
            )
            if wanted and not self._plainly_grows():
                yield from horizons.extend(session, ladder, noisy, 0.55 * session.left)
        yield from self.sharpen()
        ladder = in_T[False]
        if (
            ladder.champions
            and all(each.exact for each in ladder.champions.values())
            and not self._plainly_grows()
        ):
            yield from horizons.extend(session, ladder, False, 0.6 * session.left)

    def _sideways_horizon(self, share: float) -> int:
        session, T = self.session, self.horizons[-1]
        while (
            T > max(self.horizons[1], LEAST_SIDEWAYS)
            and SIDEWAYS_RUNS * session.budget.share(session.plan.domain.K[0], T) > share
        ):
            T = T * 7 // 8
        return T

    def _vary(self, parameter: str, share: float) -> Strand:
        session, T = self.session, self._sideways_horizon(share)
        if values := sideways.values_of(session, parameter, T):
            self.ladders.append(ladder := Ladder(parameter, f"cases with T up to {T:,}"))
            yield from sideways.explore(session, ladder, values, T, 0.7 * share)
            yield from measure(session, [ladder], 0.3 * share)

    def _vary_the_constant(self, ladder: Ladder, share: float) -> Strand:
        """Then the worst case on the most arms is played for longer, in case it is linear only there."""
        session, domain = self.session, self.session.plan.domain
        T = min(self._sideways_horizon(share), domain.longest(domain.most_arms))
        yield from sideways.explore(session, ladder, sideways.all_arms(domain), T, 0.5 * share)
        yield from measure(session, [ladder], 0.2 * share)
        if champion := ladder.champions.get(domain.most_arms):
            longer = LONGER * T
            while longer > 2 * T and session.budget.share(champion.case.K, longer) > 0.4 * share:
                longer = longer * 7 // 8
            if session.affords(case := domain.fit(champion.case.stretched(longer))):
                yield Batch([session.job(case)], "urgent")

    def _plainly_grows(self) -> bool:
        return any(each.verdict == "grows" and each.excess.margin <= 2 * PRECISE for each in self.growths)

    def sharpen(self) -> Strand:
        for _ in range(6):
            if self._plainly_grows():
                return
            unsure = [ladder for ladder in self.ladders if _unsure(ladder, self.session)]
            yield from measure(self.session, unsure, 0.45 * self.session.left)


def _unsure(ladder: Ladder, session: Session) -> bool:
    growth = ladder.growth(session)
    if growth is None or growth.verdict == "inconclusive" or growth.points[-1].value < ladder.reach:
        return True
    return growth.parameter == "T" and growth.excess.margin > PRECISE
