"""The metric table."""

from dataclasses import dataclass

from reporter.analysis.results.models import ModelResult
from reporter.analysis.results.root import Results
from reporter.analysis.sections.comparison import ADJUSTED_R2
from reporter.analysis.summary.models import ModelNames
from reporter.analysis.summary.shared import compared_metrics


@dataclass(frozen=True, kw_only=True)
class MetricsSummary:
    undefined: set[str]
    """The metrics that have no value on any rows."""
    adjusted: list[ModelResult]
    """The models that have an adjusted R²."""
    on_test: list[str]
    """The metrics by which all models are compared on the test rows."""


def summarise_metrics(results: Results, names: ModelNames) -> MetricsSummary:
    cv = results.chosen.cv
    adjustable = [results.models[entry.name] for entry in names.entered if entry.has_adjusted_score]
    return MetricsSummary(
        undefined={name for name, metric in results.metrics.all.items() if metric.undefined and cv[name].mean is None},
        adjusted=[model for model in adjustable if model.train.get(ADJUSTED_R2) is not None],
        on_test=[name for name in compared_metrics(results) if results.selected.test[name] is not None],
    )
