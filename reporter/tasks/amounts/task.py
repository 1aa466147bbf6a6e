"""An amount: one number per row, with a range around it."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from reporter.features.matrix import Footing
from reporter.study.schema import DEFAULT_METRICS, ModelSettings, TargetKind, TargetSettings
from reporter.tasks.amounts.limits import find_limits, open_ended
from reporter.tasks.amounts.metrics import METRICS, absolute_errors, cost_metric
from reporter.tasks.amounts.scales import AmountScale, ChangeScale, scale_choices
from reporter.tasks.metric import Metric
from reporter.tasks.task import Limits, RangesOf, Recalibration, Scale, ScaleChoices, ScaleName

# Predictions are written to the decimal place that gives their range's width so many digits.
DIGITS_OF_THE_WIDTH = 4
# A narrower range than this share of the prediction is an artefact of floating point.
NARROWEST_SHARE = 1e-9


@dataclass(frozen=True)
class Amounts:
    kind: ClassVar[TargetKind] = "amount"
    estimator_type: ClassVar[str] = "regressor"
    default_metric: ClassVar[str] = DEFAULT_METRICS["amount"]
    plain_metric: ClassVar[str] = "mae"
    compared_metrics: ClassVar[tuple[str, ...]] = ("r2", "rmse", "mae", "mape")
    has_ranges: ClassVar[bool] = True
    negligible_share: ClassVar[float] = 0.0

    target: TargetSettings
    ends: Limits = field(default_factory=Limits)

    @property
    def prediction_shape(self) -> tuple[int, ...]:
        return ()

    @property
    def class_list(self) -> None:
        return None

    def encode(self, column: pd.Series) -> np.ndarray:
        return column.to_numpy()

    def strata(self, y: np.ndarray) -> np.ndarray:
        return np.zeros(len(y), dtype=int)

    def cases(self, y: np.ndarray) -> int:
        return len(y)

    def scale_choices(self, y: np.ndarray) -> ScaleChoices:
        return scale_choices(y, self.target)

    def fit_scale(self, name: ScaleName, y: np.ndarray, footing: Footing | None = None) -> Scale:
        return ChangeScale(name, y, footing) if footing else AmountScale(name, y)

    def with_limits_from(self, training_y: np.ndarray, looks_forward: bool) -> Self:
        return replace(self, ends=find_limits(training_y, self.target, looks_forward))

    def limits(self, y: np.ndarray) -> Limits:
        return Limits(
            low=self.ends.low if y.min() >= self.ends.low else open_ended(y).low,
            high=self.ends.high if y.max() <= self.ends.high else np.inf,
        )

    def recalibration(self, y: np.ndarray, predictions: np.ndarray) -> Recalibration | None:
        return None

    def metrics(self, settings: ModelSettings) -> list[Metric]:
        if settings.cost_over is None or settings.cost_under is None:
            return list(METRICS)
        return [*METRICS, cost_metric(settings.cost_over, settings.cost_under)]

    def for_own_metric(self, y: np.ndarray, predictions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return y, predictions

    def misses(self, y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        return absolute_errors(y, predictions)

    def simple_rule(self, metric: Metric, known_y: np.ndarray, rows: int) -> np.ndarray:
        """The constant that this metric scores best."""
        if metric.fair_quantile is None:
            return np.full(rows, known_y.mean())
        return np.full(rows, np.quantile(known_y, metric.fair_quantile))

    def estimates(self, predictions: np.ndarray) -> np.ndarray:
        return predictions

    def outcomes(self, y: np.ndarray) -> np.ndarray:
        return y

    def outputs_to_explain(self, estimates: np.ndarray) -> np.ndarray:
        return np.zeros(estimates.shape[-1], dtype=int)

    def prediction_columns(self, predictions: np.ndarray, ranges: RangesOf) -> dict[str, np.ndarray]:
        lower, upper = ranges(predictions)
        return {"prediction": predictions, "lower": lower, "upper": upper}

    def predictions_in(self, columns: pd.DataFrame) -> np.ndarray:
        return columns["prediction"].to_numpy()

    def estimates_in(self, columns: pd.DataFrame) -> np.ndarray:
        return columns[["prediction"]].to_numpy().T

    def steps_per_unit(self, predictions: pd.DataFrame) -> np.ndarray:
        """Each row by the width of its own range."""
        width = np.maximum(
            predictions["upper"] - predictions["lower"], NARROWEST_SHARE * predictions["prediction"].abs()
        )
        decimals = DIGITS_OF_THE_WIDTH - 1 - np.floor(np.log10(width.where(width > 0, 1)))
        return 10.0 ** decimals.to_numpy()

    def rounded(self, predictions: pd.DataFrame) -> pd.DataFrame:
        numbers, factors = predictions[["prediction", "lower", "upper"]], self.steps_per_unit(predictions)
        rounded = numbers.mul(factors, axis=0).round().div(factors, axis=0) + 0.0  # -0.0 becomes 0.0
        # An estimate at an end of the scale stays exactly there, and none is rounded past it.
        for end, is_within in ((self.ends.low, np.greater), (self.ends.high, np.less)):
            rounded = rounded.mask((numbers == end) | (is_within(numbers, end) & ~is_within(rounded, end)), end)
        return predictions.assign(**rounded)
