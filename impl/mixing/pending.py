"""Forecasts that wait for their outcomes, with the weights that made them.

Without a key, a round that is asked twice looks like two rounds with equal forecasts. Only the outcomes can
tell: so a second ask is held in reserve, and lapses when the outcomes pass it by.
"""

from bisect import bisect_right
from collections import OrderedDict, deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from impl.arrays import Floats

Names = tuple[Hashable, ...]
# The caller's key or None, the experts, their forecasts as a list and as an array, and their weights.
Forecast = tuple[Hashable, Names, list[float], Floats, Floats]

MOST_GUESSES = 64  # rounds that are remembered after being closed on a guess


@dataclass(slots=True)
class Round:
    forecast: Forecast
    asks: int = 1  # in a row; as many outcomes may use it
    repeat: bool = False  # of an earlier round that waits, so it may get no outcome of its own
    overtaken: bool = False  # a later round has had its outcome
    recent: bool = True  # no outcome has come since it was asked
    answered: bool = False  # and kept for its other asks


class Pending:
    """Rounds that look alike are answered oldest first, but those that were overtaken last.

    Past `most`, the oldest of all is forgotten.
    """

    def __init__(self, most: int) -> None:
        self.most, self.forgotten = most, 0
        self._only: Forecast | None = None  # most outcomes come before the next forecast, and need no index
        # Serial numbers: the latest of all, the latest that was answered, and the latest at that time.
        self._serial = self._answered = self._asked_before = 0
        self._rounds: OrderedDict[int, Round] = OrderedDict()
        self._repeats: OrderedDict[int, Round] = OrderedDict()
        self._alike: dict[Hashable, list[int]] = {}
        self._spare: dict[Hashable, Round] = {}  # answered, but asked more often than that
        self._last_answered: Hashable = None
        self._guessed: deque[Hashable] = deque(maxlen=MOST_GUESSES)

    def add(self, forecast: Forecast) -> None:
        if self.most and not (self._only or self._alike or self._spare):
            self._only = forecast
            return
        self._index_the_only()
        self._let_repeats_lapse()
        known_as = _identity(*forecast[:3])
        serial = self._alike.get(known_as, [0])[-1]
        again = serial > 0 and _has(self._round(serial), *forecast[1:3])
        if again and self._asked_before < serial == self._serial:
            self._round(serial).asks += 1
        elif not again or forecast[0] is None:
            self._index(Round(forecast))
        elif len(self._repeats) < self.most:
            self._index(Round(forecast, repeat=True))
        self.forget_the_oldest()

    def forget_the_oldest(self) -> None:
        while len(self._rounds) > self.most:
            self._remove(next(iter(self._rounds)))
            self.forgotten += 1

    def take(self, key: Hashable, names: Names, values: list[float]) -> Forecast | None:
        if (only := self._only) and only[:3] == (key, names, values):
            self._only = None
            return only
        self._index_the_only()
        new = range(self._asked_before + 1, self._serial + 1)
        self._asked_before = self._serial
        if not (self._alike or self._spare):
            return None
        known_as = _identity(key, names, values)
        spare = self._spare.pop(known_as, None)
        if new:  # the last batch of outcomes is over, and only a run of equal rounds can go on
            self._mark_later_passes(new)
            self._spare.clear()
            spare = spare if known_as == self._last_answered else None
        self._last_answered, serial = known_as, self._candidate(known_as)
        if serial and (not spare or self._goes_before(spare, serial, new, names, values)):
            found, reserve = self._remove(serial), spare.asks if spare else 0
            forecast, left = found.forecast, max(found.asks - 1, reserve) if new else found.asks - 1 + reserve
        elif spare:
            forecast, left = spare.forecast, spare.asks - 1
        else:
            return None
        if left:
            self._spare[known_as] = Round(forecast, left)
        return forecast

    def _candidate(self, known_as: Hashable) -> int | None:
        if not (serials := self._alike.get(known_as)):
            return None
        serial = serials[min(bisect_right(serials, self._answered), len(serials) - 1)]
        # A repeat lapses by itself, so the round that it repeats goes first.
        repeats_it = serial in self._repeats and _same_weights(self._round(serials[0]), self._round(serial))
        return serials[0] if repeats_it else serial

    def _goes_before(self, spare: Round, serial: int, new: range, names: Names, values: list[float]) -> bool:
        """Is the outcome this waiting round's, and not that of a further ask of one that was answered?"""
        if not _has(spare, names, values):
            return serial > self._answered
        if serial in self._repeats or not _has(self._rounds[serial], names, values):
            return False
        in_line = serial == self._answered + 1
        if _same_weights(spare, self._rounds[serial]):
            return in_line or next(iter(self._rounds)) <= self._answered  # or outcomes come in no order
        return bool(new) and (in_line or self._answered + 1 in new)

    def close_oldest_unless_known(self, key: Hashable, names: Names, values: list[float]) -> None:
        if self._only and self._only[:3] == (key, names, values):
            return
        self._index_the_only()
        if (known_as := _identity(key, names, values)) in self._alike or known_as in self._spare:
            return
        if known_as in self._guessed:  # the guess was wrong, and must not cost the next round its weights too
            self._guessed.remove(known_as)
        elif self._rounds:
            self._guessed.append(_identity(*self._remove(next(iter(self._rounds))).forecast[:3]))

    def __len__(self) -> int:
        return 1 if self._only else len(self._rounds)

    def __iter__(self) -> Iterator[Round]:
        """All that `restore` needs, in order."""
        for known_as, spare in self._spare.items():
            yield Round(spare.forecast, spare.asks, overtaken=known_as != self._last_answered, answered=True)
        for serial, each in sorted([*self._rounds.items(), *self._repeats.items()]):
            yield Round(
                each.forecast, each.asks, each.repeat, serial <= self._answered, serial > self._asked_before
            )
        if self._only:
            yield Round(self._only)

    def restore(self, saved: Round) -> None:
        if saved.answered:
            self._spare[known_as := _identity(*saved.forecast[:3])] = saved
            self._last_answered = self._last_answered if saved.overtaken else known_as
            return
        self._index(saved)
        self._answered = self._serial if saved.overtaken else self._answered
        self._asked_before = self._asked_before if saved.recent else self._serial

    def _mark_later_passes(self, batch: range) -> None:
        """A whole batch may have been asked again. If it ends as it begins, two passes share that round."""
        if len(batch) < 4 or not all(serial in self._rounds for serial in batch):
            return
        asked = [_identity(*self._rounds[serial].forecast[:3]) for serial in batch]
        for size in range(2, len(batch) // 2 + 1):
            if (shared := len(batch) % size) <= 1 and asked[size:] == asked[:-size]:
                for serial in batch[size + shared :]:
                    self._repeats[serial] = replace(self._rounds.pop(serial), repeat=True)
                return

    def _let_repeats_lapse(self) -> None:
        """A new round is being asked, so the outcomes of a batch are all in."""
        while self._repeats:
            serial, oldest = next(iter(self._repeats.items()))
            if serial > self._answered and (self._rounds or oldest.forecast[0] is not None):
                break
            self._remove(serial)

    def _round(self, serial: int) -> Round:
        return self._rounds.get(serial) or self._repeats[serial]

    def _index_the_only(self) -> None:
        if self._only:
            self._index(Round(self._only))
            self._only = None

    def _index(self, new: Round) -> None:
        self._serial += 1
        (self._repeats if new.repeat else self._rounds)[self._serial] = new
        self._alike.setdefault(_identity(*new.forecast[:3]), []).append(self._serial)

    def _remove(self, serial: int) -> Round:
        found = self._rounds.pop(serial, None) or self._repeats.pop(serial)
        serials = self._alike[known_as := _identity(*found.forecast[:3])]
        del serials[bisect_right(serials, serial) - 1]
        if not serials:
            del self._alike[known_as]
        self._answered = max(self._answered, serial)
        return found


def _identity(key: Hashable, names: Names, values: list[float]) -> Hashable:
    """With no key, a round is known by its forecasts, in whatever order."""
    return frozenset(zip(names, values, strict=True)) if key is None else (key,)


def _has(asked: Round, names: Names, values: list[float]) -> bool:
    return _identity(None, *asked.forecast[1:3]) == _identity(None, names, values)


def _same_weights(one: Round, other: Round) -> bool:
    return np.array_equal(one.forecast[4], other.forecast[4])
