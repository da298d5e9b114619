"""What a claim comes to on one run, against its definition written out by brute force."""

import itertools
import math
from types import SimpleNamespace

import numpy as np
import pytest
from plain_learners import Exploiter, Hedge

from checks.cases.tables import case_of_table
from checks.claims.place import Place
from checks.plan import Plan
from checks.question import Question
from checks.runner.job import Job
from checks.runner.playing import run_trial
from impl import Environment
from impl.cases import Case, Phase
from impl.environments import Table
from theory import InputError


def read(trial, place=None, **question):
    plan = Plan(Question(tolerance=0, K=(1, 32), **question))
    return plan.read(trial, plan.terms(trial.case, trial.feedback), place)


def played(learner, T, K, seed):
    rng = np.random.default_rng(seed)
    levels = rng.random((4, K))[np.sort(rng.integers(4, size=T))]
    return run_trial(learner, Job(case_of_table((levels * rng.random((T, K)) ** 0.3).round(3)), 0))


def by_definition(trial, first, arms):
    """The regret and every symbol, for a comparator that plays these arms from that round on."""
    K, rows = trial.told.K, range(first, first + len(arms))
    plays = np.eye(K)[trial.plays] if trial.feedback == "bandit" else trial.plays
    losses, before = trial.losses, np.vstack([np.zeros(K), trial.losses])
    r = [plays[t] @ losses[t] - losses[t, arm] for t, arm in zip(rows, arms, strict=True)]
    switches = sum(one != other for one, other in itertools.pairwise(arms))
    return sum(r), {
        "K": K,
        "T": trial.told.T,
        "n": len(arms),
        "m": switches,
        "P": math.sqrt(2) * switches,
        "L_star": sum(losses[t, arm] for t, arm in zip(rows, arms, strict=True)),
        "S": sum(each**2 for each in r),
        "S_abs": sum(map(abs, r)),
        "D": sum(max(abs(losses[t] - before[t])) ** 2 for t in rows),
        "D2": sum(sum((losses[t] - before[t]) ** 2) for t in rows),
    }


def ratio(formula, regret, symbols):
    return regret / eval(formula, {"sqrt": math.sqrt, "log": math.log}, symbols)


def best_on(trial, first, last):
    return [int(trial.losses[first:last].sum(axis=0).argmin())] * (last - first)


@pytest.mark.parametrize("learner", [Hedge, Exploiter])
@pytest.mark.parametrize("formula", ["sqrt(n)", "3 + D2/9", "1 + sqrt(L_star + D)", "sqrt(1 + S) + S_abs/9"])
@pytest.mark.parametrize(("T", "seed"), [(12, 0), (50, 1), (50, 2)])
def test_the_worst_interval_is_found(learner, formula, T, seed):
    trial = played(learner, T, 3, seed)
    intervals = itertools.combinations(range(T + 1), 2)
    worst = max(ratio(formula, *by_definition(trial, a, best_on(trial, a, b))) for a, b in intervals)
    reading = read(trial, bound=formula, regret="interval", every_path=True)
    first, last = reading.place.first, reading.place.last
    assert reading.ratio == pytest.approx(
        ratio(formula, *by_definition(trial, first, best_on(trial, first, last)))
    )
    assert reading.ratio == pytest.approx(worst, rel=0.02)


@pytest.mark.parametrize("formula", ["sqrt(T*(1 + m))", "1 + P/9", "1 + sqrt(L_star*(1 + m))"])
@pytest.mark.parametrize("seed", range(3))
def test_the_worst_sequence_is_found(formula, seed):
    trial = played(Hedge, 8, 2, seed)
    worst = max(
        ratio(formula, *by_definition(trial, 0, arms)) for arms in itertools.product((0, 1), repeat=8)
    )
    assert read(trial, bound=formula, regret="tracking", every_path=True).ratio == pytest.approx(worst)


