"""Self-contained HTML pages, for the checker's and the bench's reports.

Everything that is not `Markup` is escaped, so a user's text stays text.
"""

import html
import io
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from theory.plumbing.figures import styled
from theory.plumbing.outputs import write_stamped

CSS = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1f24 }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; overflow-wrap: anywhere } h2 { font-size: 1.15rem; margin-top: 2.2rem }
table { border-collapse: collapse; width: 100% } svg { max-width: 100%; height: auto }
th, td { text-align: left; vertical-align: top; padding: .35rem .6rem; border-bottom: 1px solid #d8dee4 }
table { font-size: .85rem } td { white-space: pre-line } td:last-child { overflow-wrap: anywhere }
pre { background: #f6f8fa; padding: .7rem; overflow-x: auto; font-size: .85rem }
.holds { color: #116329 } .refuted, .grows { color: #b3131b } .inconclusive { color: #7d4e00 }
"""


class Markup(str):
    """HTML that is already safe."""


def tag(name: str, *children: object, css_class: str = "") -> Markup:
    inner = "".join(child if isinstance(child, Markup) else html.escape(str(child)) for child in children)
    attribute = f' class="{html.escape(css_class)}"' if css_class else ""
    return Markup(f"<{name}{attribute}>{inner}</{name}>")


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Markup:
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("table", tag("tr", *(tag("th", name) for name in header)), *body)


@styled()
def inline(figure: Any) -> Markup:
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return Markup(text.getvalue()[text.getvalue().index("<svg") :])


def write_page(path: Path, title: str, parts: Iterable[Markup]) -> None:
    head = Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width">')
    page = tag("head", head, tag("title", title), tag("style", Markup(CSS))) + tag(
        "body", tag("h1", title), *parts
    )
    write_stamped(path, f'<!doctype html>\n<html lang="en">{page}</html>\n'.encode())
