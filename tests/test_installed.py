"""Our pytest plugins among a user's own tests, and what an installed copy promises. See also .ci/smoke.py."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
import zipfile

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.version import Version

from checks import cli

CONFTEST = """
    import pytest

    def pytest_addoption(parser):
        parser.addoption("--benchmark", action="store_true")
        parser.addoption("--baseline")

    def pytest_configure(config):
        assert not any(line.startswith("timed") for line in config.getini("markers"))
        config.addinivalue_line("markers", "timed: mine")
"""
UNTOUCHED = """
    import pytest

    @pytest.mark.timed
    def test_my_options(pytestconfig):
        assert (pytestconfig.option.benchmark, pytestconfig.option.baseline) == (True, "mine")

    @pytest.mark.parametrize("name", ["gate", "rng", "effort", "pool", "summary_rows"])
    def test_my_fixtures_names_are_free(name, request):
        with pytest.raises(pytest.FixtureLookupError):
            request.getfixturevalue(name)
"""
MY_OPTIONS = ("--benchmark", "--baseline", "mine", "--strict-markers")


@pytest.fixture
def project(root):
    return tomllib.loads((root / "pyproject.toml").read_text("utf-8"))


@pytest.fixture
def installed_pytest(root, project, tmp_path, tmp_path_factory):
    """Runs pytest in the test's folder, with these sources laid out as pip would."""
    site, packages = tmp_path_factory.mktemp("site"), project["tool"]["mypy"]["packages"]
    ((name, module),) = project["project"]["entry-points"]["pytest11"].items()
    for source in (*packages, f"{module}.py"):
        (site / source).symlink_to(root / source)
    (info := site / "regretcheck-0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: regretcheck\nVersion: 0\n")
    (info / "entry_points.txt").write_text(f"[pytest11]\n{name} = {module}\n")
    (info / "RECORD").write_text("".join(f"{package}/__init__.py,,\n" for package in packages))

    def printed(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *arguments]
        variables = os.environ | {"PYTHONPATH": str(site)}
        finished = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout + finished.stderr

    return printed


def test_a_project_with_packages_of_our_names_notices_nothing(installed_pytest, write, tmp_path):
    write("conftest.py", CONFTEST)
    write("bench.py", "def half(x):\n    assert x")
    write("checks/__init__.py", "")
    write("checks/test_mine.py", UNTOUCHED)
    write(
        "checks/test_imports.py",
        """
        import sys
        import bench

        def test_nothing_is_imported_or_rewritten(pytestconfig):
            assert pytestconfig.pluginmanager.has_plugin("regretcheck")
            assert not {"theory", "impl", "numpy", "hypothesis"} & set(sys.modules)
            assert "@pytest_ar" not in vars(bench)
        """,
    )
    installed_pytest("--collect-only", "-p", "no:regretcheck")  # other plugins do leave files
    before = set(tmp_path.iterdir())
    printed = installed_pytest("--pyargs", "checks", "bench", *MY_OPTIONS)
    assert re.fullmatch(r"\.+ +\[100%\]\n7 passed in .*\n", printed)
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    "ours",
    [
        "checks.test_lemmas --hypothesis-profile deep -k 'test_my or lemma_4_4_laws'",
        "bench -p bench.pytest_plugin --regretcheck-benchmark -k 'test_my or test_peak_memory[hedge]'",
    ],
    ids=["checks", "bench"],
)
def test_their_tests_and_ours_in_one_session(installed_pytest, write, ours):
    write("conftest.py", CONFTEST)
    write("test_mine.py", UNTOUCHED)
    write(
        "test_settings.py",
        """
        from hypothesis import settings

        def test_my_settings():
            default = settings.get_profile("default"), settings.get_profile("ci")
            assert settings().show_changed() in [each.show_changed() for each in default]
        """,
    )
    printed = installed_pytest(
        "--pyargs", *shlex.split(ours), "test_mine.py", "test_settings.py", *MY_OPTIONS
    )
    assert "8 passed" in printed and "warning" not in printed


