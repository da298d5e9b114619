"""A theorem and its record, on cases of every shape and on informative ones of each kind."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial

from checks.cases.changes import kind_of
from checks.cases.strategies import cases
from checks.evidence.tally import Tally
from checks.plan import Plan
from checks.suite.drawing import Check, for_all_cases, reported
from checks.suite.informative import USUAL, Kind, fewest_rounds, informative_cases
from checks.suite.measuring import worst_of
from checks.suite.profile import Profile
from checks.suite.soundness import Unsound, assert_sound
from checks.suite.theorems import reachable_shapes
from impl.cases import Case
from impl.python_loop import Factory
from theory.worst_seen import WorstSeen

BREACH, REACH = 1.25, 0.5  # of the record: no case may pass the first, and one must reach the second
COSTLY = 200_000  # rounds; a rival whose bound needs more gets one case of the kind
FINALISTS, MEASURING_WORK = 3, 200_000


@dataclass(frozen=True)
class Effort:
    free: int  # cases of any shape, informative or not
    informative: int  # of each kind that the theorem is about
    longer: float  # how far past the shortest informative horizon those go


FOR_THE_PAPER, FOR_A_RIVAL = Effort(80, 20, 8.0), Effort(25, 3, 2.5)


@dataclass(frozen=True)
class RegretSummary:
    informative: Counter[Kind]
    drawn: Tally  # the worst of hypothesis's cases
    worst: Tally  # of those and the record's small case

    def count(self, shape: str | None = None, noisy: bool | None = None) -> int:
        kinds = self.informative.items()
        return sum(n for kind, n in kinds if shape in (None, kind.shape) and noisy in (None, kind.noisy))


def assert_expected_regret(
    factory: Factory, plan: Plan, record: WorstSeen | None, effort: Effort, profile: Profile
) -> RegretSummary:
    """Short cases come first, since a fault that shows on them is quicker to shrink."""
    check = partial(_assert_within, factory, plan, record)
    free = cases(plan.domain, 1, min(USUAL, plan.domain.longest(2) // 4))
    tallies = for_all_cases(check, free, effort.free, profile.part("free"))
    about = reachable_shapes(plan)
    for shape in dict.fromkeys(["stationary", *about]):
        for kind in (Kind(shape, False), Kind(shape, True)):
            wanted = effort if shape in about else FOR_A_RIVAL
            tallies += _of_a_kind(check, plan, kind, wanted, profile.part(str(kind)))
    informative = Counter(_kind(tally) for tally in tallies if tally.terms.informative)
    measured = partial(worst_of, factory, plan, finalists=FINALISTS, work=MEASURING_WORK, seed=profile.seed)
    drawn = worst = measured(tallies)
    if record is not None:
        small = reported(check, plan.domain.fit(Case.from_json(dict(record.small_case))), profile)
        worst = measured([small]) if small else drawn
        worst = max(drawn, worst, key=lambda tally: tally.ratio)
        assert worst.ratio >= REACH * record.ratio, (
            f"a change in behaviour: the worst regret/bound is {worst.ratio:.3g}, under half of the record, "
            f"{record.ratio:.3g}. The learner or its bound has changed. {_renewal(record)}"
        )
    return RegretSummary(informative, drawn, worst)


def _kind(tally: Tally) -> Kind:
    return Kind(kind_of(tally.case), bool(tally.problem and tally.problem.Lambda))


def _of_a_kind(check: Check, plan: Plan, kind: Kind, effort: Effort, profile: Profile) -> list[Tally]:
    shortest = fewest_rounds(plan, kind)
    assert shortest, f"no case that is {kind} could have failed, up to T = {plan.domain.longest(2):,}"
    longest = min(plan.domain.longest(2), round(effort.longer * max(shortest, USUAL)))
    wanted = 1 if shortest > COSTLY and effort is FOR_A_RIVAL else effort.informative
    tallies = for_all_cases(check, informative_cases(plan, kind, (shortest, longest)), wanted, profile)
    found = sum(_kind(tally) == kind for tally in tallies)
    assert found >= wanted, f"only {found} informative cases were {kind}, and {wanted} are needed"
    return tallies


def _assert_within(factory: Factory, plan: Plan, record: WorstSeen | None, case: Case) -> Tally | None:
    """The bound, and then the record, which is checked as a fraction of the bound."""
    tally = assert_sound(factory, plan, case)
    if tally is None or record is None or tally.terms.bound <= 0 or tally.ratio <= BREACH * record.ratio:
        return tally
    fraction = replace(plan.question, fraction=float(f"{BREACH * record.ratio:.4g}"))
    try:
        assert_sound(factory, replace(plan, question=fraction), case)
    except Unsound as breach:
        if breach.within_noise:
            return tally
        message = (
            f"a change in behaviour: regret/bound is over {BREACH} times the record of {record.ratio:.3g}. "
            f"This does not refute the theorem. {_renewal(record)}\n"
            f"With {fraction.fraction:g} of the bound taken as the bound, {breach.message}"
        )
        raise Unsound(message, breach.plan, breach.found) from None
    return tally


def _renewal(record: WorstSeen) -> str:
    return f"If that is meant, search again with: {record.command}"
