"""The best fixed convex mix of forecasts, in hindsight."""

import numpy as np

from impl.arrays import Floats
from impl.forecast_loss import ForecastLoss

MOST_EXPERTS = 300
MOST_CELLS = 1_000_000  # past this, a loss with a kink is fitted on evenly spaced rows


def best_mix(errors: Floats, loss: ForecastLoss) -> Floats:
    """The weights of least total loss, from each expert's forecast less the outcome."""
    if not loss.square:
        errors = errors[:: 1 + errors.size // MOST_CELLS]
    sizes = np.maximum(errors.max(axis=0), -errors.min(axis=0))
    if not sizes.all():  # an expert with no error at all
        return (sizes == 0) / np.count_nonzero(sizes == 0)
    # In each expert's own scale, or one wild expert would drown the others.
    errors, worth = errors / sizes, sizes.min() / sizes
    scaled = _least_squares(errors, worth) if loss.square else _least_kinked(errors, worth, loss)
    return scaled * worth / (scaled @ worth)


def _least_squares(errors: Floats, worth: Floats) -> Floats:
    """Over v ≥ 0, the least of ‖errors·v‖² + (worth·v − 1)² is a multiple of the least where worth·v = 1."""
    from scipy.optimize import nnls  # slow to import

    spectrum, axes = np.linalg.eigh(errors.T @ errors / len(errors))
    root = np.sqrt(spectrum.clip(0))[:, None] * axes.T
    return nnls(np.vstack([root, worth]), np.r_[np.zeros(len(worth)), 1.0], maxiter=100 * len(worth))[0]


def _least_kinked(errors: Floats, worth: Floats, loss: ForecastLoss) -> Floats:
    """By the dual linear programme, which has a constraint for each expert and not for each round.

    It finds the most z with errorsᵀu ≥ z·worth, where each u is between the loss's two slopes.
    """
    from scipy.optimize import linprog  # slow to import

    T, K = errors.shape
    bounds = np.vstack([np.tile([-loss.under, loss.over], (T, 1)), [-np.inf, np.inf]])
    solved = linprog(
        np.r_[np.zeros(T), -1.0],
        np.column_stack([-errors.T, worth]),
        np.zeros(K),
        bounds=bounds,
        method="highs-ipm",
        options={"presolve": False},
    )
    return np.maximum(-solved.ineqlin.marginals, 0.0)
