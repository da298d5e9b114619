"""The files that a replay writes. None may replace an input, or a file that is not ours."""

from collections.abc import Sequence
from pathlib import Path

from bench.replaying.weights import SUFFIXES, is_weights_file
from impl.mixing.files import is_saved_mixer
from impl.mixing.mixer import Mixer
from impl.tables.timeline import Timeline
from theory.plumbing.outputs import check_distinct, check_output, is_stamped
from theory.plumbing.user_files import files_named

_OURS = {"--report": is_stamped, "--weights": is_weights_file, "--save-mixer": is_saved_mixer}


def check_outputs(tables: list[object], learners: Sequence[str], **outputs: Path | str | None) -> None:
    """Before the work is done."""
    paths = {f"--{name.replace('_', '-')}": Path(path) for name, path in outputs.items() if path is not None}
    check_distinct(paths)
    for flag, path in paths.items():
        suffixes = SUFFIXES if flag == "--weights" else ()
        check_output(path, suffixes, [*tables, *files_named(learners)], _OURS[flag])


def save_mixers(mixers: Sequence[Mixer], timeline: Timeline, path: Path) -> None:
    """There is one for each series."""
    check_output(path, ours=is_saved_mixer)  # a file may have come there during the work
    if timeline.series[0].name is None:
        mixers[0].save(path)
    else:
        Mixer.save_each(
            {str(one.name): mixer for one, mixer in zip(timeline.series, mixers, strict=True)}, path
        )
