"""`python -m bench compare`"""

import argparse
import json
import math
import signal
import sys
from collections import Counter
from pathlib import Path

from theory.errors import InputError, Status
from theory.plumbing.text_tables import text_table

HELP = "is this checkout slower than a git revision?"
WORST_FIRST = ("slower", "inconclusive", "faster", "same")


def _threshold(text: str) -> tuple[str, float]:
    pattern, _, size = text.rpartition("=")
    try:
        value = float(size.removesuffix("%")) / (100 if size.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if not 0 < value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive size such as 5%, 0.05 or 'hedge/*=20%'")
    return pattern or "*", value


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("revision", metavar="REV")
    parser.add_argument(
        "--only", action="append", default=[], metavar="PATTERN", help="such as hedge or '*/K=10'"
    )
    parser.add_argument(
        "--threshold", action="append", default=[], type=_threshold, metavar="[PATTERN=]SIZE", help="(10%%)"
    )
    parser.add_argument(
        "--budget", type=float, metavar="SECONDS", help="for timing (120, and 3 for each benchmark timed)"
    )
    parser.add_argument("--time-all", action="store_true", help="time even what the change cannot reach")
    parser.add_argument("--cache", type=Path, metavar="DIR", help="keep compiled code here, for later runs")


def run(options: argparse.Namespace) -> int:
    from bench.gate import revisions
    from bench.gate.compare import IDENTICAL, compare, threshold_for
    from theory.plumbing.progress import ProgressLine

    if options.budget is not None and not 0 < options.budget < math.inf:
        raise InputError(f"--budget must be a positive number of seconds, not {options.budget}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the scratch folder is removed
    root, thresholds = revisions.checkout_root(Path.cwd()), dict(options.threshold)
    with ProgressLine() as line:
        results = compare(
            root,
            options.revision,
            options.only,
            thresholds,
            options.budget,
            line.show,
            time_all=options.time_all,
            cache=options.cache,
        )
    counts = Counter(result.verdict for result in results.values())
    verdict = next(worst for worst in WORST_FIRST if counts[worst])
    if options.json:
        benchmarks = [
            {
                "name": name,
                "verdict": result.verdict,
                "ratio": None if math.isnan(result.ratio) else result.ratio,
                "interval": [result.low, result.high] if math.isfinite(result.high) else None,
                "threshold": threshold_for(name, thresholds),
                "process_pairs": result.pairs,
                "note": result.note,
            }
            for name, result in results.items()
        ]
        print(
            json.dumps({"verdict": verdict, "revision": options.revision, "benchmarks": benchmarks}, indent=2)
        )
    else:
        rows = [
            [
                name,
                r.verdict,
                f"{r.ratio:.3f}" if r.pairs else "-",
                r.note or f"{r.low:.3f} to {r.high:.3f}",
                str(r.pairs),
            ]
            for name, r in sorted(results.items(), key=lambda item: -WORST_FIRST.index(item[1].verdict))
            if r != IDENTICAL
        ]
        if rows:
            header = ["benchmark", "verdict", f"now/{options.revision}", "interval", "process pairs"]
            print(text_table(header, rows), end="\n\n")
        if untimed := len(results) - len(rows):
            print(f"Not timed, since their code and inputs are identical: {untimed} of {len(results)}.")
        print(f"{verdict.upper()}: {', '.join(f'{count} {name}' for name, count in counts.most_common())}")
    return {"slower": Status.FAILED, "inconclusive": Status.INCONCLUSIVE}.get(verdict, Status.OK)
