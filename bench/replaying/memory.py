"""For how many rounds the experts' leads stay correlated. An interval's blocks must be longer than that."""

import math

import numpy as np

from impl.arrays import Floats
from impl.tables.loss_table import LossTable, fill_absent

MEMORY_ROWS = 50_000  # of each series


def memory(table: LossTable) -> float:
    """The integrated autocorrelation time of an AR(1) with the leads' correlation between rows."""
    timeline = table.timeline
    all_rows = [one.rows[timeline.scored[one.rows]][:MEMORY_ROWS] for one in timeline.series]
    together = alone = 0.0
    for rows in all_rows:
        if len(rows) > 1:
            leads = _leads(table, rows)
            leads -= leads.mean(axis=0)
            together, alone = together + np.sum(leads[1:] * leads[:-1]), alone + np.sum(leads**2)
    correlation = min(0.99, max(0.0, together / alone)) if alone > 1e-9 else 0.0
    if table.forecasts is None:
        steps = max(8, round(math.sqrt(timeline.span) / 2))
        correlation = min(correlation, _between_changes(table.filled[max(all_rows, key=len)], steps))
    return (1 + correlation) / (1 - correlation)


def _between_changes(losses: Floats, steps: int) -> float:
    """The correlation between rare, sharp changes, which would pass for a long memory; or 1 if it is high.

    There, most rows differ from the row some steps back hardly more than from the row before.
    """
    if len(losses) < 4 * steps:
        return 1.0
    leads = losses - losses.mean(axis=1, keepdims=True)
    near, far = (np.quantile(((leads[h:] - leads[:-h]) ** 2).sum(axis=1), 0.75) for h in (1, steps))
    return 0.0 if far <= near + 1e-24 else float(1 - near / far) if far <= 2.5 * near else 1.0


def _leads(table: LossTable, rows: np.ndarray) -> Floats:
    """Each expert's lead over the round's mean, as a share of the round's largest, so that no round rules.

    With forecasts, that is the gain from leaning on it a little.
    """
    rounds = rows - np.searchsorted(table.timeline.waiting, rows)
    if forecasts := table.forecasts:
        values = fill_absent(forecasts.values[rounds])
        slopes = forecasts.loss.slope(values.mean(axis=1), forecasts.outcomes[rounds])
        return _shares(values) * np.sign(slopes)[:, None]
    return _shares(table.filled[rounds])


def _shares(losses: Floats) -> Floats:
    losses = losses - losses[:, :1]  # so that equal cells give exactly 0
    leads = losses.mean(axis=1, keepdims=True) - losses
    return leads / np.maximum(np.abs(leads).max(axis=1, keepdims=True), 1e-300)
