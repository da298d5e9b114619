"""Every `pytest --benchmark` run, as Parquet, and `python -m bench history`, which plots them."""

import argparse
import io
import json
import math
import re
import zlib
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from theory.errors import InputError, Status
from theory.plumbing.figures import PICTURES, new_figure, save_figure, styled
from theory.plumbing.outputs import check_output, write_whole
from theory.plumbing.stored import loading, read_table

if TYPE_CHECKING:
    import polars as pl

HELP = "plot the results of past `pytest --benchmark` runs"
VERSION = 1
FOLDER = Path(".benchmarks/history")


def _schema() -> dict[str, Any]:
    import polars as pl

    run = {"version": pl.Int32, "time": pl.Datetime("us", "UTC"), "commit": pl.String, "machine": pl.String}
    return run | {"benchmark": pl.String, "value": pl.Float64, "ns_per_round": pl.Float64}


def append(folder: Path, commit: str, machine: str, results: dict[str, tuple[float, float | None]]) -> None:
    """`results` has each benchmark's gated value and its nanoseconds a round. A run is a file of its own."""
    import polars as pl

    now = datetime.now(UTC)
    rows = [(VERSION, now, commit, machine, name, *values) for name, values in results.items()]
    pl.DataFrame(rows, schema=_schema(), orient="row").write_parquet(buffer := io.BytesIO())
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(
        folder / f"{now:%Y%m%dT%H%M%S}-crc{zlib.crc32(buffer.getvalue()):08x}.parquet", buffer.getvalue()
    )


def read(folder: Path) -> "pl.DataFrame":
    import polars as pl

    if not (files := sorted(folder.glob("*.parquet"))):
        raise InputError(f"there is no history in {folder}; `pytest --benchmark` starts one")
    return pl.concat(map(_read_run, files)).sort("time", maintain_order=True)


def _read_run(path: Path) -> "pl.DataFrame":
    import polars as pl

    content = path.read_bytes()
    with loading(path):
        if (named := re.search(r"-crc([0-9a-f]{8})$", path.stem)) and int(named[1], 16) != zlib.crc32(
            content
        ):
            raise InputError("it is damaged: the checksum in its name does not match")
        run = read_table(content, _schema())
        if later := set(run["version"]) - {VERSION}:
            raise InputError(f"it has version {later.pop()}, and this release reads {VERSION}")
        numbers = pl.col("value", "ns_per_round")
        sound = run.drop_nulls(pl.selectors.exclude("ns_per_round")).filter(
            pl.all_horizontal((numbers.is_finite() & (numbers > 0)).fill_null(True)),
            pl.col("time").is_between(datetime(2000, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)),
        )
        if not 0 < len(sound) == len(run):
            raise InputError("it is damaged: a value is missing or impossible")
        return run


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
