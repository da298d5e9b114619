"""A rate holds only along all that it names, and against every case that was played."""

import numpy as np
import pytest
from plain_learners import Hedge

from checks import check_learner
from impl.cases import Case, Phase
from theory import InputError

ROOT = {"rate": "sqrt(T)", "regret": "static"}


def test_a_parameter_that_could_not_be_varied_rules_out_holds():
    result = check_learner("exp3", rate="sqrt(T*log(K))", regret="static", K=(2, 12), rounds=5e6)["rate"]
    assert result.verdict == "inconclusive" and "widen --K" in result.message


def test_a_parameter_that_the_domain_fixes_need_not_vary():
    question = {"regret": "static", "K": 3, "noiseless": True, "rounds": 3e6}
    result = check_learner("hedge", rate="sqrt(T*log(K)) + Lambda", **question)["rate"]
    assert result.verdict == "holds" and "fixed K" not in result.message


def test_a_rate_that_leaves_out_K_says_so_and_how_its_constant_grows():
    result = check_learner("exp3", K=(2, 200), stationary=True, rounds=1e7, **ROOT)["rate"]
    fewest, *_, most = result.evidence["constant_by_K"]
    assert result.verdict == "holds" and "for each fixed K" in result.message and "as K^0." in result.message
    assert most["K"] == 200 and result.evidence["constant"] >= most["constant"] > 8 * fewest["constant"]


def test_a_learner_that_is_linear_only_on_many_arms_does_not_hold_for_each_K():
    class Crowded(Hedge):
        def update(self, losses):
            super().update(losses * (len(losses) < 20))

    assert check_learner(Crowded, noiseless=True, rounds=2e6, **ROOT)["rate"].verdict == "inconclusive"


def test_a_played_case_beyond_the_fitted_ones_counts():
    class Tiring(Hedge):
        t = 0

        def predict(self):
            self.t += 1
            return super().predict() if self.t < 120_000 else np.eye(2)[1]

    start = Case((Phase(200_000, ((0.0, 1.0),)),))
    result = check_learner(Tiring, K=2, noiseless=True, start=start, rounds=1.2e6, **ROOT)["rate"]
    assert (
        result.verdict == "inconclusive" and result.lead.case == start and result.evidence["constant"] > 100
    )


def test_a_rate_can_hold_on_long_horizons_alone():
    result = check_learner("hedge", K=2, T=(100_000, None), noiseless=True, rounds=1.7e8, **ROOT)["rate"]
    assert result.verdict == "holds"


@pytest.mark.parametrize("T", [(1, 5000), (20_000, 100_000)])
def test_horizons_on_which_a_rate_could_not_fail_are_refused_before_the_search(T):
    with pytest.raises(InputError, match="widen --T"):
        check_learner("absent.py:never_loaded", T=T, **ROOT)


def test_a_budget_that_reaches_only_short_horizons_does_not_let_a_rate_hold():
    result = check_learner("hedge", K=2, noiseless=True, rounds=150_000, **ROOT)["rate"]
    assert result.verdict == "inconclusive" and "raise --rounds" in result.message
