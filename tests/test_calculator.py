import json
import math
import random
import re

import pytest
import sympy as sp
from hypothesis import given
from hypothesis import strategies as st

from theory import BOUNDS, InputError, Problem, bernstein_radius, calculate, horizons
from theory.cli import main
from theory.maps import best_map
from theory.worst_seen import worst_seen

GIVEN = {"K": 10, "T": 10**6, "Gamma": 5, "V": 3, "Lambda": 1000}
FLAGS = [word for name, value in GIVEN.items() for word in (f"--{name}", value)]


def test_the_papers_bounds_against_formulas_written_out_again():
    K, T, Gamma, V, Lambda = GIVEN.values()
    found, sqrt, log = calculate(**GIVEN), math.sqrt, math.log
    B, L = math.ceil((K**2 * Lambda * T / V**2) ** (1 / 3)), log(2 * K * T)
    n = math.ceil(T / B)
    bandit = B * V + V * sqrt(K * B * L) + K * n * (14 * L / 3 + 1) + 2 * sqrt(K * L * Lambda * n)
    assert found["thm-3.1"].tuning == {"B": B, "delta": pytest.approx(1e-7)}
    assert found["thm-3.1"].bound == pytest.approx(bandit + (3 * sqrt(B / L) + 1) / (2 * K))
    eta = sqrt(Gamma / (Lambda + K * Gamma))
    assert found["thm-3.2"].bound == pytest.approx(2 * Gamma / eta + eta * (2 * Lambda + K * Gamma) / 4)
    B = math.ceil((Lambda * T / V**2) ** (1 / 3))
    restarted = 5.55 * (sqrt(2 * Lambda * math.ceil(T / B)) + sqrt(K) * V) + 2 * (B - 1) * V
    assert found["thm-3.3"].bound == pytest.approx(restarted)

    def G(N, n, drift):
        Q = log(1 + 0.254 * N * log((1 + 4 * T) / (16 * log(N))))
        C = 2.34 * sqrt(log(N)) + Q / sqrt(log(N))
        return 4 * n * log(N) + C * sqrt(n * (n * (16 * log(N) + 1) + 16 * Lambda + 8 * drift))

    assert found["thm-3.4"].bound == pytest.approx(G(K, 1, V))
    assert found["thm-3.5"].bound == pytest.approx(G(K * T, Gamma, Gamma))
    assert calculate(K=2, T=800, Gamma=4)["thm-4.1"].bound == sqrt(4 * 800 / 32)
    assert found["thm-4.2"].bound == pytest.approx(Gamma * (1 - 1 / K))
    assert found["thm-4.3"].bound == V * math.floor((Lambda * T / (32 * K * V**2)) ** (1 / 3)) / 4


def test_the_bernstein_radius():
    assert bernstein_radius(50, 0.1, 0.05) == pytest.approx(
        math.sqrt(0.004 * math.log(40)) + math.log(40) / 21
    )
    with pytest.raises(InputError, match="n >= 2"):
        bernstein_radius(1, 0.1, 0.05)


@given(st.integers(1, 50), st.integers(1, 10**7), st.floats(0, 1), st.floats(0, 1), st.floats(0, 1))
def test_every_bound_is_a_number_and_no_floor_is_above_its_ceiling(K, T, switches, drift, noise):
    Gamma = max(1, round(T**switches))
    found = calculate(K, T, Gamma, drift * Gamma, noise * K * T / 4)
    assert all(entry.bound >= 0 and math.isfinite(entry.bound) for entry in found.values())
    for upper, lower in (("thm-3.1", "thm-4.3-bandit"), ("thm-3.2", "thm-4.2"), ("thm-3.3", "thm-4.3")):
        assert found[lower].bound <= found[upper].bound


@pytest.mark.parametrize(("V", "Lambda", "B"), [(0, 0, 1000), (1, 0, 1), (1, 1, 10), (1e-200, 5, 1000)])
def test_a_block_is_rounded_up_and_clipped(V, Lambda, B):
    assert calculate(K=2, T=1000, V=V, Lambda=Lambda)["thm-3.3"].tuning == {"B": B}


def test_a_parameter_left_out_gives_the_symbolic_form():
    symbolic = calculate(K=10, T=10**6, Gamma=5)["thm-3.2"].bound
    (Lambda,) = symbolic.free_symbols
    assert isinstance(symbolic, sp.Expr) and Lambda.name == "Lambda"
    assert float(symbolic.subs(Lambda, 1000)) == pytest.approx(calculate(**GIVEN)["thm-3.2"].bound)


def test_vacuous_means_no_better_than_the_trivial_bound():
    assert calculate(**GIVEN | {"T": 1000})["thm-3.1"].vacuous
    assert not calculate(**GIVEN)["thm-3.1"].vacuous


def test_the_horizon_is_where_average_regret_reaches_epsilon():
    fixed = {name: value for name, value in GIVEN.items() if name != "T"}
    T = horizons(0.01, **fixed)["thm-3.2"]
    assert (
        calculate(T=T, **fixed)["thm-3.2"].bound
        <= 0.01 * T
        < calculate(T=T - 1, **fixed)["thm-3.2"].bound + 0.01
    )
    assert horizons(1e-6, ["Gamma", "Lambda"], **GIVEN)["thm-3.2"] is None


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"V": -1}, "V must not be negative"),
        ({"Lambda": math.nan}, "NaN"),
        ({"Gamma": 10**7}, "Gamma <= T"),
        ({"Lambda": 1e7}, r"Lambda <= K\*T/4"),
        ({"K": 2.5}, "whole number"),
        ({"T": "many"}, "must be a number"),
    ],
)
def test_impossible_parameters_name_their_condition(change, cause):
    with pytest.raises(InputError, match=cause):
        Problem(**GIVEN | change)


