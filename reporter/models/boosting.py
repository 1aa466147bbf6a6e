"""XGBoost. One fit gives every smaller tree count."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import xgboost

from reporter.models.setting import Prepared, Scale, ScaleName, Setting

_WHOLE_NUMBERS = {"max_depth", "max_leaves", "max_bin"}


def _by_fit(settings: Sequence[Setting]) -> dict[Setting, list[Setting]]:
    """The settings that differ only in their tree count, fewest trees first."""
    groups = defaultdict(list)
    for setting in sorted(settings, key=lambda setting: setting["n_estimators"]):
        groups[setting.without("n_estimators")].append(setting)
    return groups


class BoostingPath:
    def __init__(self, prepared: Prepared, targets: dict[ScaleName, np.ndarray], settings: Sequence[Setting]) -> None:
        self.boosters: dict[Setting, xgboost.Booster] = {}
        binned: dict[int, xgboost.QuantileDMatrix] = {}
        for fit, stages in _by_fit(settings).items():
            options: dict[str, Any] = {
                name: int(value) if name in _WHOLE_NUMBERS else value for name, value in fit.parameters
            }
            options.pop("one_hot", None)
            # These two are in the target's units, as in XGBoost itself, and the target has been standardised.
            for name, power in (("gamma", 2), ("reg_alpha", 1)):
                if name in options:
                    options[name] /= Scale(fit.scale, prepared.y).spread ** power
            bins = options.setdefault("max_bin", 256)
            if bins not in binned:
                binned[bins] = xgboost.QuantileDMatrix(prepared.matrix, max_bin=bins, nthread=prepared.threads)
            binned[bins].set_label(targets[fit.scale])
            options |= {"base_score": 0.0, "nthread": prepared.threads, "seed": 0}
            self.boosters[fit] = xgboost.train(options, binned[bins], int(stages[-1]["n_estimators"]))

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        predictions = {}
        for fit, stages in _by_fit(settings).items():
            total, done = np.zeros(len(matrix)), 0
            for setting in stages:
                trees = int(setting["n_estimators"])
                if trees > done:
                    total = total + self.boosters[fit].inplace_predict(matrix, iteration_range=(done, trees))
                predictions[setting], done = total, trees
        return np.array([predictions[setting] for setting in settings])
