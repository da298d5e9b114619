"""The paper's five rates, and those of the theorems that give only a rate, each on its built-in learner."""

from collections.abc import Sequence

from checks.api import check_learner
from impl import LEARNERS
from theory.plumbing.text_tables import markdown_table
from theory.problem import PARAMETERS
from theory.quantities import GREEK


def table(names: Sequence[str] | None, budget: float) -> tuple[str, bool]:
    shown = ["T", *(name for name in PARAMETERS if name != "T")]
    rows, clean = [], True
    for name in names or [
        key for key, each in LEARNERS.items() if each.bound.from_the_paper or each.bound.rate_only
    ]:
        claim = f"{LEARNERS[name].bound.id}:rate"
        result = check_learner(name, claim=claim, budget=budget)["rate"]
        highest_last = sorted(
            result.evidence.get("exponents", []), key=lambda each: each["points"][-1]["ratio"]
        )
        cells = {
            each["parameter"]: "{:+.2f} to {:+.2f}".format(
                *(end - each["claimed"] for end in each["interval"])
            )
            for each in highest_last
        }
        constant = f"{result.evidence['constant']:.2g}" if result.evidence else "-"
        rows.append([claim, result.verdict, constant, *(cells.get(each, "-") for each in shown)])
        clean &= result.verdict != "grows"
    header = ["claim", "verdict", "constant", *(GREEK.get(each, each) for each in shown)]
    return markdown_table(header, rows), clean
