"""The chosen model as a scikit-learn regressor or classifier."""

from pathlib import Path
from typing import Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.metrics import accuracy_score

from reporter.errors import InputError, quoted
from reporter.predict.model import ReportModel
from reporter.study.resolve import without_codes
from reporter.table.convert import convert
from reporter.table.types import Spelling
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
        return self._labels[self._called(X)]

    def predict_proba(self, X: Source) -> np.ndarray:
        return self.task.estimates(self._predictions(X))[np.argsort(self._labels)].T

    def score(self, X: Source, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy, however `y` spells the classes."""
        called = self._called(X)
        return float(accuracy_score(self._encoded_targets(y), called, sample_weight=sample_weight))

    def read_classes(self, cells: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        """Each row's class or NaN, and a mask of those with an unknown one. A model of 1 and 0 can read yes and no."""
        target = self.study.target
        spelling = self.spellings[target.name]
        typed, is_unreadable = convert(cells, spelling)
        typed = without_codes(typed, target.missing_codes)
        y = self.task.encode(typed)
        y[is_unreadable] = self.task.encode(convert(cells[is_unreadable], Spelling(kind="words")).values)
        return y, (typed.notna().to_numpy() | is_unreadable) & np.isnan(y)

    def _called(self, X: Source) -> np.ndarray:
        return self.task.decider(self.task.estimates(self._predictions(X)))

    def _encoded_targets(self, y: ArrayLike) -> np.ndarray:
        cells, labels = pd.Series(np.ravel(y)), pd.Series(self.task.labels)
        # scikit-learn's own tools pass on each class's place among the sorted ones.
        if cells.dtype.kind in "iu" and cells.between(0, len(labels) - 1).all() and not cells.isin(labels).all():
            return np.argsort(labels.to_numpy())[cells].astype(float)
        targets, is_unknown = self.read_classes(cells)
        if is_unknown.any():
            raise InputError(f"The model has no class {quoted(cells[is_unknown].unique())}. Analyse these rows anew.")
        return targets

    @property
    def _labels(self) -> np.ndarray:
        return pd.Series(self.labels_).to_numpy()


ESTIMATORS: dict[str, type[ReportModel]] = {"regressor": ReportRegressor, "classifier": ReportClassifier}
