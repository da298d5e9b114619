"""A case: the small description of an environment that is searched, shrunk, printed and saved."""

import math
import operator
from dataclasses import dataclass, fields, replace
from functools import cached_property, reduce
from typing import Any, Self

import numpy as np

from impl import environments as env
from impl.arrays import Floats
from impl.cases.phase import Phase
from theory import Problem
from theory.problem import SET_NAMES

DECIMALS = 9  # arms that differed in the 17th digit would let rounding decide a tie, and fail correct code


@dataclass(frozen=True)
class Case:
    phases: tuple[Phase, ...]
    seed: int = 0  # fixes the means of shuffles and walks; the noise has a seed of its own
    overestimate: float = 1.0  # the learner is told Γ, V and Λ this many times too large
    frozen: bool = False  # `seed` draws the noise too, once, and the result is a fixed table
    setting: str = "arms"  # elsewhere, the levels stand for gradients
    curvature: float = 0.0

    def __post_init__(self) -> None:
        # numpy's numbers would neither print nor save as Python's do.
        kinds = {"seed": operator.index, "overestimate": float, "frozen": bool, "curvature": float}
        vars(self).update({name: kind(getattr(self, name)) for name, kind in kinds.items()})

    @cached_property
    def K(self) -> int:
        return len(self.phases[0].levels[0])

    @cached_property
    def T(self) -> int:
        return sum(phase.length for phase in self.phases)

    @property
    def of_gradients(self) -> bool:
        return self.setting in SET_NAMES

    @property
    def noisy(self) -> bool:
        return not self.frozen and any(phase.noise != "none" for phase in self.phases)

    @property
    def shape(self) -> str:
        """stationary, drifting, periodic or switching"""
        if any(phase.motion in ("slide", "wave", "walk") for phase in self.phases):
            return "drifting"
        if self.frozen or any(not p.constant and 16 * p.hold < p.length for p in self.phases):
            return "periodic"
        laws = {
            replace(p, length=1, hold=1, levels=p.levels[:1]) if p.constant else None for p in self.phases
        }
        return "stationary" if len(laws) == 1 and None not in laws else "switching"

    def environment(self) -> env.Environment:
        rng = np.random.default_rng(self.seed)
        environment = reduce(env.Environment.then, (phase.environment(rng) for phase in self.phases))
        if self.frozen:
            environment = env.Environment(env.Table(environment.sample(rng)[1]))
        return env.Gradients(environment, self.setting, self.curvature) if self.of_gradients else environment

    def losses(self, seed: int) -> Floats:
        """The T × K table that a run with this seed meets."""
        return sample(self.environment(), seed)[1]

    def told(self, truth: Problem) -> Problem:
        K, T, factor = truth.K, truth.T, self.overestimate
        if factor == 1:
            return truth
        Gamma, V, Lambda = (factor * truth.known()[name] for name in ("Gamma", "V", "Lambda"))
        most = truth.known()["R"] ** 2 * T if self.of_gradients else K * T / 4
        return replace(truth, Gamma=min(T, math.ceil(Gamma)), V=V, Lambda=min(most, Lambda))

    def with_phase(self, position: int, *phases: Phase) -> Self:
        """With the phase at this position replaced by none, one or several."""
        return replace(self, phases=self.phases[:position] + phases + self.phases[position + 1 :])

    def with_arms(self, arms: list[int]) -> Self:
        def chosen(phase: Phase) -> Phase:
            levels = tuple(tuple(level[k] for k in arms) for level in phase.levels)
            return replace(
                phase, levels=levels, quiet=tuple(n for n, k in enumerate(arms) if k in phase.quiet)
            )

        return replace(self, phases=tuple(map(chosen, self.phases)))

    def truncated(self, T: int) -> Self:
        phases, left = [], T
        for phase in self.phases:
            if left > 0:
                phases.append(replace(phase, length=min(phase.length, left)))
            left -= phase.length
        return replace(self, phases=tuple(phases))

    def stretched(self, T: int, holds_too: bool = True) -> Self:
        """The same shape on exactly T rounds."""
        factor, phases, start, before = T / self.T, [], 0, 0
        for phase in self.phases:
            before += phase.length
            end = round(before * factor)
            if end > start:
                moves = len(phase.levels) > 1 or phase.motion != "steps"
                hold = max(1, round(phase.hold * factor)) if holds_too and moves else phase.hold
                phases.append(replace(phase, length=end - start, hold=hold))
            start = end
        return replace(self, phases=tuple(phases))

    def to_json(self) -> dict[str, Any]:
        phases = tuple(dict(vars(phase)) for phase in self.phases)
        return {each.name: getattr(self, each.name) for each in fields(self)} | {"phases": phases}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        def phase(given: dict[str, Any]) -> Phase:
            tuples: dict[str, Any] = {name: tuple(given.get(name, ())) for name in ("repeats", "quiet")}
            tuples["levels"] = tuple(map(tuple, given["levels"]))
            return Phase(**given | tuples)

        later = {name: saved[name] for name in ("frozen", "setting", "curvature") if name in saved}
        return cls(tuple(map(phase, saved["phases"])), saved["seed"], saved["overestimate"], **later)

    def __str__(self) -> str:
        told = f", and the learner is told {self.overestimate:g} times Γ, V and Λ" * (self.overestimate != 1)
        frozen = f" The noise is one fixed draw (number {self.seed})." * self.frozen
        story = "; then ".join(phase.described(self.setting) for phase in self.phases)
        curved = f" with curvature {self.curvature:g}" * bool(self.curvature)
        opening = f"On the {self.setting}{curved}, with" if self.of_gradients else "With"
        return f"{opening} K = {self.K} and T = {self.T:,}, {story}{told}.{frozen}"


def sample(environment: env.Environment, seed: int) -> tuple[Floats, Floats]:
    """A run's means and losses."""
    means, losses = environment.sample(None if environment.noiseless else np.random.default_rng([seed, 0]))
    return means, losses.round(DECIMALS)


def story(T: int, *parts: tuple[float, Phase]) -> Case:
    """Each phase lasts up to so many rounds, and the last takes what is left."""
    phases, left = [], T
    for position, (rounds, phase) in enumerate(parts, 1):
        if length := left if position == len(parts) else min(left, max(0, math.ceil(rounds))):
            phases.append(replace(phase, length=length))
            left -= length
    return Case(tuple(phases))
