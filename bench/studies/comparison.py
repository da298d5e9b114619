"""Every learner's dynamic regret, under switches and drift, at low and high variance."""

from functools import partial
from pathlib import Path

import numpy as np

from bench.averages import standard_error
from bench.studies import Study
from impl import LEARNERS, Environment, play_seeds, with_parameters
from theory.plumbing.figures import log_scale, new_figure, save_figure, styled
from theory.plumbing.progress import ProgressLine

K = 5
Regrets = dict[tuple[str, str], tuple[float, float]]  # (learner, setting) -> mean, standard error


def settings(T: int) -> dict[str, Environment]:
    return {
        f"{motion}, {noise} variance": with_parameters(K, T, Lambda=variance * K * T, gap=0.3, **change)
        for motion, change in (("switching", {"Gamma": 10}), ("drifting", {"V": 3.35}))
        for noise, variance in (("low", 0.001), ("high", 0.2))
    }


def measure(rng: np.random.Generator, T: int = 20_000, runs: int = 40) -> Study:
    worlds, seed = settings(T), int(rng.integers(2**32))
    found: Regrets = {}
    with ProgressLine() as line:
        for name, algorithm in LEARNERS.items():
            for setting, world in worlds.items():
                line.show(f"{name}, {setting}")
                count = max(2, runs // 10) if algorithm.quadratic_limit else runs
                regrets = [
                    r.dynamic_regret for r in play_seeds(algorithm, world, count, np.random.default_rng(seed))
                ]
                found[name, setting] = float(np.mean(regrets)), standard_error(regrets)
    names = sorted(
        LEARNERS,
        key=lambda n: (LEARNERS[n].bound.feedback == "bandit", np.prod([found[n, s][0] for s in worlds])),
    )
    rows = [
        [name, LEARNERS[name].bound.feedback, ", ".join(LEARNERS[name].bound.must_be_told()) or "nothing"]
        + ["{:,.0f} ± {:.0f}".format(*found[name, setting]) for setting in worlds]
        for name in names
    ]
    return Study(["learner", "feedback", "is told", *worlds], rows, partial(_draw, found, names, worlds))


@styled()
def _draw(found: Regrets, names: list[str], worlds: dict[str, Environment], path: Path) -> None:
    picture, panels = new_figure(1, len(worlds), size=(11, 5.4), sharey=True, sharex=True)
    for axes, (setting, world) in zip(panels, worlds.items(), strict=True):
        for row, name in enumerate(names):
            bound = LEARNERS[name].bound
            colour = "tab:red" if bound.from_the_paper else "tab:blue"
            axes.plot(found[name, setting][0], row, "s" if bound.feedback == "bandit" else "o", color=colour)
        axes.axvline(world.summary.arm_totals.mean() - world.summary.best_total, color="k", linestyle=":")
        log_scale(axes, "x")
        axes.grid(axis="y", color="0.92")
        axes.set(title=setting, yticks=range(len(names)), yticklabels=names, ylim=(len(names), -1))
    picture.supxlabel("dynamic regret. Red: the paper's. Squares: bandit feedback. Dotted: uniform play.")
    save_figure(picture, path, dpi=90)
