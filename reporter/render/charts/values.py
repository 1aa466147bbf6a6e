"""Charts of the target's values, and of how the estimate moves with an input's."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from reporter.analysis.results.data import Histogram
from reporter.analysis.results.selected import Shape
from reporter.render import formats
from reporter.render.charts.canvas import ACCENT, HALF, full_limits, new_axes, room_for, ticks, ticks_side_by_side
from reporter.render.charts.units import TargetUnits, Units


def distribution(histogram: Histogram, units: Units, log_shift: float | None = None) -> Axes:
    """With a `log_shift`, the histogram is of log₁₀(value + shift)."""
    ax = new_axes(HALF, 1.6, bottom=0.26)
    ax.stairs(histogram.counts, histogram.edges, fill=True, color=ACCENT)
    low, high = histogram.edges[0], histogram.edges[-1]
    if log_shift is None:
        ticks_side_by_side(ax.xaxis, units.amounts_between(low, high), high)
    else:
        values = _round_values_among_logs(low, high, log_shift)
        label = units.amounts_between(values[0], values[-1])
        ax.set_xticks(np.log10(values + log_shift), [label(value) for value in values])
    ticks(ax.yaxis, formats.short, most=3, whole=True)
    ax.set_ylabel("Rows")
    return ax


def shape(drawn: Shape, every: Sequence[Shape], units: TargetUnits, is_year: bool) -> Axes:
    """On one scale with `every` other shape, so that a small one looks small."""
    bottom, top = full_limits([prediction for one in every for prediction in one.predictions])
    label = units.amounts_between(bottom, top)
    ax = new_axes(HALF, 1.6, left=room_for(label(top)), bottom=0.26, right=0.3)
    values = np.array(drawn.values, dtype=float)
    ax.plot(values, drawn.predictions, color=ACCENT, marker="o", markersize=3)
    ax.set(ylim=(bottom, top), ylabel=units.estimate_title)
    if drawn.is_date:
        ticks(ax.xaxis, formats.date_of, most=3)
    elif is_year:
        ticks(ax.xaxis, "{:.0f}".format, whole=not (values % 1).any())
    else:
        digits = formats.digits_to_tell(values[0], values[-1])
        ticks(ax.xaxis, lambda value: formats.short(value, digits), whole=not (values % 1).any())
    ticks(ax.yaxis, label, most=3)
    return ax


def _round_values_among_logs(low: float, high: float, shift: float) -> np.ndarray:
    """One near the middle of each third of the axis."""
    middles = np.linspace(low, high, 7)[1::2]
    values = 10**middles - shift
    digits = formats.digits_to_tell(values[0], values[-1]) - 1
    return np.array([float(f"{value:.{digits}g}") for value in values])
