"""Inputs for models that need a full matrix of numbers on one scale: filled, scaled and one-hot."""

import numpy as np

from reporter.features.matrix import Rows, places_of_amounts, places_of_levels
from reporter.features.one_hot import OneHot
from reporter.features.scaling import FillAndScale


class ScaledInputs:
    """Every feature: the amounts, a mark for each that has gaps, and then the levels."""

    with_extras = True
    tame = False

    def __init__(self, rows: Rows) -> None:
        features = rows.features
        with_extras = self.with_extras or all(feature.extra for feature in features)
        self.amounts = [place for place in places_of_amounts(features) if with_extras or not features[place].extra]
        self.levels = places_of_levels(features)
        self.scaler = FillAndScale(rows.X[:, self.amounts], [features[place] for place in self.amounts], self.tame)
        self.one_hot = OneHot(rows.X[:, self.levels], [features[place] for place in self.levels])
        self.outputs = self.scaler.outputs + self.one_hot.outputs
        self.width = len(self.outputs)

    def transform(self, X: np.ndarray) -> np.ndarray:
        amounts = self.scaler.transform(X[:, self.amounts])
        if not self.levels:
            return amounts
        return np.hstack([amounts, self.one_hot.transform(X[:, self.levels])])

    def transform_training(self, X: np.ndarray) -> np.ndarray:
        return self.transform(X)


class LinearInputs(ScaledInputs):
    """Without the features of free text and the like, unless there is nothing else: a reader can name each one."""

    with_extras = False


class TamedInputs(ScaledInputs):
    """With logs for skewed amounts, and no extremes."""

    tame = True
