"""The report's charts, each as a data URI. Their titles and alt texts are in the templates."""

import re
import string
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

import numpy as np
from matplotlib.axes import Axes

from reporter.analysis.results.data import Histogram
from reporter.analysis.results.root import Results
from reporter.analysis.results.selected import Effect
from reporter.analysis.results.tuning import Curve
from reporter.render import formats
from reporter.render.canvas import (
    ACCENT,
    CONTRAST,
    GREY,
    HALF,
    RULE,
    WIDE,
    as_uri,
    axes,
    calm_limits,
    dots,
    end_labels,
    log_ticks,
    mark_beyond,
    ticks,
)

# WeasyPrint draws right-to-left text in an SVG backwards.
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
NARROWER = frozenset(string.ascii_uppercase + string.digits + string.punctuation) - set("MW@%")
MOST_BOOSTING_LINES = 5
LABELLED_PATHS = 8
# A path that grows past this many times the largest chosen coefficient runs off the chart.
WILD_COEFFICIENT = 2.5


def _label(text: str, most: int, instead: str) -> str:
    """Cut to the width of `most` small letters."""
    widths = np.cumsum(
        [1 if letter.islower() or letter in " :.," else 1.3 if letter in NARROWER else 2 for letter in text]
    )
    fitting = len(text) if widths[-1] <= most else int((widths <= most - 1).sum())
    return instead if _RIGHT_TO_LEFT.search(text) else formats.printable(formats.clip(text, fitting))


