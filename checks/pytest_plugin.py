"""The profiles of `pytest checks`, and its closing table."""

import secrets
import zlib
from typing import Any

import hypothesis
import pytest

from checks.suite.profile import EXAMPLES, Profile
from theory.plumbing.text_tables import text_table

EFFORTS = {"seeded": 1, "deep": 20}
ROW = "regretcheck_row"  # a test's property, since properties come back from xdist's workers
HEADER = [
    "claim",
    "learner",
    "constants",
    "informative",
    "switching",
    "drifting",
    "noisy",
    "worst regret/bound",
]


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """hypothesis loads the profile that is named, for all tests. So ours is a copy of what is in force."""
    config.addinivalue_line("markers", "paper: about Wei, Hong and Lu (NIPS 2016)")
    if (name := config.getoption("hypothesis_profile", None)) in EFFORTS:
        try:
            hypothesis.settings.get_profile(name)
        except hypothesis.errors.InvalidArgument:
            hypothesis.settings.register_profile(name, hypothesis.settings())


def chosen_profile(config: pytest.Config) -> Profile:
    name = config.getoption("hypothesis_profile", None) or "seeded"
    if name in EFFORTS:
        effort, seeded = EFFORTS[name], name == "seeded"
    else:
        theirs = hypothesis.settings.get_profile(name)
        effort, seeded = max(1, theirs.max_examples // EXAMPLES), theirs.derandomize
    if (seed := config.getoption("hypothesis_seed", None)) is not None:
        return Profile(effort, int(seed) if seed.isdecimal() else zlib.crc32(seed.encode()))
    return Profile(effort, 0 if seeded else secrets.randbits(32))


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = [
        report for outcome in ("passed", "skipped") for report in terminalreporter.stats.get(outcome, [])
    ]
    rows = [row for report in reports for name, row in getattr(report, "user_properties", []) if name == ROW]
    if rows:
        terminalreporter.section("regret")
        terminalreporter.write_line(text_table(HEADER, sorted(map(list, rows), key=lambda row: row[1])))
