"""Everything that the report says. `results.json` is `Results`, serialised; a non-finite number becomes null."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

FORMAT = 1
Scores = dict[str, float | None]
Status = Literal["passed", "caution", "problem", "not_applicable"]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_inf_nan="null")


class Histogram(Part):
    """The end bins also hold the values beyond them."""

    edges: list[float]
    counts: list[int]


class ReadingNote(Part):
    text: str
    column: str | None
    doubtful: bool


class Data(Part):
    version: str
    file: str | None
    rows: int
    columns: int
    rows_used: int
    rows_dropped: dict[str, int]
    reading: list[ReadingNote]


class Target(Part):
    name: str
    mean: float
    label: str
    unit: str | None
    training_mean: float
    median: float
    minimum: float
    maximum: float
    skew: float
    log_skew: float | None
    histogram: Histogram
    log_histogram: Histogram | None
    log_shift: float | None


class Column(Part):
    name: str
    role: str
    reason: str
    missing: int
    distinct: int
    stated: bool
    label: str | None = None
    meaning: str | None = None
    available: bool | None = None
    assumption: str | None = None
    missing_means: str = "unknown"
    absent_when_zero: str | None = None
    order: list[str] = []
    unit: str | None = None
    minimum: float | str | None = None
    median: float | str | None = None
    maximum: float | str | None = None
    mean: float | None = None
    deviation: float | None = None
    zeros: int | None = None
    levels: dict[str, int] = {}
    """The commonest, with their counts."""
    bars: list[int] = []


class Split(Part):
    method: str
    train_rows: int
    test_rows: int
    folds: int
    reason: str
    seed: int
    column: str | None
    tuning_rows: int
    reserve_rows: int
    test_units: int
    test_from: str | None


class Features(Part):
    count: int


class FeatureGroup(Part):
    role: str
    columns: int
    features: int


class FeatureCheck(Part):
    code: str
    passed: bool
    count: int
    columns: list[str]


class FeatureChecks(Part):
    groups: list[FeatureGroup]
    checks: list[FeatureCheck]


class MetricInfo(Part):
    label: str
    question: str
    unit: str
    higher_is_better: bool
    undefined: str | None


class Metrics(Part):
    primary: str
    stated: bool
    all: dict[str, MetricInfo]


class FoldScore(Part):
    mean: float | None
    std: float | None
    folds: list[float]


class Member(Part):
    model: str
    label: str
    scale: str
    parameters: dict[str, float]
    weight: float


class Difference(Part):
    """Mean paired difference over the folds, positive where the first is better, with its 95% interval."""

    mean: float
    low: float
    high: float
    folds_won: int
    clear: bool


class Model(Part):
    label: str
    status: Literal["fitted", "failed"] = "fitted"
    failure: str | None = None
    members: list[Member] = []
    tuned: bool = False
    """Whether its cross-validated score also chose its setting or weights."""
    train: Scores = {}
    cv: dict[str, FoldScore] = {}
    test: Scores = {}
    behind_selected: Difference | None = None
    untuned: "Model | None" = None


class RowError(Part):
    row: int
    identifier: str | None
    observed: float
    predicted: float
    error: float
    share: float
    """Of the squared error in question."""
    inputs: dict[str, float | str | None]


class WorstFold(Part):
    number: int
    score: float
    other_folds: float
    rows: list[RowError]
    without_first_row: float | None


class Comparison(Part):
    ranking: list[str]
    skipped: dict[str, str]
    runner_up: str | None
    worst_fold: WorstFold


class AlphaCurve(Part):
    alphas: list[float]
    cv: dict[str, list[float] | None]
    best_alpha: dict[str, float | None]
    train: dict[str, list[float] | None]
    cv_std: list[float]


class Curve(Part):
    """The primary metric along one tuned parameter, the others held fixed."""

    model: str
    scale: str
    fixed: dict[str, float]
    parameter: str
    values: list[float]
    cv: list[float]
    cv_std: list[float]
    train: list[float]
    best: float
    best_score: float
    chosen: bool
    best_by_metric: dict[str, float]


class Coefficient(Part):
    feature: str
    column: str
    per: Literal["deviation", "level"]
    at: list[float]
    """At the weak, the chosen and the strong alpha."""
    path: list[float] | None
    """At every alpha, for the largest few hundred."""
    listed: bool


class Coefficients(Part):
    alphas: list[float]
    shown_alphas: list[float]
    norms: list[float]
    features: list[Coefficient]
    """Largest first, at the chosen alpha."""


class Signs(Part):
    rows: int
    over: int
    under: int
    exact: int
    mean_over: float | None
    mean_under: float | None
    bias: float
    total_ratio: float | None
    within: dict[str, float] | None


class SignedErrors(Part):
    train: Signs
    cv: Signs
    test: Signs | None


class Segment(Part):
    level: str | None
    low: float | str | None
    high: float | str | None
    rows: int
    mean_predicted: float
    bias: float
    median_error: float
    bias_margin: float | None
    mae: float
    coverage: float | None
    range_width: float


class Residuals(Part):
    observed: list[float]
    predicted: list[float]
    """A sample of the headline rows, for the charts."""
    by_prediction: list[Segment]
    by_column: dict[str, list[Segment]]
    """Out of fold."""
    headline_by_prediction: list[Segment]
    worst_rows: list[RowError]
    """Out of fold."""


class TransformCase(Part):
    alpha: float
    cv: Scores
    folds: list[float]
    """Of the primary metric."""
    test: Scores
    against_raw: dict[str, Difference]


class TargetTransform(Part):
    scale: str
    raw: TransformCase
    log_same_alpha: TransformCase
    log_own_alpha: TransformCase
    preferred: Literal["raw", "log"]
    favour_log: list[str]
    favour_raw: list[str]
    """Metrics, at the raw model's alpha."""
    rows: list[RowError]
    """Where the log model loses most squared error to the raw one."""
    raw_without_rows: Scores
    log_without_rows: Scores


