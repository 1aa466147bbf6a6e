"""Classes: a chance for each, and the one that is predicted."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from reporter.features.matrix import Footing
from reporter.study.classes import ClassList, class_of_row
from reporter.study.schema import DEFAULT_METRICS, ModelSettings, TargetKind
from reporter.tasks.classes.chances import LEAST_CHANCE, OddsScale, chances_of, outcomes_of, scores_of, shares_of
from reporter.tasks.classes.deciding import Decider
from reporter.tasks.classes.metrics import class_metrics, cost_metric, log_losses
from reporter.tasks.classes.recalibration import fit_recalibration
from reporter.tasks.metric import Metric
from reporter.tasks.task import Limits, RangesOf, Recalibration, Scale, ScaleChoices, ScaleName

# Chances are written with these decimals, or with more where the smallest of a row's needs them for two digits.
FEWEST_DECIMALS, MOST_DECIMALS = 4, 7

Label = str | int | float | bool


@dataclass(frozen=True)
class Classes:
    kind: ClassVar[TargetKind] = "classes"
    estimator_type: ClassVar[str] = "classifier"
    default_metric: ClassVar[str] = DEFAULT_METRICS["classes"]
    plain_metric: ClassVar[str] = "log_loss"
    compared_metrics: ClassVar[tuple[str, ...]] = ("log_loss", "brier", "auc", "accuracy")
    has_ranges: ClassVar[bool] = False
    negligible_share: ClassVar[float] = 0.05

    names: tuple[str, ...]
    labels: tuple[Label, ...]
    """The classes as pandas would read them: 1 and True are no texts."""
    decider: Decider

    @property
    def prediction_shape(self) -> tuple[int, ...]:
        return (len(self.names),)

    @property
    def class_list(self) -> ClassList:
        return ClassList(self.names, self.decider.positive)

    @property
    def chance_columns(self) -> list[str]:
        return [f"probability_{name}" for name in self.names]

    def encode(self, column: pd.Series) -> np.ndarray:
        return class_of_row(column, self.names)

    def strata(self, y: np.ndarray) -> np.ndarray:
        return y.astype(int)

    def cases(self, y: np.ndarray) -> int:
        counts = np.bincount(y.astype(int), minlength=len(self.names))
        of_interest = counts[counts.argmax() if self.decider.positive is None else self.decider.positive]
        return int(min(of_interest, len(y) - of_interest))

    def scale_choices(self, y: np.ndarray) -> ScaleChoices:
        return ScaleChoices({"raw": ["raw"], "either": ["raw"], "stated": ["raw"]}, why_none=None, required=None)

    def fit_scale(self, name: ScaleName, y: np.ndarray, footing: Footing | None = None) -> Scale:
        return OddsScale(len(self.names))

    def with_limits_from(self, training_y: np.ndarray, looks_forward: bool) -> Self:
        return self

    def limits(self, y: np.ndarray) -> Limits:
        return Limits(low=float(np.log(LEAST_CHANCE)))

    def recalibration(self, y: np.ndarray, predictions: np.ndarray) -> Recalibration | None:
        return fit_recalibration(y, predictions)

    def metrics(self, settings: ModelSettings) -> list[Metric]:
        metrics = class_metrics(self.decider)
        return metrics if settings.cost_over is None else [*metrics, cost_metric(self.decider, settings)]

    def for_own_metric(self, y: np.ndarray, predictions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances, positive = chances_of(predictions), self.decider.positive
        if len(self.names) == 2:
            return (y == positive).astype(int), chances[positive]
        return y.astype(int), chances.T

    def misses(self, y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        return log_losses(y, predictions)

    def simple_rule(self, metric: Metric, known_y: np.ndarray, rows: int) -> np.ndarray:
        """The classes' shares. They differ a little from fold to fold, which must not count as sorting the rows."""
        count = len(self.names)
        shares = np.ones(count) if metric.unit == "ratio" else shares_of(known_y, count)
        return np.log(shares)[:, None].repeat(rows, axis=1)

    def estimates(self, predictions: np.ndarray) -> np.ndarray:
        return chances_of(predictions)

    def outcomes(self, y: np.ndarray) -> np.ndarray:
        return outcomes_of(y, len(self.names))

    def outputs_to_explain(self, estimates: np.ndarray) -> np.ndarray:
        """The class of interest or, without one, the predicted class."""
        positive = self.decider.positive
        return self.decider(estimates) if positive is None else np.full(estimates.shape[-1], positive)

    def prediction_columns(self, predictions: np.ndarray, ranges: RangesOf) -> dict[str, np.ndarray]:
        chances = chances_of(predictions)
        predicted = pd.Series(self.labels).to_numpy()[self.decider(chances)]
        return {"prediction": predicted, **dict(zip(self.chance_columns, chances, strict=True))}

    def predictions_in(self, columns: pd.DataFrame) -> np.ndarray:
        return scores_of(self.estimates_in(columns))

    def estimates_in(self, columns: pd.DataFrame) -> np.ndarray:
        return columns[self.chance_columns].to_numpy().T

    def steps_per_unit(self, predictions: pd.DataFrame) -> np.ndarray:
        smallest = predictions[self.chance_columns].to_numpy().min(axis=1).clip(min=10.0**-MOST_DECIMALS)
        return 10.0 ** (1 - np.floor(np.log10(smallest))).clip(FEWEST_DECIMALS, MOST_DECIMALS)

    def rounded(self, predictions: pd.DataFrame) -> pd.DataFrame:
        """Each row's largest chance takes what rounding leaves, so that they still add up to 1."""
        chances = predictions[self.chance_columns].to_numpy()
        steps = self.steps_per_unit(predictions)[:, np.newaxis]
        counts = (chances * steps).round().clip(min=1)
        counts[np.arange(len(counts)), counts.argmax(axis=1)] += steps[:, 0] - counts.sum(axis=1)
        name_of_label = dict(zip(self.labels, self.names, strict=True))
        rounded = dict(zip(self.chance_columns, (counts / steps).T, strict=True))
        return predictions.assign(prediction=predictions["prediction"].map(name_of_label), **rounded)


def labels_of(names: tuple[str, ...], are_numbers: bool) -> tuple[Label, ...]:
    if are_numbers:
        return tuple(pd.to_numeric(pd.Series(names)).tolist())
    if sorted(name.casefold() for name in names) == ["false", "true"]:
        return tuple(name.casefold() == "true" for name in names)
    return names