@pytest.mark.parametrize("anytime", [False, True])
def test_the_worst_quantile_is_found(anytime):
    trial, formula, ratios = played(Hedge, 30, 6, 0), "sqrt(T*log(1/eps) + S/99) + 0.01", []
    for t in range(1 if anytime else 30, 31):
        for rank, arm in enumerate(trial.losses[:t].sum(axis=0).argsort(), 1):
            regret, symbols = by_definition(trial, 0, [arm] * t)
            ratios.append(ratio(formula, regret, symbols | {"T": t, "eps": rank / 6}))
    reading = read(trial, bound=formula, regret="quantile", every_path=True, anytime=anytime)
    assert reading.ratio == pytest.approx(max(ratios), rel=1e-5)


def test_at_every_time_the_parameters_are_the_prefix_s_own():
    trial, formula, ratios = played(Hedge, 60, 2, 3), "T*sqrt(V) + Gamma + D", []
    for t in range(1, 61):
        regret, symbols = by_definition(trial, 0, best_on(trial, 0, t))
        ratios.append(ratio(formula, regret, symbols | Environment(Table(trial.means[:t])).problem.known()))
    assert read(trial, bound=formula, regret="static", anytime=True).ratio == pytest.approx(max(ratios))


def test_the_gaps_of_a_stationary_environment():
    trial = run_trial(Hedge, Job(Case((Phase(5, ((0.2, 0.7, 0.2, 0.45),), noise="bernoulli"),)), 0))
    assert read(trial, bound="H + 100*Delta_sum", stationary=True).terms.bound == pytest.approx(6 + 75)


def test_a_function_gets_the_rounds_in_question():
    trial, seen = played(Exploiter, 50, 3, 1), []

    def bound(rounds):
        seen.append(
            SimpleNamespace(**{name: getattr(rounds, name) for name in ("losses", "plays", "comparator")})
        )
        assert rounds.problem.T == 50 and not rounds.means.flags.writeable
        return len(rounds.losses)

    assert read(trial, Place(10, 30), bound=bound, regret="interval").terms.bound == 20
    assert np.array_equal(seen[-1].losses, trial.losses[10:30])
    assert np.array_equal(seen[-1].plays, trial.plays[10:30])
    assert seen[-1].comparator.tolist() == best_on(trial, 10, 30)


@pytest.mark.parametrize(
    ("question", "place"),
    [
        ({"regret": "static"}, None),
        ({"regret": "interval"}, Place(5, 25)),
        ({"regret": "quantile"}, Place(0, 30, rank=2)),
    ],
)
def test_the_measure_of_an_expected_regret_is_unbiased_and_never_below_its_floor(question, place):
    case, errors = Case((Phase(30, ((0.4, 0.5, 0.5), (0.6, 0.5, 0.45)), hold=20, noise="bernoulli"),)), []
    sure, expected = (Plan(Question(bound="1", every_path=each, **question)) for each in (True, False))
    terms = expected.terms(case)
    for seed in range(500):
        trial = run_trial(Exploiter, Job(case, seed))
        reading = expected.read(trial, terms, place)
        assert reading.regret >= reading.terms.least - 1e-9
        errors.append(reading.regret - sure.read(trial, None, place).regret)
    assert abs(np.mean(errors)) < 4 * np.std(errors) / len(errors) ** 0.5 < 0.6


@pytest.mark.parametrize(
    ("question", "advice"),
    [
        ({"bound": "sqrt(n)"}, "--regret interval, or write T"),
        ({"rate": "m", "regret": "static"}, "--regret tracking"),
        ({"bound": "P", "regret": "interval"}, "--regret tracking"),
        ({"bound": "1/eps"}, "--regret quantile"),
        ({"bound": "H"}, "--stationary"),
        ({"bound": "log(1/delta)", "every_path": True}, "--probability"),
        ({"bound": "T", "probability": 1}, "--every-path"),
        ({"bound": "T", "probability": 0.9, "every_path": True}, "not both"),
        ({"bound": "T", "rate": "T"}, "one question"),
        ({"claim": "hedge", "anytime": True}, "--claim hedge:certificate"),
        ({"claim": "hedge:sharp"}, "hedge:certificate"),
        ({"every_path": True}, "--bound or --rate"),
        ({"bound": "Lstar"}, "L_star.*Python function"),
    ],
)
def test_what_makes_no_sense_gets_a_message_that_says_what_would(question, advice):
    with pytest.raises(InputError, match=advice):
        Question(**question)
