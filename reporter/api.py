"""The Python interface."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from reporter.pipeline import run_pipeline
from reporter.report import Report
from reporter.request import make_request
from reporter.tasks.scoring import OwnMetric
from reporter.workers import start_workers

__all__ = ["Report", "analyze"]


def analyze(
    data: pd.DataFrame | str | PathLike[str],
    target: str | int | None = None,
    *,
    study: str | PathLike[str] | Mapping[str, Any] | None = None,
    metric: str | Callable[[np.ndarray, np.ndarray], float] | None = None,
    greater_is_better: bool = False,
    estimators: Mapping[str, BaseEstimator] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Report:
    """Runs the whole analysis of a DataFrame, a table's file or a study file, and writes nothing.

    `study` is a study file, or a dict with the same keys, to apply to `data`. `metric` is a name, or a function of
    the observed and the predicted values, in that order; set `greater_is_better` if it is a score and not an error.
    `estimators` are scikit-learn estimators, by name, that join the comparison on the same folds.
    """
    request = make_request(
        stated=study if isinstance(study, Mapping | None) else Path(study),
        table=data if isinstance(data, pd.DataFrame) else Path(data),
        target=None if target is None else str(target),  # a DataFrame's columns may be numbered
        metric=metric if isinstance(metric, str) else None,
    )
    if callable(metric):
        request = replace(request, own_metric=OwnMetric(metric, higher_is_better=greater_is_better))
    if estimators is not None:
        request = replace(request, own_estimators=estimators)
    with start_workers(jobs, scheduler) as workers:
        return run_pipeline(request, workers)
