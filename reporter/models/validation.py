"""The tuning rows in their folds, and how out-of-fold predictions are scored."""

from itertools import accumulate, pairwise

import numpy as np

from reporter.features.matrix import Rows
from reporter.split.folds import Fold
from reporter.tasks.scoring import Scoring
from reporter.tasks.task import Task

FoldScores = dict[str, np.ndarray]
"""Per metric, with the folds on the last axis."""


class Validation:
    """Out-of-fold predictions are laid end to end: the first fold's validation rows, then the second's, and so on."""

    def __init__(self, task: Task, scoring: Scoring, rows: Rows, folds: list[Fold]) -> None:
        self.task = task
        self.scoring = scoring
        self.rows = rows
        self.folds = folds
        self.limits = task.limits(rows.y)
        self.positions = np.concatenate([fold.validation for fold in folds])
        self.y = rows.y[self.positions]
        edges = accumulate((len(fold.validation) for fold in folds), initial=0)
        self.slices = [slice(start, end) for start, end in pairwise(edges)]

    def fold_scores(self, predictions: np.ndarray) -> FoldScores:
        by_fold = [self.scoring.stacked_scores(self.y[fold], predictions[..., fold]) for fold in self.slices]
        return join_folds(by_fold)

    def loss(self, scores: FoldScores, metric_name: str | None = None) -> float:
        """The mean over the folds, turned so that lower is better. By default of the primary metric."""
        metric = self.scoring.defined[metric_name] if metric_name else self.scoring.primary
        return float(metric.loss(scores[metric.name].mean()))


def join_folds(by_fold: list[dict[str, np.ndarray]]) -> FoldScores:
    return {name: np.stack([scores[name] for scores in by_fold], axis=-1) for name in by_fold[0]}