@pytest.mark.parametrize(("flags", "timed"), [([], False), (["--benchmark"], True)])
def test_only_the_benchmark_flag_times_anything(root, command, flags, timed):
    files = [root / name for name in ("bench", "checks/test_lemmas.py", "tests/test_installed.py")]
    listing = command(pytest.main, "--collect-only", "-q", *files, *flags).out
    found = [name in listing for name in ("test_time[hedge/K=100]", "test_lemma_4_4", "test_their_tests")]
    assert found == [timed, not timed, not timed]


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        ("--benchmark-disable", 2, "can time nothing with --benchmark-disable"),
        ("--benchmark-skip", 2, "can time nothing with --benchmark-skip"),
        ("-p no:benchmark", 2, "plugin turned off"),
        ("-n 2", 2, "add -n 0"),
        ("--benchmark-only", 0, "WARNING: --benchmark-only skips the gates on memory"),
        ("--benchmark-disable --benchmark-enable -n 0", 0, "nanoseconds a round"),
    ],
)
def test_benchmarks_that_are_not_timed_never_pass_in_silence(command, write, flags, status, message):
    mine = write("test_with_a_benchmark.py", "def test_it(benchmark): benchmark.pedantic(int)")
    arguments = ["-p", "bench.pytest_plugin", "--import-mode=importlib", "--benchmark", *flags.split(), mine]
    finished = command(pytest.main, *arguments)
    assert finished.status == status and message in finished.out + finished.err


def test_a_seed_fixes_the_cases_whatever_local_modules_are_imported(python, write):
    write("unrelated.py", f"NUMBERS = {[*range(0, 1001, 3), *(n / 97 for n in range(97))]}")
    printed = python("""
        from checks.cases.domain import Domain
        from checks.cases.strategies import cases, reals, st, wholes
        from checks.suite.profile import Profile

        def drawn(strategy, seed=0):
            found = []
            @Profile(seed=seed).for_all(strategy, examples=40)
            def keep(value):
                found.append(value)
            return found

        strategies = cases(Domain(), 1, 1000), st.tuples(reals(0, 1), wholes(1, 400)), st.floats(0, 1)
        before = list(map(drawn, strategies))
        import unrelated
        print(*(drawn(each) == first for each, first in zip(strategies, before)))
        print(drawn(strategies[0], seed=1) == before[0])
    """)
    assert printed.split() == ["True", "True", "False", "False"]  # hypothesis's own floats do change


def test_the_floors_are_the_versions_that_are_tested(root, project):
    extras = project["project"]["optional-dependencies"]
    declared = project["build-system"]["requires"] + project["project"]["dependencies"]
    declared += [line for extra in extras.keys() - {"test", "lint"} for line in extras[extra]]

    def versions(lines):
        requirements = map(Requirement, lines)
        return {(each.name, *(Version(limit.version) for limit in each.specifier)) for each in requirements}

    assert versions(declared) == versions((root / ".ci" / "floors.txt").read_text().split())


@pytest.fixture
def files(root):
    page = (root / "docs" / "library.md").read_text("utf-8")
    return dict(re.findall(r"^```\w+\n# (\S+)\n(.*?)^```", page, re.M | re.S))


@pytest.mark.parametrize("source", ["mine.py", "mine/__init__.py"])
def test_the_ci_job_installs_a_project_with_a_flat_layout(files, write, tmp_path, tmp_path_factory, source):
    *_, install, _, _ = yaml.safe_load(files["regret.yml"])["jobs"]["regret"]["steps"]
    program, verb, here, wheels = install["run"].split()
    write("pyproject.toml", '[project]\nname = "mine"\nversion = "1"')
    write(source, files["mine.py"])
    wheel, info = tmp_path / wheels.replace("*", "0-py3-none-any"), "regretcheck-0.dist-info"
    wheel.parent.mkdir()
    with zipfile.ZipFile(wheel, "w") as archive:  # an empty stand-in, since only its folder matters
        archive.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: regretcheck\nVersion: 0")
        archive.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        archive.writestr(f"{info}/RECORD", "")
    site = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", program, verb, *offline, "--target", site, here, wheel]
    finished = subprocess.run(pip, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert (site / source).is_file() and (site / info).is_dir()


@pytest.mark.parametrize(("update", "status"), [("+= losses", 0), ("+= losses**2", 1)])
def test_the_ci_job_passes_a_good_learner_and_keeps_a_counterexample(files, command, write, update, status):
    assert len(files["regret.yml"].splitlines()) == 10
    *_, check, upload = yaml.safe_load(files["regret.yml"])["jobs"]["regret"]["steps"]
    learner = write("mine.py", files["mine.py"].replace("+= losses", update))
    program, arguments = check["run"].split(" checks ")
    assert (program, command(cli.main, *arguments.split()).status) == ("python -m", status)
    kept = list((learner.parent / upload["with"]["path"]).glob("*.json"))
    assert (upload["if"], bool(kept)) == ("failure()", bool(status))
