"""pytest may show an installed conftest's fixtures to every test, hence their prefix."""

import re
from collections.abc import Callable, Iterator

import pytest

from checks import pytest_plugin
from checks.runner.pool import Pool
from checks.suite.profile import Profile


def pytest_configure(config: pytest.Config) -> None:
    if not config.pluginmanager.is_registered(pytest_plugin):
        config.pluginmanager.register(pytest_plugin, pytest_plugin.__name__)


@pytest.fixture
def regretcheck_profile(request: pytest.FixtureRequest) -> Profile:
    profile = pytest_plugin.chosen_profile(request.config).part(re.sub(r"\W", "-", request.node.name))
    but = ", but for hypothesis's own draws, which its database keeps" * bool(profile.database)
    print(f"drawn with --hypothesis-seed {profile.seed}{but}")  # shown if the test fails
    return profile


@pytest.fixture
def regretcheck_row(request: pytest.FixtureRequest) -> Callable[..., None]:
    """Adds a row to the closing table."""
    return lambda *cells: request.node.user_properties.append((pytest_plugin.ROW, list(map(str, cells))))


@pytest.fixture(scope="module")
def regretcheck_pool() -> Iterator[Pool]:
    with Pool(2) as pool:
        yield pool
