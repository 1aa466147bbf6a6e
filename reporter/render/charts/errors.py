"""Charts of the estimates against what was observed."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from reporter.analysis.results.errors import Dots, Residuals, Segment
from reporter.analysis.results.held_up import HeldUp, achieved_on_the_reports_scale
from reporter.render import formats
from reporter.render.charts.canvas import ACCENT, HALF, WIDE, calm_limits, new_axes, room_for, ticks, ticks_side_by_side
from reporter.render.charts.marks import ABOVE, dots
from reporter.render.charts.units import TargetUnits, Units
from reporter.render.theme import GREY

# With this many versions, their dots would run together.
MANY_VERSIONS = 40
HEADROOM = 1.15


def predicted_against_observed(rows: Dots, units: TargetUnits) -> Axes:
    predicted, observed = np.array(rows.predicted), np.array(rows.observed)
    low, high = limits = calm_limits(np.concatenate([predicted, observed]), reach=0.8)
    label = units.amounts_between(low, high)
    ax = new_axes(HALF, 2.6, left=room_for(label(high)))
    ax.set(xlim=limits, ylim=limits, xlabel="Estimated", ylabel="Actual")
    ax.plot(limits, limits, color=GREY, linewidth=0.8)
    ax.text(0.03, 0.91, "estimate too low", transform=ax.transAxes, color=GREY)
    ax.text(0.98, 0.04, "estimate too high", transform=ax.transAxes, color=GREY, ha="right")
    dots(ax, predicted, observed)
    ticks_side_by_side(ax.xaxis, label, high)
    ticks(ax.yaxis, label)
    return ax


def residuals(rows: Residuals, units: Units) -> Axes:
    predicted = np.array(rows.predicted)
    errors = predicted - np.array(rows.observed)
    low, high = calm_limits(predicted)
    bottom, top = calm_limits(np.concatenate([errors, -errors]))  # so that zero lies in the middle
    ax = new_axes(HALF, 2.2, left=units.room_for_amounts(bottom))
    ax.set(xlim=(low, high), ylim=(bottom, top), xlabel="Estimated", ylabel="Estimate minus observed")
    ax.axhline(0, color=GREY, linewidth=0.8)
    dots(ax, predicted, errors)
    ticks_side_by_side(ax.xaxis, units.amounts_between(low, high), high)
    ticks(ax.yaxis, units.amount)
    return ax


def bias_by_prediction(bands: Sequence[Segment], units: Units) -> Axes:
    places = np.arange(1, len(bands) + 1)
    bias = np.array([band.bias for band in bands])
    margins = np.array([band.bias_margin or 0 for band in bands])
    furthest = (np.abs(bias) + margins).max()
    ax = new_axes(HALF, 2.2, left=units.room_for_amounts(-furthest))
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.vlines(places, bias - margins, bias + margins, color=ACCENT, linewidth=1)
    ax.plot(places, bias, "o", color=ACCENT, markersize=4)
    ax.set_xticks(places[[0, -1]], ["lowest", "highest"])
    ax.set(xlabel="Equal bands of the estimate", ylabel="Mean error", xlim=(0.3, len(bands) + 0.7))
    ticks(ax.yaxis, units.amount)
    return ax


def promised_against_achieved(promised: Sequence[float], outcomes: Sequence[Sequence[HeldUp]]) -> Axes:
    """A line through what each version promised, and a stem to each figure that it achieved."""
    ax = new_axes(WIDE, 1.9, left=0.8, top=0.3)
    dot_size = 4 if len(promised) < MANY_VERSIONS else 2
    ax.plot(range(1, len(promised) + 1), promised, color=GREY, marker="o", markersize=dot_size, linewidth=1)
    ax.text(0, ABOVE, "● promised", transform=ax.transAxes, color=GREY)
    highest = max(promised)
    tried = [(place, score) for place, own in enumerate(outcomes, start=1) for score in own]
    for place, score in tried:
        ends = [promised[place - 1], achieved_on_the_reports_scale(score)]
        ax.plot([place, place], ends, color=ACCENT, linewidth=0.8, marker="D", markersize=dot_size + 1, markevery=[1])
        highest = max(highest, *ends)
    if tried:
        ax.text(0.25, ABOVE, "◆ achieved later", transform=ax.transAxes, color=ACCENT)
    ax.set(ylim=(0, HEADROOM * highest or 1), xlim=(0.5, len(promised) + 0.5))
    ax.set(xlabel="Versions, oldest first", ylabel="Average error")
    ticks(ax.xaxis, formats.short, most=8, whole=True)
    ticks(ax.yaxis, formats.short)
    return ax
