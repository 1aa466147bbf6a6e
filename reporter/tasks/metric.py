"""What a metric is, for any task."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reporter.study.schema import TargetSettings

MetricUnit = Literal["target", "squared", "share", "ratio", "other"]
"""The target's unit, its square, a share of the true value, a ratio that is 1 when perfect, or none of these."""
WhyUndefined = Literal["no_true_zero", "near_zero", "negative"]


def always_defined(y: np.ndarray, target: TargetSettings) -> WhyUndefined | None:
    return None


@dataclass(frozen=True, kw_only=True)
class Metric:
    name: str
    label: str
    question: str
    unit: MetricUnit
    function: Callable[[np.ndarray, np.ndarray], np.ndarray]
    """Takes the targets, and a stack of predictions whose last axis runs over the same rows. Gives a score for each."""
    higher_is_better: bool = False
    fair_quantile: float | None = None
    """The quantile of the target that is the fair guess to compare with; `None` for the mean."""
    rewards_the_mean: bool = False
    """Whether the best estimate is the mean of the possible values, as it is under any squared error."""
    row_losses: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None
    """If the score is a mean over the rows, or with `is_root` the root of one: each row's part in it."""
    is_root: bool = False
    why_undefined: Callable[[np.ndarray, TargetSettings], WhyUndefined | None] = always_defined

    def __call__(self, y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self.function(y, np.asarray(predictions, dtype=np.float64))

    def loss(self, scores: np.ndarray) -> np.ndarray:
        """The scores turned so that lower is better, with failures last."""
        turned = -scores if self.higher_is_better else scores
        return np.where(np.isfinite(scores), turned, np.inf)

    def gain(self, score: float, benchmark: float) -> float:
        """The share of the benchmark's error that this score removes."""
        error, benchmark_error = self._as_error(score), self._as_error(benchmark)
        return float((benchmark_error - error) / abs(benchmark_error)) if benchmark_error else 0.0

    def _as_error(self, score: float) -> float:
        """Lower is better, and in proportion to the size of the misses where the metric allows that."""
        if self.unit == "ratio":
            return np.sqrt(max(1 - score, 0))
        error = -score if self.higher_is_better else score
        return np.sqrt(max(error, 0)) if self.unit == "squared" else error
