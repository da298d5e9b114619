"""The paper's headline, measured: how regret grows with T on the lower bounds' own environments."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from checks.runner.job import Job
from checks.runner.playing import run_trial
from checks.settings.trial import Trial
from checks.suite import adversaries
from impl import LEARNERS
from impl.cases import Case, Phase
from theory import Problem
from theory.plumbing.figures import log_scale, new_figure, save_figure, styled
from theory.plumbing.text_tables import markdown_table

HORIZONS = [2**power for power in range(16, 23)]
SWITCH, DRIFT = "Γ = 2, Λ = 0", "V = 1, Λ = 250"


@dataclass(frozen=True)
class Series:
    setting: str
    learner: str
    predicted: float  # the exponent of T
    runs: int = 1


SERIES = (
    Series(SWITCH, "rerun-ucb-v", 1 / 2),
    Series(SWITCH, "exp3-s", 1 / 2, runs=2),
    Series(SWITCH, "optimistic-gd", 0),
    Series(DRIFT, "restarted-optimistic-gd", 1 / 3, runs=16),
)


def regret_and_floor(series: Series, T: int, rng: np.random.Generator) -> tuple[float, float | None]:
    """A bandit meets Theorem 4.1's adversary, and the drift is Theorem 4.3's. Full information has
    nothing to hide a switch from, so it meets one between the same losses, halfway."""
    told = Problem(2, T, 2, 2, 0) if series.setting == SWITCH else Problem(2, T, T, 1, 250)

    def run(case: Case) -> Trial:
        return run_trial(LEARNERS[series.learner], Job(case, int(rng.integers(2**53)), told=told))

    if not series.predicted:
        return run(Case((Phase(T, ((0.5, 1.0), (0.5, 0.0)), hold=T // 2),))).excess, None
    recipe = (
        partial(adversaries.hidden_switch, runs=1) if series.setting == SWITCH else adversaries.noisy_drift
    )
    attacks = [recipe(told, rng, lambda case: run(case).plays) for _ in range(series.runs)]
    return float(np.mean([run(attack.case).excess for attack in attacks])), attacks[0].floor


@styled()
def reproduce(plot: Path, rng: np.random.Generator, horizons: list[int] = HORIZONS) -> str:
    picture, axes_list = new_figure(1, 2, size=(10, 3.6))
    panels, rows = dict(zip((SWITCH, DRIFT), axes_list, strict=True)), []
    for number, series in enumerate(SERIES):
        regrets, floors = zip(*(regret_and_floor(series, T, rng) for T in horizons), strict=True)
        fitted = round(float(np.polyfit(np.log(horizons), np.log(np.maximum(regrets, 1e-9)), 1)[0]), 2) + 0
        feedback = {"bandit": "bandit", "full": "full information"}[LEARNERS[series.learner].bound.feedback]
        axes, colour = panels[series.setting], f"C{number}"
        axes.plot(
            horizons, regrets, "o-", color=colour, label=f"{series.learner} ({feedback}): slope {fitted:.2f}"
        )
        if series.predicted and series.learner != "exp3-s":  # the two bandits share a floor
            axes.plot(horizons, floors, "--", color="0.4", label=f"lower bound: slope {series.predicted:.2f}")
        rows.append([series.setting, series.learner, feedback, f"{series.predicted:.2f}", f"{fitted:.2f}"])
    for setting, axes in panels.items():
        log_scale(axes)
        axes.set(title=setting, xlabel="T", ylabel="dynamic regret")
        axes.set_ylim(top=axes.get_ylim()[1] * (300 if setting == SWITCH else 1.6))
        axes.set_xticks(horizons[::2], [f"{T:,}" for T in horizons[::2]])
        axes.legend(loc="upper left").set_in_layout(False)
    save_figure(picture, plot, dpi=100)
    return markdown_table(["setting", "learner", "feedback", "exponent of T in the paper", "fitted"], rows)
