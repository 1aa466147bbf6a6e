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
    adjustable = [name for name, entry in names.entries.items() if entry.has_adjusted_score and name in results.models]
    return MetricsSummary(
        undefined={name for name, metric in results.metrics.all.items() if metric.undefined and cv[name].mean is None},
        adjusted=[
            results.models[name] for name in adjustable if results.models[name].train.get(ADJUSTED_R2) is not None
        ],
        on_test=[name for name in compared_metrics(results) if results.selected.test[name] is not None],
    )
