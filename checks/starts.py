"""What a user gives the search to start from."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from checks.cases.domain import Domain
from checks.cases.tables import case_of_environment, case_of_rows, case_of_table
from impl import Environment
from impl.cases import Case
from impl.cases.saved import load_case
from theory import InputError
from theory.problem import SET_NAMES


def starting_cases(start: Any, domain: Domain) -> list[Case]:
    """From a file, a table, an environment or a case, or from a list of those."""
    several = isinstance(start, list | tuple) and not (start and _is_row(start[0]))
    cases = []
    for each in start if several else [] if start is None else [start]:
        name = each if isinstance(each, str | PathLike) else f"this {type(each).__name__}"
        try:
            cases.append(_case(each, domain))
        except InputError as error:
            raise InputError(f"cannot start from {name}: {_without_flags(str(error))}") from None
        if reason := domain.excludes(cases[-1]):
            raise InputError(f"cannot start from {name}: {reason}")
    return cases


def _without_flags(message: str) -> str:
    """The table reader's advice is about the flags of `bench replay`."""
    advice = ": put a row of names above the losses" * ("--header" in message)
    return re.split(r"[.;:] [^.;:]*--", message)[0] + advice


def _is_row(first: Any) -> bool:
    return isinstance(first, list | tuple | np.ndarray) and len(first) > 0 and np.isscalar(first[0])


def _case(start: Any, domain: Domain) -> Case:
    if isinstance(start, Case):
        return start
    if isinstance(start, Environment):
        return case_of_environment(start)
    if not isinstance(start, str | PathLike):
        return case_of_rows(start, domain.setting, domain.curvature)
    if Path(start).suffix.lower() == ".json":
        return load_case(Path(start))
    # Here, since polars is slow to import.
    from impl.tables.loss_table import read_table
    from impl.tables.options import TableOptions

    if domain.setting not in SET_NAMES:
        return case_of_table(read_table(Path(start), TableOptions()).losses)
    levels = read_table(Path(start), TableOptions(scale="-1:1")).losses
    return case_of_rows(2 * levels - 1, domain.setting, domain.curvature)
