"""Any scikit-learn classifier that gives chances."""

from collections.abc import Sequence

import numpy as np

from reporter.models.paths.estimator import EstimatorPath
from reporter.models.setting import Setting
from reporter.models.training import Training
from reporter.tasks.classes.chances import scores_of


class ClassifierPath(EstimatorPath):
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        super().__init__(training, settings)
        (self.count,) = training.prediction_shape

    def _standardised(self, matrix: np.ndarray, setting: Setting) -> np.ndarray:
        estimator = self.estimators[setting]
        chances = np.zeros((self.count, len(matrix)))
        chances[estimator.classes_] = estimator.predict_proba(matrix.copy()).T  # a fold can lack a class
        return scores_of(chances)
