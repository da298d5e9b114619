"""Made-up tables of forecasts."""

from datetime import datetime, timedelta

import numpy as np
import polars as pl

from impl.tables.loss_table import read_table
from impl.tables.options import TableOptions

MODELS = ["ann", "bob", "cy"]
START = datetime(2024, 3, 1)


def demand(rng, T=150, level=400.0, deviation=12.0):
    y = level + deviation * np.sqrt(2) * np.sin(np.arange(T) / 9)
    forecasts = y[:, None] + deviation / 2 * rng.standard_normal((T, 3))
    return pl.DataFrame({"y": y, **dict(zip(MODELS, forecasts.T, strict=True))})


def day_ahead(rng, per_day=24, days=30):
    """Each model errs alike all day, and afresh the next."""
    T = per_day * days
    errors = np.repeat(rng.standard_normal((days, 3)), per_day, axis=0) + 0.1 * rng.standard_normal((T, 3))
    y = 80 + 10 * np.sin(np.arange(T) * 2 * np.pi / per_day)
    times = [START + timedelta(days=1) / per_day * t for t in range(T)]
    return pl.DataFrame({"time": times, "y": y, **dict(zip(MODELS, y + 3 * errors.T, strict=True))})


def read(table, **options):
    return read_table(table, TableOptions(**{"outcome": "y", **options}))
