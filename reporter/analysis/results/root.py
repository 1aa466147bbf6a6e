"""Everything that the report says. `results.json` is `Results`, serialised; a non-finite number becomes null."""

from pathlib import Path

from pydantic import JsonValue, field_serializer

from reporter.analysis.results.changes import Changes
from reporter.analysis.results.checks import CheckResult, Finding
from reporter.analysis.results.classes import ChanceSegment, ClassResults
from reporter.analysis.results.data import (
    ClassTarget,
    ColumnResult,
    DataResult,
    FeatureChecks,
    FeatureCount,
    SplitResult,
    TargetResult,
)
from reporter.analysis.results.effects import Effect, EffectsFit, Example
from reporter.analysis.results.errors import Residuals, Segment, SignedErrors
from reporter.analysis.results.models import Comparison, MetricInfo, Metrics, ModelResult, TargetTransform
from reporter.analysis.results.part import Part
from reporter.analysis.results.selected import Drivers, Selected
from reporter.analysis.results.series import SeriesResult
from reporter.analysis.results.tuning import AlphaCurve, Coefficients, Curve
from reporter.study.file import settings_of
from reporter.study.schema import Study

FORMAT = 1


class Reproduction(Part):
    release: str
    date: str
    label: str | None
    libraries: dict[str, str]
    study: Study
    estimators: dict[str, str] = {}
    """The class of each estimator that was passed in from Python, which no study file holds."""
    own_metric: str | None = None
    """The name of a function that was passed in as the metric. The study keeps a built-in one."""
    unsaved: list[str] = []
    """The estimators that keep the chosen model from being saved."""

    @field_serializer("study")
    def _as_in_a_study_file(self, study: Study) -> dict[str, JsonValue]:
        return settings_of(study)


class Results(Part):
    format: int = FORMAT
    data: DataResult
    target: TargetResult | ClassTarget
    columns: list[ColumnResult]
    split: SplitResult
    features: FeatureCount
    feature_checks: FeatureChecks
    metrics: Metrics
    models: dict[str, ModelResult]
    comparison: Comparison
    alpha_curves: dict[str, AlphaCurve]
    curves: list[Curve]
    coefficients: Coefficients | None
    signed_errors: SignedErrors | None
    residuals: Residuals | None
    target_transform: TargetTransform | None
    drivers: Drivers
    effects: list[Effect] = []
    effects_fit: EffectsFit | None = None
    example: Example | None = None
    segments: dict[str, list[Segment | ChanceSegment]] = {}
    """On page one's rows: by the study's columns, and then by the main inputs."""
    selected: Selected
    series: SeriesResult | None = None
    classes: ClassResults | None = None
    checks: list[CheckResult] = []
    findings: list[Finding] = []
    changes: Changes | None
    reproduction: Reproduction

    @property
    def chosen(self) -> ModelResult:
        return self.selected.in_use or self.models[self.selected.model]

    @property
    def primary(self) -> MetricInfo:
        return self.metrics.all[self.metrics.primary]


class Previous(Part):
    """The archived version that a new one is compared with."""

    entry: str
    results: Results
    test_errors: dict[str, float]
    model_file: Path | None
