"""Every built-in learner's regret against its theorem, and against the worst that it has ever had."""

import pytest

from checks.suite.expected_regret import assert_expected_regret, effort_for
from checks.suite.informative import Kind, clearest, is_informative
from checks.suite.late_intervals import assert_late_intervals
from checks.suite.marks import marks_of
from checks.suite.rates import assert_rate
from checks.suite.soundness import own_plan
from checks.suite.theorems import CLAIMS, OUT_OF_REACH
from impl import LEARNERS


def learners(chosen):
    return [
        pytest.param(name, marks=marks_of(each.bound))
        for name, each in LEARNERS.items()
        if chosen(each.bound)
    ]


@pytest.mark.parametrize(
    "claim", [pytest.param(each, marks=marks_of(each.bound)) for each in CLAIMS], ids=str
)
def test_regret(claim, regretcheck_profile, regretcheck_row):
    plan, bound, record = claim.plan(), claim.bound, claim.record
    found = assert_expected_regret(plan.builtin, plan, record, effort_for(bound), regretcheck_profile)
    assert record, f"it has no record. Find one with: python -m checks.power.records {claim.learner}"
    counts = found.count(), found.count("switching"), found.count("drifting"), found.count(noisy=True)
    ratios = (f"{ratio:.3f}" for ratio in (found.drawn.ratio, found.worst.ratio, record.ratio))
    regretcheck_row(claim.key.replace(":expected", ""), claim.learner, bound.constants_of(), *counts, *ratios)


@pytest.mark.parametrize("name", learners(lambda bound: bound.quadratic))
def test_late_intervals_under_drift(name, regretcheck_profile, regretcheck_row):
    plan, bound = own_plan(name, "interval"), LEARNERS[name].bound
    quiet, noisy = (
        assert_late_intervals(LEARNERS[name], plan, each, 4, regretcheck_profile) for each in (False, True)
    )
    cases, worst = len(quiet + noisy), f"{max(tally.ratio for tally in quiet + noisy):.3f}"
    regretcheck_row(
        f"{bound.id}:interval", name, bound.constants_of(), cases, 0, cases, len(noisy), worst, worst, "-"
    )


@pytest.mark.parametrize(("name", "shape"), OUT_OF_REACH.items())
def test_a_kind_that_is_out_of_reach(name, shape):
    plan = own_plan(name)
    longest = plan.domain.longest(2)
    assert not is_informative(plan, clearest(plan, Kind(shape, False), longest)), "it is within reach now"
    pytest.skip(f"{name}'s bound says nothing of {shape} cases up to T = {longest:,}: this is not a pass")


@pytest.mark.parametrize("name", learners(lambda bound: bound.rate_only))
def test_rate(name, regretcheck_profile):
    effort, rng = regretcheck_profile.effort, regretcheck_profile.rng()
    assert_rate(LEARNERS[name], own_plan(name, "rate"), 5_000_000 * effort, int(rng.integers(2**32)))
