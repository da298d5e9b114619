"""Which kinds of case a search ran, how far it took each, and which cases it skipped."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from checks.cases.changes import kind_of
from checks.evidence.case_log import Skipped
from checks.evidence.record import Record
from impl.cases import Case
from theory.plumbing.pages import Markup, table, tag

HEADER = ("kind of case", "ran", "informative", "K", "T", "worst regret/claim")


@dataclass(frozen=True)
class Kind:
    kind: str
    ran: int
    informative: int | None  # these two are None where no regret is claimed
    K: tuple[int, int]
    T: tuple[int, int]
    worst_ratio: float | None

    @property
    def cells(self) -> list[str]:
        ranges = [" to ".join(f"{end:,}" for end in dict.fromkeys(ends)) for ends in (self.K, self.T)]
        informative = "-" if self.informative is None else f"{self.informative:,}"
        worst = "-" if self.worst_ratio is None else f"{self.worst_ratio:.3g}"
        return [self.kind, f"{self.ran:,}", informative, *ranges, worst]


@dataclass(frozen=True)
class CaseCoverage:
    kinds: tuple[Kind, ...] = ()
    skipped: tuple[Skipped, ...] = ()

    @property
    def table(self) -> list[list[str]]:
        """With its header, and without the columns that are empty."""
        columns = zip(HEADER, *(kind.cells for kind in self.kinds), strict=True)
        return list(map(list, zip(*(each for each in columns if set(each[1:]) - {"-"}), strict=True)))

    @property
    def remarks(self) -> list[str]:
        return [
            f"{each}. The smallest has K = {each.example.K} and T = {each.example.T:,}."
            for each in self.skipped
        ]

    @property
    def html(self) -> list[Markup]:
        header, *rows = self.table or [[]]
        return [table(header, rows)] * bool(rows) + [tag("p", remark) for remark in self.remarks]

    def to_json(self) -> dict[str, Any]:
        skipped = [
            {"cause": each.reason, "cases": each.cases, "lost": each.lost, "example": str(each.example)}
            for each in self.skipped
        ]
        return {"kinds": list(map(asdict, self.kinds)), "skipped": skipped}


def coverage_of(record: Record) -> CaseCoverage:
    by_kind: dict[str, list[Case]] = defaultdict(list)
    for case in record.cases.ran:
        by_kind[f"{kind_of(case)}, {'noisy' if case.noisy else 'noiseless'}"].append(case)
    kinds = tuple(_kind(name, by_kind[name], record) for name in sorted(by_kind))
    return CaseCoverage(kinds, tuple(record.cases.skipped))


def _kind(name: str, cases: list[Case], record: Record) -> Kind:
    tallies = [record.tallies[case] for case in cases if case in record.tallies]
    worst = max(tallies, key=lambda tally: (tally.assured, tally.ratio), default=None)
    K, T = [case.K for case in cases], [case.T for case in cases]
    informative = sum(tally.terms.informative for tally in tallies) if tallies else None
    return Kind(
        name, len(cases), informative, (min(K), max(K)), (min(T), max(T)), worst.ratio if worst else None
    )
