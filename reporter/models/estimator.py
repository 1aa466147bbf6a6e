"""The chosen model as a scikit-learn estimator that takes raw rows."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from reporter.errors import InputError
from reporter.features.encoder import Encoder
from reporter.models.fitting import Recipe, Rows, fit_recipe
from reporter.models.new_rows import check_date_order, check_percentages, needed_columns, read_new_rows
from reporter.models.ranges import Ranges
from reporter.study.resolve import without_codes
from reporter.study.schema import Study
from reporter.table.cells import convert
from reporter.table.types import Spelling

# A value is far outside when it lies beyond the training range by this share of that range.
FAR_OUTSIDE = 0.25


class ReportModel(RegressorMixin, BaseEstimator):
    """Reads and prepares rows as the report did, then applies its chosen model.

    `fit` learns the levels, the preprocessing and the model anew. The decisions, the tuned settings and the widths
    of the ranges are parameters, and stay.
    """

    def __init__(
        self, study: Study, spellings: Mapping[str, Spelling], recipe: Recipe, ranges: Ranges, n_jobs: int = 1
    ) -> None:
        self.study, self.spellings, self.recipe, self.ranges, self.n_jobs = study, spellings, recipe, ranges, n_jobs

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        members = " + ".join(f"{weight:g} × {setting.model}" for setting, weight in self.recipe)
        return f"ReportModel({self.study.target.name!r} = {members})"

    def _cells(self, X: Any) -> pd.DataFrame:
        if not isinstance(X, pd.DataFrame | str | Path):
            raise InputError("Pass the rows as a DataFrame with the table's column names, or as the path of a file.")
        return read_new_rows(Path(X) if isinstance(X, str) else X, self.study, self.spellings)

    def _typed(self, cells: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
        typed, unreadable = {}, {}
        for name in needed_columns(self.study):
            column, unreadable[name] = convert(cells[name], self.spellings[name])
            typed[name] = without_codes(column, self.study.columns[name].missing_codes)
        return pd.DataFrame(typed, copy=False), unreadable

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        target = self.study.target
        values, _ = convert(pd.Series(np.ravel(y)), self.spellings[target.name])
        values = without_codes(values, target.missing_codes).to_numpy()
        frame = self._typed(self._cells(X))[0]
        if len(frame) != len(values):
            raise InputError(f"There are {len(frame):,} rows but {len(values):,} targets.")
        return self.fit_typed(frame[~np.isnan(values)], values[~np.isnan(values)])

    def fit_typed(self, frame: pd.DataFrame, y: np.ndarray) -> Self:
        """Fits on rows that have been read already."""
        self.encoder_ = Encoder(frame, self.study, self.spellings)
        self.limits_ = {
            name: (frame[name].min(), frame[name].max()) for name in self.study.with_role("numeric", "date")
        }
        with threadpool_limits(1, user_api="blas"):
            self.ensemble_ = fit_recipe(
                Rows(self.encoder_.encode(frame), y, self.encoder_.features), self.recipe, self.n_jobs
            )
        return self

    def _predict_typed(self, cells: pd.DataFrame, frame: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        for name, (_, largest) in self.limits_.items():
            if self.spellings[name].kind == "date" and cells[name].dtype.kind != "M":
                check_date_order(name, cells[name], self.spellings[name])
            elif self.spellings[name].unit == "%":
                check_percentages(name, cells[name], frame[name], largest)
        with threadpool_limits(1, user_api="blas"):
            return self.ensemble_.predict(self.encoder_.encode(frame))

    def predict(self, X: pd.DataFrame | str | Path) -> np.ndarray:
        cells = self._cells(X)
        return self._predict_typed(cells, self._typed(cells)[0])

    def predict_ranges(self, X: pd.DataFrame | str | Path) -> pd.DataFrame:
        """Each row's `prediction`, its 90% range from `lower` to `upper`, and a `flag` if the row is unfamiliar."""
        cells = self._cells(X)
        frame, unreadable = self._typed(cells)
        predictions = self._predict_typed(cells, frame)
        lower, upper = self.ranges(predictions)
        outside = {
            name: (
                (frame[name] < low - FAR_OUTSIDE * (high - low)) | (frame[name] > high + FAR_OUTSIDE * (high - low))
            ).to_numpy()
            for name, (low, high) in self.limits_.items()
        }
        flags = np.where(frame.isna().all(axis=1), "; no inputs", "").astype(object)
        for problem, masks in (
            ("unseen level", self.encoder_.unseen_rows(frame)),
            ("far outside the training range", outside),
            ("unreadable", unreadable),
        ):
            for name, mask in masks.items():
                flags[mask] += f"; {problem}: {name}"
        columns = {"prediction": predictions, "lower": lower, "upper": upper, "flag": [flag[2:] for flag in flags]}
        return pd.DataFrame(columns, index=X.index if isinstance(X, pd.DataFrame) else cells.index)
