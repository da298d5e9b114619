"""Every check of a plan, on one case or on many short ones."""

from dataclasses import replace

import hypothesis

from checks.cases.strategies import cases
from checks.evidence.tally import Tally
from checks.plan import Plan
from checks.properties import checks_for
from checks.properties.repeatability import NoTrace, SameSeed
from checks.question import EXPECTED, Question
from checks.reference import algorithm_named
from checks.runner.playing import Player
from checks.runner.pool import Pool
from checks.runner.runner import InProcess
from checks.search.budget import Rounds
from checks.search.confirming import confirm
from checks.search.session import Batch, Session, Strand
from checks.suite.profile import Profile
from impl.cases import Case
from impl.python_loop import Factory

LONGEST = 2_000_000
MOST_RUNS, MOST_ROUNDS = 3000, 30_000_000  # to settle one suspect


def own_plan(name: str, form: str = EXPECTED, setting: str = "arms", curvature: float = 0.0) -> Plan:
    """A built-in learner against one form of its own theorem, certificates included."""
    learner = algorithm_named(name)
    assert learner is not None, f"there is no built-in {name}"
    claim = f"{learner.bound.id}:{form}"
    return Plan(Question(claim=claim, T=(1, LONGEST), setting=setting, curvature=curvature), learner)


def assert_sound(factory: Factory, plan: Plan, case: Case) -> Tally | None:
    """Regret above the bound is rerun until it is confirmed or falls back. Doing neither fails too."""
    budget = Rounds(min(MOST_RUNS * max(case.T, 10), max(MOST_ROUNDS, 10 * case.T)))
    session = Session(plan, InProcess(Player(factory, plan, checks_for(plan))), budget, case.seed)
    record = session.record

    def strand() -> Strand:
        yield Batch([session.job(case)])
        if case in record.suspects and (found := (yield from confirm(session, record.suspects[case]))):
            record.refute(found)

    session.run("checking", [strand()], 1.0)
    failures = [f"{name}: {found.fault.message}" for name, found in record.counterexamples.items()]
    for tally in [] if failures else record.suspects.values():
        failures.append(
            f"regret: it is left open at {tally.ratio:.3g} times the bound, after {tally.runs:,} runs"
        )
    failures = failures or list(map(str, record.cases.lost))
    assert not failures, "\n".join([*failures, str(case)])
    return record.tallies.get(case)


def assert_repeatable(factory: Factory, plan: Plan, pool: Pool) -> None:
    pool.load(factory, plan, ())
    session = Session(plan, pool, Rounds(100_000), 0)
    session.run("repeatability", SameSeed().prepare(session), 1.0)
    failures = [f"{name}: {found.fault.message}" for name, found in session.record.counterexamples.items()]
    assert not failures, "\n".join(failures)
    assert session.record.coverage[NoTrace.name].runs, "its runs did not end"


def assert_every_path(
    factory: Factory, plan: Plan, examples: int, shrink: bool = True, seed: int = 0
) -> None:
    """Short cases of every shape, where the invariants and the certificates bite."""
    domain = replace(plan.domain, K=(1, 32), stationary=False)

    @Profile(seed=seed).for_all(cases(domain, 1, 1000), examples=examples, shrink=shrink)
    def every_path(case: Case) -> None:
        if tally := assert_sound(factory, plan, case):
            hypothesis.target(tally.ratio)