class Importance(Part):
    column: str
    increase: float
    """In mean absolute error when the column is shuffled."""
    share: float


class Effect(Part):
    column: str
    values: list[float] | list[str]
    predictions: list[float]
    is_date: bool = False


class Drivers(Part):
    rows: int
    columns_measured: int
    importance: list[Importance]
    effects: list[Effect]


class Interval(Part):
    level: float
    coverage: float | None
    mean_width: float


class Headline(Part):
    """The figures of page one: from the test rows, or out of fold where too few of those are independent."""

    source: Literal["test", "cv"]
    rows: int
    scores: Scores
    bounds: dict[str, tuple[float, float]]
    """95% bootstrap intervals, for test rows."""
    baseline: Scores
    """Each metric for the fair constant guess."""
    gain: float
    cv_gain: float
    mae_gain: float
    """Shares of the guess's error that the model removes: by the primary metric, the same in the folds, by MAE."""
    verdict: Literal["none", "unproven", "weak", "moderate", "strong"]
    relative_error: float | None
    within_tenth: float | None
    acceptable: Literal["met", "missed", "borderline"] | None


class Selected(Part):
    model: str
    test: Scores
    interval: Interval
    members: list[Member]
    headline: Headline


class Check(Part):
    code: str
    status: Status
    columns: list[str] = []
    facts: dict[str, Any] = {}


class Finding(Part):
    code: str
    severity: Literal["caution", "problem"]
    columns: list[str]
    message: str = ""
    remedy: str = ""
    facts: dict[str, Any]


class Shift(Part):
    column: str
    kind: Literal["mean", "missing", "role", "new_levels", "lost_levels", "level_share"]
    before: float | str | None
    after: float | str | None
    levels: list[str] = []


class SharedRows(Part):
    rows: int
    before: dict[str, float]
    after: dict[str, float]
    metric: str
    low: float
    high: float
    verdict: Literal["better", "worse", "noise"]


class Changes(Part):
    entry: str
    date: str
    label: str | None
    same_data: bool
    release_before: str
    incomparable: Literal["another_target", "unrelated_table", "no_shared_rows"] | None
    target_before: str
    rows_before: int
    target_mean_before: float
    model_before: str
    columns_added: list[str]
    columns_removed: list[str]
    shifts: list[Shift]
    settings: dict[str, tuple[Any, Any]]
    test_before: Scores
    shared: SharedRows | None


class Reproduction(Part):
    release: str
    date: str
    label: str | None
    libraries: dict[str, str]
    study: dict[str, Any]


class Results(Part):
    format: int = FORMAT
    data: Data
    target: Target
    columns: list[Column]
    split: Split
    features: Features
    feature_checks: FeatureChecks
    metrics: Metrics
    models: dict[str, Model]
    comparison: Comparison
    alpha_curves: dict[str, AlphaCurve]
    curves: list[Curve]
    coefficients: Coefficients | None
    signed_errors: SignedErrors
    residuals: Residuals
    target_transform: TargetTransform | None
    drivers: Drivers
    selected: Selected
    checks: list[Check]
    findings: list[Finding]
    changes: Changes | None
    reproduction: Reproduction
