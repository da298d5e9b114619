"""`python -m bench study`"""

import argparse
import json
from importlib import import_module
from pathlib import Path

import numpy as np

from theory.errors import InputError, Status
from theory.plumbing.figures import PICTURES
from theory.plumbing.outputs import check_output
from theory.plumbing.text_tables import markdown_table

HELP = "repeat one of the measurements in the docs"
STUDIES = (
    "comparison",
    "published",
    "lifetimes",
    "estimates",
    "gate",
    "scale",
    "winners",
    "power",
    "mixer",
    "start",
)
GATE_OPTIONS = ("runs", "scenarios", "busy")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", choices=STUDIES)
    parser.add_argument("--seed", type=int, default=0, metavar="N")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="for the comparison")
    parser.add_argument("--data", type=Path, metavar="DIR", help="the real tables, for the mixer")
    gate = parser.add_argument_group("for the gate")
    gate.add_argument("--runs", type=int, metavar="N", help="of each scenario (20)")
    gate.add_argument("--scenario", action="append", dest="scenarios", metavar="NAME", help="may be repeated")
    gate.add_argument("--no-busy", action="store_false", dest="busy", default=None, help="keep no core busy")


def run(options: argparse.Namespace) -> int:
    if options.seed < 0:
        raise InputError("--seed must not be negative")
    if options.plot is not None:
        if options.name != "comparison":
            raise InputError("only the comparison has a plot")
        check_output(options.plot, PICTURES)
    if options.data is not None and options.name != "mixer":
        raise InputError("only the mixer's study reads --data")
    data = () if options.data is None else (options.data,)
    given = {name: value for name in GATE_OPTIONS if (value := getattr(options, name)) is not None}
    if given and options.name != "gate":
        raise InputError("only the gate's study reads --runs, --scenario and --no-busy")
    measure = import_module(f"bench.studies.{options.name}").measure
    study = measure(np.random.default_rng(options.seed), *data, **given)
    if options.plot is not None:
        study.draw(options.plot)
    rows = [dict(zip(study.header, row, strict=True)) for row in study.rows]
    print(json.dumps(rows, indent=2) if options.json else markdown_table(study.header, study.rows))
    return Status.OK
