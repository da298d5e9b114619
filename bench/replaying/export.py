"""The files that a replay writes. None may replace an input, or a file that is not ours."""

from collections.abc import Sequence
from pathlib import Path

from bench.replaying.weights import SUFFIXES, is_weights_file
from impl.mixing.files import is_saved_mixer, reading
from impl.mixing.mixer import Mixer
from impl.tables.loss_table import LossTable
from impl.tables.sheet import listed
from theory import InputError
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


def check_mixer_file(table: LossTable, path: Path) -> None:
    """A mixer of other experts or series is no earlier run on this table, and may be in use."""
    check_output(path, ours=is_saved_mixer)
    if not path.is_file():
        return
    with reading(path) as document:
        several = "series" in document
    saved = Mixer.load_each(path) if several else {}
    series = [str(one.name) for one in table.timeline.series if one.name is not None]
    compared = [("series", list(saved), series)] + [
        ("experts", list(mixer.weights), table.experts)
        for mixer in (saved.values() if several else [Mixer.load(path)])
    ]
    for what, theirs, ours in compared:
        if set(theirs) != set(ours):
            only_theirs, only_ours = set(theirs) - set(ours), set(ours) - set(theirs)
            differences = " and ".join(
                f"only {holder} has {listed(sorted(names, key=str), 8)}"
                for holder, names in (("the file", only_theirs), ("this replay", only_ours))
                if names
            )
            raise InputError(
                f"{path} holds a mixer of other {what}, which may be in use: {differences}. "
                "Give --save-mixer another file, or remove that one"
            )


def save_mixers(mixers: Sequence[Mixer], table: LossTable, path: Path) -> None:
    """There is one for each series."""
    check_mixer_file(table, path)  # a file may have come there during the work
    timeline = table.timeline
    if timeline.series[0].name is None:
        mixers[0].save(path)
    else:
        Mixer.save_each(
            {str(one.name): mixer for one, mixer in zip(timeline.series, mixers, strict=True)}, path
        )
