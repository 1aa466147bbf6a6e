"""What the later stages may ask of a task. They never ask which task it is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal, Protocol, Self

import numpy as np
import pandas as pd

from reporter.features.matrix import Footing
from reporter.study.classes import ClassList
from reporter.study.schema import ModelSettings, TargetKind
from reporter.tasks.metric import Metric

ScaleName = Literal["raw", "log", "log1p"]
ScalePolicy = Literal["raw", "log", "either", "stated"]
"""The scales that a model is tried on. `stated` is the log where the study insists on it, and otherwise raw."""
RangesOf = Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]


class Scale(Protocol):
    """The target as a learner sees it, fitted to one fold's training rows."""

    spread: float
    """One standardised unit, in the units of `transform`."""

    def transform(self, y: np.ndarray, footing: Footing | None = None) -> np.ndarray: ...

    def standardise(self, transformed: np.ndarray) -> np.ndarray: ...

    def back(self, standardised: np.ndarray, footing: Footing | None = None) -> np.ndarray:
        """Undoes both."""


@dataclass(frozen=True)
class ScaleChoices:
    by_policy: dict[ScalePolicy, list[ScaleName]]
    why_none: str | None
    """Why a policy has no scale at all, if one has none."""
    required: ScaleName | None
    """The study's choice, where it rules out the models on any other scale."""


@dataclass(frozen=True)
class Limits:
    """The values that an estimate can sensibly take."""

    low: float = -np.inf
    high: float = np.inf

    def clip(self, predictions: np.ndarray) -> np.ndarray:
        return predictions.clip(self.low, self.high)


@dataclass(frozen=True)
class Recalibration:
    """For predictions with a score for each class: slope × scores + offsets."""

    slope: float
    offsets: tuple[float, ...]

    def __call__(self, predictions: np.ndarray) -> np.ndarray:
        return self.slope * predictions + np.array(self.offsets)[:, None]


class Task(Protocol):
    """Predictions are arrays of the shape (..., *prediction_shape, rows)."""

    kind: ClassVar[TargetKind]
    estimator_type: ClassVar[str]
    """As in scikit-learn's tags."""
    default_metric: ClassVar[str]
    plain_metric: ClassVar[str]
    """The mean of `misses`, in which page one speaks."""
    compared_metrics: ClassVar[tuple[str, ...]]
    """Shown beside the primary one in tables that have no room for all."""

    has_ranges: ClassVar[bool]
    negligible_share: ClassVar[float]
    """Of the simple rule's average miss. However large their ratio, two misses that differ by less are the same."""

    @property
    def prediction_shape(self) -> tuple[int, ...]:
        """Of one row's prediction."""

    @property
    def class_list(self) -> ClassList | None: ...

    def encode(self, column: pd.Series) -> np.ndarray:
        """The typed target as one number per row, NaN where it is missing."""

    def strata(self, y: np.ndarray) -> np.ndarray:
        """A number from 0 for each row. A small sample should hold enough rows of each."""

    def cases(self, y: np.ndarray) -> int:
        """How many of the rows a score rests on. Thousands of rows say little if three of them have the class."""

    def scale_choices(self, y: np.ndarray) -> ScaleChoices: ...

    def fit_scale(self, name: ScaleName, y: np.ndarray, footing: Footing | None = None) -> Scale: ...

    def with_limits_from(self, training_y: np.ndarray, looks_forward: bool) -> Self:
        """Knowing the ends of the scale. They are found once, since each fold's rows would suggest others."""

    def limits(self, y: np.ndarray) -> Limits:
        """For a fit to these targets, which void any end that they pass."""

    def recalibration(self, y: np.ndarray, predictions: np.ndarray) -> Recalibration | None:
        """What the chosen model needs, by its predictions for rows that it had not seen."""

    def metrics(self, settings: ModelSettings) -> list[Metric]: ...

    def for_own_metric(self, y: np.ndarray, predictions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """As scikit-learn's metrics take them."""

    def misses(self, y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        """How far off each row is."""

    def simple_rule(self, metric: Metric, known_y: np.ndarray, rows: int) -> np.ndarray:
        """What one would predict for so many rows without a model, knowing these targets."""

    def estimates(self, predictions: np.ndarray) -> np.ndarray:
        """In the same shape, as the numbers that a reader knows, and that can be averaged."""

    def outcomes(self, y: np.ndarray) -> np.ndarray:
        """The estimates that would have been perfect."""

    def outputs_to_explain(self, estimates: np.ndarray) -> np.ndarray:
        """For (outputs, rows): the place of the number about which each row's reader would ask "why?"."""

    def prediction_columns(self, predictions: np.ndarray, ranges: RangesOf) -> dict[str, np.ndarray]:
        """What users get for each new row."""

    def predictions_in(self, columns: pd.DataFrame) -> np.ndarray:
        """Undoes that."""

    def estimates_in(self, columns: pd.DataFrame) -> np.ndarray:
        """(outputs, rows), exactly as those columns have them."""

    def steps_per_unit(self, predictions: pd.DataFrame) -> np.ndarray:
        """For each row of those columns, how finely it is worth writing: 100 for two decimals."""

    def rounded(self, predictions: pd.DataFrame) -> pd.DataFrame:
        """Those columns with no more digits than mean something."""
