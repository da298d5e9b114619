"""The regret checks of `pytest checks`, shown failing: on a bound, on a record, and for want of cases."""

import json
import re
import shlex
from dataclasses import replace
from functools import partial

import pytest
from idle_learners import Centre, uniform_play

from checks import check_learner, cli, pytest_plugin
from checks.plan import Plan
from checks.power import mutation, records
from checks.suite import expected_regret
from checks.suite.drawing import for_all_cases
from checks.suite.expected_regret import FOR_A_RIVAL, FOR_THE_PAPER, Effort, assert_expected_regret
from checks.suite.informative import Kind, informative_cases
from checks.suite.late_intervals import assert_late_intervals
from checks.suite.profile import Profile
from checks.suite.soundness import assert_sound, own_plan
from checks.suite.theorems import CLAIMS, OwnClaim, reachable_shapes
from impl import LEARNERS
from theory import worst_seen
from theory.cli import main as calculator

UNSHRUNK, LEAST = Profile(shrink=False), Effort(1, 1, 2.0)
HEDGE = OwnClaim("hedge")


def without_certificates(claim):
    return Plan(claim.plan().question)


@pytest.mark.parametrize("claim", CLAIMS, ids=str)
def test_learning_nothing_is_refuted_under_every_theorem(claim):
    idle = uniform_play(claim.bound.feedback) if claim.setting == "arms" else Centre
    with pytest.raises(AssertionError, match=r"^regret: (its|the bound failed)"):
        assert_expected_regret(idle, without_certificates(claim), None, LEAST, UNSHRUNK)


@pytest.mark.parametrize(
    ("name", "slip"),
    [
        ("rerun-ucb-v", {"B": 10**9}),
        ("restarted-optimistic-gd", {"B": 10**9}),
        ("optimistic-gd", {"eta": 0.01}),
    ],
    ids=str,
)
def test_a_wrong_tuning_fails_on_regret_alone(name, slip):
    claim = OwnClaim(name)
    with pytest.raises(AssertionError, match="regret: "):
        mistuned = partial(LEARNERS[name], **slip)
        assert_expected_regret(mistuned, without_certificates(claim), claim.record, FOR_THE_PAPER, UNSHRUNK)


def test_a_failure_is_small_and_its_line_replays_it(tmp_path, command):
    plan = own_plan("hedge")
    plan = replace(plan, question=replace(plan.question, fraction=0.3))
    with pytest.raises(AssertionError) as failure:
        assert_expected_regret(LEARNERS["hedge"], plan, None, FOR_A_RIVAL, Profile(save_to=tmp_path))
    K, T = map(int, re.search(r"With K = (\d+) and T = (\d+),", str(failure.value)).groups())
    assert K == 2 and T <= 10
    python, flag, package, *arguments = shlex.split(str(failure.value).partition("Replay it with: ")[2])
    assert (python, flag, package) == ("python", "-m", "checks") and command(cli.main, *arguments).status == 1


@pytest.mark.parametrize(
    ("factor", "words"), [(0.6, "over 1.25 times the record"), (2.5, "under half of the")]
)
def test_a_record_that_is_passed_or_not_neared_is_a_change_in_behaviour(factor, words):
    claim = OwnClaim("optimistic-prod")
    record = replace(claim.record, ratio=factor * claim.record.ratio)
    with pytest.raises(AssertionError, match=f"^a change in behaviour.*{words}") as failure:
        assert_expected_regret(LEARNERS[claim.learner], claim.plan(), record, LEAST, UNSHRUNK)
    assert record.command in str(failure.value)


@pytest.mark.parametrize("seed", range(3))
def test_a_failure_among_repeated_cases_is_reported_as_itself(seed):
    claim, slow = OwnClaim("optimistic-gd"), partial(LEARNERS["optimistic-gd"], eta=0.1)
    with pytest.raises(AssertionError, match="With K = "):
        assert_expected_regret(slow, claim.plan(), claim.record, FOR_THE_PAPER, Profile(seed=seed))


def test_one_lucky_run_is_no_breach():
    plan, tallies = own_plan("exp3"), []
    record = replace(OwnClaim("exp3").record, ratio=0.16)
    noise = expected_regret.Case.from_json(
        {
            "phases": [{"length": 9, "levels": [[0.5, 0.5]], "noise": "bernoulli"}],
            "seed": 0,
            "overestimate": 1,
        }
    )
    for case in (replace(noise, seed=seed) for seed in range(12)):
        tallies.append(expected_regret._assert_within(LEARNERS["exp3"], plan, record, case))
    assert max(tally.ratio for tally in tallies) > 1.25 * record.ratio


def test_no_informative_case_of_a_kind_that_the_theorem_is_about_fails():
    plan = own_plan("rerun-ucb-v")
    short = replace(plan, question=replace(plan.question, T=(1, 250_000)))
    with pytest.raises(AssertionError, match="no case that is drifting without noise could have failed"):
        assert_expected_regret(LEARNERS["rerun-ucb-v"], short, None, LEAST, UNSHRUNK)


