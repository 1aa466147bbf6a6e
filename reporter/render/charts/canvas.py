"""The look that all charts share, their axes, and their way into the page."""

import base64
import io
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.rcsetup
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from reporter.render import formats
from reporter.render.theme import GREY, INK, HouseStyle

TickLabel = Callable[[float], str]

# matplotlib's names for the first two colours of the style's cycle.
ACCENT, CONTRAST = "C0", "C1"
# Widths in inches. Narrow enough that the labels stay legible on a phone.
HALF, WIDE = 3.3, 4.5
# The left margin holds the axis title, and tick labels of at least the fewest letters.
TITLE_INCHES, INCHES_PER_LETTER, FEWEST_LETTERS = 0.36, 0.068, 4
# Tick labels of this many letters need more room between them.
LONG_TICK = 8
MOST_LOG_TICKS = 5
# The room that limits leave on either side, as a share of their range.
PADDING = 0.05
RASTER_DPI = 190
ALPHA_TITLE = "Alpha, from strong to weak"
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
def style(house: HouseStyle) -> Iterator[None]:
    colours: dict[Any, Any] = {"axes.prop_cycle": matplotlib.rcsetup.cycler(color=[house.dark_accent, house.contrast])}
    with matplotlib.style.context(["default", _STYLE, colours]), warnings.catch_warnings():
        # Text stays text in the SVG, so the reader's fonts draw it, whatever matplotlib's own fonts lack.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def new_axes(
    width: float, height: float, *, left: float = 0.68, right: float = 0.14, top: float = 0.1, bottom: float = 0.44
) -> Axes:
    """With fixed margins, in inches, which halves the cost of a figure."""
    box = (left / width, bottom / height, 1 - (left + right) / width, 1 - (top + bottom) / height)
    return Figure(figsize=(width, height)).add_axes(box)


def room_for(widest_tick: str) -> float:
    """The left margin, in inches."""
    return TITLE_INCHES + INCHES_PER_LETTER * max(len(widest_tick), FEWEST_LETTERS)


def like_a_tick(value: float) -> float:
    """Rounded to two digits, as the tick nearest to it will be."""
    return float(f"{value:.2g}")


def ticks(axis: Axis, label: TickLabel, most: int = 4, whole: bool = False) -> None:
    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10], integer=whole))
    axis.set_major_formatter(FuncFormatter(lambda value, _: formats.printable(label(value))))


def ticks_side_by_side(axis: Axis, label: TickLabel, largest: float) -> None:
    """Fewer of them where their labels are long."""
    ticks(axis, label, most=4 if len(label(largest)) < LONG_TICK else 2)


def log_ticks(ax: Axes, values: Sequence[float]) -> None:
    """At powers of ten, or at the two ends where the values span too few."""
    ax.set_xscale("log")
    low, high = min(values), max(values)
    powers = np.arange(np.ceil(np.log10(low)), np.floor(np.log10(high)) + 1)
    step = len(powers) // MOST_LOG_TICKS + 1
    places = 10 ** powers[::step] if len(powers) > 1 else np.array([low, high])
    ax.set_xticks(places, [formats.short(place) for place in places])
    ax.xaxis.set_minor_locator(NullLocator())


def calm_limits(values: Sequence[float] | np.ndarray, outer: float = 0.01, reach: float = 0.6) -> tuple[float, float]:
    """The range of the values, less any so wild that they would flatten the rest.

    The `outer` share at either end may lie up to `reach` times the range of the others beyond them.
    """
    numbers = np.asarray(values, dtype=float)
    finite = numbers[np.isfinite(numbers)]
    inner_low = np.quantile(finite, outer, method="higher")
    inner_high = np.quantile(finite, 1 - outer, method="lower")
    room = reach * (inner_high - inner_low) if inner_high > inner_low else np.inf
    low = max(finite.min(), inner_low - room)
    high = min(finite.max(), inner_high + room)
    padding = PADDING * (high - low) or PADDING * abs(high) or 1.0
    return float(low - padding), float(high + padding)


def full_limits(values: Sequence[float] | np.ndarray) -> tuple[float, float]:
    return calm_limits(values, outer=0)


def as_uri(ax: Axes) -> str:
    """As an image of its own, since inlined SVGs would repeat their ids."""
    figure = ax.figure
    assert isinstance(figure, Figure)
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", dpi=RASTER_DPI, metadata=dict.fromkeys(["Date", "Creator", "Type", "Format"]))
    figure.clear()
    # WeasyPrint takes the quotes as part of a font's name.
    svg = re.sub(rb"font-family: [^;\"]*", lambda match: match[0].replace(b"'", b""), buffer.getvalue())
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
