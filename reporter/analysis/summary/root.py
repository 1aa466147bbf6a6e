"""One summary for each part of the report."""

from dataclasses import dataclass

from reporter.analysis.results.root import Results
from reporter.analysis.summary.amounts import AmountSummary, summarise_amount
from reporter.analysis.summary.changes import ChangesSummary, summarise_changes
from reporter.analysis.summary.checks import ChecksSummary, summarise_checks
from reporter.analysis.summary.classes import ClassesSummary, summarise_classes
from reporter.analysis.summary.coefficients import CoefficientsSummary, summarise_coefficients
from reporter.analysis.summary.comparison import ComparisonSummary, summarise_comparison
from reporter.analysis.summary.data import DataSummary, summarise_data
from reporter.analysis.summary.decisions import DecisionsSummary, summarise_decisions
from reporter.analysis.summary.drivers import DriversSummary, summarise_drivers
from reporter.analysis.summary.effects import EffectsSummary, ExampleSummary, summarise_effects, summarise_example
from reporter.analysis.summary.errors import ErrorsSummary, summarise_errors
from reporter.analysis.summary.features import FeaturesSummary, summarise_features
from reporter.analysis.summary.groups import GroupsSummary, summarise_groups
from reporter.analysis.summary.inventory import InventorySummary, summarise_inventory
from reporter.analysis.summary.metrics import MetricsSummary, summarise_metrics
from reporter.analysis.summary.models import ModelNames
from reporter.analysis.summary.page_one import PageOne, summarise_page_one
from reporter.analysis.summary.series import SeriesSummary, summarise_series
from reporter.analysis.summary.transform import TransformSummary, summarise_transform
from reporter.analysis.summary.tuning import TuningSummary, summarise_tuning


@dataclass(frozen=True, kw_only=True)
class Summary:
    models: ModelNames
    page_one: PageOne
    amount: AmountSummary | None
    classes: ClassesSummary | None
    series: SeriesSummary | None
    checks: ChecksSummary
    data: DataSummary
    inventory: InventorySummary
    decisions: DecisionsSummary
    features: FeaturesSummary
    comparison: ComparisonSummary
    tuning: TuningSummary
    coefficients: CoefficientsSummary | None
    metrics: MetricsSummary
    errors: ErrorsSummary | None
    transform: TransformSummary | None
    drivers: DriversSummary
    effects: EffectsSummary | None
    example: ExampleSummary | None
    groups: GroupsSummary
    changes: ChangesSummary | None


def summarise(results: Results) -> Summary:
    models = ModelNames(results)
    inventory = summarise_inventory(results)
    drivers = summarise_drivers(results)
    return Summary(
        models=models,
        page_one=summarise_page_one(results),
        amount=summarise_amount(results, models),
        classes=summarise_classes(results, models),
        series=summarise_series(results.series) if results.series else None,
        checks=summarise_checks(results),
        data=summarise_data(results),
        inventory=inventory,
        decisions=summarise_decisions(results, inventory.listed_names),
        features=summarise_features(results),
        comparison=summarise_comparison(results, models),
        tuning=summarise_tuning(results, models),
        coefficients=summarise_coefficients(results),
        metrics=summarise_metrics(results, models),
        errors=summarise_errors(results),
        transform=summarise_transform(results),
        drivers=drivers,
        effects=summarise_effects(results, drivers),
        example=summarise_example(results),
        groups=summarise_groups(results),
        changes=summarise_changes(results.changes) if results.changes else None,
    )
