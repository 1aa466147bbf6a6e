"""The metrics of one study: which are defined, and which one chooses the model."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reporter.errors import InputError, quoted, suggest
from reporter.study.schema import Study, TargetSettings
from reporter.tasks.metric import Metric, WhyUndefined
from reporter.tasks.task import Task

# The metric that a study's `cost_over` and `cost_under` define.
COST = "cost"
_CAUSES: dict[WhyUndefined, str] = {
    "no_true_zero": "has no true zero",
    "near_zero": "has values at or near zero",
    "negative": "has negative values",
}


@dataclass(frozen=True)
class OwnMetric:
    """A user's function of the observed and the predicted values."""

    function: Callable[[np.ndarray, np.ndarray], float]
    higher_is_better: bool


@dataclass(frozen=True)
class Scoring:
    target: TargetSettings
    metrics: dict[str, Metric]
    undefined: dict[str, WhyUndefined]
    """For the training rows."""
    primary: Metric

    @cached_property
    def defined(self) -> dict[str, Metric]:
        return {name: metric for name, metric in self.metrics.items() if name not in self.undefined}

    def stacked_scores(self, y: np.ndarray, predictions: np.ndarray) -> dict[str, np.ndarray]:
        """Each defined metric, for a stack of predictions."""
        return {name: metric(y, predictions) for name, metric in self.defined.items()}

    def scores(self, y: np.ndarray, predictions: np.ndarray) -> dict[str, float | None]:
        """Every metric; `None` where it is undefined for the training rows or for these."""
        scores: dict[str, float | None] = dict.fromkeys([*self.defined, *self.undefined])
        for name, metric in self.defined.items():
            if len(y) and not self.why_undefined(name, y):
                scores[name] = finite(metric(y, predictions))
        return scores

    def why_undefined(self, name: str, y: np.ndarray) -> WhyUndefined | None:
        """For the training rows, or else for these."""
        if name in self.undefined or not len(y):
            return self.undefined.get(name)
        return self.metrics[name].why_undefined(y, self.target)


def finite(value: float | np.ndarray) -> float | None:
    return float(value) if math.isfinite(value) else None


def choose_scoring(task: Task, study: Study, training_y: np.ndarray, own: OwnMetric | None = None) -> Scoring:
    metrics = {metric.name: metric for metric in task.metrics(study.models)}
    name = (study.models.metric or task.default_metric).lower()
    if own:
        name = _own_metric_name(own, task, study)
        metrics[name] = _as_metric(own, name, task)
    if name == COST and name not in metrics:
        raise InputError("The metric `cost` needs `cost_over` and `cost_under` under [models] in a study.")
    if name not in metrics:
        raise InputError(f"There is no metric {quoted([name])}. {suggest(name, [*metrics, COST])}")

    reasons = {metric.name: metric.why_undefined(training_y, study.target) for metric in metrics.values()}
    undefined = {key: why for key, why in reasons.items() if why}
    if name in undefined:
        raise InputError(
            f"{metrics[name].label} is undefined for a target that {_CAUSES[undefined[name]]}. "
            f"Use {task.plain_metric} or {task.default_metric}."
        )
    return Scoring(target=study.target, metrics=metrics, undefined=undefined, primary=metrics[name])


def _own_metric_name(own: OwnMetric, task: Task, study: Study) -> str:
    """The function's name, unless it has none or a built-in metric has the same."""
    name = getattr(own.function, "__name__", "")
    taken = {COST, *(metric.name for metric in task.metrics(study.models))}
    return name if name.isidentifier() and name not in taken else "custom"


def _as_metric(own: OwnMetric, name: str, task: Task) -> Metric:
    own_axes = len(task.prediction_shape) + 1

    def score_each(y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        scores = np.empty(predictions.shape[:-own_axes])
        for place in np.ndindex(scores.shape):
            scores[place] = float(own.function(*task.for_own_metric(y, predictions[place])))
        return scores

    return Metric(
        name=name,
        label=name,
        question="Supplied by the analyst as a function.",
        unit="other",
        function=score_each,
        higher_is_better=own.higher_is_better,
    )
