"""A theorem in the user's own file: loading it, and what the calculator says of it."""

import math
import pickle

import pytest
import sympy

from theory import BOUNDS, InputError, calculate, horizons
from theory.cli import main
from theory.loading import load_bound
from theory.maps import best_map

GIVEN = {"K": 10, "T": 10**6, "Gamma": 5, "V": 3, "Lambda": 1000}
FLAGS = [word for name, value in GIVEN.items() for word in (f"--{name}", value)]
IMPORTS = """
from sympy import *
from theory import Bound, Form, Guarantee, paths
from theory.symbols import B, Delta, Gamma, K, Lambda, T, V, eta
"""
TUNED = 'feedback="full", tuning={eta: sqrt(Gamma/(Lambda + Gamma))}, forms=[Gamma*log(K)/eta + eta*Lambda]'


@pytest.fixture
def stated(write):
    def name(fields, before="", file="mine.py"):
        return f"{write(file, f'{IMPORTS}{before}{chr(10)}MINE = Bound({fields})')}:MINE"

    return name


@pytest.fixture(autouse=True)
def _a_short_scan(monkeypatch):
    monkeypatch.setattr("theory.refuting.HORIZONS", (10, 10**40))
    monkeypatch.setattr("theory.refuting.ARMS", (2,))
    monkeypatch.setattr("theory.advice.MAP_CELLS", 4)


def test_its_own_symbols_plain_numbers_and_any_order_will_do(stated, python):
    name = stated(
        'feedback="bandit", tuning={"step": 1 / sqrt(ceiling(T / B)), B: ceiling(T ** (1 / 3)), "c": 2}, '
        "conditions=[Eq(1, Gamma) & (T >= K), V >= 0], forms=[c * Max(B, K) / step, Form('plain', 1, 1e9)]",
        'K, T, Gamma, step, c = symbols("K T Gamma step c")',
    )
    bound, values = load_bound(name), {"K": 2, "T": 1000, "Gamma": 1}
    assert (bound.id, bound.constants, bound.own, bound.stationary) == ("MINE", "stated", True, True)
    assert bound.tune(values) == {"B": 10, "step": pytest.approx(0.1), "c": 2}
    assert bound.form_values(values) == pytest.approx({"form 1": 200, "plain": 1e9})
    loading = f"import pickle; print(pickle.loads({pickle.dumps(bound)!r}).value({values}))"
    assert float(python(loading)) == pytest.approx(200)


def test_a_bare_formulas_rate_keeps_no_constant_of_its_tuning(stated):
    bound = load_bound(stated('feedback="full", tuning={eta: sqrt(8/T)}, forms=[3/eta + eta*T/8 + 5*K]'))
    assert bound.evaluate(bound.forms[0].rate, {"K": 2, "T": 100}) == pytest.approx(10 + 2)


def test_an_unchanged_file_gives_the_same_object_and_an_edit_is_seen(stated):
    name = stated('feedback="full", forms=[T]')
    assert load_bound(name) is load_bound(name)
    assert load_bound(stated('feedback="full", forms=[2*T]')).value({"T": 3}) == 6


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ("forms=[T * Symbol('N')]", "unknown symbol N"),
        ("forms=[paths.deviation]", "unknown symbol D"),
        ("feedback='experts'", "feedback must be 'full' or 'bandit', not 'experts'"),
        ("feedback=None", "feedback must be"),
        ("regret='pseudo'", "regret must be"),
        ("regret='interval'", "a Form cannot state interval regret"),
        ("side='above'", "side must be"),
        ("settings=['arms', 'ball']", "arms alone"),
        ("forms=Form('a', T, T)", "forms must be a tuple or a list"),
        ("forms=[]", "needs a bound"),
        ("forms=['sqrt(T)']", "drop the quotes"),
        ("forms=[Form('a', T, T)] * 2", "two forms are named 'a'"),
        ("forms=[Function('f')(T)]", r"has f\(T\)"),
        ("forms=[sqrt(-T)]", "no real value"),
        ("conditions=T >= K", "conditions must be a tuple or a list"),
        ("conditions=[Gamma == 1]", r"condition 1 is just False.*Eq\(Gamma, 1\)"),
        ("conditions=[T < 0]", "can never hold"),
        ("conditions=[T - K]", "must be a comparison"),
        ("tuning={eta: 1 / B, B: 1 / eta}", "circular"),
        ("tuning={T: 5}", "T already has a meaning"),
        ("where={'e': 5}", "e already has a meaning"),
        ("tuning={eta: 1}, where={'eta': 2}", "defined twice"),
        ("tuning=[eta]", "must be a dict"),
        ("id='hedge'", "belongs to a known bound"),
        ("id='a:b'", "no colon"),
        ("lower=['hedge']", "an id in lower"),
        ("headline='best'", "headline must name"),
        ("guarantees=[Guarantee('a', 'fixed', T)]", "the regret of the guarantee a"),
        ("guarantees=[Guarantee('a', 'static', Symbol('delta'))]", "unknown symbol delta"),
        ("guarantees=[Guarantee('a', 'static', T, probability=95)]", "between 0 and 1"),
        ("title=exit(0)", "SystemExit"),
    ],
)
def test_a_mistake_is_named(stated, fields, cause):
    name = stated(f"**dict(feedback='full', forms=[T]) | dict({fields})", "from sys import exit")
    with pytest.raises(InputError, match=cause):
        load_bound(name)


