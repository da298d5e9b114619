"""What the statements say besides their numbers: sharper forms, and where their constants come from."""

import math
import re

import pytest
import sympy as sp

from impl import LEARNERS
from theory import BOUNDS, CONVEX_BOUNDS, calculate, horizons
from theory.cli import main
from theory.evaluation import evaluate, names_in
from theory.quantities import GAPS, MEANINGS, OF_A_RUN

UPPER = [bound for bound in BOUNDS.values() if bound.side == "upper"]
FLAGS = ["--K", 10, "--T", 10**4, "--Gamma", 1, "--V", 1, "--Lambda", 990]


def test_a_guarantee_is_in_symbols_that_have_one_meaning_each():
    for bound in UPPER:
        own = {symbol.name for symbol in (*bound.tuning, *bound.where)}
        assert not own & {*GAPS, *OF_A_RUN}, bound.id
        assert bound.headline in (None, *bound.sharper), bound.id
        for guarantee in bound.sharper.values():
            assert set(names_in(guarantee.formula)) <= own | MEANINGS.keys(), bound.id
            assert not guarantee.formula.has(sp.Piecewise), bound.id


def test_a_bound_knows_whether_its_learner_is_quadratic():
    assert all(known.bound.quadratic == bool(known.quadratic_limit) for known in LEARNERS.values())


def test_only_a_constant_that_was_read_is_published():
    for bound in BOUNDS.values():
        labels = bound.constants_of().split(" and ")
        assert ("recalled" if bound.read else "published") not in labels, bound.id


def test_ucb1_has_the_published_constants():
    bound, gaps = BOUNDS["ucb1"], (0.1, 0.4)
    assert bound.constants == "published" and "Theorem 1" in bound.read
    (theorem,) = bound.guarantees
    values = {"H": sum(1 / gap for gap in gaps), "Delta_sum": sum(gaps), "T": 1000}
    found = theorem.formula.subs({symbol: values[symbol.name] for symbol in theorem.formula.free_symbols})
    published = sum(8 * math.log(1000) / gap + (1 + math.pi**2 / 3) * gap for gap in gaps)
    assert float(found) == pytest.approx(published)


@pytest.mark.parametrize(("setting", "bounds"), [("arms", BOUNDS), ("box", CONVEX_BOUNDS)])
def test_every_source_rate_and_sharper_form_is_listed_with_no_parameters(command, setting, bounds):
    sources, rates, sharper = (
        [re.split(r"  +", row) for row in table.splitlines()[2:]]
        for table in command(main, "--sources", "--setting", setting).out.split("\n\n")
    )
    assert sources == [[b.id, b.source, b.constants_of(), b.provenance] for b in bounds.values()]
    assert {row[0] for row in rates} == bounds.keys()
    assert [row[0] for row in sharper] == [f"{b.id}:{name}" for b in bounds.values() for name in b.sharper]


def test_the_references_theorems_against_formulas_written_out_again():
    K, T, ln, sqrt = 4, 1000, math.log, math.sqrt
    values = {"K": K, "T": T, "H": 9, "Delta": 0.2, "Delta_sum": 1.5, "L_star": 30, "delta": 0.1}
    values |= {"S": 20, "S_top": 50, "eps": 0.5}

    def squint(V, share):
        first = sqrt(2 * V) * (1 + sqrt(2 * ln((0.5 + ln(T + 1)) / share)))
        return first + 5 * ln(1 + (1 + 2 * ln(T + 1)) / share)

    expected = {
        ("ucb1", "gaps"): 72 * ln(T) + 1.5 * (1 + math.pi**2 / 3),
        ("tsallis-inf", "adversarial"): 4 * sqrt(K * T) + 1,
        ("tsallis-inf", "stochastic"): 9 * (4 * ln(T) + 12) + 4 * ln(T) + 5 + 3 + 8,
        ("exp3-ix", "high-probability"): sqrt(8 * K * T * ln(K)) + (sqrt(2 * K * T / ln(K)) + 1) * ln(20),
        ("adahedge", "small-loss"): 2 * sqrt(30 * ln(K)) + 16 / 3 * ln(K) + 2,
        ("squint", "second-order"): squint(20, 1 / K),
        ("squint", "quantile"): squint(50, 0.5),
    }
    found = {(key, name): evaluate(BOUNDS[key].sharper[name].formula, values) for key, name in expected}
    assert found == pytest.approx(expected)


def test_glr_klucb_needs_stretches_of_twice_its_sources_delay():
    K, T, change = 2, 10**10, 0.5
    given = {"K": K, "T": T, "Gamma": 2, "Delta": 0.2, "Delta_change": change}
    tuning = calculate(**given)["glr-klucb"].tuning
    beta = math.log(3 * T**1.5 / tuning["delta"])
    delay = math.ceil(4 * K * beta / (tuning["omega"] * change**2) + K / tuning["omega"])
    short, long = (calculate(**given, shortest=2 * delay + more)["glr-klucb"] for more in (-1, 0))
    assert short.unmet and not long.unmet and long.bound > 2 * K * 0.99 * delay
    assert long.rate == pytest.approx(K * math.sqrt(2 * K * T * math.log(T)) / change**2 + 100 * math.log(T))


def test_the_rates_of_discounted_ucb_and_of_rexp3_with_no_drift():
    found = calculate(K=2, T=10**16, Gamma=4, V=0, Delta=1)
    assert found["discounted-ucb"].rate == pytest.approx(2 * 2e8 * math.log(1e16))
    assert found["rexp3"].rate == found["exp3"].rate


def test_a_mere_rate_shows_the_trivial_bound_and_says_so(command):
    assert calculate(K=2, T=1000, Gamma=1, V=0.5)["thompson"].bound == 500
    assert "thompson" not in horizons(0.1, K=2, Gamma=1)
    (found,) = (each for each in command(main, *FLAGS, "--json").json["bounds"] if each["id"] == "thompson")
    assert (found["bound"], found["constants"]) == (10**4, "none") and found["rate_only"] and found["vacuous"]
    assert "thompson: its source gives only a rate" in command(main, *FLAGS).out


def test_the_calculator_lists_sharper_forms_and_sources(command):
    found = {each["id"]: each for each in command(main, *FLAGS, "--json").json["bounds"]}
    (form,) = found["thm-3.2"]["sharper"]
    assert (form["id"], form["regret"], form["sense"]) == ("thm-3.2:certificate", "interval", "on every path")
    eta = 1000**-0.5
    assert eval(form["formula"], {"D2": 8000}) == pytest.approx(2 / eta + 2000 * eta, rel=1e-5)
    assert (found["squint"]["read"], found["hedge"]["read"]) == ("PMLR v40, Theorem 4", None)
    text = " ".join(command(main, *FLAGS).out.split())
    assert f"thm-3.2:certificate interval on every path {form['formula']}" in text
    assert "hedge recalled not read" in text
