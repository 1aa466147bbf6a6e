"""Charts of classes: who is reached, what a threshold trades, and whether the chances come true."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from reporter.analysis.results.classes import Acting, AtThreshold, ChanceSegment, Reach
from reporter.render import formats
from reporter.render.charts.canvas import ACCENT, CONTRAST, HALF, WIDE, like_a_tick, new_axes, room_for, ticks
from reporter.render.charts.marks import EndLabel, end_labels, mark_chosen
from reporter.render.charts.units import percent_tick
from reporter.render.theme import GREY

HEADROOM = 1.04


def reach(acting: Acting, named: Reach) -> Axes:
    ax = new_axes(HALF, 2.6, right=0.2)
    ax.set(xlim=(0, 1), ylim=(0, HEADROOM), xlabel="Acted on, from the highest chance down", ylabel="Reached")
    ax.plot([0, 1], [0, 1], color=GREY, linewidth=0.8)
    ax.text(0.56, 0.46, "picking at random", color=GREY)
    ax.plot([0, *(one.share for one in acting.reach)], [0, *(one.reached for one in acting.reach)], color=ACCENT)
    ax.plot(
        [named.share, named.share, 0], [0, named.reached, named.reached], color=ACCENT, linewidth=0.6, linestyle=":"
    )
    ax.plot([named.share], [named.reached], "o", color=ACCENT, markersize=5)
    _percent_ticks(ax)
    return ax


def by_threshold(thresholds: Sequence[AtThreshold], chosen: AtThreshold) -> Axes:
    places = [one.threshold for one in thresholds]
    false_alarms, misses = [one.false_alarms for one in thresholds], [one.misses for one in thresholds]
    top = HEADROOM * max(*false_alarms, *misses, 1)
    ax = new_axes(WIDE, 2.0, left=room_for(formats.short(like_a_tick(top))), right=0.95, top=0.2)
    ax.set(ylim=(0, top), xlim=(0, HEADROOM * places[-1]), xlabel="Threshold", ylabel="Rows")
    labels = []
    for name, counts, colour, line in (("false alarms", false_alarms, CONTRAST, "--"), ("misses", misses, ACCENT, "-")):
        ax.plot(places, counts, color=colour, linestyle=line, marker="o", markersize=2.5)
        labels.append(EndLabel(counts[-1], name, colour))
    mark_chosen(ax, chosen.threshold)
    end_labels(ax, places[-1], labels)
    ticks(ax.xaxis, percent_tick, most=5)
    ticks(ax.yaxis, formats.short, whole=True)
    return ax


def reliability(bands: Sequence[ChanceSegment], is_wide: bool) -> Axes:
    chances, observed, margins = np.array([(band.mean_chance, band.observed, band.margin) for band in bands]).T
    top = HEADROOM * min(max((observed + margins).max(), chances.max()), 1)
    ax = new_axes(WIDE, 2.3, right=0.95) if is_wide else new_axes(HALF, 2.6, right=0.2)
    ax.set(xlim=(0, top), ylim=(0, top), xlabel="Chance given", ylabel="Came true")
    ax.plot([0, top], [0, top], color=GREY, linewidth=0.8)
    ax.vlines(chances, (observed - margins).clip(min=0), (observed + margins).clip(max=1), color=ACCENT, linewidth=1)
    ax.plot(chances, observed, "o", color=ACCENT, markersize=4, clip_on=False)
    _percent_ticks(ax)
    return ax


def _percent_ticks(ax: Axes) -> None:
    ticks(ax.xaxis, percent_tick, most=5)
    ticks(ax.yaxis, percent_tick, most=5)