@pytest.mark.parametrize("ending", ["", ":", ":OTHER", ":T"])
def test_a_wrong_name_is_told_the_right_one(stated, ending):
    with pytest.raises(InputError, match=r"it has .*mine\.py:MINE"):
        load_bound(stated(TUNED).removesuffix(":MINE") + ending)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("T / Lambda", "divides by zero at Lambda = 0"),
        ("sqrt(V - 5)", "no real value at V = 3"),
        ("Max(1, log(V - 5))", "no real value"),
        ("log(Lambda)", "no real value"),
        ("Piecewise((T, V > 5))", "no real value"),
        ("2 ** 2**T", "too large"),
    ],
)
def test_a_formula_with_no_value_gets_a_message(stated, command, formula, cause):
    finished = command(main, stated(f"feedback='full', forms=[{formula}]"), *FLAGS[:-1], 0)
    assert finished.status == 2 and "in MINE" in finished.err and cause in finished.err


def test_a_side_condition_guards_the_formula(stated, command):
    name = stated(
        "feedback='full', tuning={eta: 1 / Lambda}, conditions=[eta < 9, Lambda > 0], forms=[T / eta]"
    )
    assert "it needs Lambda > 0" in command(main, name, *FLAGS[:-1], 0).out


@pytest.mark.parametrize("flag", [[], ["--theorem"], ["--claim"]])
def test_it_is_listed_and_ranked_and_its_prints_stay_out_of_the_json(stated, command, flag):
    finished = command(main, *FLAGS, *flag, stated(TUNED, "print('hello')"), "--json")
    *known, mine = finished.json["bounds"]
    eta = math.sqrt(5 / 1005)
    assert mine["bound"] == pytest.approx(5 * math.log(10) / eta + 1000 * eta) and mine["own"]
    assert not any(each["own"] for each in known) and "MINE" not in BOUNDS
    (standing,) = finished.json["theorems"]
    assert (finished.status, standing["rank"], standing["false"]) == (0, 2, False)


def test_the_table_the_advice_and_the_horizon(stated, command):
    name = stated(TUNED)
    text = " ".join(command(main, name, *FLAGS, "--epsilon", 0.01).out.split())
    assert "MINE (yours) dynamic 233.8 233.8 no - stated" in text and "The best other is thm-3.2" in text
    T = horizons(0.01, theorems=name, **GIVEN)["MINE"]
    assert T == math.ceil(100 * calculate(**GIVEN, theorems=[load_bound(name)])["MINE"].bound)
    assert f"MINE MINE (yours) {T:,}" in text
    advice = command(main, name, *FLAGS, "--advise", "full", "--json").json["advice"]
    assert (advice[1]["id"], advice[1]["must_be_told"]) == ("MINE", ["Gamma", "Lambda"])
    assert "without --Gamma, --K, --Lambda" in command(main, name).out


def test_a_lower_bound_and_a_bound_on_the_ball(stated, command):
    name = stated("feedback='full', side='lower', forms=[sqrt(T)]")
    (standing,) = command(main, name, *FLAGS, "--json").json["theorems"]
    assert (standing["rank"], standing["compared_with_floors"]) == (1, False)
    name = stated("feedback='full', regret='static', settings=['ball'], forms=[Symbol('G') * sqrt(T) / 9]")
    assert "is 1 here: number 1 of" in command(main, name, "--setting", "ball", "--T", 81).out
    assert "give --setting ball" in command(main, name, *FLAGS).err