def test_the_papers_theorems_are_about_what_the_paper_says():
    about = {c.bound.id: set(reachable_shapes(c.plan())) for c in CLAIMS if c.bound.from_the_paper}
    assert "drifting" in about["thm-3.1"] & about["thm-3.3"]
    assert "switching" in about["thm-3.2"] & about["thm-3.4"] & about["thm-3.5"]


def test_experts_that_never_sleep_fail_on_a_late_interval():
    plan = without_certificates(OwnClaim("sleeping-optimistic-prod", "interval"))
    with pytest.raises(AssertionError, match="its interval regret is"):
        assert_late_intervals(LEARNERS["optimistic-prod"], plan, False, 4, UNSHRUNK)


def test_the_deep_profile_tries_a_stored_failure_first(tmp_path):
    plan, met = own_plan("hedge"), []
    strict = replace(plan, question=replace(plan.question, fraction=0.3))

    def check(case):
        met.append(case)
        return assert_sound(LEARNERS["hedge"], strict if case.K > 2 else plan, case)

    drawn = informative_cases(plan, Kind("stationary", False), (1000, 2000))
    for _ in range(2):
        met.clear()
        with pytest.raises(AssertionError):
            for_all_cases(check, drawn, 1000, Profile(database=tmp_path, shrink=False))
    assert met[0].K > 2  # without the database, hypothesis starts from the simplest case


@pytest.mark.parametrize(
    ("options", "effort", "stored"),
    [
        ({}, 1, False),
        ({"hypothesis_profile": "deep"}, 20, True),
        ({"hypothesis_profile": "deep", "hypothesis_seed": "3"}, 20, False),
    ],
)
def test_only_an_unseeded_profile_has_a_database(options, effort, stored):
    profile = pytest_plugin.chosen_profile(type("Config", (), {"getoption": staticmethod(options.get)}))
    assert (profile.effort, bool(profile.database)) == (effort, stored)


def test_every_claim_has_a_record_and_nothing_else_has():
    assert worst_seen.records().keys() == {claim.key for claim in CLAIMS}
    assert all(0 < each.ratio <= 1 for each in worst_seen.records().values())


def test_the_search_for_a_record_finds_that_hedge_is_tight_and_keeps_the_others(
    tmp_path, monkeypatch, command
):
    before = json.loads(worst_seen.FILE.read_bytes())
    (copy := tmp_path / "records.json").write_text(json.dumps(before | {HEDGE.key: {}}))
    assert HEDGE.record
    monkeypatch.setattr(worst_seen, "FILE", copy)
    assert command(records.main, "hedge", "--budget", 3).status == 0
    after = json.loads(copy.read_bytes())
    assert 0.9 < after.pop(HEDGE.key)["ratio"] <= 1 and before.pop(HEDGE.key) and after == before
    assert command(records.main, "thompson").status == 2


def test_the_calculator_shows_the_record_of_the_setting(command):
    for setting, claim in (("arms", OwnClaim("optimistic-gd")), ("box", OwnClaim("ogd", setting="box"))):
        asked = "--K", 3, "--T", 1000, "--Gamma", 2, "--Lambda", 5, "--setting", setting
        table = command(calculator, *asked).out
        row = next(line for line in table.splitlines() if line.startswith(f"{claim.bound.id} "))
        assert "worst seen" in table and f" {claim.record.ratio:.3g} " in row
        entries = {
            each["id"]: each for each in json.loads(command(calculator, *asked, "--json").out)["bounds"]
        }
        assert entries[claim.bound.id]["worst_seen"] == claim.record.ratio
        assert entries[claim.bound.id]["worst_seen_by"] == claim.record.command


def test_a_hang_and_a_broken_import_are_kills_but_are_told_apart():
    outcomes = [("failed", "passed"), ("hung", "hung"), ("broken", "broken"), ("passed", "passed")]
    text = mutation.summary(outcomes, 3)
    assert "3 of 4 mutants were killed: 1 failed a check, 1 could not be imported, and 1 hung" in text
    assert "Of the first 3, the regret checks alone killed 2" in text


def test_what_is_mutated_exists():
    assert all((mutation.ROOT / file).exists() for file in mutation.WHOLE_FILES)
    for file, names in mutation.DEFINITIONS.items():
        source = (mutation.ROOT / file).read_text("utf-8")
        assert [name for name in names if f"def {name}(" not in source] == []


def test_a_bound_of_zero_that_is_kept_is_not_the_worst_case():
    report = check_learner("restarted-optimistic-gd", claim="thm-3.3", T=(1, 30), rounds=5000, workers=1)
    assert 0 < report["regret"].evidence["worst_ratio"] < 0.9
