"""`--option`, the tuning that a refutation suggests, and a reference of the user's own."""

import json
import shlex
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from plain_learners import Descent, Hedge, Thompson, Uniform
from steady_learners import UCB1, EpsilonGreedy, InvertedBonus

from checks import check_learner, replay
from checks.cli import main
from impl import CONVEX_LEARNERS, LEARNERS
from theory import InputError

SHORT = {"T": (1, 3000), "K": (2, 5), "rounds": 100_000}


def retuned(name, **tuning):
    algorithm = LEARNERS.get(name) or CONVEX_LEARNERS[name]

    def make(problem, rng):
        return algorithm(problem, rng, **{k: v(problem) if callable(v) else v for k, v in tuning.items()})

    return make


@pytest.mark.parametrize(
    ("name", "tuning", "suggested"),
    [
        ("discounted-ucb", {"gamma": 0.95}, {"gamma": 0.95}),
        ("discounted-ucb", {"gamma": 0.995, "xi": 0.5}, {"gamma": 0.995, "xi": 0.5}),
        ("sliding-window-ucb", {"tau": 250, "index": "kl"}, {"tau": 250, "index": "kl"}),
        ("sliding-window-ucb", {"tau": 300, "xi": 2.0}, {"tau": 300, "xi": 2.0}),
        ("hedge", {"eta": 0.37}, {"eta": 0.37}),
        ("hedge", {"eta": lambda p: (2 * np.log(p.K) / p.T) ** 0.5}, {"eta": "0.5*eta"}),
        ("fixed-share", {"eta": 0.5, "alpha": 0.01}, {"eta": 0.5, "alpha": 0.01}),
        ("exp3", {"gamma": 0.2}, {"gamma": 0.2}),
        ("optimistic-gd", {"eta": lambda p: 3 / p.T**0.5}, {"eta": "3/sqrt(T)"}),
    ],
)
def test_another_tuning_is_suggested_and_then_agrees(name, tuning, suggested):
    ask = partial(check_learner, retuned(name, **tuning), implements=name, keep_going=True, **SHORT)
    result = ask()["agreement"]
    assert result.verdict == "refuted" and result.evidence["option"] == suggested
    flags = shlex.split(result.message.rpartition(": ")[2])
    report = ask(option=flags[1::2])
    assert report.verdict == "holds" and not {"regret", "certificate"} & {
        check.name for check in report.checks
    }


def test_a_slip_gets_no_suggestion_and_fails_under_the_right_tuning_too(command, write):
    write(
        "slip.py",
        """
        from plain_learners import Hedge

        class Slip(Hedge):
            def update(self, losses):
                self.eta = 0.2
                super().update(losses**2)
        """,
    )
    for option in ([], ["--option", "eta=0.2"]):
        found = command(main, "slip.py:Slip", "--implements", "hedge", *option, "--rounds", 2e5, "--json")
        (agreement,) = (check for check in found.json["checks"] if check["name"] == "agreement")
        assert agreement["verdict"] == "refuted" and "--option" not in agreement["message"]
    saved = agreement["counterexample"]["file"]
    assert json.loads(Path(saved).read_text())["question"]["option"] == {"eta": 0.2}
    assert command(main, *shlex.split(agreement["counterexample"]["replay"])[3:]).status == 1


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ({"option": "eta=1"}, "--implements"),
        ({"implements": "hedge", "option": "rate=1"}, "no option rate; it has eta"),
        ({"implements": "hedge", "option": "eta"}, "NAME=VALUE"),
        ({"implements": "hedge", "option": ["eta=1", "eta=2"]}, "twice"),
        ({"implements": "hedge", "option": {"eta": -1}}, ">= 0"),
        ({"implements": "hedge", "option": {"eta": float("nan")}}, "finite"),
        ({"implements": "hedge", "option": "eta=fast"}, "unknown symbol"),
        ({"implements": "hedge", "option": "eta=1/0"}, "no value"),
        ({"implements": "hedge", "option": "eta=abs(K - 2)"}, "K = 2 .* must be positive"),
        ({"implements": Hedge, "option": "eta=0.5*eta"}, "only a built-in"),
        ({"implements": "absent.py:make"}, "no file absent.py"),
        ({"implements": Thompson}, "bandit feedback"),
        ({"implements": Hedge, "option": "eta=1"}, "the reference fails.*eta"),
    ],
)
def test_a_bad_reference_or_option_is_named(question, cause):
    with pytest.raises(InputError, match=cause):
        check_learner(Hedge, rounds=10_000, **question)


def test_a_reference_in_a_file_takes_options_and_is_never_run_by_a_saved_file(command, write):
    write(
        "plain.py",
        "import impl\n\nmake = lambda problem, rng, eta: impl.LEARNERS['hedge'](problem, rng, eta=eta)",
    )
    question = [
        "plain_learners:Hedge",
        "--implements",
        "plain.py:make",
        "--T",
        "1:1000",
        "--rounds",
        5e4,
        "--json",
    ]
    assert command(main, *question, "--option", "eta=sqrt(8*log(K)/T)").status == 0
    found = command(main, *question, "--option", "eta=0.1")
    again = shlex.split(found.json["checks"][-1]["counterexample"]["replay"])[3:]
    assert found.status == command(main, *again).status == 1
    refused = command(main, *again[:3])
    assert refused.status == 2 and "--implements plain.py:make" in refused.err


@pytest.mark.parametrize(
    ("learner", "reference", "setting", "verdict"),
    [
        (UCB1, UCB1, "arms", "holds"),
        (InvertedBonus, UCB1, "arms", "refuted"),
        (EpsilonGreedy, UCB1, "arms", "refuted"),
        (Uniform, Hedge, "arms", "refuted"),
        (Descent, Descent, "ball", "holds"),
        (Descent, retuned("ogd", eta=0.01), "ball", "refuted"),
    ],
)
def test_a_certain_reference_is_compared_play_by_play(learner, reference, setting, verdict):
    assert (
        check_learner(learner, implements=reference, setting=setting, **SHORT)["agreement"].verdict == verdict
    )


class LastOfTheTied(UCB1):
    def select(self):
        return self.t if self.t < len(self.arms) else max(reversed(self.arms), key=self.index)


def test_a_tie_ends_a_comparison_and_the_report_says_how_often():
    result = check_learner(LastOfTheTied, implements=UCB1, **SHORT)["agreement"]
    assert result.verdict == "holds" and "broke a tie differently" in result.message


def test_a_sampler_s_report_says_that_fractional_losses_were_not_compared():
    result = check_learner("thompson", implements="thompson", **SHORT)["agreement"]
    assert result.evidence["partly_compared"] > 0 and "--learns" in result.message


class OtherDraws(EpsilonGreedy):
    def select(self):
        self.rng.random()
        return super().select()


class ExploresMore(OtherDraws):
    def epsilon(self):
        return 0.2


def test_a_reference_that_draws_is_compared_in_law(tmp_path):
    ask = partial(check_learner, implements=EpsilonGreedy, K=2, T=(1, 1000), rounds=400_000)
    same, other = ask(OtherDraws), ask(ExploresMore)
    assert same.verdict == "holds" and "in law" in same["agreement"].message
    assert other["agreement"].verdict == "refuted" and other["agreement"].evidence["false_alarm"] < 1e-6
    other.save_counterexamples(tmp_path)
    again = partial(replay, path=other.files["agreement"], implements=EpsilonGreedy, rounds=100_000)
    assert [again(each).verdict for each in (ExploresMore, OtherDraws)] == ["refuted", "holds"]
    assert ask(OtherDraws, rounds=3000)["agreement"].verdict == "inconclusive"
