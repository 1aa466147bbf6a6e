"""The study's benchmark: an estimate that the table gives, and that is taken as it is."""

from collections.abc import Sequence

import numpy as np

from reporter.features.matrix import Rows
from reporter.models.setting import Setting
from reporter.models.training import Training


class GivenEstimate:
    """Where the column is empty, the training mean stands in."""

    width = 1

    def __init__(self, rows: Rows) -> None:
        self.mean = rows.y.mean()

    def transform(self, X: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(X), self.mean, X)

    def transform_training(self, X: np.ndarray) -> np.ndarray:
        return self.transform(X)


class GivenPath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        self.scales = training.scales

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        return np.array([self.scales[setting.scale].standardise(matrix[:, 0]) for setting in settings])
