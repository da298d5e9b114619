"""`python -m checks.power.mutation`: how many of cosmic-ray's mutants `pytest checks` kills.

They are drawn from the paper's five algorithms, what those call, their statements, and the environments' Γ, V
and Λ. Each is tried in a copy of the project. Only the paper's checks run, so the share is a lower bound.
"""

import argparse
import difflib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from theory.errors import InputError, Status, exit_status
from theory.plumbing.cores import usable_cores

ROOT = Path(__file__).parents[2]
LEARNERS = (
    "rerun-ucb-v",
    "optimistic-gd",
    "restarted-optimistic-gd",
    "optimistic-prod",
    "sleeping-optimistic-prod",
)
# file -> the learner whose regret is checked; with none, all five
WHOLE_FILES = {
    **{
        f"{folder}/{name.replace('-', '_')}.py": name
        for name in LEARNERS
        for folder in ("impl/learners", "theory/statements")
    },
    "impl/learners/prod_pool.py": "optimistic-prod",
    "theory/concentration.py": "",
}
DEFINITIONS = {
    "impl/vectors.py": [
        *("smallest", "dot", "fill", "mix_with_uniform", "normalise", "decay", "small_exp"),
        *("gradient_step", "step_above", "least_index"),
    ],
    "theory/symbols.py": ["block_size", "rounded_up", "cases", "least", "greatest"],
    "impl/environments/environment.py": ["then", "summary", "_measure"],
    "impl/environments/noise.py": ["variance", "_coin_variance"],
    "impl/cases/case.py": ["told"],
}
# On floats these only raise, which would flatter the figure.
BITWISE = re.compile(r"ReplaceBinaryOperator_\w+_(Bit|LShift|RShift)")
BY_REGRET = ("test_regret.py", "test_learners.py", "test_lemmas.py")
FIRST = {
    "theory": "test_statements.py",
    "impl/learners": "test_transcriptions.py",
    "impl/vectors": "test_transcriptions.py",
}
LONGEST_RUN = 240  # seconds, after which a mutant is taken to hang


@dataclass(frozen=True)
class Mutant:
    file: str
    operator: str
    occurrence: int
    line: int

    def source(self) -> str:
        from cosmic_ray.mutating import mutate_code
        from cosmic_ray.plugins import get_operator

        return mutate_code(
            (ROOT / self.file).read_text("utf-8"), get_operator(self.operator)(), self.occurrence
        )

    def __str__(self) -> str:
        before = (ROOT / self.file).read_text("utf-8").splitlines()
        changed = (each for each in difflib.ndiff(before, self.source().splitlines()) if each[0] in "+-")
        return f"{self.file}:{self.line}" + "".join(f"\n    {each[0]} {each[1:].strip()}" for each in changed)


def all_mutants() -> list[Mutant]:
    from cosmic_ray.commands import init
    from cosmic_ray.work_db import use_db

    files = [*WHOLE_FILES, *DEFINITIONS]
    with tempfile.TemporaryDirectory() as folder, use_db(str(Path(folder, "session.sqlite"))) as database:
        init([ROOT / file for file in files], database, {})
        specs = [item.mutations[0] for item in database.work_items]
    mutants = []
    for spec in specs:
        file = Path(spec.module_path).relative_to(ROOT).as_posix()
        wanted = file in WHOLE_FILES or spec.definition_name in DEFINITIONS[file]
        if wanted and not BITWISE.search(spec.operator_name):
            mutants.append(Mutant(file, spec.operator_name, spec.occurrence, spec.start_pos[0]))
    return sorted(mutants, key=lambda each: (each.file, each.operator, each.occurrence))


def run_checks(copy: Path, files: Sequence[str], learner: str = "") -> str:
    """passed, failed, hung, or broken if it could not even be imported."""
    command = [sys.executable, "-m", "pytest", "-xq", "--tb=line", "--hypothesis-profile", "unshrunk"]
    command += ["-k", "paper" + f" and {learner}" * bool(learner), *(f"checks/{file}" for file in files)]
    try:
        status = subprocess.run(
            command,
            cwd=copy,
            env=os.environ | {"PYTHONPATH": str(copy)},
            capture_output=True,
            timeout=LONGEST_RUN,
        ).returncode
    except subprocess.TimeoutExpired:
        return "hung"
    return {0: "passed", 5: "passed", 2: "broken", 4: "broken"}.get(status, "failed")  # 5: none was selected


