"""Fits the chosen recipe again, to answer "what if": on other rows, or without some columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reporter.features.matrix import Rows
from reporter.models.fitting import fit_recipe
from reporter.models.setting import Recipe
from reporter.split.folds import Fold
from reporter.tasks.task import Task
from reporter.workers import Workers


class _Question(NamedTuple):
    task: Task
    rows: Rows
    recipe: Recipe
    threads: int
    """For each fit."""


def predict_folds(task: Task, rows: Rows, recipe: Recipe, folds: Sequence[Fold], threads: int) -> np.ndarray:
    """Each fold's validation rows by a fit to its training rows, laid end to end."""
    question = _Question(task, rows, recipe, threads=max(threads // len(folds), 1))
    workers = Workers(threads)
    return np.concatenate(workers.map(_predict_fold, workers.share(question), folds), axis=-1)


def _predict_fold(question: _Question, fold: Fold) -> np.ndarray:
    model = fit_recipe(question.task, question.rows.take(fold.train), question.recipe, question.threads)
    return model.predict(question.rows.X[fold.validation])
