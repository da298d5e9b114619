"""The cases that every learner meets, whatever is claimed of it."""

from collections.abc import Iterable

from checks.search.session import Batch, Session, Strand
from impl.cases import Case

DRAWS = 150


def starts(session: Session) -> Strand:
    """The user's own cases come first, and may take much of the budget."""
    for case in session.starts:
        chance = case.noisy or session.record.randomised
        runs = max(1, min(8, int(0.1 / len(session.starts) / session.share(case)))) if chance else 1
        if session.affords(case):
            yield Batch(session.jobs(case, runs), "urgent")


def survey(session: Session) -> Strand:
    """Corner cases. With no bound to race against, the patterns and fresh draws follow."""
    setting, domain = session.plan.setting, session.plan.domain
    yield from _each(session, setting.corner_cases(), 0.1)
    while session.plan.claim is not None and "regret" not in session.record.counterexamples:
        if session.alone:
            return
        yield from session.idle()
    for T in (1000, 30_000):
        draws = (
            setting.draw(domain, int((T / 5) ** session.rng.random()), session.rng) for _ in range(DRAWS)
        )
        yield from _each(
            session,
            [*setting.telling_cases(2, T), *setting.clear_cases(4, T), *setting.hard_cases(4, T), *draws],
            0.05 if session.plan.question.learns else 0.25,
        )


def _each(session: Session, cases: Iterable[Case], share: float) -> Strand:
    """As many as fit in that share of the budget, none taking more than a tenth of it."""
    jobs, work, largest = [], 0.0, share / 10
    for case in dict.fromkeys(map(session.plan.domain.fit, cases)):
        if session.affords(case, min(largest, share)):
            jobs.append(session.job(case))
            share, work = share - session.share(case), work + session.work(case.K, case.T)
        if work >= session.parcel:
            yield Batch(jobs, "unawaited")
            jobs, work = [], 0.0
    yield Batch(jobs)
