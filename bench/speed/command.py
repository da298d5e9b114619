"""`python -m bench peers`"""

import argparse
import json

from theory.errors import Status
from theory.plumbing.text_tables import text_table
from theory.rendering import figure

HELP = "time the learners beside the peer libraries that are installed, numpy, and single-purpose loops"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--learner", action="append", default=[], metavar="NAME", help="only this one's contests"
    )


def run(options: argparse.Namespace) -> int:
    from bench.gate.baseline import this_machine
    from bench.speed.contests import BERNOULLI, CONTESTS, Contest, hold
    from impl import LEARNERS
    from theory import InputError
    from theory.plumbing.progress import ProgressLine

    entered = dict.fromkeys(contest.learner for contest in CONTESTS)
    if unknown := [name for name in options.learner if name not in entered]:
        raise InputError(f"{unknown[0]} has no rival; these have: {', '.join(entered)}")
    results = []
    with ProgressLine() as line:
        for contest in CONTESTS:
            if contest.learner in (options.learner or entered):
                line.show(str(contest))
                results.append(hold(contest))
        timed = [
            result
            for result in results
            if not result.missing and result.contest.K == 10 and result.contest.learner in LEARNERS
        ]
        if timed:
            results.append(
                hold(Contest(min(timed, key=lambda result: result.ours).contest.learner, BERNOULLI, 1))
            )
    held = [result for result in results if not result.missing]
    # Drawing the losses is the one contest that the learner should lose.
    met = [(r.speedup <= 1) if r.contest.rival == BERNOULLI else r.speedup >= r.contest.target for r in held]
    missing = sorted({result.missing for result in results} - {""})
    if options.json:
        contests = [
            vars(r.contest)
            | {"ns_per_round": r.ours, "rival_ns_per_round": r.theirs, "speedup": r.speedup, "met": ok}
            for r, ok in zip(held, met, strict=True)
        ]
        print(json.dumps({"machine": this_machine(), "contests": contests, "missing": missing}, indent=2))
        return Status.OK
    rows = [
        [
            r.contest.learner,
            r.contest.rival,
            str(r.contest.K),
            figure(round(r.ours)),
            figure(round(r.theirs)),
            f"{r.speedup:,.{0 if r.speedup > 20 else 2}f}",
            f"{'≤' if r.contest.rival == BERNOULLI else '≥'} {r.contest.target:.3g}",
            "met" if ok else "MISSED",
        ]
        for r, ok in zip(held, met, strict=True)
    ]
    print(text_table(["learner", "rival", "K", "ns a round", "rival's", "rival/ours", "target", ""], rows))
    print("", this_machine(), *missing, sep="\n")
    return Status.OK
