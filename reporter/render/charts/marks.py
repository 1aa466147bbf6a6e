"""Dots, labels and other marks that several charts use."""

import re
import string
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from reporter.render import formats
from reporter.render.charts.canvas import ACCENT, CONTRAST
from reporter.render.theme import GREY

# From here on, dots are smaller and paler.
MANY_DOTS = 200
POINTS_PER_INCH = 72
LABEL_POINTS, LABEL_INDENT_POINTS = 10.5, 9
# A label that moved by this share of its height gets a line to its curve.
LEADER_FROM = 1 / 3
# Just above the axes, as a share of their height.
ABOVE = 1.03
# Widths in small letters.
CAPITAL_WIDTH, WIDE_WIDTH = 1.3, 2
_CAPITALS = frozenset(string.ascii_uppercase + string.digits + string.punctuation) - set("MW@%")
# WeasyPrint draws right-to-left text in an SVG backwards.
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class EndLabel(NamedTuple):
    height: float
    text: str
    colour: str


def fitted_label(text: str, room: int, instead: str) -> str:
    """Cut to the width of `room` small letters, or replaced where it cannot be drawn."""
    if _RIGHT_TO_LEFT.search(text):
        return instead
    widths = np.cumsum([_letter_width(letter) for letter in text])
    letters = len(text) if widths[-1] <= room else int((widths <= room - 1).sum())
    return formats.printable(formats.clip(text, letters))


def mark_beyond(ax: Axes, x: np.ndarray, y: np.ndarray, colour: str = CONTRAST) -> np.ndarray:
    """Draws the points that lie beyond the axes at their edge, as triangles. Returns a mask of the others."""
    edge_x = x.clip(*ax.get_xlim())
    edge_y = y.clip(min(ax.get_ylim()), max(ax.get_ylim()))  # the axis may run downwards
    beyond = (edge_x != x) | (edge_y != y)
    if beyond.any():
        ax.plot(edge_x[beyond], edge_y[beyond], "^", color=colour, markersize=4, markeredgewidth=0, clip_on=False)
        if not ax.figure.texts:
            ax.figure.text(0, 0.015, "▲ off the chart", color=CONTRAST, fontsize=7.5)
    return ~beyond


def dots(ax: Axes, x: np.ndarray, y: np.ndarray) -> None:
    inside = mark_beyond(ax, x, y)
    size, alpha = (3.2, 0.4) if len(x) > MANY_DOTS else (4.2, 0.7)
    ax.plot(x[inside], y[inside], "o", color=ACCENT, markersize=size, markeredgewidth=0, alpha=alpha, rasterized=True)


def mark_chosen(ax: Axes, x: float) -> None:
    ax.axvline(x, color=GREY, linewidth=0.6)
    ax.text(x, ABOVE, "chosen", transform=ax.get_xaxis_transform(), ha="center", color=GREY)


def end_labels(ax: Axes, x: float, labels: Sequence[EndLabel]) -> None:
    """Names lines at their right ends."""
    low, high = ax.get_ylim()
    axes_points = ax.bbox.height / ax.figure.dpi * POINTS_PER_INCH
    ordered = sorted(labels)
    ends = np.clip([(label.height - low) / (high - low) * axes_points for label in ordered], 0, axes_points)
    for label, end, place in zip(ordered, ends, _moved_apart(ends, axes_points), strict=True):
        has_moved = abs(place - end) > LEADER_FROM * LABEL_POINTS
        ax.annotate(
            label.text,
            xy=(x, low + (high - low) * end / axes_points),
            xytext=(LABEL_INDENT_POINTS, place - end),
            textcoords="offset points",
            va="center",
            color=label.colour,
            annotation_clip=False,
            arrowprops=_leader(label.colour) if has_moved else None,
        )


def _moved_apart(heights: np.ndarray, top: float) -> np.ndarray:
    """Ascending heights, each pushed up until it clears the one below, and down until all fit under the top."""
    taken_below = LABEL_POINTS * np.arange(len(heights))
    free_below = np.maximum.accumulate(heights - taken_below)
    return np.minimum(free_below, top - taken_below[-1]) + taken_below


def _leader(colour: str) -> dict[str, object]:
    return {"arrowstyle": "-", "color": colour, "linewidth": 0.4, "relpos": (0, 0.5), "shrinkA": 0, "patchA": None}


def _letter_width(letter: str) -> float:
    if letter.islower() or letter in " :.,":
        return 1
    return CAPITAL_WIDTH if letter in _CAPITALS else WIDE_WIDTH
