"""A theorem in the user's own file, as the checker's claim."""

import pickle
import shlex
from pathlib import Path

import pytest
import sympy

from checks import check_learner
from checks.cli import main
from checks.plan import Plan
from checks.question import Question
from impl.cases import Case
from impl.cases.case import Phase
from theory import InputError
from theory.vocabulary import FUNCTIONS

THEOREM = """
from pathlib import Path
from sympy import *
from theory import Bound, Guarantee, paths
from theory.symbols import Delta, Gamma, K, Lambda, T, V, eta

Path(__file__).with_name("it-ran").touch()
MINE = Bound(feedback="full", regret="static", {})
"""
HEDGES = "forms=[2 * sqrt(T * log(K))]"


@pytest.fixture
def stated(write):
    return lambda fields: f"{write('mine.py', THEOREM.format(fields))}:MINE"


def bound_on(plan, T):
    terms = plan.terms(Case((Phase(T, ((0.25, 0.75),)),)))
    return terms and terms.bound


def plan_for(claim):
    return Plan(Question(claim=claim))


def test_it_is_refuted_for_one_learner_and_a_replay_names_it_again(command, stated, tmp_path):
    claim = stated(HEDGES)
    found = command(main, "plain_learners:Leader", "--claim", claim, "--rounds", 2e5, "--json")
    (example,) = (check["counterexample"] for check in found.json["checks"] if check["verdict"] == "refuted")
    replay = shlex.split(example["replay"])[3:]
    assert (found.status, command(main, *replay).status, command(main, "hedge", *replay[1:]).status) == (
        1,
        1,
        0,
    )

    (tmp_path / "it-ran").unlink()
    stated(f"{HEDGES}, title='edited, so that it would be run again'")
    (saved,) = Path("counterexamples").iterdir()
    unnamed = command(main, "hedge", "--replay", saved)
    assert unnamed.status == 2 and f"name it again: --claim {claim}" in unnamed.err
    assert command(main, "hedge", "--start", saved, "--rounds", 1e4).status != 2
    assert not (tmp_path / "it-ran").exists()


def test_it_holds_for_a_learner_that_has_it(stated):
    report = check_learner("hedge", claim=stated(HEDGES), K=(2, 4), T=(1, 2000), rounds=1_000_000)
    assert report.verdict == "holds"


@pytest.mark.parametrize(
    ("fields", "form"),
    [
        ("forms=[sqrt(T - 50)]", ""),
        ("forms=[Piecewise((sqrt(T - 50), T > 50), (oo, True))]", ""),
        ("forms=[T], tuning={eta: sqrt(T - 50)}, guarantees=[Guarantee('g', 'static', eta)]", ":g"),
        ("forms=[sqrt(abs(T - 50))], conditions=[T > 50]", ""),
        ("forms=[sqrt(abs(T - 50))], conditions=[T > 50]", ":rate"),
        ("forms=[T], conditions=[T > 50], guarantees=[Guarantee('g', 'static', 7)]", ":g"),
        ("forms=[T], conditions=[T > 50], certificate=7", ":certificate"),
    ],
)
def test_it_is_silent_where_it_has_no_value_or_a_condition_fails(fields, form, stated):
    plan = plan_for(stated(fields) + form)
    assert (bound_on(plan, 10), bound_on(plan, 99)) == (None, pytest.approx(7))


@pytest.mark.parametrize("form", ["", ":g"])
def test_a_gap_is_measured_though_only_the_tuning_has_it(form, stated):
    claim = stated("tuning={eta: Delta}, forms=[7], guarantees=[Guarantee('g', 'static', 7)]")
    assert bound_on(plan_for(claim + form), 10) == 7


@pytest.mark.parametrize("function", FUNCTIONS)
def test_a_guarantee_may_use_every_function_that_a_theorem_may(function, stated):
    name = function.__name__
    formula = f"{name}(T, K)" if name in ("Min", "Max", "binomial") else f"{name}(T / K + K - 4)" + "*(T/3)"
    plan = plan_for(stated(f"forms=[T], guarantees=[Guarantee('g', 'static', {formula})]") + ":g")
    assert bound_on(plan, 11) == pytest.approx(float(sympy.sympify(formula, {"T": sympy.S(11), "K": 2})))


def test_a_tuning_may_not_be_named_like_a_keyword(stated):
    with pytest.raises(InputError, match="lambda already has a meaning"):
        plan_for(stated("forms=[T], tuning={'lambda': 1}"))


def test_a_rate_with_cases_is_refused(stated):
    with pytest.raises(InputError, match="has cases"):
        plan_for(stated("forms=[Piecewise((1, T < 5), (sqrt(T), True))]") + ":rate")


def test_an_edit_during_the_search_reaches_no_worker(stated):
    sent = pickle.dumps(plan_for(stated("forms=[7]")))
    stated("forms=[8]")
    assert bound_on(pickle.loads(sent), 10) == 7
