"""Held-out tasks for `--learns`. Reading or tuning on them spoils them as a measure."""

from .claims import LEARNS_SEALED

__all__ = ["LEARNS_SEALED"]
