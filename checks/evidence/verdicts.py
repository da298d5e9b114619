"""What a check finds, and what it concludes."""

from dataclasses import dataclass, field
from typing import Any, Literal

from impl.cases import Case

Verdict = Literal["holds", "refuted", "grows", "inconclusive"]


@dataclass(frozen=True)
class Fault:
    check: str
    message: str
    round: int | None = None
    details: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Counterexample:
    fault: Fault
    case: Case
    seed: int
    before: Case | None = None  # what an earlier instance played, when that matters


@dataclass(frozen=True)
class Lead:
    """A case that may be a counterexample, and what it would take to settle it."""

    case: Case
    budget: tuple[str, int] | None  # "budget" or "rounds", and how many; None if no budget would


@dataclass(frozen=True)
class CheckResult:
    name: str
    verdict: Verdict
    message: str
    evidence: dict[str, Any] = field(default_factory=dict)
    finding: Counterexample | None = None
    lead: Lead | None = None


def refuted(counterexample: Counterexample) -> CheckResult:
    fault = counterexample.fault
    evidence = {"round": fault.round, **fault.details}
    return CheckResult(fault.check, "refuted", fault.message, evidence, counterexample)


def cut_short(name: str) -> CheckResult:
    return CheckResult(name, "inconclusive", "the search stopped at a counterexample to another check")
