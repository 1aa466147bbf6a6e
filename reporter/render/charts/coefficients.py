"""Charts of a linear model's coefficients. Alpha falls to the right, so that the paths end where they are apart."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from reporter.analysis.results.tuning import Coefficient, Coefficients
from reporter.render.charts.canvas import ACCENT, ALPHA_TITLE, CONTRAST, WIDE, full_limits, log_ticks, new_axes, ticks
from reporter.render.charts.marks import EndLabel, end_labels, fitted_label, mark_chosen
from reporter.render.charts.units import Units
from reporter.render.theme import RULE

MOST_PATHS = 8
# Levels get this many of them, or more where there are few amounts.
LEVEL_PATHS = 3
# A path that grows past this many times the largest chosen coefficient runs off the chart.
WILD_COEFFICIENT = 2.5
LABEL_ROOM, LABEL_INCHES = 23, 1.6


def coefficient_paths(coefficients: Coefficients, units: Units, name: Callable[[Coefficient], str]) -> Axes:
    listed = [feature for feature in coefficients.features if feature.listed]
    traced = _traced(listed)
    weak_alpha, chosen_alpha, _ = coefficients.shown_alphas
    first = coefficients.alphas.index(weak_alpha)
    alphas = coefficients.alphas[first:]
    paths = np.array([feature.path for feature in traced])[:, first:]

    reach = WILD_COEFFICIENT * np.abs(paths[:, alphas.index(chosen_alpha)]).max()
    bottom, top = full_limits([0, *paths.clip(-reach, reach).ravel()])
    ax = new_axes(WIDE, 2.7, left=units.room_for_amounts(-max(-bottom, top)), right=LABEL_INCHES, top=0.2)
    ax.axhline(0, color=RULE, linewidth=0.8)
    mark_chosen(ax, chosen_alpha)
    labels = []
    for feature, path in zip(traced, paths, strict=True):
        colour, line = (ACCENT, "-") if feature.per == "deviation" else (CONTRAST, "--")
        ax.plot(alphas, path, color=colour, linewidth=1.1, linestyle=line)
        text = fitted_label(name(feature), LABEL_ROOM, instead=f"Row {listed.index(feature) + 1} of the table")
        labels.append(EndLabel(path[0], text, colour))
    log_ticks(ax, alphas)
    ax.set(ylim=(bottom, top), xlim=(alphas[-1], alphas[0]), xlabel=ALPHA_TITLE, ylabel="Coefficient")
    end_labels(ax, alphas[0], labels)
    ticks(ax.yaxis, units.amount)
    return ax


def coefficient_norm(coefficients: Coefficients, units: Units) -> Axes:
    alphas, norms = coefficients.alphas, coefficients.norms
    _, chosen_alpha, _ = coefficients.shown_alphas
    ax = new_axes(WIDE, 1.5, left=units.room_for_amounts(-max(norms)), right=LABEL_INCHES)
    ax.plot(alphas, norms, color=ACCENT, marker="o", markevery=[alphas.index(chosen_alpha)], markersize=5)
    log_ticks(ax, alphas)
    ax.set(xlabel=ALPHA_TITLE, ylabel="Overall size")
    ax.set_ylim(bottom=0)
    ax.invert_xaxis()
    ticks(ax.yaxis, units.amount)
    return ax


def _traced(listed: list[Coefficient]) -> list[Coefficient]:
    amounts = [feature for feature in listed if feature.per == "deviation"]
    levels = [feature for feature in listed if feature.per == "level"]
    traced_levels = levels[: max(MOST_PATHS - len(amounts), LEVEL_PATHS)]
    return amounts[: MOST_PATHS - len(traced_levels)] + traced_levels
