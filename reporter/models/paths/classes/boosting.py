"""XGBoost with log loss. The trees start from the base rate, and two classes need only one tree a round."""

from collections.abc import Sequence

import numpy as np
import xgboost

from reporter.models.paths.boosting import BoostingPath, Options
from reporter.models.paths.classes.shares import log_shares
from reporter.models.setting import Setting
from reporter.models.training import Training


class ClassBoostingPath(BoostingPath):
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        self.start = log_shares(training)
        super().__init__(training, settings)

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        margins = super().predict(matrix, settings)
        if len(self.start) == 2:
            margins = np.stack([np.zeros_like(margins), margins], axis=1)
        return self.start[:, None] + margins

    def _objective(self, training: Training) -> Options:
        # Either base score adds nothing to the odds.
        if len(self.start) == 2:
            return {"objective": "binary:logistic", "base_score": 0.5}
        return {"objective": "multi:softprob", "num_class": len(self.start), "base_score": 0.0}

    def _binned(self, training: Training, bins: int) -> xgboost.QuantileDMatrix:
        binned = super()._binned(training, bins)
        start = np.diff(self.start) if len(self.start) == 2 else self.start
        binned.set_base_margin(np.tile(start.astype(np.float32), (binned.num_row(), 1)))
        return binned
