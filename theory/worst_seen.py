"""The largest regret/bound that a long search has found for each built-in learner under its own theorem."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from theory.bound import Bound

FILE = Path(__file__).with_suffix(".json")


@dataclass(frozen=True)
class WorstSeen:
    ratio: float
    command: str  # the search that found it
    where: str  # the case, in words
    small_case: Mapping[str, Any]  # the worst of those that are short to write and quick to run


def key_of(bound: Bound, form: str = "expected", setting: str = "arms") -> str:
    return f"{bound.id}:{form}" + f" on the {setting}" * (setting != "arms")


@cache
def records() -> dict[str, WorstSeen]:
    return {key: WorstSeen(**saved) for key, saved in json.loads(FILE.read_bytes()).items()}


def worst_seen(bound: Bound, form: str = "expected", setting: str = "arms") -> WorstSeen | None:
    return None if bound.own else records().get(key_of(bound, form, setting))
