"""Regret claims with known answers, on which the checker's power is measured. They are model-labelled."""

from .claims_open import CLAIMS_OPEN
from .claims_sealed import CLAIMS_SEALED
from .convex_open import CONVEX_OPEN
from .convex_sealed import CONVEX_SEALED
from .learns_sealed import LEARNS_SEALED
from .open_set import OPEN
from .rates_sealed import RATES_SEALED
from .sealed_set import SEALED
from .task import Task

__all__ = [
    "CLAIMS_OPEN",
    "CLAIMS_SEALED",
    "CONVEX_OPEN",
    "CONVEX_SEALED",
    "LEARNS_SEALED",
    "OPEN",
    "RATES_SEALED",
    "SEALED",
    "Task",
]
