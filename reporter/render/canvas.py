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
LABEL_POINTS = 10.5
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


def mark_beyond(ax: Axes, x: np.ndarray, y: np.ndarray, colour: str = CONTRAST) -> np.ndarray:
    """Draws the points that lie beyond the axes at their edge, as triangles. Returns a mask of the others."""
    inside_x, inside_y = x.clip(*ax.get_xlim()), y.clip(min(ax.get_ylim()), max(ax.get_ylim()))
    beyond = (inside_x != x) | (inside_y != y)
    if beyond.any():
        ax.plot(inside_x[beyond], inside_y[beyond], "^", color=colour, markersize=4, markeredgewidth=0, clip_on=False)
        if not ax.figure.texts:
            ax.figure.text(0, 0.015, "▲ off the chart", color=CONTRAST, fontsize=7.5)
    inside: np.ndarray = ~beyond
    return inside


def dots(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    inside = mark_beyond(ax, x, y)
    size, alpha = (3.2, 0.4) if len(x) > 200 else (4.2, 0.7)
    ax.plot(x[inside], y[inside], "o", color=ACCENT, markersize=size, markeredgewidth=0, alpha=alpha, rasterized=True)


def end_labels(ax: Axes, x: float, labels: Sequence[tuple[float, str, str]]) -> None:
    """Names lines at their right ends, given as height, text and colour. Names that had to move get a leader."""
    low, high = ax.get_ylim()
    height = ax.bbox.height / ax.figure.dpi * 72
    ordered = sorted(labels)
    steps = LABEL_POINTS * np.arange(len(ordered))
    ends = np.clip([(label[0] - low) / (high - low) * height for label in ordered], 0, height)
    places = np.minimum(np.maximum.accumulate(ends - steps), height - steps[-1]) + steps
    for end, place, (_, text, colour) in zip(ends, places, ordered, strict=True):
        leader = {
            "arrowstyle": "-",
            "color": colour,
            "linewidth": 0.4,
            "relpos": (0, 0.5),
            "shrinkA": 0,
            "patchA": None,
        }
        ax.annotate(
            text,
            (x, low + (high - low) * end / height),
            (9, place - end),
            textcoords="offset points",
            va="center",
            color=colour,
            annotation_clip=False,
            arrowprops=leader if abs(place - end) > LABEL_POINTS / 3 else None,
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
