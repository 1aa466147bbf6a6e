"""Any scikit-learn estimator, fitted once for each setting."""

from collections.abc import Sequence

import numpy as np
from sklearn.base import BaseEstimator, clone
from threadpoolctl import threadpool_limits

from reporter.models.setting import Setting
from reporter.models.training import Training

SEED = 0


class EstimatorPath:
    """Fits the learner's `estimator`, with a setting's parameters set on it.

    The target is not standardised, since an estimator may need it positive or in its own unit. Arrays are copied,
    since an estimator may write to them. OpenMP is limited here, since its limit holds only in the thread that sets it.
    """

    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        self.scales = training.scales
        self.threads = training.threads
        self.estimators = {setting: _configured(setting) for setting in settings}
        with threadpool_limits(self.threads, user_api="openmp"):
            for setting, estimator in self.estimators.items():
                estimator.fit(training.matrix.copy(), training.transformed(setting.scale).copy())

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        with threadpool_limits(self.threads, user_api="openmp"):
            return np.array([self._standardised(matrix, setting) for setting in settings])

    def _standardised(self, matrix: np.ndarray, setting: Setting) -> np.ndarray:
        estimates = np.asarray(self.estimators[setting].predict(matrix.copy()), dtype=np.float64)
        return self.scales[setting.scale].standardise(estimates.reshape(len(matrix)))


def _configured(setting: Setting) -> BaseEstimator:
    """Every `random_state` that is not set gets one, so that the same table gives the same report."""
    estimator = clone(setting.learner.estimator)
    parameters = estimator.get_params()
    unseeded = [name for name, value in parameters.items() if name.split("__")[-1] == "random_state" and value is None]
    estimator.set_params(**dict.fromkeys(unseeded, SEED), **dict(setting.parameters))
    return estimator
