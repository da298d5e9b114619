"""The parts of a mixer's state, as JSON can hold them and back."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from impl.arrays import Floats
from impl.forecast_loss import LARGEST
from impl.mixing.pending import Round
from theory import InputError

MARKS = ("repeat", "overtaken", "recent", "answered")  # of a pending round; version 1 has none


def storable(name: Hashable) -> Any:
    if isinstance(name, str | Integral):
        return name if isinstance(name, str) else int(name)
    raise InputError(f"to be saved, a name or a key must be a string or a whole number, not {name!r:.60}")


def count(value: Any, least: int = 0) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{value!r:.60} stands where a count belongs")
    return int(value)


def floats(values: Iterable[Any]) -> Floats:
    values = list(values)
    if odd := [value for value in values if isinstance(value, bool) or not isinstance(value, Real)]:
        raise InputError(f"{odd[0]!r:.60} stands where a number belongs")
    return np.array(values, np.float64)


def round_to_dict(waiting: Round) -> dict[str, Any]:
    key, names, values, _, weights = waiting.forecast
    return {
        "key": None if key is None else storable(key),
        "experts": list(map(storable, names)),
        "forecasts": list(values),
        "weights": weights.tolist(),
        "asks": waiting.asks,
        "marks": [mark for mark in MARKS if getattr(waiting, mark)],
    }


def round_from_dict(saved: Mapping[str, Any]) -> Round:
    key = None if saved["key"] is None else storable(saved["key"])
    names = tuple(map(storable, saved["experts"]))
    forecasts, weights = floats(saved["forecasts"]), floats(saved["weights"])
    # Compiled code checks no bounds.
    if not len(set(names)) == len(names) == len(forecasts) or not (abs(forecasts) <= LARGEST).all():
        raise InputError("a pending round's forecasts do not fit its experts")
    if (
        len(weights) != len(names)
        or not ((weights >= 0) & (weights < 2)).all()
        or abs(weights.sum() - 1) > 1e-6
    ):
        raise InputError("a pending forecast's weights do not fit it")
    marks = dict.fromkeys(MARKS, False) | dict.fromkeys(saved.get("marks", []), True)
    forecast = key, names, forecasts.tolist(), forecasts, weights
    return Round(forecast, count(saved.get("asks", 1), least=1), **marks)
