"""Charts that set models side by side, fold by fold."""

import numpy as np
from matplotlib.axes import Axes

from reporter.analysis.results.models import MetricInfo, TargetTransform
from reporter.analysis.summary.comparison import ComparisonSummary, ModelLine
from reporter.render import formats
from reporter.render.charts.canvas import ACCENT, CONTRAST, WIDE, calm_limits, full_limits, new_axes, ticks
from reporter.render.charts.marks import ABOVE, EndLabel, end_labels, fitted_label, mark_beyond
from reporter.render.charts.units import Units
from reporter.render.theme import GREY, RULE

# Nothing worse than this many times the simple rule's error is worth room on the axis.
WORST_SHOWN = 2
MODEL_LABEL_ROOM = 22
INCHES_PER_MODEL = 0.24
_KEY = ((0, "◇ training", CONTRAST), (0.3, "● one fold", GREY), (0.6, "| mean of folds", GREY))


def model_comparison(comparison: ComparisonSummary, units: Units) -> Axes:
    models = [line for line in comparison.lines if not line.is_untuned]
    scores = [score for model in models for score in (*model.cv.folds, model.train) if score is not None]
    sane = [score for score in scores if _is_worth_room(score, comparison.rule_score, units.primary)]
    ax = new_axes(WIDE, 0.8 + INCHES_PER_MODEL * len(models), left=1.3, top=0.26)
    ax.set(xlim=full_limits(sane or scores), ylim=(len(models) - 0.5, -0.5), xlabel=units.score_title)
    for place, model in enumerate(models):
        _draw_model(ax, model, place)
    for x, text, colour in _KEY:
        ax.text(x, ABOVE, text, transform=ax.transAxes, color=colour)
    labels = [fitted_label(model.label, MODEL_LABEL_ROOM, f"Model {place}") for place, model in enumerate(models, 1)]
    ax.set_yticks(range(len(models)), labels)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ticks(ax.xaxis, units.score)
    return ax


def paired_folds(transform: TargetTransform, units: Units) -> Axes:
    raw, log = np.array(transform.raw.folds), np.array(transform.log_same_alpha.folds)
    places = np.arange(1, len(raw) + 1)
    bottom, top = calm_limits([*raw, *log], outer=0.15, reach=2.5)
    ax = new_axes(WIDE, 2.0, left=units.room_for_scores(top), right=0.45)
    ax.vlines(places, raw, log, color=RULE, linewidth=2)
    ax.set(xlim=(0.6, len(raw) + 0.2), ylim=(bottom, top), xlabel="Fold", ylabel=units.score_title)
    for scores, colour, marker in ((raw, GREY, "s"), (log, ACCENT, "o")):
        inside = mark_beyond(ax, places, scores, colour)
        ax.plot(places[inside], scores[inside], marker, color=colour, markersize=4.5)
    end_labels(ax, len(raw), [EndLabel(raw[-1], "raw", GREY), EndLabel(log[-1], "log", ACCENT)])
    ticks(ax.xaxis, formats.short, most=10, whole=True)
    ticks(ax.yaxis, units.score)
    return ax


def _is_worth_room(score: float, rule_score: float, metric: MetricInfo) -> bool:
    if metric.unit == "ratio":  # where the rule scores about 0, and twice its squared error is −1
        return score >= min(rule_score, 0) + 1 - WORST_SHOWN
    return metric.higher_is_better or score <= WORST_SHOWN * rule_score


def _draw_model(ax: Axes, model: ModelLine, place: int) -> None:
    colour = ACCENT if model.standing == "chosen" else GREY
    folds = np.array(model.cv.folds)
    inside = folds[mark_beyond(ax, folds, np.full(len(folds), place))]
    ax.axhline(place, color=RULE, linewidth=0.6, zorder=0)
    ax.plot(inside, [place] * len(inside), "o", color=colour, markersize=4, alpha=0.6, markeredgewidth=0)
    ax.plot([model.cv.mean or 0], [place], "|", color=colour, markersize=12, markeredgewidth=1.8)
    ax.plot([model.train or 0], [place], "D", color=CONTRAST, markersize=4, fillstyle="none")
