"""The table, the target, the columns, the split and the features."""

from typing import ClassVar, Literal

from reporter.analysis.results.part import Cell, Part, Real
from reporter.study.schema import FEATURE_ROLES


class Histogram(Part):
    """The end bins also hold the values beyond them."""

    edges: list[Real]
    counts: list[int]


class ReadingNote(Part):
    text: str
    column: str | None
    doubtful: bool


class ExclusionResult(Part):
    where: str
    reason: str
    rows: int


class DictionaryResult(Part):
    file: str
    described: int
    """Columns, the target among them."""
    unmatched: list[str]


class DataResult(Part):
    version: str
    file: str | None
    """With commas between several."""
    rows: int
    columns: int
    rows_used: int
    rows_dropped: dict[str, int]
    reading: list[ReadingNote]
    exclusions: list[ExclusionResult] = []
    dictionary: DictionaryResult | None = None


class TargetResult(Part):
    name: str
    kind: Literal["amount"] = "amount"
    positive: None = None
    mean: Real
    span: tuple[Real, Real] | None = None
    """Like the mean, of all the rows used. The rest is of the training rows."""
    label: str
    unit: str | None
    training_mean: Real
    median: Real
    minimum: Real
    maximum: Real
    skew: Real
    log_skew: float | None
    histogram: Histogram
    log_histogram: Histogram | None
    log_shift: float | None


class ClassTarget(Part):
    name: str
    kind: Literal["classes"] = "classes"
    positive: str | None
    label: str
    unit: None = None
    mean: None = None
    rows: dict[str, int]
    """By class, of all the rows used."""
    training_rows: dict[str, int]
    test_rows: dict[str, int]

    # The ends of a chance.
    minimum: ClassVar[float] = 0.0
    maximum: ClassVar[float] = 1.0


class ColumnResult(Part):
    name: str
    role: str
    reason: str
    missing: int
    distinct: int
    stated: bool
    label: str | None = None
    meaning: str | None = None
    formula: str | None = None
    level_labels: dict[str, str] = {}
    available: bool | None = None
    assumption: str | None = None
    missing_means: str = "unknown"
    absent_when_zero: str | None = None
    order: list[str] = []
    personal: bool = False
    unit: str | None = None
    minimum: Cell = None
    median: Cell = None
    maximum: Cell = None
    mean: float | None = None
    deviation: float | None = None
    zeros: int | None = None
    levels: dict[str, int] = {}
    """The commonest of those that may be named, with their counts."""
    bars: list[int] = []

    @property
    def is_used(self) -> bool:
        return self.role in FEATURE_ROLES


class SplitResult(Part):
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
    horizon: int | None = None
    test_file: str | None = None
    """If the test rows were given, and not drawn."""
    period: tuple[str, str] | None = None
    """The first and the last date of the rows, outside a series."""


class FeatureCount(Part):
    count: int
    rank: int | None = None
    """How many of them are independent. The 0/1 features of one column, for instance, add up to a constant."""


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
