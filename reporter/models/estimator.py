"""The chosen model as a scikit-learn estimator that takes raw rows."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from reporter.errors import InputError, quoted, suggest
from reporter.models.fitting import Recipe, Rows, fit_recipe
from reporter.models.ranges import Ranges
from reporter.study.features import Encoder
from reporter.study.resolve import read_options, without_codes
from reporter.study.schema import FEATURE_ROLES, Study
from reporter.table.cells import cell_text, convert
from reporter.table.frames import frame_cells
from reporter.table.layout import unique_names
from reporter.table.read import read_grid
from reporter.table.types import Spelling, find_column, name_key

# A value is far outside when it lies beyond the training range by this share of that range.
FAR_OUTSIDE = 0.25


def needed_columns(study: Study) -> list[str]:
    used = study.with_role(*FEATURE_ROLES)
    amounts = (study.columns[name].absent_when_zero for name in used)
    return list(dict.fromkeys([*used, *filter(None, amounts)]))


def read_new_rows(source: Path | pd.DataFrame, study: Study, spellings: Mapping[str, Spelling]) -> pd.DataFrame:
    """The cells of every row, under the training table's column names. A column that the model needs must be there."""
    needed = needed_columns(study)
    if isinstance(source, pd.DataFrame):
        cells, header = frame_cells(source)
        cells = cells.set_axis(unique_names(header), axis=1)
    else:
        as_text = (
            name
            for name, spelling in spellings.items()
            if spelling.kind != "number" or spelling.decimal != "." or name not in needed
        )
        options = replace(read_options(study), sheet=None, names=(), keep_empty_rows=True)
        cells = read_grid(source, replace(options, as_text=frozenset(map(name_key, as_text)))).cells
        if study.table.header is False or study.table.names:
            # Without names, columns are known by position: all of them, or all but the target.
            names = [name for name in spellings if name != study.target.name or len(spellings) == cells.shape[1]]
            cells = cells.set_axis(names, axis=1) if len(names) == cells.shape[1] else cells
    present = set(map(name_key, cells.columns))
    if lacking := [name for name in needed if name_key(name) not in present]:
        spare = [name for name in cells.columns if name not in spellings]
        hint = f" {suggest(lacking[0], spare)}" if spare else ""
        raise InputError(
            f"The rows to predict lack {quoted(lacking)}, which the model uses. Add or rename a column.{hint}"
        )
    found = {
        name: find_column(name, cells.columns, "to predict from") for name in spellings if name_key(name) in present
    }
    return pd.DataFrame({name: cells[own] for name, own in found.items()}, copy=False)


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

    def _predict_typed(self, frame: pd.DataFrame) -> np.ndarray:
        check_is_fitted(self)
        with threadpool_limits(1, user_api="blas"):
            return self.ensemble_.predict(self.encoder_.encode(frame))

    def predict(self, X: pd.DataFrame | str | Path) -> np.ndarray:
        return self._predict_typed(self._typed(self._cells(X))[0])

    def predict_ranges(self, X: pd.DataFrame | str | Path) -> pd.DataFrame:
        """Each row's `prediction`, its 90% range from `lower` to `upper`, and a `flag` if the row is unfamiliar."""
        cells = self._cells(X)
        frame, unreadable = self._typed(cells)
        predictions = self._predict_typed(frame)
        lower, upper = self.ranges(predictions)
        outside = {
            name: (
                (frame[name] < low - FAR_OUTSIDE * (high - low)) | (frame[name] > high + FAR_OUTSIDE * (high - low))
            ).to_numpy()
            for name, (low, high) in self.limits_.items()
        }
        flags = np.where(frame.isna().all(axis=1), "; no inputs", "").astype(object)
        for problem, masks in (
            ("unseen level", self.encoder_.unseen(frame)),
            ("far outside the training range", outside),
            ("unreadable", unreadable),
        ):
            for name, mask in masks.items():
                flags[mask] += f"; {problem}: {name}"
        columns = {"prediction": predictions, "lower": lower, "upper": upper, "flag": [flag[2:] for flag in flags]}
        return pd.DataFrame(columns, index=X.index if isinstance(X, pd.DataFrame) else cells.index)


def label_rows(cells: pd.DataFrame, identifier: str | None) -> pd.Series:
    """Each new row's identifier as it was typed, or else its number in the file."""
    if identifier is not None and identifier in cells:
        return cells[identifier].astype(object).map(cell_text, na_action="ignore")
    return cells.index.to_series(name="row")
