"""The Python interface."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from reporter.archive.finding import find_model_at
from reporter.errors import InputError
from reporter.pipeline import run_pipeline
from reporter.predict.model import ReportModel
from reporter.predict.saving.file import ModelFile
from reporter.report import Report
from reporter.request import make_request
from reporter.table.types import Source
from reporter.tasks.scoring import OwnMetric
from reporter.workers import start_workers

__all__ = ["Report", "analyze", "load"]

Data: TypeAlias = pd.DataFrame | str | PathLike[str]


def analyze(
    data: Data | Sequence[Data],
    target: str | int | None = None,
    *,
    study: str | PathLike[str] | Mapping[str, Any] | None = None,
    test: Data | None = None,
    metric: str | Callable[[np.ndarray, np.ndarray], float] | None = None,
    greater_is_better: bool = False,
    estimators: Mapping[str, BaseEstimator] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Report:
    """Runs the whole analysis of a DataFrame, a table's file or a study file, and writes nothing.

    Several tables with the same columns are one table, and `test` supplies the test rows.
    `study` is a study file, or a dict with the same keys, to apply to `data`. `metric` is a name, or a function of
    the observed and the predicted values, in that order; set `greater_is_better` if it is a score and not an error.
    `estimators` are scikit-learn estimators, by name, that join the comparison on the same folds.
    """
    request = make_request(
        stated=study if isinstance(study, Mapping | None) else Path(study),
        tables=[_source(one) for one in (data if isinstance(data, list | tuple) else [data])],
        test=None if test is None else _source(test),
        target=None if target is None else str(target),  # a DataFrame's columns may be numbered
        metric=metric if isinstance(metric, str) else None,
    )
    if callable(metric):
        request = replace(request, own_metric=OwnMetric(metric, higher_is_better=greater_is_better))
    if estimators is not None:
        request = replace(request, own_estimators=estimators)
    with start_workers(jobs, scheduler) as workers:
        return run_pipeline(request, workers)


def load(folder: str | PathLike[str], entry: str | None = None, *, name: str | None = None) -> ReportModel:
    """The saved model of a study's folder, of an archive entry, or of a model's own file. It runs no code.

    `entry` is a label, or the start of an entry's name or hash; by default the model is the latest build's. `name`
    picks a study, if the folder holds several.
    """
    return ModelFile(find_model_at(Path(folder), name, entry)).model()


def _source(data: object) -> Source:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, str | PathLike):
        return Path(data)
    raise InputError(f"A table is a DataFrame or the path of a file, and not a {type(data).__name__}.")
