"""What `pytest checks -k paper` selects."""

import pytest

from theory import Bound

paper = pytest.mark.paper


def marks_of(bound: Bound) -> list[pytest.MarkDecorator]:
    return [paper] if bound.from_the_paper else []
