"""The constant guess."""

from collections.abc import Sequence

import numpy as np

from reporter.models.setting import Setting
from reporter.models.training import Training


class MeanPath:
    """Guesses the training mean, which is zero once standardised."""

    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        pass

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        return np.zeros((len(settings), len(matrix)))
