"""`python -m bench draw`"""

import argparse
import contextlib
import sys
from pathlib import Path

from bench.sweeps import view

HELP = "redraw a sweep's figures and tables from its folder, running nothing"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write here, not into the sweep's folder")
    view.add_arguments(parser)


def run(options: argparse.Namespace) -> int:
    from bench.sweeps.reporting import report
    from bench.sweeps.results import read_layout

    layout = read_layout(options.folder)
    with contextlib.redirect_stdout(sys.stderr):
        layout = layout.with_view(view.from_options(options), Path())
    return report(layout, options.folder, options.out or options.folder, 0, options.json)
