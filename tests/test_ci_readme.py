"""The step of CI that runs the README's commands. Nothing is installed here."""

import runpy
import sys
from types import SimpleNamespace

import pytest


@pytest.fixture
def step(root):
    return SimpleNamespace(**runpy.run_path(str(root / ".ci" / "readme.py")))


@pytest.fixture
def texts(root):
    return [(root / name).read_text("utf-8") for name in ("README.md", ".ci/run")]


def test_every_command_in_the_readme_is_found(step, texts):
    commands = step.read(texts[0] + "\n```sh\npython -m bench peers\n```\n", texts[1])
    assert commands.install.endswith("pip install -e .") and commands.after_install.endswith("pytest checks")
    assert {"pytest --benchmark --save-baseline", "python -m bench peers"} < set(commands.others)
    assert any(name in line for name in commands.files for line in commands.others)


def test_an_install_that_ci_does_not_try_fails(step, texts):
    with pytest.raises(SystemExit, match="does not run it"):
        step.read(texts[0] + "\n```sh\npip install torch && pytest\n```\n", texts[1])
    with pytest.raises(SystemExit, match="and has 0"):
        step.read("", texts[1])


@pytest.mark.parametrize(
    "line",
    ["exit 1", "true  # exits with 1", f"{sys.executable} -c 'import absent'  # exits with 1"],
    ids=range(3),
)
def test_a_command_fails_unless_it_ends_as_the_readme_says(step, tmp_path, line):
    step.run("exit 1  # exits with 1", tmp_path)
    with pytest.raises(SystemExit, match="FAILED"):
        step.run(line, tmp_path)
