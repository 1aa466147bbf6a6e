"""The metrics, on the target's own scale. To add one, add an entry to `METRICS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reporter.errors import InputError, quoted, suggest
from reporter.study.schema import Study

MetricFunction = Callable[[np.ndarray, np.ndarray], float]
Undefined = Literal["no_true_zero", "near_zero", "negative"]
# One value this far below the median would decide MAPE alone.
NEAR_ZERO = 0.005


@dataclass(frozen=True)
class Metric:
    name: str
    function: Callable[[np.ndarray, np.ndarray], np.ndarray]
    """Takes the targets, and predictions whose last axis runs over the same rows."""
    label: str
    question: str
    unit: Literal["target", "squared", "share", "ratio", "other"]
    higher_is_better: bool = False
    guess: float | None = None
    """The quantile of the target that is the fair guess to compare with; `None` for the mean."""
    undefined: Callable[[np.ndarray, bool], Undefined | None] = lambda y, true_zero: None

    def __call__(self, y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self.function(y, np.asarray(predictions, dtype=np.float64))

    def loss(self, scores: np.ndarray) -> np.ndarray:
        """The scores turned so that lower is better, with failures last."""
        return np.where(np.isfinite(scores), -scores if self.higher_is_better else scores, np.inf)


def _mse(y: np.ndarray, p: np.ndarray) -> np.ndarray:
    return np.mean((p - y) ** 2, axis=-1)


def _explained(unexplained: np.ndarray, y: np.ndarray) -> np.ndarray:
    # As in scikit-learn, a constant target scores 1 if met exactly and 0 otherwise.
    return 1 - unexplained / y.var() if np.ptp(y) else (unexplained == 0).astype(float)


def percentages_undefined(y: np.ndarray, true_zero: bool) -> Undefined | None:
    if not true_zero:
        return "no_true_zero"
    return "negative" if y.min() < 0 else "near_zero" if y.min() <= NEAR_ZERO * np.median(y) else None


def log_undefined(y: np.ndarray, true_zero: bool) -> Undefined | None:
    return "no_true_zero" if not true_zero else "negative" if y.min() < 0 else None


METRICS = (
    Metric(
        "mae",
        lambda y, p: np.mean(np.abs(p - y), axis=-1),
        "MAE",
        "How far off is an estimate, on average?",
        "target",
        guess=0.5,
    ),
    Metric(
        "rmse", lambda y, p: np.sqrt(_mse(y, p)), "RMSE", "How far off, when large misses count for more?", "target"
    ),
    Metric("mse", _mse, "MSE", "What is the average squared error?", "squared"),
    Metric(
        "r2",
        lambda y, p: _explained(_mse(y, p), y),
        "R²",
        "What share of the variation is explained?",
        "ratio",
        higher_is_better=True,
    ),
    Metric(
        "mape",
        lambda y, p: np.mean(np.abs((p - y) / y), axis=-1),
        "MAPE",
        "How far off, as a share of the true value?",
        "share",
        guess=0.5,
        undefined=percentages_undefined,
    ),
    Metric(
        "median_ae",
        lambda y, p: np.median(np.abs(p - y), axis=-1),
        "Median error",
        "How far off is the typical estimate?",
        "target",
        guess=0.5,
    ),
    Metric(
        "max_error",
        lambda y, p: np.max(np.abs(p - y), axis=-1),
        "Largest error",
        "How bad is the worst miss, or that of an average fold?",
        "target",
    ),
    Metric(
        "explained_variance",
        lambda y, p: _explained(np.var(p - y, axis=-1), y),
        "Explained variance",
        "What would R² be without a constant bias?",
        "ratio",
        higher_is_better=True,
    ),
    Metric(
        "rmsle",
        lambda y, p: np.sqrt(_mse(np.log1p(y), np.log1p(p.clip(min=0)))),
        "RMSLE",
        "How far off on a log scale? Estimates below zero count as zero.",
        "other",
        guess=0.5,
        undefined=log_undefined,
    ),
)


@dataclass(frozen=True)
class Scoring:
    """The metrics of one study."""

    primary: Metric
    defined: dict[str, Metric]
    undefined: dict[str, Undefined]

    def scores(self, y: np.ndarray, predictions: np.ndarray) -> dict[str, np.ndarray]:
        return {name: metric(y, predictions) for name, metric in self.defined.items()}


def _cost(over: float, under: float) -> Metric:
    def cost(y: np.ndarray, p: np.ndarray) -> np.ndarray:
        return np.mean(np.maximum(over * (p - y), under * (y - p)), axis=-1)

    question = f"What does an error cost on average, at {over:g} per unit too high and {under:g} per unit too low?"
    return Metric("cost", cost, "Cost", question, "other", guess=under / (over + under))


def custom_metric(function: MetricFunction, higher_is_better: bool) -> Metric:
    name = getattr(function, "__name__", "")
    if not name.isidentifier() or name in ("cost", *(metric.name for metric in METRICS)):
        name = "custom"

    def each(y: np.ndarray, p: np.ndarray) -> np.ndarray:
        return np.apply_along_axis(lambda one: float(function(y, one)), -1, p)

    return Metric(name, each, name, "Supplied by the analyst as a function.", "other", higher_is_better)


def choose_metrics(study: Study, y: np.ndarray, custom: Metric | None = None) -> Scoring:
    """`y` holds the training rows' targets."""
    settings = study.models
    metrics = {metric.name: metric for metric in METRICS}
    if settings.cost_over is not None and settings.cost_under is not None:
        metrics["cost"] = _cost(settings.cost_over, settings.cost_under)
    if custom:
        metrics[custom.name] = custom
    name = custom.name if custom else settings.metric.lower()
    if name == "cost" and name not in metrics:
        raise InputError("The metric `cost` needs `cost_over` and `cost_under` under [models] in a study.")
    if name not in metrics:
        raise InputError(f"There is no metric {quoted([name])}. {suggest(name, [*metrics, 'cost'])}")
    undefined = {
        key: why for key, metric in metrics.items() if (why := metric.undefined(y, bool(study.target.true_zero)))
    }
    if name in undefined:
        cause = {
            "no_true_zero": "has no true zero",
            "near_zero": "has values at or near zero",
            "negative": "has negative values",
        }
        raise InputError(
            f"{metrics[name].label} is undefined for a target that {cause[undefined[name]]}. Use mae or rmse."
        )
    return Scoring(metrics[name], {key: metric for key, metric in metrics.items() if key not in undefined}, undefined)