def outcome(mutant: Mutant | None, separately: bool) -> tuple[str, str]:
    """Of all the paper's checks; and of those on regret alone, if `separately` or the others pass."""
    with tempfile.TemporaryDirectory() as name:
        copy = Path(name)
        shutil.copy(ROOT / "pyproject.toml", copy)
        for package in ("theory", "impl", "checks", "bench"):
            stale = shutil.ignore_patterns("*.nb[ic]") if package == "impl" else None
            shutil.copytree(ROOT / package, copy / package, ignore=stale)
        if mutant is not None:
            (copy / mutant.file).write_text(mutant.source(), "utf-8")
        learner = WHOLE_FILES.get(mutant.file, "") if mutant else ""
        others = sorted({path.name for path in copy.glob("checks/test_*.py")} - set(BY_REGRET))
        likeliest = next(
            (file for folder, file in FIRST.items() if mutant and mutant.file.startswith(folder)), ""
        )
        first = run_checks(copy, sorted(others, key=lambda file: file != likeliest))
        if first == "broken" or (first != "passed" and not separately):
            return first, first if first == "broken" else "not run"
        by_regret = run_checks(copy, BY_REGRET, learner)
        return by_regret if first == "passed" else first, by_regret


def summary(outcomes: Sequence[tuple[str, str]], by_regret_alone: int) -> str:
    whole = Counter(each for each, _ in outcomes)
    killed = len(outcomes) - whole["passed"]
    lines = [
        f"{killed} of {len(outcomes)} mutants were killed: {whole['failed']} failed a "
        f"check, {whole['broken']} could not be imported, and {whole['hung']} hung. Some of the "
        f"{whole['passed']} survivors may not change behaviour, so read them."
    ]
    if alone := [by_regret for _, by_regret in outcomes[:by_regret_alone]]:
        lines.append(
            f"Of the first {len(alone)}, the regret checks alone killed "
            f"{len(alone) - alone.count('passed')}; {alone.count('broken')} of those could not be imported."
        )
    return "\n".join(lines)


def _run(options: argparse.Namespace) -> int:
    if not (ROOT / "pyproject.toml").exists():
        raise InputError("mutants are made in a clone of the project, and this is an installed copy")
    try:
        population = all_mutants()
    except ModuleNotFoundError as error:
        raise InputError(f'{error.name} is missing: pip install -e ".[mutation]"') from None
    if not (
        1 <= options.mutants <= len(population)
        and options.jobs >= 1
        and min(options.seed, options.alone) >= 0
    ):
        raise InputError(f"give 1 to {len(population):,} --mutants, at least one job, and nothing negative")
    chosen = np.random.default_rng(options.seed).choice(len(population), options.mutants, replace=False)
    mutants, outcomes = [population[each] for each in chosen], []
    print(f"{len(mutants)} of {len(population):,} mutants, with seed {options.seed}", flush=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        results = pool.map(outcome, [None, *mutants], [n <= options.alone for n in range(len(mutants) + 1)])
        if (unchanged := next(results)) != ("passed", "passed"):
            pool.shutdown(cancel_futures=True)
            raise InputError(f"with no mutant, `pytest checks -k paper` has {unchanged[0]}: mend that first")
        for number, (mutant, (whole, by_regret)) in enumerate(zip(mutants, results, strict=True), 1):
            outcomes.append((whole, by_regret))
            verdict = "SURVIVED" if whole == "passed" else f"killed ({whole}; regret checks: {by_regret})"
            print(f"{number}. {verdict} {mutant}", flush=True)
    print(summary(outcomes, options.alone))
    return Status.OK


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m checks.power.mutation", description=__doc__)
    parser.add_argument("--mutants", type=int, default=100, metavar="N", help="how many to draw (100)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the draw (0)")
    parser.add_argument("--jobs", type=int, default=usable_cores(), metavar="N", help="(one a core)")
    parser.add_argument(
        "--alone", type=int, default=100, metavar="N", help="how many also meet the regret checks alone (100)"
    )
    options = parser.parse_args(arguments)
    return exit_status(lambda: _run(options))


if __name__ == "__main__":
    raise SystemExit(main())
