"""Grids, the kind of regret, the bounds drawn, and counterexamples as environments."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sweeping import TINY, ran, results, sweep

from bench.cli import main
from bench.sweeps import spec as specs
from bench.sweeps.results import scan_grid
from checks.runner.job import Job
from checks.runner.playing import run_trial
from impl import load_factory, regret
from impl.cases import Case, Phase
from impl.convex import regret as convex_regret
from theory import BOUNDS

OWN = """
    import numpy as np
    from theory import Bound
    from theory.bound import Form
    from theory.symbols import Gamma, T

    print("chatter")
    MINE = Bound("mine", "", "", "full", (Form("a", T, 3 * T),), regret="static", conditions=(Gamma <= 2,))
    FLOOR = Bound("floor", "", "", "full", (Form("a", T, T / 10),), regret="static", side="lower")

    class Uniform:
        def __init__(self, problem, rng, tilt=0.0):
            self.predict = lambda: np.array([0.5 + tilt, 0.5 - tilt])
        def update(self, losses): ...

    class Leader:
        def __init__(self, problem, rng):
            self.total = np.zeros(problem.K)
        def predict(self):
            return np.eye(len(self.total))[self.total.argmin()]
        def update(self, losses):
            self.total += losses
"""


@pytest.fixture(autouse=True)
def _own(write):
    write("own.py", OWN)


def test_several_grids_and_axes_give_exact_exponents_against_true_parameters(sweep):
    environments = """
        { name = "a", K = 2, T = { from = 10, to = 1000, points = 3 }, Gamma = [1, 2], gap = 0.5 },
        { name = "w", K = 2, T = [10, 40], Gamma = 2, gap = [0.1, 0.4, 0.2], worst_over = "gap" },
    """
    found = sweep(learners='"own.py:Uniform"', environments=environments).json
    fits = {(fit["environment"], fit["axis"]): fit for fit in found["exponents"]}
    assert len(fits) == 2 + 3 + 1 and fits["a[Gamma=2]", "T"]["x"] == [10, 100, 1000]
    assert [fits["a[Gamma=2]", "T"][key] for key in ("exponent", "low", "high")] == pytest.approx([1, 1, 1])
    assert fits["a[T=100]", "Gamma"]["exponent"] == pytest.approx(0, abs=1e-9)
    assert fits["w", "T"]["means"] == pytest.approx([2, 8]) and "gap = 0.4" in fits["w", "T"]["note"]
    rows = scan_grid("out").filter(environment_family="a").collect()
    assert rows["dynamic_regret"].to_list() == pytest.approx((rows["T"] / 4).to_list()) and len(rows) == 12
    on_ball = '{ name = "b", K = 4, T = 50, Gamma = 2, Lambda = [2, 8], setting = "box" }'
    fit = sweep(learners='"ogd"', environments=on_ball, out="box").json["exponents"][0]
    assert fit["x"] == pytest.approx([8, 32])


def test_a_grid_over_options(sweep):
    learners = """
        { name = "own.py:Uniform", label = "u", options = { tilt = { grid = [0.1, 0.4] } } },
        { name = "hedge", options = { eta = { from = 1, to = 2, points = 3 } } },
        { name = "own.py:Uniform", label = "list", options = { tilt = [0.1, 0.4] } },
    """
    found = sweep(learners=learners, environments='{ name = "a", K = 2, T = 20, Gamma = 1 }').json
    tilt, eta = found["exponents"]
    assert tilt["means"] == pytest.approx([6, 9]) and eta["x"] == [1, 1.414, 2]
    assert "for a grid, write" in found["summary"][-1]["error"]
    assert set(scan_grid("out").filter(learner_family="u").collect()["option_tilt"]) == {0.1, 0.4}


def test_theory_has_its_slope_and_regret_below_zero_is_named(sweep):
    environment = '{ name = "a", K = 2, T = [100, 400], Gamma = 2 }'
    hedge, tracker = sweep(
        "--regret", "static", learners='"hedge", "optimistic-gd"', environments=environment
    ).json["exponents"]
    assert hedge["predicted"] == pytest.approx(0.5) and tracker["predicted"] is None
    assert tracker["exponent"] is None and "not positive at 100, 400" in tracker["note"]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ({"environments": TINY.replace("20", "[20, 20.0]")}, "none twice"),
        ({"environments": TINY.replace("20", "[20, 1e15]")}, "limited to K*T"),
        ({"environments": TINY.replace("20", "[20, 1]")}, "a[T=1]: Gamma <= T"),
        ({"environments": TINY.replace("20", "{ from = 0, to = 9, points = 3 }")}, "0 < from"),
        ({"environments": TINY.replace("20", "{ from = 1, to = 9, points = 1000000000 }")}, "1,000 points"),
        ({"environments": TINY.replace("= 2,", f"= {list(range(2, 50))},")}, "this has 2,304"),
        ({"environments": TINY.replace("20", "[20, 30]"), "seeds": 6 * 10**6}, "12,000,000"),
        ({"environments": TINY.replace("K", 'learners = ["x"], K')}, "unknown learner 'x'"),
        ({"environments": TINY.replace("K", "worst_over = [1], K")}, "environment 1"),
        ({"environments": '{ name = "a", counterexample = "spec.toml" }'}, "cannot load"),
        ({"learners": '{ name = "hedge", options = { eta = [1, -1] } }'}, "hedge[eta=-1] on a"),
        ({"learners": '{ name = "hedge", theorem = "thm-4.2" }'}, "from above"),
        ({"more": 'regret = "interval"'}, "unknown regret"),
        ({"more": 'bounds = ["own.py:Leader"]'}, "Leader"),
        ({"more": 'baseline = "x"'}, "not among the learners"),
        ({"more": "time_limit = nan"}, "time limit"),
        ({"formats": '["gif"]'}, "unknown format"),
    ],
)
def test_a_mistake_is_named_before_anything_runs(sweep, spec, cause):
    finished = sweep(**spec)
    assert finished.status == 2 and cause in finished.err and not Path("out").exists()


def test_a_bound_stands_only_beside_its_kind_of_regret_and_where_it_holds(sweep, command, ran):
    learners = '"fixed-share", { name = "own.py:Uniform", theorem = "own.py:MINE" }'
    more = 'bounds = ["own", "lower", "thm-4.1", "own.py:FLOOR"]'
    own = sweep(learners=learners, environments=TINY.replace("Gamma = 2", "Gamma = [2, 3]"), more=more).json
    assert [row["regret"] for row in own["summary"]] == ["dynamic", "static"] * 2
    assert [row["bound"] for row in own["summary"][1::2]] == [60, None]
    assert {each["regret"] for each in own["comparisons"] + own["exponents"]} == {"dynamic"}
    drawn = {bound["id"] for bound in own["bounds"]}
    assert "thm-4.2" in drawn and not drawn & {"floor", "thm-4.1"}
    assert all(words in " ".join(own["notes"]) for words in ("worst case", "about static", "about bandits"))
    ran.clear()
    for static in (sweep("--regret", "static"), command(main, "draw", "out", "--regret", "static", "--json")):
        rows, bounds = static.json["summary"], {(b["id"], b["bound"]) for b in static.json["bounds"]}
        assert (rows[0]["regret"], rows[0]["bound"], rows[1]["bound"]) == ("static", None, 60)
        assert rows[0]["mean"] == pytest.approx(results()["static_regret"][:2].mean())
        assert ("floor", 2) in bounds and "thm-4.2" not in dict(bounds) and not ran


def saved(write, case):
    document = {"format": "regretcheck-counterexample", "version": 3, "case": case.to_json()}
    return write("case.json", json.dumps(document))


SEESAW = Case((Phase(40, ((0.9, 0.1), (0.2, 0.7)), hold=5),))


@pytest.mark.parametrize(
    ("learner", "case"),
    [
        *(("optimistic-gd", version) for version in (1, 2, 3)),
        (
            "optimistic-gd",
            replace(SEESAW, overestimate=16.0).with_phase(1, Phase(9, ((0.5, 0.4),), noise="bernoulli")),
        ),
        ("exp3", Case((replace(SEESAW.phases[0], noise="bernoulli"),))),
        ("own.py:Leader", Case((Phase(1, ((0.1 + 0.2, 0.3),)), Phase(1, ((1.0, 0.0),))))),
        ("ogd", replace(SEESAW, setting="ball", curvature=0.5)),
        ("ogd", replace(SEESAW, setting="box")),
    ],
)
def test_the_checker_and_a_sweep_agree_on_a_counterexample(sweep, write, root, learner, case):
    path = root / f"tests/stored/counterexample-{case}.json" if isinstance(case, int) else saved(write, case)
    document = json.loads(path.read_text())
    case = Case.from_json(document["case"])
    found = sweep(
        learners=f'"{learner}"', environments=f'{{ name = "c", counterexample = "{path}" }}', seeds=[7]
    )
    trial = run_trial(load_factory(learner), Job(case, 7))
    rounds = trial.plays, trial.means, trial.losses
    run = (
        convex_regret.score(*rounds, case.setting, case.curvature)
        if case.of_gradients
        else regret.score(*rounds)
    )
    row = results().row(0, named=True)
    assert (row["dynamic_regret"], row["static_regret"]) == pytest.approx(
        (run.dynamic_regret, run.static_regret)
    )
    if document.get("question", {}).get("regret") == "static":
        assert row["static_regret"] == pytest.approx(document["fault"]["details"]["regret"])
    if case.overestimate > 1:
        truth = case.environment().problem
        bound = BOUNDS["thm-3.2"].value(truth.known(), case.told(truth).known())
        assert found.json["summary"][0]["bound"] == bound != BOUNDS["thm-3.2"].value(truth.known())


def test_a_counterexample_is_stretched_and_watched(sweep, write):
    saved(write, SEESAW)
    entry = '{ name = "c", counterexample = "case.json", T = [80, 400] }'
    sweep(environments=entry + ", " + entry.replace('"c"', '"slow", stretch = "slow"'), seeds=1)
    assert scan_grid("out").sort("environment_family", "T").collect()["Gamma"].to_list() == [16, 80, 8, 8]
    saved(write, replace(SEESAW, overestimate=2.0))
    assert "its counterexample has changed" in sweep().err


def test_the_papers_spec_sets_its_five_algorithms_against_each_parameter(monkeypatch):
    monkeypatch.setattr(specs, "built", lambda *_: 1 / 0)  # its 250 environments would take seconds
    with pytest.raises(ZeroDivisionError):
        specs.read_spec(Path("paper"))
    document = specs.tomllib.loads(specs.PAPER.read_text("utf-8"))
    _, recipes = specs.listed(document, Path())
    playing = {name for recipe in recipes for name in recipe.table["learners"]}
    assert playing >= {bound.learner for bound in BOUNDS.values() if bound.from_the_paper and bound.learner}
    for recipe in {recipe.family: recipe for recipe in recipes}.values():
        problem = recipe.build(Path()).problem.known()
        (axis,) = recipe.grid.keys() - {"gap"}
        assert np.isclose(problem[axis], recipe.grid[axis])
        assert len({BOUNDS[name].feedback for name in recipe.table["bounds"]}) == 1
