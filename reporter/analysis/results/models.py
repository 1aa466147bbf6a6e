"""The metrics, each model's scores, and how they compare."""

from typing import Literal

from reporter.analysis.results.classes import WrongRow
from reporter.analysis.results.errors import RowError
from reporter.analysis.results.part import Part, Real, Scores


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
    folds: list[Real]


class Member(Part):
    model: str
    label: str
    scale: str
    parameters: dict[str, float]
    weight: float
    factor: float = 1.0
    """What its estimates are multiplied by, to undo the bias of a log."""


class Difference(Part):
    """Mean paired difference over the folds, positive where the first is better, with its 95% interval."""

    mean: Real
    low: Real
    high: Real
    folds_won: int
    clear: bool


class ModelResult(Part):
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
    untuned: "ModelResult | None" = None


class WorstFold(Part):
    number: int
    score: Real
    other_folds: Real
    rows: list[RowError | WrongRow]
    without_first_row: float | None


class Comparison(Part):
    ranking: list[str]
    skipped: dict[str, str]
    runner_up: str | None
    worst_fold: WorstFold


class TransformCase(Part):
    alpha: float
    cv: Scores
    folds: list[Real]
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
