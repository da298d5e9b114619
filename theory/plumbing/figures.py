"""One look for every plot. matplotlib is imported only when one is drawn."""

import io
import math
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from theory.plumbing.outputs import check_output, write_stamped

PICTURES = (".png", ".svg", ".pdf")
STYLE: Any = {
    "text.parse_math": False,  # a "$" in an expert's name is a dollar sign
    "text.usetex": False,
    "savefig.bbox": "standard",
    "pdf.fonttype": 42,  # TrueType; publishers refuse Type 3
    "axes.formatter.use_mathtext": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "regretcheck",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}

_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}

_STYLING = threading.RLock()  # two threads would each restore the other's settings


@contextmanager
def styled() -> Iterator[None]:
    """Our look, for the time being. Put `@styled()` on a function that draws, from new figure to saving.

    matplotlib reads its global settings whenever a label or a tick is made, not just once for a figure.
    """
    import matplotlib

    with _STYLING, matplotlib.rc_context(STYLE):
        yield


@styled()
def new_figure(rows: int = 1, columns: int = 1, size: tuple[float, float] = (9, 3), **shared: Any) -> Any:
    """A figure, and its axes in a flat list."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=size, layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **shared).flat)


def log_scale(axes: Any, which: str = "xy") -> None:
    """With plain tick labels, since the usual ones are mathtext."""
    from matplotlib.ticker import FuncFormatter, NullFormatter

    for name in which:
        getattr(axes, f"set_{name}scale")("log")
        axis = getattr(axes, f"{name}axis")
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axis.set_minor_formatter(NullFormatter())


def short_number(value: float, _position: object = None) -> str:
    """A tick's label."""
    if value == 0 or 1e-3 <= abs(value) < 1e5:
        return f"{value:.5g}".replace("-", "−")
    digits, power = f"{value:.2e}".split("e")
    return f"{float(digits):g}e{int(power)}".replace("-", "−")


def scale_to_fit(axes: Any, name: str, values: Iterable[float]) -> None:
    """A log scale, with enough labels however narrow. To hold 0 or less, it is linear near 0."""
    from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

    values, axis = list(values), getattr(axes, f"{name}axis")
    sizes = [abs(value) for value in values if value] or [1.0]
    if min(values, default=1) <= 0:
        linear = 10.0 ** math.floor(math.log10(max(min(sizes), 1e-4 * max(sizes))))
        getattr(axes, f"set_{name}scale")("symlog", linthresh=linear, linscale=0.7)
        axis.get_major_locator().set_params(numticks=8)
    else:
        log_scale(axes, name)
        decades = math.log10(max(sizes) / min(sizes))
        steps = (1, 2, 5) if decades < 2.2 else (1,)
        axis.set_major_locator(MaxNLocator(4) if decades < 0.6 else LogLocator(subs=steps, numticks=8))
        if decades < 0.6:
            axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(short_number))
    low, high = axis.get_transform().transform([min(values, default=1), max(values, default=1)])
    margin = max(0.06 * (high - low), 0.01)
    getattr(axes, f"set_{name}lim")(*axis.get_transform().inverted().transform([low - margin, high + margin]))


@styled()
def rendered(figure: Any, file_format: str, dpi: int) -> bytes:
    """The same bytes for the same figure."""
    figure.savefig(buffer := io.BytesIO(), format=file_format, dpi=dpi, metadata=_UNDATED.get(file_format))
    return buffer.getvalue()


def save_figure(figure: Any, path: Path, dpi: int) -> None:
    check_output(path, PICTURES)
    write_stamped(path, rendered(figure, path.suffix.lower()[1:], dpi))
