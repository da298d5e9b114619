"""Each built-in learner's pseudocode in plain Python, with nothing imported from `theory` or `impl`.

A transcription takes what the learner is told and the `History` of the built-in learner's run.
It works out its own tuning, and returns a `Trace`.
"""

from collections.abc import Callable

from checks.transcriptions import bandits, experts, optimisers, optimistic_gd, optimistic_prod, rerun_ucb_v
from checks.transcriptions.common import Trace

OF_THE_PAPER: dict[str, Callable[..., Trace]] = {
    "optimistic-gd": optimistic_gd.optimistic_gd,
    "restarted-optimistic-gd": optimistic_gd.restarted,
    "rerun-ucb-v": rerun_ucb_v.rerun_ucb_v,
    "optimistic-prod": optimistic_prod.optimistic_prod,
    "sleeping-optimistic-prod": optimistic_prod.sleeping,
}
OF_RIVALS: dict[str, Callable[..., Trace]] = {
    "fast-sleeping-optimistic-prod": optimistic_prod.fast_sleeping,
    **experts.TRANSCRIPTIONS,
    **bandits.TRANSCRIPTIONS,
}
OF_OPTIMISERS: dict[str, Callable[..., Trace]] = optimisers.TRANSCRIPTIONS