def test_two_theorems_may_not_share_an_id(stated, command):
    assert "two theorems" in command(main, stated(TUNED), stated(TUNED, file="other.py"), *FLAGS).err


def test_a_static_theorem_is_mapped_against_static_bounds(stated):
    mine = load_bound(stated("feedback='full', regret='static', forms=[sqrt(T * K) / 3]"))
    winners = best_map({}, "full", "K", "T", [mine], 4).winners
    assert (winners[-1][0], winners[-1][-1]) == ("MINE (yours)", "hedge")


def test_a_false_theorem_is_warned_of_in_every_output(stated, command, tmp_path):
    name = stated("id='a$_b', feedback='full', forms=[sqrt(Gamma * Lambda) / 200 + Gamma]")
    noisy = ["--K", 10, "--T", 10**6, "--Gamma", 1, "--Lambda", 2.5e6]
    finished = command(main, name, *noisy, "--map", "Gamma", "Lambda", "--plot", "map.svg", "--json")
    (standing,), shares = finished.json["theorems"], finished.json["map"]["shares"]["a$_b"]
    assert finished.status == 1 and standing["false"] and standing["below_floor"]["here"]
    assert standing["below_floor"]["floor"] == pytest.approx(0.03 * math.sqrt(1e6 * math.log(10)))
    assert 0 < shares["false"] < shares["wins"] <= 1 and "a$_b is false" in (tmp_path / "map.svg").read_text()
    elsewhere = command(main, name, *FLAGS)
    assert elsewhere.status == 1 and "is false. It falls below a lower bound.\n  At K = 10" in elsewhere.out
    latex = command(main, name, "--latex")
    assert latex.status == 1 and "WARNING" in latex.err and "WARNING" not in latex.out


@pytest.mark.parametrize(("factor", "status"), [("1e-3", 1), ("1e3", 0)])
def test_the_scan_goes_where_the_conditions_pin_it(stated, command, factor, status):
    pins = "conditions=[Eq(5, Gamma), Eq(K, 7), Eq(T, 5000)]"
    name = stated(f"feedback='bandit', {pins}, forms=[{factor} * sqrt(K * T)]")
    assert command(main, name, "--latex").status == status


@pytest.mark.parametrize(
    ("fields", "floors"),
    [
        ("feedback='bandit', regret='static', forms=[T]", ("bandit-floor",)),
        ("feedback='bandit', forms=[T * V]", ("thm-4.3-bandit",)),
        (TUNED, ("thm-4.2",)),
        (f"{TUNED}, lower=['thm-4.3']", ("thm-4.3",)),
        ("feedback='full', side='lower', forms=[Gamma]", ()),
    ],
)
def test_it_is_matched_with_the_floors_in_its_parameters(stated, fields, floors):
    assert load_bound(stated(fields)).lower == floors


def test_a_tiny_tuning_is_not_lost_beside_one():
    bound, told = BOUNDS["fixed-share"], {"K": 10, "T": 10**9, "Gamma": 5}
    formula = bound.sharper["tracking"].formula
    printed = sympy.sympify(str(bound.tuned(formula, told))).subs(told | {"m": 4})
    assert float(printed) == pytest.approx(bound.evaluate(formula, told | bound.tune(told) | {"m": 4}), 1e-4)


def test_an_error_in_the_file_gives_its_line(stated):
    with pytest.raises(InputError, match=r"TypeError.*\(line 6\)"):
        load_bound(stated("feedback='full', forms=[math.sqrt(T)]", "import math"))


def test_the_latex_has_only_it_and_its_title_stays_a_comment(stated, command):
    sharper = "guarantees=[Guarantee('path', 'interval', 2 / eta + eta * paths.deviation, every_path=True)]"
    comment, *lines = command(
        main, stated(rf"{TUNED}, {sharper}, title='9%\n\\end_\r\x85x'"), "--latex"
    ).out.splitlines()
    assert comment.startswith("% MINE: 9% \\end_ x") and lines.count(r"\begin{align*}") == 1
    assert (
        lines[0] == r"\begin{align*}" and r"R_{\mathrm{interval}} &\le D \eta + \frac{2}{\eta}" in lines[-2]
    )
