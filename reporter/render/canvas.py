"""The look that all charts share, and their way into the page."""

import base64
import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from reporter.render import formats

ACCENT, CONTRAST, INK, GREY, RULE = "#0b5d8f", "#b4500a", "#1d2329", "#5b6670", "#dfe3e7"
# In inches. Narrow enough that the labels stay legible on a phone.
HALF, WIDE = 3.3, 4.5
_STYLE: dict[Any, Any] = {
    "font.size": 8.5,
    "font.sans-serif": ["Helvetica Neue", "Arial", "Liberation Sans", "DejaVu Sans"],
    "text.parse_math": False,
    "text.color": INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "reporter",
    "axes.edgecolor": GREY,
    "axes.labelcolor": GREY,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.major.size": 2.5,
    "ytick.major.size": 2.5,
    "lines.linewidth": 1.5,
}


@contextmanager
def style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # Text stays text in the SVG, so the reader's fonts draw it, whatever matplotlib's own fonts lack.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def axes(
    width: float, height: float, left: float = 0.68, right: float = 0.14, top: float = 0.1, bottom: float = 0.44
) -> Axes:
    """With fixed margins, in inches, which halves the cost of a figure."""
    box = (left / width, bottom / height, 1 - (left + right) / width, 1 - (top + bottom) / height)
    return Figure(figsize=(width, height)).add_axes(box)


def ticks(axis: Axis, label: Callable[[float], str], most: int = 4, whole: bool = False) -> None:
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10], integer=whole))
    axis.set_major_formatter(FuncFormatter(lambda value, _: formats.printable(label(value))))


def log_ticks(ax: Axes, values: Sequence[float]) -> None:
    ax.set_xscale("log")
    powers = np.arange(np.ceil(np.log10(min(values))), np.floor(np.log10(max(values))) + 1)
    places = 10 ** powers[:: len(powers) // 5 + 1] if len(powers) > 1 else np.array([min(values), max(values)])
    ax.set_xticks(places, [formats.short(place) for place in places])
    ax.xaxis.set_minor_locator(NullLocator())


def calm_limits(values: Sequence[float] | np.ndarray, inner: float = 0.01, reach: float = 0.6) -> tuple[float, float]:
    """The range of the values, less any so wild that they would flatten the rest."""
    finite = np.asarray(values, dtype=float)
    finite = finite[np.isfinite(finite)]
    low, high = np.quantile(finite, inner, method="higher"), np.quantile(finite, 1 - inner, method="lower")
    room = reach * (high - low) if high > low else np.inf
    low, high = max(finite.min(), low - room), min(finite.max(), high + room)
    margin = 0.05 * (high - low) or 0.05 * abs(high) or 1.0
    return float(low - margin), float(high + margin)


def dots(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    """A point beyond the axes is drawn at their edge, as a triangle."""
    inside_x, inside_y = x.clip(*ax.get_xlim()), y.clip(*ax.get_ylim())
    beyond = (inside_x != x) | (inside_y != y)
    size, alpha = (3.2, 0.4) if len(x) > 200 else (4.2, 0.7)
    ax.plot(x[~beyond], y[~beyond], "o", color=ACCENT, markersize=size, markeredgewidth=0, alpha=alpha, rasterized=True)
    ax.plot(inside_x[beyond], inside_y[beyond], "^", color=CONTRAST, markersize=4, markeredgewidth=0, clip_on=False)


def end_labels(ax: Axes, x: float, labels: Sequence[tuple[float, str, str]]) -> None:
    """Names lines at their right ends, given as height, text and colour, and keeps the names apart."""
    low, high = ax.get_ylim()
    gap = (high - low) * 11 / (ax.bbox.height / ax.figure.dpi * 72)
    ordered = sorted(labels)
    steps = gap * np.arange(len(ordered))
    wanted = np.clip([label[0] for label in ordered], low + gap / 2, high - gap / 2)
    places = np.minimum(np.maximum.accumulate(wanted - steps), high - gap / 2 - steps[-1]) + steps
    for place, (_, text, colour) in zip(places, ordered, strict=True):
        ax.annotate(
            text, (x, place), (5, 0), textcoords="offset points", va="center", color=colour, annotation_clip=False
        )


def as_uri(ax: Axes) -> str:
    """As an image of its own, since inlined SVGs would repeat their ids."""
    figure, buffer = ax.get_figure(root=True), io.BytesIO()
    assert figure is not None
    figure.savefig(buffer, format="svg", dpi=190, metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"]))
    figure.clear()
    # WeasyPrint takes the quotes as part of a font's name.
    svg = re.sub(rb"font-family: [^;\"]*", lambda match: match[0].replace(b"'", b""), buffer.getvalue())
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
