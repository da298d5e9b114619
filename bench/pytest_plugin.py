"""Adds `--benchmark` to pytest. Of our tests, with it only the benchmarks run, and without it they never do.

It leaves every other test alone, and yields an option's name to a conftest that has taken it.
"""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest

SESSION = pytest.StashKey[Any]()
CRASHED = pytest.StashKey[bool]()
BENCH = Path(__file__).resolve().parent
OPTIONS: dict[str, dict[str, Any]] = {
    "benchmark": {"action": "store_true", "help": "time the learners and environments, and gate them"},
    "save-baseline": {"action": "store_true", "help": "with --benchmark: save this run as the baseline"},
    "baseline": {"type": Path, "metavar": "FILE", "help": "default: .benchmarks/baseline.json"},
    "gate-threshold": {"type": float, "default": 0.3, "metavar": "SHARE", "help": "slowdown allowed (0.3)"},
}


def add_options(parser: pytest.Parser) -> None:
    """Each is `--regretcheck-NAME`, and also `--NAME` if that is free."""
    for name, attributes in OPTIONS.items():
        if not _taken(parser, own := f"--regretcheck-{name}"):
            flags = [own] if _taken(parser, f"--{name}") else [f"--{name}", own]
            dest = own[2:].replace("-", "_")
            parser.getgroup("regretcheck").addoption(*flags, dest=dest, **attributes)


def _taken(parser: pytest.Parser, flag: str) -> bool:
    try:
        return flag not in parser.parse_known_and_unknown_args([flag])[1]
    except pytest.UsageError:  # it wants a value
        return True


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    # From a conftest's `pytest_plugins`, this module comes too late for the hook below.
    if any(name.endswith("conftest.py") for name, _ in pluginmanager.list_name_plugin()):
        add_options(parser)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser) -> Generator[None]:
    try:
        yield
    finally:
        add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    if config.option.regretcheck_benchmark:
        if status := _status_of(lambda: _start(config)):
            pytest.exit("nothing was timed", returncode=status)
    elif config.option.regretcheck_save_baseline:
        pytest.exit("--save-baseline needs --benchmark", returncode=2)


def _status_of(step: Callable[[], None]) -> int:
    from theory.errors import exit_status

    def command() -> int:
        step()
        return 0

    return exit_status(command)


def _start(config: pytest.Config) -> None:
    from bench.gate.session import Session
    from theory import InputError

    saving, given = config.option.regretcheck_save_baseline, config.option.regretcheck_baseline
    threshold = config.option.regretcheck_gate_threshold
    if (obstacle := _obstacle_to_timing(config)) and not config.option.collectonly:
        raise InputError(f"--benchmark can time nothing with {obstacle}")
    # With no configuration file, pytest guesses its root from the arguments, the baseline's path among them.
    root = config.rootpath if config.inipath else config.invocation_params.dir
    path = given or root / ".benchmarks" / "baseline.json"
    if given and not saving and not path.exists():
        raise InputError(f"there is no baseline {path}")
    if not threshold > 0:
        raise InputError("--gate-threshold must be positive")
    config.stash[SESSION] = Session(root, path, saving, threshold)


def _obstacle_to_timing(config: pytest.Config) -> str | None:
    """Under these, pytest-benchmark would skip the benchmarks or run them untimed."""
    option = vars(config.option)
    if "benchmark_disable" not in option:
        return "pytest-benchmark's plugin turned off"
    if option.get("dist", "no") != "no":
        return "xdist, whose workers would slow each other; add -n 0"
    if option["benchmark_disable"] and not option["benchmark_enable"]:
        return "--benchmark-disable; leave it out, or add --benchmark-enable"
    if option["benchmark_skip"] and not option["benchmark_only"]:
        return "--benchmark-skip; leave it out"
    return None


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """The tests import packages that a plain install lacks, so timing must not even collect them."""
    untimed = BENCH.with_name("tests") in collection_path.resolve().parents
    return True if untimed and config.option.regretcheck_benchmark else None


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    untimed = [BENCH.with_name("checks"), BENCH.with_name("tests")]
    unwanted = set(untimed if config.option.regretcheck_benchmark else [BENCH])
    files = {path for path in {item.path for item in items} if unwanted & set(path.resolve().parents)}
    if files:
        config.hook.pytest_deselected(items=[item for item in items if item.path in files])
        items[:] = [item for item in items if item.path not in files]


def pytest_exception_interact(node: pytest.Item | pytest.Collector, call: pytest.CallInfo[Any]) -> None:
    """A gate fails by an assertion. Anything else in our benchmarks is a crash, and does not mean slower."""
    ours = SESSION in node.config.stash and BENCH in node.path.resolve().parents
    if ours and call.excinfo and not call.excinfo.errisinstance((AssertionError, pytest.fail.Exception)):
        node.config.stash[CRASHED] = True


def pytest_sessionfinish(session: pytest.Session) -> None:
    if SESSION in (stash := session.config.stash):
        from theory.errors import Status

        status = _status_of(stash[SESSION].finish)
        crashed = CRASHED in stash or session.exitstatus == pytest.ExitCode.INTERNAL_ERROR
        session.exitstatus = int(Status.CRASHED) if crashed else status or session.exitstatus


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    if (session := config.stash.get(SESSION, None)) is None:
        return
    terminalreporter.section("nanoseconds a round")
    for line in [session.table(), *session.lines]:
        terminalreporter.write_line(line)
    warnings = [session.warning()]
    if config.getoption("benchmark_only", False):
        warnings.append("--benchmark-only skips the gates on memory, growth, rivals and the checker")
    for warning in filter(None, warnings):
        terminalreporter.write_line(f"WARNING: {warning}", yellow=True)
