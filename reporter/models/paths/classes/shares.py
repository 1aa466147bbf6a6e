"""The base rate: the same chances for every row."""

from collections.abc import Sequence

import numpy as np

from reporter.models.setting import Setting
from reporter.models.training import Training
from reporter.tasks.classes.chances import shares_of


class SharesPath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        self.scores = log_shares(training)

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        return np.tile(self.scores[:, None], (len(settings), 1, len(matrix)))


def log_shares(training: Training) -> np.ndarray:
    (count,) = training.prediction_shape
    return np.log(shares_of(training.rows.y, count))
