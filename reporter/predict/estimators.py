"""The chosen model as a scikit-learn regressor or classifier."""

from pathlib import Path
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin

from reporter.predict.model import ReportModel
from reporter.tasks.classes.task import Classes

Source: TypeAlias = pd.DataFrame | str | Path


class ReportRegressor(RegressorMixin, ReportModel):
    def predict(self, X: Source) -> np.ndarray:
        return self._predictions(X)


class ReportClassifier(ClassifierMixin, ReportModel):
    """As scikit-learn expects, `classes_` is sorted, and spelled as in the targets that `fit` was given."""

    task: Classes

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        super().fit(X, y)
        given = pd.Series(np.ravel(y)).groupby(self._encoded_targets(y)).first()
        self.labels_ = tuple(given.get(float(place), label) for place, label in enumerate(self.task.labels))
        return self

    def fit_typed(self, frame: pd.DataFrame, y: np.ndarray) -> Self:
        self.labels_ = self.task.labels
        return super().fit_typed(frame, y)

    @property
    def classes_(self) -> np.ndarray:
        return np.sort(self._labels)

    def predict(self, X: Source) -> np.ndarray:
        """By the study's threshold."""
        return self._labels[self.task.decider(self.task.estimates(self._predictions(X)))]

    def predict_proba(self, X: Source) -> np.ndarray:
        return self.task.estimates(self._predictions(X))[np.argsort(self._labels)].T

    @property
    def _labels(self) -> np.ndarray:
        return pd.Series(self.labels_).to_numpy()


ESTIMATORS: dict[str, type[ReportModel]] = {"regressor": ReportRegressor, "classifier": ReportClassifier}