def test_a_loose_V_is_accepted():
    assert calculate(**GIVEN | {"V": 50})["thm-3.3"].bound > calculate(**GIVEN)["thm-3.3"].bound


def test_the_json_has_the_promised_fields(command):
    document = command(main, *FLAGS, "--json").json
    assert document["problem"] == GIVEN and [bound["id"] for bound in document["bounds"]] == list(BOUNDS)
    fields = {"id", "side", "feedback", "rate", "bound", "tuning", "vacuous"}
    assert all(fields <= bound.keys() for bound in document["bounds"])
    fewer = {bound["id"] for bound in command(main, *FLAGS[:6], "--Lambda", 9, "--json").json["bounds"]}
    assert "thm-3.2" in fewer and "thm-3.3" not in fewer


def test_the_table_and_the_latex(command):
    row = next(line for line in command(main, *FLAGS).out.splitlines() if line.startswith("thm-3.2"))
    seen = f"{worst_seen(BOUNDS['thm-3.2']).ratio:.3g}"
    assert row.split()[3:] == ["86.52", "180.3", "no", seen, "derived", "4.5", "(thm-4.2)", "eta=0.06901"]
    assert command(main, "--latex").out.count(r"\begin{align*}") == len(BOUNDS)


def strict_json(text):
    return json.loads(text, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))


def test_a_huge_horizon_loses_no_digits(command):
    T, Gamma = 1e40, 5
    document = strict_json(command(main, "--K", 10, "--T", T, "--Gamma", Gamma, "--json").out)
    found = {each["id"]: each for each in document["bounds"]}
    assert found["hedge"]["bound"] == pytest.approx(math.sqrt(T * math.log(10) / 2))
    assert not found["discounted-ucb"]["vacuous"]  # its discount is 1 − 5e-21
    assert calculate(K=1e30, T=1e300, Gamma=1, Lambda=0)["thm-3.5"].bound < 1e5  # on KT = 1e330 experts
    with pytest.raises(InputError, match="T must be finite"):
        calculate(K=2, T=10**400)


@pytest.mark.parametrize("seed", range(24))
def test_huge_but_legal_input_gets_an_answer_or_a_message(command, monkeypatch, seed):
    monkeypatch.setattr("theory.advice.MAP_CELLS", 2)
    pick = random.Random(seed).choice
    K, T = pick([1, 2, 10, 1e30, 1e300]), pick([1, 7, 1e16, 1e40, 1e40, 1e300, 1.7e308])
    given = {"K": K, "T": T, "Gamma": pick([None, 1, math.ceil(T**0.5), T])}
    given |= {"V": pick([None, 0, 5e-324, 1e-300, 3, 1e308]), "Lambda": pick([None, 0, 1e-300, T / 4])}
    where = {"setting": pick(["ball", "box"]), "curvature": pick([0, 1e-300, 1e100])} if seed % 4 == 3 else {}
    given |= where or {"Delta": pick([None, 1e-300, 1]), "Delta_change": 1e-300, "shortest": T}
    flags = [word for name, value in given.items() if value is not None for word in (f"--{name}", value)]
    extra = [
        ["--latex"],
        ["--epsilon", pick([1e-300, 0.01, 1e300]), "--grow", pick(["V", "Gamma", "Lambda"]), "--json"],
        ["--advise", pick(["full", "bandit"]), "--map", "V", pick(["T", "Gamma", "Lambda"])],
        ["--advise", "full"],
        [],
    ][seed % 5]
    assert strict_json(command(main, *flags, "--json").out)["problem"]["K"] == K
    finished = command(main, *flags, *extra)
    assert finished.status == 0 or (finished.status == 2 and finished.err.startswith("error: "))
    assert not re.search(r"\bnan\b|NaN|Infinity", finished.out)


@pytest.mark.parametrize("arguments", [[], ["--K", 2, "--T", -5], [*FLAGS, "--map", "V", "Lambda"]])
def test_bad_usage_has_status_2(command, arguments):
    finished = command(main, *arguments)
    assert finished.status == 2 and finished.err.startswith("error: ")


def test_advice_ranks_and_says_what_must_be_told(command):
    advice = command(main, *FLAGS, "--advise", "full", "--json").json["advice"]
    told = {entry["learner"]: entry["must_be_told"] for entry in advice}
    assert advice[0]["learner"] == "optimistic-gd" and "exp3" not in told
    assert (told["optimistic-gd"], told["sleeping-optimistic-prod"]) == (["Gamma", "Lambda"], ["T"])


def test_the_map_changes_hands(command, tmp_path, monkeypatch):
    monkeypatch.setattr("theory.advice.MAP_CELLS", 4)
    winners = best_map({"K": 10, "T": 10**6, "V": 30}, "full", "Gamma", "Lambda", (), 4).winners
    assert (winners[0][0], winners[0][-1]) == ("optimistic-gd", "restarted-optimistic-gd")
    assert command(main, *FLAGS, "--advise", "bandit", "--map", "V", "Lambda").status == 0
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")
