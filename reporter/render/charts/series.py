"""Charts of a series: its history and forecasts in time, and its errors by horizon."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from reporter.analysis.results.series import Stretch, Timeline
from reporter.render.charts.canvas import ACCENT, CONTRAST, HALF, WIDE, calm_limits, new_axes, room_for, ticks
from reporter.render.charts.marks import ABOVE, EndLabel, end_labels, mark_beyond
from reporter.render.charts.units import Units
from reporter.render.theme import GREY, INK, RULE

# From here on lines are thinner, and under the second number each forecast gets a dot.
MANY_PERIODS, FEW_PERIODS = 150, 40
# Letters of the periods' labels that fit side by side in an inch, and where those labels stand.
LETTERS_PER_INCH, MOST_TICKS = 9, 5
HEADROOM = 1.15


def timeline(drawn: Timeline, units: Units, is_wide: bool) -> Axes:
    observed, predicted, lower, upper, steps = (
        np.array(values, dtype=float)
        for values in (drawn.observed, drawn.predicted, drawn.lower, drawn.upper, drawn.steps)
    )
    bottom, top = calm_limits(np.concatenate([observed, predicted, lower, upper]), reach=1)
    label = units.amounts_between(bottom, top)
    width = WIDE if is_wide else HALF
    ax = new_axes(width, 2.1 if is_wide else 1.8, left=room_for(label(top)) - 0.2, top=0.24, bottom=0.26)
    places = np.arange(len(observed))
    ax.set(xlim=(-0.5, len(places) - 0.5), ylim=(bottom, top))
    thickness = 0.6 if len(places) > MANY_PERIODS else 1.2
    ax.plot(places, observed, color=INK, linewidth=thickness)
    for run in _runs_from_one_cut_off(steps):
        ax.fill_between(_edges(run), lower[run], upper[run], color=ACCENT, alpha=0.18, linewidth=0)
        dot_size = 2.5 if len(places) < FEW_PERIODS or len(run) == 1 else 0
        ax.plot(run, predicted[run], color=CONTRAST, linewidth=thickness, marker="o", markersize=dot_size)
    is_filled = ~np.isnan(observed)
    mark_beyond(ax, places[is_filled].astype(float), observed[is_filled])
    if drawn.coming:
        ax.axvline(len(places) - drawn.coming - 0.5, color=GREY, linewidth=0.6)
    ax.text(0, ABOVE, "actual", transform=ax.transAxes, color=INK)
    ax.text(1, ABOVE, "forecast", transform=ax.transAxes, color=CONTRAST, ha="right")
    _period_ticks(ax, drawn.periods, width)
    ticks(ax.yaxis, label)
    return ax


def error_by_horizon(bands: Sequence[Stretch], units: Units) -> Axes:
    places = [(int(band.first) + int(band.last)) / 2 for band in bands]
    by_model = np.array([band.mae for band in bands])
    by_rule = np.array([band.rule_mae for band in bands], dtype=float)
    top = HEADROOM * np.nanmax([*by_model, *by_rule]) or 1
    ax = new_axes(WIDE, 1.9, left=units.room_for_amounts(top), right=0.95)
    ax.set(ylim=(0, top), xlabel="Periods ahead", ylabel="Average miss")
    ax.grid(axis="y", color=RULE, linewidth=0.5)
    labels = []
    for name, values, colour, line in (("simple rule", by_rule, GREY, "--"), ("chosen", by_model, ACCENT, "-")):
        ax.plot(places, values, color=colour, linestyle=line, marker="o", markersize=3)
        if not np.isnan(values[-1]):
            labels.append(EndLabel(values[-1], name, colour))
    end_labels(ax, places[-1], labels)
    ticks(ax.xaxis, "{:.0f}".format, most=6, whole=True)
    ticks(ax.yaxis, units.amount)
    return ax


def _runs_from_one_cut_off(steps: np.ndarray) -> list[np.ndarray]:
    forecast = np.flatnonzero(~np.isnan(steps))
    starts_anew = np.diff(steps[forecast]) <= 0
    return [run for run in np.split(forecast, np.flatnonzero(starts_anew) + 1) if len(run)]


def _edges(run: np.ndarray) -> np.ndarray:
    """The places of a run's ranges, which reach a little beyond its first and last period."""
    return run + np.linspace(-0.3, 0.3, len(run))


def _period_ticks(ax: Axes, periods: list[str], width: float) -> None:
    """In the middle of equal parts of the axis, so that no label overhangs its end."""
    count = int(np.clip((width - 0.8) * LETTERS_PER_INCH // max(map(len, periods)), 2, MOST_TICKS))
    stride = max(round(len(periods) / count), 1)
    places = np.arange(stride // 2, len(periods) - stride // 3, stride)
    ax.set_xticks(places, [periods[place] for place in places])
