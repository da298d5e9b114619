"""Every `pytest --benchmark` run, as Parquet, and `python -m bench history`, which plots them."""

import argparse
import json
import math
import uuid
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from theory.errors import InputError, Status
from theory.plumbing.figures import PICTURES, new_figure, save_figure, styled
from theory.plumbing.outputs import check_output

if TYPE_CHECKING:
    import polars as pl

HELP = "plot the results of past `pytest --benchmark` runs"
VERSION = 1
FOLDER = Path(".benchmarks/history")


def append(folder: Path, commit: str, machine: str, results: dict[str, tuple[float, float | None]]) -> None:
    """`results` has each benchmark's gated value and its nanoseconds a round. A run is a file of its own."""
    import polars as pl

    now = datetime.now(UTC)
    rows = [(VERSION, now, commit, machine, name, *values) for name, values in results.items()]
    schema = {
        "version": pl.Int32,
        "time": pl.Datetime("us", "UTC"),
        "commit": pl.String,
        "machine": pl.String,
    }
    schema |= {"benchmark": pl.String, "value": pl.Float64, "ns_per_round": pl.Float64}
    folder.mkdir(parents=True, exist_ok=True)
    draft = folder / f"{now:%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:8]}.draft"
    pl.DataFrame(rows, schema=schema, orient="row").write_parquet(draft)  # type: ignore[arg-type]
    draft.replace(draft.with_suffix(".parquet"))


def read(folder: Path) -> "pl.DataFrame":
    import polars as pl

    if not (files := sorted(folder.glob("*.parquet"))):
        raise InputError(f"there is no history in {folder}; `pytest --benchmark` starts one")
    try:
        history = pl.read_parquet(files, glob=False).sort("time", maintain_order=True)
        versions = history["version"].unique().to_list()
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{folder} cannot be read as a history: {str(error).splitlines()[0]}") from None
    if versions != [VERSION]:
        raise InputError(f"{folder} has history of version {max(versions)}, and this release reads {VERSION}")
    return history


@styled()
def plot(history: "pl.DataFrame", path: Path) -> None:
    """A panel for each learner. A line starts at 1, and breaks where the machine changes."""
    import polars as pl

    history = history.with_columns(
        run=pl.col("time").rank("dense"),
        subject=pl.col("benchmark").str.split("/").list.first(),
        size=pl.col("benchmark").str.split("/").list.last(),
    )
    runs = history.unique("run", keep="first", maintain_order=True)
    runs = runs.gather_every(math.ceil(len(runs) / 8))
    subjects = history.partition_by("subject", as_dict=True)
    columns = min(4, len(subjects))
    rows = math.ceil(len(subjects) / columns)
    figure, panels = new_figure(rows, columns, size=(3 + 3 * columns, 1 + 2 * rows), sharex=True)
    for axes, ((subject,), frame) in zip(panels, subjects.items(), strict=False):
        for colour, ((size,), sized) in enumerate(frame.partition_by("size", as_dict=True).items()):
            for number, line in enumerate(sized.partition_by("machine")):
                label = None if number else size
                axes.plot(
                    line["run"], line["value"] / line["value"][0], ".-", color=f"C{colour}", label=label
                )
        axes.set_title(subject, fontsize=9)
        axes.set_xticks(
            runs["run"], [commit[:7] + "+" * ("+" in commit) for commit in runs["commit"]], rotation=60
        )
        axes.legend(fontsize=6, ncols=2)
    figure.supylabel("relative to the first run on that machine")
    save_figure(figure, path, dpi=100)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--folder", type=Path, default=FOLDER, metavar="DIR", help=f"({FOLDER})")
    parser.add_argument(
        "--plot", type=Path, default=Path("history.png"), metavar="FILE", help="(history.png)"
    )


def run(options: argparse.Namespace) -> int:
    check_output(options.plot, PICTURES)
    history = read(options.folder)
    plot(history, options.plot)
    if options.json:
        print(json.dumps({"plot": str(options.plot), "results": history.to_dicts()}, indent=2, default=str))
    else:
        print(f"{history['time'].n_unique()} runs are plotted in {options.plot}")
    return Status.OK
