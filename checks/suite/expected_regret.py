"""A theorem on cases that could have failed, counted by what makes them hard."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from checks.evidence.tally import Tally
from checks.plan import Plan
from checks.search.informing import lengthened
from checks.suite.soundness import assert_sound
from impl.cases import Case, Phase, one_best
from impl.cases.phase import Level
from impl.python_loop import Factory

Rng = np.random.Generator
LENGTH = 60
ROUNDS = 250_000  # for three examples of a kind; only the clearest noiseless case may be longer
NOISES = ("bernoulli", "two-point", "beta")
CLARITIES = (
    0.0,
    0.5,
    0.9,
    1.0,
)  # a loose bound says something only with few arms, wide gaps and little noise


def _stationary(levels: tuple[Level, ...], rng: Rng) -> Phase:
    return Phase(LENGTH, levels[:1])


def _switching(levels: tuple[Level, ...], rng: Rng) -> Phase:
    return Phase(LENGTH, levels, hold=int(rng.integers(LENGTH // 3, LENGTH * 5 // 6)))


def _drifting(levels: tuple[Level, ...], rng: Rng) -> Phase:
    return Phase(LENGTH, levels, "slide", int(rng.integers(LENGTH * 2 // 3, LENGTH * 3 // 2)))


MOTIONS: tuple[Callable[..., Phase], ...] = (_stationary, _switching, _drifting)


@dataclass(frozen=True)
class RegretSummary:
    """Of the informative cases alone."""

    cases: int
    switching: int
    drifting: int
    noisy: int
    worst_ratio: float


def can_be_informative(plan: Plan) -> bool:
    cases = map(plan.domain.fit, plan.setting.clear_cases(2, 64))
    return any(lengthened(case, plan, plan.domain.longest(2)) for case in cases)


def _informative_case(plan: Plan, motion: Callable[..., Phase], noisy: bool, rng: Rng) -> Case | None:
    """It is made clearer and longer until it is informative, and keeps its motion and its noise."""
    arms, low, high, best = rng.integers(2, 5), *rng.uniform(0.05, 0.3, 2), int(rng.integers(4))
    noise, strength = str(rng.choice(NOISES)) if noisy else "none", rng.uniform(0.2, 1)
    for clarity in CLARITIES:
        K, blur = int(arms if clarity < 0.5 else 2), max(1 - clarity, 0.02 * noisy)
        levels = tuple(
            one_best(K, arm, round(low * blur, 3), round(1 - high * blur, 3)) for arm in (best, best + 1)
        )
        phase = motion(levels, rng)
        phase = replace(phase, noise=noise, strength=round(strength * blur**0.5, 3) or 1.0)
        case = Case(
            (phase,), int(rng.integers(256)), rng.choice([1.0, 1.0, 1.5]) if plan.domain.estimates else 1.0
        )
        case = replace(case, setting=plan.domain.setting, curvature=plan.domain.curvature)
        plain = not noisy and motion is not _drifting
        longest = plan.domain.longest(K) if plain and clarity == 1 else min(ROUNDS, plan.domain.longest(K))
        # A loose bound gains on uniform play too slowly at first to be followed from a short case.
        case = case.stretched(min(longest, 100_000)) if clarity == 1 else case
        if not plan.domain.excludes(case) and (longer := lengthened(case, plan, longest)):
            return longer
    return None


def assert_expected_regret(factory: Factory, plan: Plan, examples: int, rng: Rng) -> RegretSummary:
    """Up to so many cases of each motion, with noise and without. Only informative ones are run."""
    tallies: list[Tally] = []
    for motion in MOTIONS:
        for noisy in (False, True):
            rounds = examples * ROUNDS / 3
            for _ in range(examples):
                if rounds <= 0 or (case := _informative_case(plan, motion, noisy, rng)) is None:
                    break
                tallies += filter(None, [assert_sound(factory, plan, case)])
                rounds -= case.T
    assert tallies, "no case could have failed"
    shapes = [tally.case.shape for tally in tallies]
    noisy_cases = sum(tally.case.environment().problem.Lambda != 0 for tally in tallies)
    worst = max(tally.ratio for tally in tallies)
    return RegretSummary(
        len(tallies), shapes.count("switching"), shapes.count("drifting"), noisy_cases, worst
    )
