"""The metrics for an amount, all on the target's own scale. To add one, add an entry to `METRICS`."""

import numpy as np

from reporter.study.schema import TargetSettings
from reporter.tasks.amounts.scales import why_no_log
from reporter.tasks.metric import Metric, WhyUndefined
from reporter.tasks.scoring import COST

# One value this far below the median would decide MAPE alone.
NEAR_ZERO = 0.005
MEDIAN = 0.5


def absolute_errors(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return np.abs(predictions - y)


def squared_errors(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return (predictions - y) ** 2


def mean_absolute_error(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return np.mean(absolute_errors(y, predictions), axis=-1)


def mean_squared_error(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return np.mean(squared_errors(y, predictions), axis=-1)


def root_mean_squared_error(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return np.sqrt(mean_squared_error(y, predictions))


def r_squared(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return _share_explained(mean_squared_error(y, predictions), y)


def mean_percentage_error(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return np.mean(np.abs((predictions - y) / y), axis=-1)


def median_absolute_error(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return np.median(np.abs(predictions - y), axis=-1)


def largest_error(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return np.max(np.abs(predictions - y), axis=-1)


def explained_variance(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return _share_explained(np.var(predictions - y, axis=-1), y)


def root_mean_squared_log_error(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
    return root_mean_squared_error(np.log1p(y), np.log1p(predictions.clip(min=0)))


def _share_explained(unexplained: np.ndarray, y: np.ndarray) -> np.ndarray:
    if not np.ptp(y):  # as in scikit-learn, a constant target scores 1 if met exactly and 0 otherwise
        return (unexplained == 0).astype(float)
    return 1 - unexplained / y.var()


def why_no_percentages(y: np.ndarray, target: TargetSettings) -> WhyUndefined | None:
    if why := why_no_log(y, target):
        return why
    return "near_zero" if y.min() <= NEAR_ZERO * np.median(y) else None


METRICS = [
    Metric(
        name="mae",
        label="MAE",
        question="How far off is an estimate, on average?",
        unit="target",
        function=mean_absolute_error,
        row_losses=absolute_errors,
        fair_quantile=MEDIAN,
    ),
    Metric(
        name="rmse",
        label="RMSE",
        question="How far off, when large misses count for more?",
        unit="target",
        function=root_mean_squared_error,
        row_losses=squared_errors,
        is_root=True,
        rewards_the_mean=True,
    ),
    Metric(
        name="mse",
        label="MSE",
        question="What is the average squared error?",
        unit="squared",
        function=mean_squared_error,
        row_losses=squared_errors,
        rewards_the_mean=True,
    ),
    Metric(
        name="r2",
        label="R²",
        question="What share of the variation is explained?",
        unit="ratio",
        function=r_squared,
        rewards_the_mean=True,
        higher_is_better=True,
    ),
    Metric(
        name="mape",
        label="MAPE",
        question="How far off, as a share of the true value?",
        unit="share",
        function=mean_percentage_error,
        fair_quantile=MEDIAN,
        why_undefined=why_no_percentages,
    ),
    Metric(
        name="median_ae",
        label="Median error",
        question="How far off is the typical estimate?",
        unit="target",
        function=median_absolute_error,
        fair_quantile=MEDIAN,
    ),
    Metric(
        name="max_error",
        label="Largest error",
        question="How bad is the worst miss, or that of an average fold?",
        unit="target",
        function=largest_error,
    ),
    Metric(
        name="explained_variance",
        label="Explained variance",
        question="What would R² be without a constant bias?",
        unit="ratio",
        function=explained_variance,
        rewards_the_mean=True,
        higher_is_better=True,
    ),
    Metric(
        name="rmsle",
        label="RMSLE",
        question="How far off on a log scale? Estimates below zero count as zero.",
        unit="other",
        function=root_mean_squared_log_error,
        fair_quantile=MEDIAN,
        why_undefined=why_no_log,
    ),
]


def cost_metric(over: float, under: float) -> Metric:
    """From the cost of each unit too high and too low."""

    def mean_cost(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        return np.mean(np.maximum(over * (predictions - y), under * (y - predictions)), axis=-1)

    return Metric(
        name=COST,
        label="Cost",
        question=f"What does an error cost on average, at {over:g} per unit too high and {under:g} per unit too low?",
        unit="other",
        function=mean_cost,
        fair_quantile=under / (over + under),
    )
