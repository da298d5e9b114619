"""A report as one self-contained HTML page."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from checks.reporting.exhibits import Exhibit
from checks.reporting.exponents import scaling_figure
from checks.reporting.report import Report
from theory.plumbing.figures import new_figure, styled
from theory.plumbing.pages import Markup, inline, table, tag, write_page
from theory.quantities import GREEK

ABOUT_EXPONENTS = (
    "At each size the worst case is sought afresh, and measured again on fresh seeds. Intervals are two "
    "standard errors wide on each side."
)


def write_report(report: Report, path: Path) -> None:
    write_page(path, f"Is it true that {report.learner} {report.question}?", _parts(report))


def _parts(report: Report) -> Iterator[Markup]:
    verdict = tag("strong", report.verdict.upper(), css_class=report.verdict)
    yield tag("p", verdict, f" (seed {report.seed}, {report.seconds:.0f} s). {report.conclusion()}")
    rows = [(c.name, tag("strong", c.verdict, css_class=c.verdict), c.message) for c in report.checks]
    yield table(["check", "verdict", "evidence"], rows)
    for check in report.checks:
        if check.lead is not None:
            yield from (tag("h2", "What is left open"), tag("pre", report.describe(check).partition("\n")[2]))
        if check.finding is not None:
            yield tag(
                "h2", "What outgrows the rate" if check.verdict == "grows" else f"What refutes {check.name}"
            )
            rest = report.describe(check).removeprefix(check.message).split("\n", 2)[-1]
            yield from (tag("p", check.finding.case), tag("pre", rest))
    yield from (tag("h2", "The cases"), *report.coverage.html)
    claim = report.question.regret_claim()
    for exhibit in report.exhibits:
        yield from (tag("h2", exhibit.title), tag("p", exhibit.case))
        yield _run_figure(exhibit, "dynamic" if claim is None or claim.kind.moving else "static")
    if report.scalings:
        yield tag("h2", "Exponents")
        yield tag("p", ABOUT_EXPONENTS + " They have no part in the verdict." * (not claim or not claim.rate))
        slopes = [
            (
                GREEK.get(s.parameter, s.parameter),
                s.held,
                f"{s.fitted:.2f}",
                "{:.2f} to {:.2f}".format(*s.interval),
                f"{s.claimed:.2f}",
            )
            for s in report.scalings
        ]
        yield table(["in", "among", "of the worst regret", "interval", "of the claim"], slopes)
        yield inline(scaling_figure(report.scalings, claim.text if claim else ""))


@styled()
def _run_figure(exhibit: Exhibit, regret: str) -> Markup:
    figure, (top, middle, bottom) = new_figure(3, size=(9, 6), sharex=True)
    curve = exhibit.curve
    top.plot(np.r_[0, curve.rounds], np.r_[0, getattr(curve, regret)], label=f"{regret} regret of one run")
    if exhibit.bounds:
        top.plot(
            list(exhibit.bounds),
            list(exhibit.bounds.values()),
            "k:",
            label="the formula on the rounds so far",
        )
    if exhibit.case.T in exhibit.bounds:
        top.axhline(exhibit.bounds[exhibit.case.T], color="tab:red", label="the bound, which is claimed at T")
    if exhibit.place is not None:
        top.axvspan(
            exhibit.place.first,
            exhibit.place.last,
            color="tab:red",
            alpha=0.12,
            label="the rounds in question",
        )
    top.set_ylabel("regret")
    top.legend()
    convex = exhibit.case.of_gradients
    part, lowest = ("coordinate", -1.1) if convex else ("arm", -0.05)
    for axes, values, label in (
        (middle, exhibit.means, "mean gradient" if convex else "mean loss"),
        (bottom, exhibit.plays, "point" if convex else "share of play"),
    ):
        for arm, column in enumerate(values.T):
            axes.stairs(column, exhibit.edges, baseline=None, label=f"{part} {arm}", linewidth=1.4, alpha=0.8)
        axes.set(ylabel=label, ylim=(lowest, 1.05))
        if exhibit.marked_round:
            axes.axvline(exhibit.marked_round - 0.5, color="tab:red", linestyle="--", linewidth=1)
    if exhibit.case.K <= 10:
        middle.legend(ncols=exhibit.case.K, loc="lower left", bbox_to_anchor=(0, 1))
    averaged = exhibit.edges[-1] >= len(exhibit.edges)
    bottom.set_xlabel("round" + " (neighbouring rounds are averaged)" * int(averaged))
    return inline(figure)
