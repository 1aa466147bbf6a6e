"""The alpha curve, and the tuning of the other models."""

from dataclasses import dataclass

from reporter.analysis.results.root import Results
from reporter.analysis.results.tuning import Curve
from reporter.analysis.summary.models import ModelNames, NamedSetting
from reporter.analysis.summary.shared import Shortlist, compared_metrics, shortlist
from reporter.models.entry import ONE_HOT, ModelEntry

# A longer grid of alphas is thinned to about this many lines, and those that a metric would choose.
ALPHA_LINES = 11
MOST_FITS = 30
# A table of this many fits may break across pages.
LONG_GRID = 12


@dataclass(frozen=True, kw_only=True)
class CurveSummary:
    """A model's best fit along its tuned parameter."""

    curve: Curve
    subject: str
    axis: str
    best: NamedSetting

    @property
    def has_choice(self) -> bool:
        return len(self.curve.values) > 1


@dataclass(frozen=True, kw_only=True)
class AlphaLine:
    alpha: float
    train: float
    cv: dict[str, float]
    chosen_by: set[str]


@dataclass(frozen=True, kw_only=True)
class AlphaSummary:
    """The other choices and the lines belong to the first curve."""

    curves: list[CurveSummary]
    has_several_scales: bool
    other_choices: dict[str, float]
    """By the metrics that would choose another alpha."""
    metrics: list[str]
    lines: list[AlphaLine]


@dataclass(frozen=True, kw_only=True)
class GridSummary:
    """All of a model's fits, best first."""

    leader: CurveSummary
    best: NamedSetting
    topic: str
    tuned_label: str
    fits: list[Curve]
    listed: Shortlist[Curve]
    is_long: bool
    varied: dict[str, str]
    """The parameters in which the fits differ, with their labels."""
    fixed: dict[str, float]
    """The others' values, by label."""


@dataclass(frozen=True, kw_only=True)
class TuningSummary:
    alpha: AlphaSummary | None
    topics: list[str]
    curves: list[CurveSummary]
    grids: list[GridSummary]


def summarise_tuning(results: Results, names: ModelNames) -> TuningSummary:
    alphas, curves, grids, topics = [], [], [], []
    for curve in results.curves:
        entry = names.entries.get(curve.model)
        if entry is None or not curve.chosen:
            continue
        summary = _curve(curve, entry, results, names)
        if entry.chart == "alpha":
            alphas.append(summary)
        elif entry.chart == "grid":
            grids.append(_grid(summary, entry, results, names))
            topics.append(_topic(entry))
        elif entry.chart == "curve" and summary.has_choice:
            curves.append(summary)
            topics.append(_topic(entry))
    return TuningSummary(alpha=_alpha(alphas, results) if alphas else None, topics=topics, curves=curves, grids=grids)


def _topic(entry: ModelEntry) -> str:
    return entry.topic or entry.label


def _curve(curve: Curve, entry: ModelEntry, results: Results, names: ModelNames) -> CurveSummary:
    parameters = curve.fixed | {curve.parameter: curve.best}
    axis = entry.tuned.axis if entry.tuned else None
    return CurveSummary(
        curve=curve,
        subject=names.subject(entry.name),
        axis=axis or entry.label_of(curve.parameter),
        best=NamedSetting(entry.words_for(parameters, results.split.tuning_rows), parameters),
    )


def _alpha(curves: list[CurveSummary], results: Results) -> AlphaSummary:
    first = curves[0].curve
    metrics = compared_metrics(results)
    choices = {name: first.best_by_metric[name] for name in sorted(metrics)}
    return AlphaSummary(
        curves=curves,
        has_several_scales=len(curves) > 1,
        other_choices={name: alpha for name, alpha in choices.items() if alpha != first.best},
        metrics=metrics,
        lines=_alpha_lines(first, results, metrics),
    )


def _alpha_lines(curve: Curve, results: Results, metrics: list[str]) -> list[AlphaLine]:
    scores = results.alpha_curves[curve.model].cv
    count = len(curve.values)
    step = 1 if count <= ALPHA_LINES else count // ALPHA_LINES + 1
    lines = []
    for place, alpha in enumerate(curve.values):
        chosen_by = {name for name in metrics if curve.best_by_metric[name] == alpha}
        if chosen_by or place % step == 0:
            cv = {name: by_alpha[place] for name in metrics if (by_alpha := scores[name])}
            lines.append(AlphaLine(alpha=alpha, train=curve.train[place], cv=cv, chosen_by=chosen_by))
    return lines


def _grid(leader: CurveSummary, entry: ModelEntry, results: Results, names: ModelNames) -> GridSummary:
    fits = [curve for curve in results.curves if curve.model == entry.name]
    fits.sort(key=lambda curve: curve.best_score, reverse=results.primary.higher_is_better)
    parameters = {name: value for name, value in fits[0].fixed.items() if name != ONE_HOT}
    varied = [name for name, value in parameters.items() if any(fit.fixed[name] != value for fit in fits)]
    return GridSummary(
        leader=leader,
        best=names.setting(results.models[entry.name].members[0]),
        topic=_topic(entry),
        tuned_label=entry.label_of(leader.curve.parameter),
        fits=fits,
        listed=shortlist(fits, MOST_FITS),
        is_long=len(fits) >= LONG_GRID,
        varied={name: entry.label_of(name) for name in varied},
        fixed={entry.label_of(name): value for name, value in parameters.items() if name not in varied},
    )
