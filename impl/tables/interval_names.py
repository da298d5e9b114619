"""What a column's name says of an interval or a quantile."""

import re
from dataclasses import dataclass, replace

_SURE = {-1: "lower lwr lb lcl lci lpi lowerbound", 1: "upper upr ub ucl uci upi upperbound"}
_UNSURE = {-1: "lo low min l inf bottom", 1: "hi high up max u h sup top"}
_SIDES = {word: side for words in (_SURE, _UNSURE) for side in words for word in words[side].split()}
_SURE_WORDS = {word for words in _SURE.values() for word in words.split()}
_INTERVAL_WORDS = {"ci", "pi", "conf", "int", "interval", "bound", "limit", "band", "obs"}
_QUANTILE_WORDS = {"q", "ql", "p", "quantile", "percentile", "pct", "%"}
_POINT_WORDS = {"mean", "median", "point", "forecast", "fit", "pred", "prediction", "yhat", "mid", "estimate"}
_WORD = re.compile(r"\d+(?:\.\d+)?|%|[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![^\W\d_A-Z])")

Words = tuple[str, ...]


@dataclass(frozen=True)
class End:
    model: Words
    side: int  # −1 below the median, 1 above, and 0 at it
    level: float | None  # the quantile, if the name tells
    sure: bool  # no forecaster would have such a name


def words_of(name: str) -> Words:
    return tuple(word.lower() for word in _WORD.findall(name))


def read_name(name: Words) -> End | None:
    sides = [i for i, word in enumerate(name) if word in _SIDES]
    return _side(name, sides[-1]) if sides else _quantile(name)


def _side(name: Words, i: int) -> End:
    """As in ets_lower, Hi 80 or ets_ci95_low."""
    side, number = _SIDES[name[i]], _coverage(name, i)
    level = None if number is None else (1 + side * _share(name[number])) / 2
    sure = name[i] in _SURE_WORDS or bool(_INTERVAL_WORDS & set(name))
    sure |= level is not None and name[i] in ("lo", "hi")
    return End(
        model_of(tuple(word for j, word in enumerate(name) if j not in (i, number))), side, level, sure
    )


def _coverage(name: Words, side: int) -> int | None:
    """Where it stands. The numbers in m10_lower and lower_1 are the models' own."""
    for j, word in enumerate(name):
        beside = {*name[max(0, j - 1) : j], *name[j + 1 : j + 2]}
        if _share(word) and len(word) > 1 and (j == side + 1 or beside & {"%", *_INTERVAL_WORDS}):
            return j
    return None


def _quantile(name: Words) -> End | None:
    """As in ets_q10, P90, 2.5% or ets-0.9."""
    for j in reversed(range(len(name))):
        marks = [i for i in (j - 1, j + 1) if 0 <= i < len(name) and name[i] in _QUANTILE_WORDS]
        if (level := _share(name[j])) and (marks or (j == len(name) - 1 and name[j].startswith("0."))):
            rest = tuple(word for i, word in enumerate(name) if i != j and i not in marks)
            return End(model_of(rest), (level > 0.5) - (level < 0.5), level, False)
    return None


def model_of(name: Words) -> Words:
    return tuple(word for word in name if word not in {"%", *_INTERVAL_WORDS, *_POINT_WORDS})


def _share(number: str) -> float:
    """Of 0.9, 90 or 975; or 0 if it is none."""
    value = float(number) if number[0].isdecimal() else 0.0
    share = value if value < 1 else value / 1000 if len(number) == 3 and "." not in number else value / 100
    return share if share < 1 and value != 100 else 0.0


def with_levels_settled(family: dict[int, End]) -> dict[int, End]:
    """In lo-80 and hi-80 the number is the coverage, but lower_10 and upper_90 name their own quantiles."""
    sided = [end for end in family.values() if end.sure and end.level is not None]
    numbers = {
        side: {round(abs(2 * (end.level or 0) - 1), 6) for end in sided if end.side == side}
        for side in (-1, 1)
    }
    if numbers[-1] == numbers[1] or {round(1 - number, 6) for number in numbers[-1]} != numbers[1]:
        return family
    return {
        k: replace(end, level=abs(2 * (end.level or 0) - 1)) if end in sided else end
        for k, end in family.items()
    }
