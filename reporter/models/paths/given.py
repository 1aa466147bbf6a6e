"""The study's benchmark: an estimate that the table gives, and that is taken as it is."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import Ridge

from reporter.features.linear import LinearInputs
from reporter.features.matrix import Rows
from reporter.models.setting import Setting
from reporter.models.training import Training
from reporter.sampling import every_nth

STAND_IN_ROWS = 5000


class GivenEstimate:
    """Where the column is empty, a plain ridge on the inputs stands in."""

    def __init__(self, rows: Rows) -> None:
        self.input_places, self.rule_places = rows.input_places, rows.rule_places
        sample = rows.only(self.input_places).take(np.arange(len(rows.y))[every_nth(len(rows.y), STAND_IN_ROWS)])
        self.inputs = LinearInputs(sample)
        self.width = self.inputs.width
        self.stand_in = Ridge().fit(self.inputs.transform(sample.X), sample.y)

    def transform(self, X: np.ndarray) -> np.ndarray:
        given = X[:, self.rule_places].copy()
        gaps = np.isnan(given[:, 0])
        if gaps.any():
            given[gaps, 0] = self.stand_in.predict(self.inputs.transform(X[gaps, self.input_places]))
        return given

    def transform_training(self, X: np.ndarray) -> np.ndarray:
        return self.transform(X)


class GivenPath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        self.scales = training.scales

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        return np.array([self.scales[setting.scale].standardise(matrix[:, 0]) for setting in settings])
