"""XGBoost. One fit gives every smaller tree count."""

from collections.abc import Sequence

import numpy as np
import xgboost

from reporter.grouping import grouped
from reporter.models.entry import ONE_HOT
from reporter.models.setting import Setting
from reporter.models.training import Training

TREES = "n_estimators"
XGBOOST_DEFAULT_BINS = 256
_WHOLE_NUMBERS = {"max_depth", "max_leaves", "max_bin"}
# As in XGBoost itself, these are in a power of the target's unit, so they must be standardised with the target.
_POWER_OF_UNIT = {"gamma": 2, "reg_alpha": 1}

Options = dict[str, float | str]


class BoostingPath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        targets = training.targets(setting.scale for setting in settings)
        binned: dict[int, xgboost.QuantileDMatrix] = {}
        self.boosters: dict[Setting, xgboost.Booster] = {}
        for fit, stages in _by_fit(settings).items():
            options = _options(fit, training) | self._objective(training)
            bins = int(options["max_bin"])
            if bins not in binned:
                binned[bins] = self._binned(training, bins)
            binned[bins].set_label(targets[fit.scale])
            self.boosters[fit] = xgboost.train(options, binned[bins], num_boost_round=int(stages[-1][TREES]))

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        predictions = {}
        for fit, stages in _by_fit(settings).items():
            # Each stage adds its further trees to the one before.
            total = np.zeros(len(matrix))
            trees_added = 0
            for setting in stages:
                trees = int(setting[TREES])
                if trees > trees_added:
                    further = (trees_added, trees)
                    margins = self.boosters[fit].inplace_predict(matrix, iteration_range=further, predict_type="margin")
                    total = total + margins.T
                predictions[setting] = total
                trees_added = trees
        return np.array([predictions[setting] for setting in settings])

    def _objective(self, training: Training) -> Options:
        # The standardised target has a mean of zero, so the trees alone make the estimate.
        return {"base_score": 0.0}

    def _binned(self, training: Training, bins: int) -> xgboost.QuantileDMatrix:
        return xgboost.QuantileDMatrix(training.matrix, max_bin=bins, nthread=training.threads)


def _by_fit(settings: Sequence[Setting]) -> dict[Setting, list[Setting]]:
    """The settings that differ only in their tree count, fewest trees first."""
    fewest_first = sorted(settings, key=lambda setting: setting[TREES])
    return grouped(fewest_first, key=lambda setting: setting.without(TREES))


def _options(fit: Setting, training: Training) -> Options:
    options: Options = {"max_bin": XGBOOST_DEFAULT_BINS, "nthread": training.threads, "seed": 0}
    spread = training.scales[fit.scale].spread
    for name, value in fit.without(ONE_HOT).parameters:
        if name in _WHOLE_NUMBERS:
            options[name] = int(value)
        else:
            options[name] = value / spread ** _POWER_OF_UNIT.get(name, 0)
    return options