class Charts:
    def __init__(self, results: Results) -> None:
        self.results, self.primary = results, results.metrics.all[results.metrics.primary]
        unit = results.target.unit or ""
        # A symbol fits beside each tick. A longer unit is left to the caption.
        self.symbol = unit if len(unit) == 1 and not unit.isalnum() else None

    def _amounts(self, low: float = 0, high: float = 0) -> Callable[[float], str]:
        digits = formats.digits_to_tell(low, high)
        return lambda value: formats.with_unit(formats.short(value, digits), self.symbol)

    def _score(self, value: float) -> str:
        if self.primary.unit == "share":
            return formats.short(100 * value) + "%"
        return self._amounts()(value) if self.primary.unit == "target" else formats.short(round(value, 12))

    def _axes(self, width: float, height: float, widest: str, **margins: float) -> Axes:
        return axes(width, height, left=0.36 + 0.068 * max(len(widest), 4), **margins)

    def _score_title(self) -> str:
        better = "higher" if self.primary.higher_is_better else "lower"
        return f"{_label(self.primary.label, 24, 'Score')}, {better} is better"

    def predicted_against_observed(self) -> str:
        x, y = np.array(self.results.residuals.predicted), np.array(self.results.residuals.observed)
        limits = calm_limits(np.concatenate([x, y]), reach=0.8)
        label = self._amounts(*limits)
        ax = self._axes(HALF, 2.6, label(limits[1]))
        ax.set(xlim=limits, ylim=limits, xlabel="Estimated", ylabel="Actual")
        ax.plot(limits, limits, color=GREY, linewidth=0.8)
        ax.text(0.03, 0.91, "estimate too low", transform=ax.transAxes, color=GREY)
        ax.text(0.98, 0.04, "estimate too high", transform=ax.transAxes, color=GREY, ha="right")
        dots(ax, x, y)
        ticks(ax.xaxis, label, 4 if len(label(limits[1])) < 8 else 2)
        ticks(ax.yaxis, label)
        return as_uri(ax)

    def distribution(self, histogram: Histogram, shift: float | None = None) -> str:
        ax = axes(HALF, 1.6, bottom=0.26)
        ax.stairs(histogram.counts, histogram.edges, fill=True, color=ACCENT)
        low, high = histogram.edges[0], histogram.edges[-1]
        if shift is None:
            label = self._amounts(low, high)
            ticks(ax.xaxis, label, 4 if len(label(high)) < 8 else 2)
        else:
            values = 10 ** np.linspace(low, high, 7)[1::2] - shift
            digits = formats.digits_to_tell(values[0], values[-1]) - 1
            values = np.array([float(f"{value:.{digits}g}") for value in values])
            ax.set_xticks(np.log10(values + shift), list(map(self._amounts(values[0], values[-1]), values)))
        ticks(ax.yaxis, formats.short, 3, whole=True)
        ax.set_ylabel("Rows")
        return as_uri(ax)

    def comparison(self) -> str:
        results, metric = self.results, self.results.metrics.primary
        models = [results.models[name] for name in results.comparison.ranking]
        ax = axes(WIDE, 0.8 + 0.24 * len(models), left=1.3, top=0.26)
        scores = [
            score for model in models for score in (*model.cv[metric].folds, model.train[metric]) if score is not None
        ]
        # Nothing worse than twice the guess's error is worth room on the axis.
        guess = results.models["dummy"].cv[metric].mean or 0
        sane = [
            s
            for s in scores
            if (
                s >= min(guess, 0) - 1
                if self.primary.unit == "ratio"
                else self.primary.higher_is_better or s <= 2 * guess
            )
        ]
        ax.set(xlim=calm_limits(sane or scores, inner=0), ylim=(len(models) - 0.5, -0.5), xlabel=self._score_title())
        for place, model in enumerate(models):
            colour = ACCENT if model is results.models[results.selected.model] else GREY
            folds = np.array(model.cv[metric].folds)
            folds = folds[mark_beyond(ax, folds, np.full(len(folds), place))]
            ax.axhline(place, color=RULE, linewidth=0.6, zorder=0)
            ax.plot(folds, [place] * len(folds), "o", color=colour, markersize=4, alpha=0.6, markeredgewidth=0)
            ax.plot([model.cv[metric].mean or 0], [place], "|", color=colour, markersize=12, markeredgewidth=1.8)
            ax.plot([model.train[metric] or 0], [place], "D", color=CONTRAST, markersize=4, fillstyle="none")
        for x, text, colour in ((0, "◇ training", CONTRAST), (0.3, "● one fold", GREY), (0.6, "| mean of folds", GREY)):
            ax.text(x, 1.03, text, transform=ax.transAxes, color=colour)
        ax.set_yticks(range(len(models)), [model.label for model in models])
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
        ticks(ax.xaxis, self._score)
        return as_uri(ax)

    def tuning(self, curve: Curve, title: str) -> str:
        cv, spread = np.array(curve.cv), np.array(curve.cv_std)
        best = curve.values.index(curve.best)
        low, high = calm_limits([*cv, *curve.train], inner=0.2, reach=2)
        limits = calm_limits([low, high, cv[best] - spread[best], cv[best] + spread[best]], inner=0)
        ax = self._axes(HALF, 2.15, self._score(float(f"{limits[1]:.2g}")), right=0.7, top=0.2)
        ax.fill_between(curve.values, cv - spread, cv + spread, color=ACCENT, alpha=0.13, linewidth=0)
        ax.plot(curve.values, curve.train, color=CONTRAST, linestyle="--", linewidth=1.1)
        ax.plot(curve.values, cv, color=ACCENT, marker="o", markevery=[best], markersize=5)
        ax.axvline(curve.best, color=GREY, linewidth=0.6)
        ax.text(curve.best, 1.03, "chosen", transform=ax.get_xaxis_transform(), ha="center", color=GREY)
        ax.set(ylim=limits, xlabel=title, ylabel=self._score_title())
        end_labels(ax, curve.values[-1], [(cv[-1], "validation", ACCENT), (curve.train[-1], "training", CONTRAST)])
        log_ticks(ax, curve.values)
        ax.margins(x=0.02)
        ticks(ax.yaxis, self._score)
        return as_uri(ax)

    def boosting(self, curves: Sequence[Curve], labels: Sequence[str]) -> str:
        """`curves` come best first."""
        shown = list(zip(curves, labels, strict=True))[:MOST_BOOSTING_LINES]
        limits = calm_limits(
            [score for curve, _ in shown for score in curve.cv] + curves[0].train[-1:], inner=0.25, reach=1.5
        )
        limits = calm_limits([*limits, curves[0].train[-1]], inner=0)
        ax = self._axes(HALF, 2.15, self._score(float(f"{limits[1]:.2g}")), right=0.7, top=0.2)
        ends = [(curves[0].train[-1], "training", CONTRAST)]
        ax.plot(curves[0].values, curves[0].train, color=CONTRAST, linestyle="--", linewidth=1.1)
        for curve, label in shown[::-1]:
            colour = ACCENT if curve.chosen else GREY
            ax.plot(
                curve.values,
                curve.cv,
                color=colour,
                linewidth=1.5 if curve.chosen else 0.8,
                marker="o",
                markevery=[curve.values.index(curve.best)],
                markersize=5 if curve.chosen else 2.5,
            )
            ends.append((curve.cv[-1], label, colour))
        ax.set(ylim=limits, xlabel="Trees", ylabel=self._score_title())
        ax.margins(x=0.02)
        end_labels(ax, max(curve.values[-1] for curve in curves), ends)
        ticks(ax.xaxis, formats.short, whole=True)
        ticks(ax.yaxis, self._score)
        return as_uri(ax)

    def grid(self, curves: Sequence[Curve]) -> str:
        """For fits that have one tree count each, best first."""
        places = np.arange(1, len(curves) + 1)
        cv, spread = np.array([curve.cv[0] for curve in curves]), np.array([curve.cv_std[0] for curve in curves])
        ax = self._axes(HALF, 2.15, self._score(float(f"{cv.max():.2g}")), top=0.2)
        ax.vlines(places, cv - spread, cv + spread, color=RULE, linewidth=1.5)
        ax.plot(places, cv, "o", color=GREY, markersize=3)
        ax.plot(1, cv[0], "o", color=ACCENT, markersize=5)
        ax.set(xlabel="Fit", ylabel=self._score_title(), xlim=(0.5, len(curves) + 0.5))
        ticks(ax.xaxis, formats.short, whole=True)
        ticks(ax.yaxis, self._score)
        return as_uri(ax)

    def coefficient_paths(self) -> str:
        shrinkage = self.results.coefficients
        assert shrinkage is not None
        listed = [feature for feature in shrinkage.features if feature.listed]
        amounts, levels = ([one for one in listed if one.per == per] for per in ("deviation", "level"))
        levels = levels[: max(LABELLED_PATHS - len(amounts), LABELLED_PATHS // 2 - 1)]
        traced = amounts[: LABELLED_PATHS - len(levels)] + levels
        chosen, weak = (shrinkage.alphas.index(alpha) for alpha in shrinkage.shown_alphas[1::-1])
        paths = np.array([feature.path for feature in traced])[:, weak:]
        alphas = shrinkage.alphas[weak:]
        # Alpha falls to the right, so that the lines end where they are apart and can be named.
        reach = WILD_COEFFICIENT * np.abs(paths[:, chosen - weak]).max()
        limits = calm_limits([0, *paths.clip(-reach, reach).ravel()], inner=0)
        ax = self._axes(WIDE, 2.7, self._amounts()(-float(f"{max(map(abs, limits)):.2g}")), right=1.6, top=0.2)
        ax.axhline(0, color=RULE, linewidth=0.8)
        ax.axvline(shrinkage.alphas[chosen], color=GREY, linewidth=0.6)
        ax.text(shrinkage.alphas[chosen], 1.03, "chosen", transform=ax.get_xaxis_transform(), ha="center", color=GREY)
        ends = []
        for feature, path in zip(traced, paths, strict=True):
            colour = ACCENT if feature.per == "deviation" else CONTRAST
            ax.plot(alphas, path, color=colour, linewidth=1.1, linestyle="-" if feature.per == "deviation" else "--")
            ends.append((path[0], _label(feature.feature, 23, f"Row {listed.index(feature) + 1} of the table"), colour))
        log_ticks(ax, alphas)
        ax.set(ylim=limits, xlim=(alphas[-1], alphas[0]), xlabel="Alpha, from strong to weak", ylabel="Coefficient")
        end_labels(ax, alphas[0], ends)
        ticks(ax.yaxis, self._amounts())
        return as_uri(ax)

    def coefficient_norm(self) -> str:
        shrinkage = self.results.coefficients
        assert shrinkage is not None
        ax = self._axes(WIDE, 1.5, self._amounts()(-float(f"{max(shrinkage.norms):.2g}")), right=1.6)
        ax.plot(
            shrinkage.alphas,
            shrinkage.norms,
            color=ACCENT,
            marker="o",
            markevery=[shrinkage.alphas.index(shrinkage.shown_alphas[1])],
            markersize=5,
        )
        log_ticks(ax, shrinkage.alphas)
        ax.set(xlabel="Alpha, from strong to weak", ylabel="Overall size")
        ax.set_ylim(bottom=0)
        ax.invert_xaxis()
        ticks(ax.yaxis, self._amounts())
        return as_uri(ax)

    def residuals(self) -> str:
        x = np.array(self.results.residuals.predicted)
        errors = x - np.array(self.results.residuals.observed)
        limits, heights = calm_limits(x), calm_limits([*errors, *-errors])
        ax = self._axes(HALF, 2.2, self._amounts()(float(f"{heights[0]:.2g}")))
        ax.set(xlim=limits, ylim=heights, xlabel="Estimated", ylabel="Estimate minus observed")
        ax.axhline(0, color=GREY, linewidth=0.8)
        dots(ax, x, errors)
        ticks(ax.xaxis, self._amounts(*limits), 4 if len(self._amounts(*limits)(limits[1])) < 8 else 2)
        ticks(ax.yaxis, self._amounts())
        return as_uri(ax)

    def bias_by_prediction(self) -> str:
        segments = self.results.residuals.by_prediction
        places, bias = np.arange(1, len(segments) + 1), np.array([segment.bias for segment in segments])
        margins = np.array([segment.bias_margin or 0 for segment in segments])
        ax = self._axes(HALF, 2.2, self._amounts()(-float(f"{(np.abs(bias) + margins).max():.2g}")))
        ax.axhline(0, color=GREY, linewidth=0.8)
        ax.vlines(places, bias - margins, bias + margins, color=ACCENT, linewidth=1)
        ax.plot(places, bias, "o", color=ACCENT, markersize=4)
        ax.set_xticks(places[[0, -1]], ["lowest", "highest"])
        ax.set(xlabel="Equal bands of the estimate", ylabel="Mean error", xlim=(0.3, len(segments) + 0.7))
        ticks(ax.yaxis, self._amounts())
        return as_uri(ax)

    def paired_folds(self) -> str:
        assert self.results.target_transform is not None
        raw, log = (
            np.array(case.folds)
            for case in (self.results.target_transform.raw, self.results.target_transform.log_same_alpha)
        )
        limits, places = calm_limits([*raw, *log], inner=0.15, reach=2.5), np.arange(1, len(raw) + 1)
        ax = self._axes(WIDE, 2.0, self._score(float(f"{limits[1]:.2g}")), right=0.45)
        ax.vlines(places, raw, log, color=RULE, linewidth=2)
        ax.set(xlim=(0.6, len(raw) + 0.2), ylim=limits, xlabel="Fold", ylabel=self._score_title())
        for scores, colour, marker in ((raw, GREY, "s"), (log, ACCENT, "o")):
            inside = mark_beyond(ax, places, scores, colour)
            ax.plot(places[inside], scores[inside], marker, color=colour, markersize=4.5)
        end_labels(ax, len(raw), [(raw[-1], "raw", GREY), (log[-1], "log", ACCENT)])
        ticks(ax.xaxis, formats.short, 10, whole=True)
        ticks(ax.yaxis, self._score)
        return as_uri(ax)

    def effect(self, effect: Effect, is_year: bool) -> str:
        # One scale for all effects, so that a small one looks small.
        limits = calm_limits([value for one in self.results.drivers.effects for value in one.predictions], inner=0)
        ax = self._axes(HALF, 1.6, self._amounts(*limits)(limits[1]), bottom=0.26, right=0.3)
        values = np.array(effect.values, dtype=float)
        ax.plot(values, effect.predictions, color=ACCENT, marker="o", markersize=3)
        ax.set(ylim=limits, ylabel="Mean estimate")
        if effect.is_date:
            ticks(ax.xaxis, lambda days: f"{datetime(1970, 1, 1) + timedelta(days):%Y-%m-%d}", 3)
        else:
            digits = formats.digits_to_tell(values[0], values[-1])
            ticks(
                ax.xaxis,
                lambda value: f"{value:.0f}" if is_year else formats.short(value, digits),
                whole=not (values % 1).any(),
            )
        ticks(ax.yaxis, self._amounts(*limits), 3)
        return as_uri(ax)


def error_over_time(errors: Sequence[float]) -> str:
    ax = axes(WIDE, 1.9, left=0.8)
    ax.plot(range(1, len(errors) + 1), errors, color=ACCENT, marker="o", markersize=4 if len(errors) < 40 else 0)
    ax.set(
        ylim=(0, 1.15 * max(errors) or 1),
        xlim=(0.5, len(errors) + 0.5),
        xlabel="Versions, oldest first",
        ylabel="Average error",
    )
    ticks(ax.xaxis, formats.short, 8, whole=True)
    ticks(ax.yaxis, formats.short)
    return as_uri(ax)
