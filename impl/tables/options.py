"""What a user can say about a table. Each field is also a flag of `replay`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from impl.forecast_loss import LOSSES
from theory import InputError

MISSING_RULES = ("refuse", "sit-out", "drop")
_SEVERAL = ("experts", "ignore", "where", "round", "expert", "batch", "series", "na", "not_na")
_DURATION = re.compile(r"([1-9]\d{0,5}(us|ms|s|m|h|d|w|mo|q|y))+")


def several(given: Any) -> tuple[str, ...]:
    """One value stands for a list of one, so that a name is never taken letter by letter."""
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(str, given))
    return () if given is None else (str(given),)


@dataclass(frozen=True)
class TableOptions:
    # The file
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    encoding: str | None = None
    # Its rows and columns
    experts: Sequence[str] = ()
    ignore: Sequence[str] = ()
    where: Sequence[str] = ()  # COLUMN=VALUE
    round: Sequence[str] = ()  # these three name the columns of a long table
    expert: Sequence[str] = ()
    value: str | None = None
    date_format: str | None = None
    missing: str | None = None  # see `missing_rule`
    # What its numbers mean
    rewards: bool = False
    outcome: str | None = None  # a column
    outcomes: Any = None  # a second table
    loss: str | None = None
    quantile: float | None = None
    gradient: bool | None = None  # by default, unless a scale is given
    scale: str | None = None
    prices: bool = False
    # When outcomes are known
    delay: int | None = None
    batch: Sequence[str] = ()
    series: Sequence[str] = ()
    batch_every: str | None = None  # a duration of polars, such as 1d
    # A workbook
    sheet: str | None = None
    # Codes for missing
    na: Sequence[str] = ()
    not_na: Sequence[str] = ()  # numbers that only look like one

    def __post_init__(self) -> None:
        for name in _SEVERAL:
            object.__setattr__(self, name, several(getattr(self, name)))
        conflicts = {
            "a long table needs all of --round, --expert and --value": (
                self.long != bool(self.round and self.expert and self.value is not None)
            ),
            "--loss, --quantile and --gradient are for forecasts: give --outcome or --outcomes": (
                not self.forecasts and (self.loss or self.gradient or self.quantile is not None)
            ),
            "forecasts are scored by a loss, so leave out --rewards": self.forecasts and self.rewards,
            "prices are not forecasts: leave out --prices, or the outcome": self.forecasts and self.prices,
            "--delay is a number of rows, from 0": self.delay is not None
            and not (isinstance(self.delay, Integral) and self.delay >= 0),
            "--batch-every is a duration, such as 1d, 6h, 15m, 1w or 1mo": self.batch_every is not None
            and not (isinstance(self.batch_every, str) and _DURATION.fullmatch(self.batch_every)),
            "--series and --batch need a column each": self.series and self.series == self.batch,
            "--loss pinball and --quantile go together": (self.loss == "pinball")
            != (self.quantile is not None),
            "--quantile must lie between 0 and 1": self.quantile is not None and not 0 < self.quantile < 1,
            f"--loss is one of {', '.join(LOSSES)}": self.loss not in (None, *LOSSES),
            f"--missing is one of {', '.join(MISSING_RULES)}": self.missing not in (None, *MISSING_RULES),
            "--decimal is '.' or ','": self.decimal not in (None, ".", ","),
            "--separator is one character": self.separator is not None and len(self.separator.encode()) != 1,
            "--where takes COLUMN=VALUE": any("=" not in condition for condition in self.where),
        }
        for message, broken in conflicts.items():
            if broken:
                raise InputError(message)

    @property
    def long(self) -> bool:
        return bool(self.round or self.expert or self.value is not None)

    @property
    def conditions(self) -> list[tuple[str, str]]:
        """Each --where, as a column and a value."""
        parts = (condition.partition("=") for condition in self.where)
        return [(name.strip(), wanted.strip()) for name, _, wanted in parts]

    @property
    def missing_rule(self) -> str:
        """Whoever names a code for missing knows of the gaps."""
        return self.missing or ("sit-out" if self.na else "refuse")

    @property
    def arrivals_given(self) -> bool:
        """The user has said when outcomes are known."""
        return self.delay is not None or self.batch_every is not None or bool(self.batch)

    @property
    def timed(self) -> bool:
        """The user has said when outcomes are known, or to whom."""
        return self.arrivals_given or bool(self.series)

    @property
    def aims_at_the_mix(self) -> bool:
        return self.forecasts and (self.scale is None if self.gradient is None else self.gradient)

    @property
    def forecasts(self) -> bool:
        return self.outcome is not None or self.outcomes is not None
