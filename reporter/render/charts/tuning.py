"""Charts of the score along a tuned parameter."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from reporter.analysis.results.tuning import Curve
from reporter.render import formats
from reporter.render.charts.canvas import (
    ACCENT,
    ALPHA_TITLE,
    CONTRAST,
    HALF,
    calm_limits,
    full_limits,
    log_ticks,
    new_axes,
    ticks,
)
from reporter.render.charts.marks import EndLabel, end_labels, mark_chosen
from reporter.render.charts.units import Units
from reporter.render.theme import GREY, RULE

HEIGHT = 2.15
MOST_CURVES = 5


def tuning_curve(curve: Curve, axis_title: str, units: Units, is_alpha: bool = False) -> Axes:
    """Alpha falls to the right, as it does in the charts of the coefficients."""
    end = 0 if is_alpha else -1
    cv, spread = np.array(curve.cv), np.array(curve.cv_std)
    best = curve.best_place
    # Wild scores may run off the chart, but the band around the best one may not.
    calm = calm_limits([*cv, *curve.train], outer=0.2, reach=2)
    limits = full_limits([*calm, cv[best] - spread[best], cv[best] + spread[best]])
    ax = _axes_with_end_labels(limits, ALPHA_TITLE if is_alpha else axis_title, units)
    ax.xaxis.set_inverted(is_alpha)
    ax.fill_between(curve.values, cv - spread, cv + spread, color=ACCENT, alpha=0.13, linewidth=0)
    training = _draw_training(ax, curve, end)
    ax.plot(curve.values, cv, color=ACCENT, marker="o", markevery=[best], markersize=5)
    mark_chosen(ax, curve.best)
    end_labels(ax, curve.values[end], [EndLabel(cv[end], "validation", ACCENT), training])
    if curve.values[0] > 0:
        log_ticks(ax, curve.values)
    else:
        ticks(ax.xaxis, formats.short)
    return ax


def fits_as_curves(fits: Sequence[Curve], axis_title: str, units: Units) -> Axes:
    """`fits` come best first, and are numbered so."""
    shown = fits[:MOST_CURVES]
    last_training_score = fits[0].train[-1]
    calm = calm_limits([*(score for fit in shown for score in fit.cv), last_training_score], outer=0.25, reach=1.5)
    ax = _axes_with_end_labels(full_limits([*calm, last_training_score]), axis_title, units)
    labels = [_draw_training(ax, fits[0])]
    for number, fit in reversed(list(enumerate(shown, start=1))):  # the best on top
        colour, width, size = (ACCENT, 1.5, 5) if fit.chosen else (GREY, 0.8, 2.5)
        ax.plot(
            fit.values, fit.cv, color=colour, linewidth=width, marker="o", markevery=[fit.best_place], markersize=size
        )
        labels.append(EndLabel(fit.cv[-1], f"fit {number}", colour))
    end_labels(ax, max(fit.values[-1] for fit in fits), labels)
    ticks(ax.xaxis, formats.short, whole=not any(value % 1 for value in fits[0].values))
    return ax


def fits_as_dots(fits: Sequence[Curve], units: Units) -> Axes:
    """For fits that have one value of the tuned parameter each, best first."""
    places = np.arange(1, len(fits) + 1)
    cv = np.array([fit.cv[0] for fit in fits])
    spread = np.array([fit.cv_std[0] for fit in fits])
    ax = new_axes(HALF, HEIGHT, left=units.room_for_scores(cv.max()), top=0.2)
    ax.vlines(places, cv - spread, cv + spread, color=RULE, linewidth=1.5)
    ax.plot(places, cv, "o", color=GREY, markersize=3)
    ax.plot(places[0], cv[0], "o", color=ACCENT, markersize=5)
    ax.set(xlabel="Fit", ylabel=units.score_title, xlim=(0.5, len(fits) + 0.5))
    ticks(ax.xaxis, formats.short, whole=True)
    ticks(ax.yaxis, units.score)
    return ax


def _axes_with_end_labels(limits: tuple[float, float], axis_title: str, units: Units) -> Axes:
    ax = new_axes(HALF, HEIGHT, left=units.room_for_scores(limits[1]), right=0.7, top=0.2)
    ax.set(ylim=limits, xlabel=axis_title, ylabel=units.score_title)
    ax.margins(x=0.02)
    ticks(ax.yaxis, units.score)
    return ax


def _draw_training(ax: Axes, curve: Curve, end: int = -1) -> EndLabel:
    ax.plot(curve.values, curve.train, color=CONTRAST, linestyle="--", linewidth=1.1)
    return EndLabel(curve.train[end], "training", CONTRAST)
