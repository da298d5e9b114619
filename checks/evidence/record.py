"""Everything that a search has seen so far."""

from collections import defaultdict
from dataclasses import dataclass

from checks.evidence.betting import FALSE_ALARM, Allowance
from checks.evidence.case_log import CaseLog
from checks.evidence.growth import Growth
from checks.evidence.tally import Tally
from checks.evidence.verdicts import Counterexample
from impl.cases import Case
from theory.problem import Feedback


@dataclass
class Coverage:
    runs: int = 0
    rounds: int = 0
    longest: int = 0
    closeness: float = 0.0  # how near a run came to failing, which is at 1
    closest: Case | None = None  # the first case to come so near

    def add(self, rounds: int, closeness: float = 0.0, case: Case | None = None) -> None:
        self.runs, self.rounds, self.longest = self.runs + 1, self.rounds + rounds, max(self.longest, rounds)
        if closeness > self.closeness:
            self.closeness, self.closest = closeness, case


class Record:
    def __init__(self, false_alarm: float = FALSE_ALARM) -> None:
        self.counterexamples: dict[str, Counterexample] = {}  # by check
        self.coverage: dict[str, Coverage] = defaultdict(Coverage)
        self.played = Coverage()
        self.cases = CaseLog()
        self.tallies: dict[Case, Tally] = {}
        self.suspects: dict[Case, Tally] = {}
        self.updated: list[Tally] = []  # for the race to take
        self.shorter: dict[Case, Case] = {}  # a stretched case -> the one that it was stretched from
        self.growths: list[Growth] = []
        self.bet_alarms, self.run_alarms = Allowance(0.9 * false_alarm), Allowance(0.1 * false_alarm)
        self.feedback: Feedback | None = None
        self.compiled = False
        self.randomised = False  # the learner has reached for chance
        self.other_chance: dict[Case, int] = {}  # a seed on which a source besides `rng` may have had a part
        self.hidden_chance = False  # two runs differed, though no source of chance was seen

    def refute(self, counterexample: Counterexample) -> None:
        """The first counterexample to a check stands."""
        self.counterexamples.setdefault(counterexample.fault.check, counterexample)

    def count(self, tally: Tally, accusing: bool) -> None:
        """No single case can accuse a rate."""
        self.updated.append(tally)
        if accusing and tally.suspect:
            self.suspects[tally.case] = tally
        else:
            self.suspects.pop(tally.case, None)

    def shorter_self(self, tally: Tally) -> Tally | None:
        """The tally of the case that it was stretched from, if their ratios can be compared."""
        shorter = self.tallies.get(self.shorter.get(tally.case, tally.case))
        comparable = (
            shorter and 1.3 * shorter.case.T <= tally.case.T and min(shorter.ratio, shorter.terms.bound) > 0
        )
        return shorter if comparable else None

    @property
    def about_to_refute(self) -> bool:
        return not self.counterexamples and any(tally.assured > 1.1 for tally in self.suspects.values())

    @property
    def worst(self) -> Tally | None:
        """A bound of 0 that is kept has a ratio near 1, which says nothing of how tight the claim is."""
        return max(
            self.tallies.values(),
            key=lambda tally: (tally.terms.bound > 0 or tally.suspect, tally.assured),
            default=None,
        )
