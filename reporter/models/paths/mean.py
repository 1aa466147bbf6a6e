"""The constant guess."""

from collections.abc import Sequence

import numpy as np

from reporter.models.setting import Setting
from reporter.models.training import Training


class MeanPath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        self.mean = training.rows.y.mean()

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        return np.full((len(settings), len(matrix)), self.mean)
