"""A single decision tree for classes."""

from collections.abc import Sequence

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from reporter.models.paths.classes.shares import log_shares
from reporter.models.paths.tree import GrownTree, TreePath
from reporter.models.setting import Setting
from reporter.models.training import Training

# A leaf's shares are drawn to those of all rows with the weight of this many rows, so that no chance is zero.
PRIOR_ROWS = 2.0


class ClassTreePath(TreePath):
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        smallest = int(min(setting["min_samples_split"] for setting in settings))
        self.trees = {"raw": GrownClassTree(training, smallest)}


class GrownClassTree(GrownTree):
    """Its `means` are each node's scores."""

    def __init__(self, training: Training, min_samples_split: int) -> None:
        estimator = DecisionTreeClassifier(min_samples_split=min_samples_split, random_state=0)
        self._copy_splits(estimator.fit(training.matrix, training.transformed("raw")))
        counts = np.tile(PRIOR_ROWS * np.exp(log_shares(training)), (len(self.rows), 1))
        counts[:, estimator.classes_] += estimator.tree_.value[:, 0] * self.rows[:, None]
        self.means = np.log(counts)
