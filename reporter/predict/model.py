"""The chosen model as a scikit-learn estimator that takes raw rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from reporter.errors import InputError
from reporter.features.encoder import Encoder
from reporter.features.history.history import History
from reporter.features.matrix import Feature, Rows
from reporter.models.fitting import fit_recipe
from reporter.models.setting import Recipe
from reporter.predict.calibration import Calibration
from reporter.predict.flags import far_outside, flag_rows, usual_span
from reporter.predict.new_rows import NewRows, helpful_columns, lacking_error, needed_columns, read_new_rows
from reporter.predict.past import Past
from reporter.predict.typed_rows import TypedRows, type_rows
from reporter.split.series import Series
from reporter.study.resolve import without_codes
from reporter.study.schema import Study
from reporter.table.convert import convert
from reporter.table.types import Spelling
from reporter.tasks.task import Task


class ReportModel(BaseEstimator):
    """Reads and prepares rows as the report did, then applies its chosen model.

    `fit` learns the levels, the preprocessing, the model and each entity's past anew. The decisions, the tuned
    settings and the widths of the ranges are parameters, and stay.
    """

    def __init__(
        self,
        *,
        study: Study,
        spellings: Mapping[str, Spelling],
        task: Task,
        recipe: Recipe,
        calibration: Calibration,
        series: Series | None = None,
        main_inputs: Sequence[str] = (),
        n_jobs: int = 1,
    ) -> None:
        self.study = study
        self.spellings = spellings
        self.task = task
        self.recipe = recipe
        self.calibration = calibration
        self.series = series
        self.main_inputs = main_inputs
        self.n_jobs = n_jobs

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        members = " + ".join(f"{one.weight:g} × {one.setting.model}" for one in self.recipe.ingredients)
        return f"ReportModel({self.study.target.name!r} = {members})"

    @property
    def series_columns(self) -> tuple[str, ...]:
        return self.series.columns if self.series else ()

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        """Rows without a target are left out, as in the report."""
        frame = self._with_types(self._read(X)).frame
        targets = self._encoded_targets(y)
        if len(frame) != len(targets):
            raise InputError(f"There are {len(frame):,} rows but {len(targets):,} targets.")
        known = ~np.isnan(targets)
        return self.fit_typed(frame[known], targets[known])

    def fit_typed(self, frame: pd.DataFrame, y: np.ndarray) -> Self:
        """Fits on rows that have been read already, and on their encoded targets."""
        needed = {*needed_columns(self.study, self.series_columns), *self._used_benchmark()}
        self.feature_names_in_ = np.array([name for name in self.study.columns if name in needed], dtype=object)
        self.n_features_in_ = len(self.feature_names_in_)
        measured = [name for name in self.study.with_role("numeric", "date") if name not in self.series_columns]
        self.spans_ = {name: usual_span(frame[name], is_the_time=name == self.study.split.time) for name in measured}
        always_filled = [name for name in self.main_inputs if not frame[name].hasnans]
        self.flagged_if_missing_ = [*always_filled, *self._used_benchmark(), *self.series_columns]
        self.encoder_ = Encoder(frame, self.study, self.spellings)
        rows = Rows(self.encoder_.encode(frame), y, self.encoder_.features)
        self.history_ = History(self.series.spanning(frame), frame, rows) if self.series else None
        if self.history_:
            rows = self.history_.rehearsed_rows(frame, rows, self.study.split.seed)
        self.calibration_ = replace(self.calibration, limits=self.task.limits(y))
        with threadpool_limits(1, user_api="blas"):
            self.ensemble_ = fit_recipe(self.task, rows, self.recipe, self.n_jobs)
            self.past_ = Past(frame, self.study.split.entity_columns)
            if self.calibration.memory:
                self.past_.learn(self.calibration.memory, frame, self.task, rows, self.recipe, self.n_jobs)
        return self

    def predict_ranges(self, X: pd.DataFrame | str | Path | NewRows) -> pd.DataFrame:
        """As predictions.csv has them: the `prediction`, its range or its chances, and a `flag` on unfamiliar rows."""
        predictions = self.predict_typed(self.typed(X if isinstance(X, NewRows) else self._read(X)))
        return predictions.set_axis(X.index) if isinstance(X, pd.DataFrame) else predictions

    def typed(self, rows: NewRows) -> TypedRows:
        check_is_fitted(self)
        if lacking := [name for name in self._used_benchmark() if name not in rows.cells]:
            raise lacking_error(lacking, spare=[])
        return self._with_types(rows)

    def predict_typed(self, typed: TypedRows) -> pd.DataFrame:
        """The same, for rows that have been read already."""
        features, encoded = self._encode(typed.frame)
        ranges = partial(self.calibration_.ends, features, encoded, self.past_.knows(typed.frame))
        columns = self.task.prediction_columns(self._estimates(typed.frame, encoded), ranges)
        return pd.DataFrame({**columns, "flag": self._flags(typed)}, index=typed.frame.index)

    def _predictions(self, X: pd.DataFrame | str | Path) -> np.ndarray:
        frame = self.typed(self._read(X)).frame
        _, encoded = self._encode(frame)
        return self._estimates(frame, encoded)

    def _encode(self, frame: pd.DataFrame) -> tuple[tuple[Feature, ...], np.ndarray]:
        encoded = self.encoder_.encode(frame)
        return self.history_.new_rows(frame, encoded) if self.history_ else (self.encoder_.features, encoded)

    def _read(self, X: object) -> NewRows:
        if not isinstance(X, pd.DataFrame | str | Path):
            raise InputError("Pass the rows as a DataFrame with the table's column names, or as the path of a file.")
        return read_new_rows(Path(X) if isinstance(X, str) else X, self.study, self.spellings, self.series_columns)

    def _with_types(self, rows: NewRows) -> TypedRows:
        helpful = [name for name in helpful_columns(self.study) if name in rows.cells]
        return type_rows(rows, self.study, self.spellings, [*needed_columns(self.study, self.series_columns), *helpful])

    def _encoded_targets(self, y: ArrayLike) -> np.ndarray:
        target = self.study.target
        typed, _ = convert(pd.Series(np.ravel(y)), self.spellings[target.name])
        return self.task.encode(without_codes(typed, target.missing_codes))

    def _used_benchmark(self) -> list[str]:
        """Its column, if no model beat it."""
        return self.study.with_role("benchmark") if self.recipe.reads_the_benchmark else []

    def _estimates(self, frame: pd.DataFrame, encoded: np.ndarray) -> np.ndarray:
        with threadpool_limits(1, user_api="blas"):
            return self.past_.applied(frame, self.ensemble_.predict(encoded))

    def _flags(self, typed: TypedRows) -> list[str]:
        frame = typed.frame
        problems = {
            "unseen level": self.encoder_.unseen_rows(frame),
            "far outside the training range": {
                name: far_outside(frame[name], span) for name, span in self.spans_.items()
            },
            "unreadable": typed.unreadable,
            "could be read in two ways": typed.doubtful,
            "missing": {
                name: frame[name].isna().to_numpy() & ~typed.unreadable.get(name, np.False_)
                for name in self.flagged_if_missing_
            },
        }
        if self.series and self.history_:
            unseen = problems["unseen level"].items()
            problems["unseen level"] = {name: rows for name, rows in unseen if name not in self.series.columns}
            entity = ", ".join(self.series.keys) or self.series.clock.dating.time
            problems["no recent history"] = {entity: self.history_.lacks_a_recent_past(frame)}
            problems["beyond the horizon"] = {self.series.clock.dating.time: self.history_.is_beyond_the_horizon(frame)}
        return flag_rows(frame, problems)
