"""`--drifting` and `--switching`: the search keeps to such cases, and still finds what is there."""

import numpy as np
import pytest
from plain_learners import Leader

from checks import check_learner, cli, replay
from checks.cases.changes import kind_of
from checks.cases.tables import case_of_table
from impl.cases import Case, Phase
from theory import InputError

KINDS = pytest.mark.parametrize("kind", ["drifting", "switching"])


def steps_of(case):
    return np.abs(np.diff(np.vstack(list(case.environment().means())), axis=0)).max(axis=1)


@KINDS
def test_a_counterexample_is_of_the_kind_and_replays(kind, tmp_path):
    report = check_learner("hedge", bound="3*sqrt(T*log(K))", rounds=2e6, **{kind: True})
    steps = steps_of(report["regret"].finding.case)
    assert report.verdict == "refuted" and steps.any()
    assert steps.max() <= 0.1 + 1e-6 if kind == "drifting" else np.count_nonzero(steps) < 16
    report.save_counterexamples(tmp_path)
    again = replay("hedge", next(tmp_path.glob("regret-*.json")))
    assert again.verdict == "refuted" and getattr(again.question, kind)


@pytest.mark.parametrize(
    ("kind", "learner"), [("drifting", "restarted-optimistic-gd"), ("switching", "fixed-share")]
)
def test_a_true_theorem_holds_on_that_kind_alone(kind, learner, command):
    claim = "thm-3.3" if kind == "drifting" else learner
    finished = command(cli.main, learner, "--claim", claim, f"--{kind}", "--rounds", 3e6, "--json")
    assert finished.status == 0
    assert {each["kind"].split(",")[0] for each in finished.json["coverage"]["kinds"]} == {kind}


def test_a_learner_that_only_fails_on_jumps_passes_under_drift():
    class Startled(Leader):
        last = None

        def update(self, losses):
            assert self.last is None or np.abs(losses - self.last).max() < 0.2
            self.last = losses.copy()
            super().update(losses)

    asked = {"noiseless": True, "T": (1, 500), "rounds": 100_000, "shrink": False}
    assert check_learner(Startled, drifting=True, **asked).verdict == "holds"
    assert check_learner(Startled, switching=True, **asked).verdict == "refuted"


def test_a_table_is_told_by_its_rows():
    smooth = np.linspace([0, 1], [1, 0], 200)
    stretches = np.repeat(np.tile([[0.0, 1], [1, 0]], (20, 1)), 50, axis=0)
    tables = smooth, stretches, stretches[::50], smooth[:1]
    assert [kind_of(case_of_table(each)) for each in tables] == [
        "drifting",
        "switching",
        "periodic",
        "stationary",
    ]
    for kind, table in (("switching", smooth), ("drifting", stretches)):
        with pytest.raises(InputError, match=f"do not {kind.removesuffix('ing')}"):
            check_learner("hedge", start=table, **{kind: True})


def test_a_change_of_noise_alone_is_no_switch():
    phases = Phase(9, ((0.5, 0.5),)), Phase(9, ((0.5, 0.5),), noise="beta")
    with pytest.raises(InputError, match="do not switch"):
        check_learner("hedge", start=Case(phases), switching=True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--drifting --switching", "only one of"),
        ("--stationary --switching", "only one of"),
        ("--drifting --learns", "--learns is about stationary"),
        ("--switching --claim ucb1", "ucb1 is about stationary"),
        ("--switching --T 1", "at least 2"),
        ("--drifting --binary --noiseless", "cannot drift"),
    ],
)
def test_a_question_with_no_such_case_is_refused(flags, cause, command):
    finished = command(cli.main, "ucb1", *flags.split())
    assert finished.status == 2 and cause in finished.err
