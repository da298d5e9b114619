"""The profiles of `pytest checks`, its progress, and its closing table."""

import secrets
import time
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import hypothesis
import pytest

from checks.suite.profile import EXAMPLES, Profile
from theory.plumbing.text_tables import text_table

PROFILES = {"seeded": Profile(), "deep": Profile(effort=20), "unshrunk": Profile(shrink=False)}
DATABASE, SAVE_TO = Path(".hypothesis", "regretcheck"), Path("counterexamples")
ROW = "regretcheck_row"  # a test's property, since properties come back from xdist's workers
HEADER = [
    "claim",
    "learner",
    "constants",
    "informative",
    "switching",
    "drifting",
    "noisy",
    "worst drawn",
    "worst regret/bound",
    "record",
]
PROGRESS_SECONDS = 15


class Progress:
    """A line now and then, since pytest's own share of the tests comes only at the end of a file."""

    def __init__(self, config: pytest.Config) -> None:
        self.config, self.total, self.started = config, 0, 0
        self._start = self._shown = time.monotonic()

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        ours = Path(__file__).parent
        self.total = len(session.items) if all(each.path.parent == ours for each in session.items) else 0

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.started, now = self.started + 1, time.monotonic()
        reporter = self.config.pluginmanager.get_plugin("terminalreporter")
        if self.total and reporter and now > self._shown + PROGRESS_SECONDS:
            self._shown, name = now, nodeid.partition("::")[2]
            reporter.ensure_newline()
            reporter.write(f"{now - self._start:.0f} s: check {self.started} of {self.total}, {name}")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    """hypothesis loads the profile that is named, for all tests. So ours is a copy of what is in force."""
    config.addinivalue_line("markers", "paper: about Wei, Hong and Lu (NIPS 2016)")
    if config.get_verbosity() == 0:
        config.pluginmanager.register(Progress(config))
    if (name := config.getoption("hypothesis_profile", None)) in PROFILES:
        try:
            hypothesis.settings.get_profile(name)
        except hypothesis.errors.InvalidArgument:
            hypothesis.settings.register_profile(name, hypothesis.settings())


def chosen_profile(config: pytest.Config) -> Profile:
    name = config.getoption("hypothesis_profile", None) or "seeded"
    if name in PROFILES:
        profile, seeded = PROFILES[name], name != "deep"
    else:
        theirs = hypothesis.settings.get_profile(name)
        profile, seeded = Profile(max(1, theirs.max_examples // EXAMPLES)), theirs.derandomize
    profile = replace(profile, save_to=SAVE_TO)
    if (seed := config.getoption("hypothesis_seed", None)) is not None:
        return replace(profile, seed=int(seed) if seed.isdecimal() else zlib.crc32(seed.encode()))
    return profile if seeded else replace(profile, seed=secrets.randbits(32), database=DATABASE)


def pytest_terminal_summary(terminalreporter: Any) -> None:
    reports = [
        report for outcome in ("passed", "skipped") for report in terminalreporter.stats.get(outcome, [])
    ]
    rows = [row for report in reports for name, row in getattr(report, "user_properties", []) if name == ROW]
    if rows:
        terminalreporter.section("regret")
        terminalreporter.write_line(text_table(HEADER, sorted(map(list, rows), key=lambda row: row[1])))
