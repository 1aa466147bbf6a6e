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
from reporter.predict.explaining import background_of, column_of, explain
from reporter.predict.flags import far_outside, flag_rows, usual_span
from reporter.predict.new_rows import NewRows, helpful_columns, lacking_error, needed_columns, read_new_rows
from reporter.predict.past import Past
from reporter.predict.reasons import reason_columns, rounded_to_add_up, with_part
from reporter.predict.typed_rows import TypedRows, type_rows
from reporter.split.series import Series
from reporter.study.derived import derived_for_new_rows, sources_of
from reporter.study.exclusions import rows_meeting_rules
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
        needed = {*needed_columns(self.study, self.series_columns), *sources_of(self.study, self._used_benchmark())}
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
            self.background_: np.ndarray | None = background_of(rows, self.ensemble_.predict, self.task)
            self.past_ = Past(frame, self.study.split.entity_columns)
            if self.calibration.memory:
                self.past_.learn(self.calibration.memory, frame, self.task, rows, self.recipe, self.n_jobs)
        return self

    def predict_ranges(self, X: pd.DataFrame | str | Path | NewRows) -> pd.DataFrame:
        """As predictions.csv has them: the `prediction`, its range or its chances, and a `flag` on unfamiliar rows."""
        predictions = self.predict_typed(self.typed(self._read(X)))
        return predictions.set_axis(X.index) if isinstance(X, pd.DataFrame) else predictions

    def explain(self, X: pd.DataFrame | str | Path | NewRows, rounded: bool = False) -> pd.DataFrame:
        """The same, with a `typical` value and the effects that lead from it to each estimate."""
        typed = self.typed(self._read(X))
        if self.background_ is None:
            raise InputError("This model was saved before release 0.7, and cannot explain itself. Build it again.")
        features, encoded = self._encode(typed.frame)
        owners = [column_of(feature, self.study.target.name) for feature in features]
        explanations = explain(self._ensemble_predictions, self.task, encoded, self.background_, owners)
        if self.past_.memory:
            as_new = self._ensemble_predictions(encoded)
            explanations = with_part(
                explanations, self.past_.columns[0], self.past_.applied(typed.frame, as_new) - as_new
            )
        explained = self.predict_typed(typed).assign(**reason_columns(explanations))
        if rounded:
            explained = rounded_to_add_up(explained, self._prediction_for(self.background_, features), self.task)
        return explained.set_axis(X.index) if isinstance(X, pd.DataFrame) else explained

    def typed(self, rows: NewRows) -> TypedRows:
        check_is_fitted(self)
        if lacking := [name for name in sources_of(self.study, self._used_benchmark()) if name not in rows.cells]:
            raise lacking_error(lacking, spare=[])
        return self._with_types(rows)

    def predict_typed(self, typed: TypedRows) -> pd.DataFrame:
        """The same, for rows that have been read already."""
        features, encoded = self._encode(typed.frame)
        ranges = partial(self.calibration_.ends, features, encoded, self.past_.knows(typed.frame))
        columns = self.task.prediction_columns(self._estimates(typed.frame, encoded), ranges)
        return pd.DataFrame({**columns, "flag": self._flags(typed)}, index=typed.frame.index)

    def _prediction_for(self, encoded: np.ndarray, features: tuple[Feature, ...]) -> pd.DataFrame:
        ranges = partial(self.calibration_.ends, features, encoded, np.zeros(len(encoded), dtype=bool))
        return pd.DataFrame(self.task.prediction_columns(self._ensemble_predictions(encoded), ranges))

    def _predictions(self, X: pd.DataFrame | str | Path) -> np.ndarray:
        frame = self.typed(self._read(X)).frame
        _, encoded = self._encode(frame)
        return self._estimates(frame, encoded)

    def _encode(self, frame: pd.DataFrame) -> tuple[tuple[Feature, ...], np.ndarray]:
        encoded = self.encoder_.encode(frame)
        return self.history_.new_rows(frame, encoded) if self.history_ else (self.encoder_.features, encoded)

    def _read(self, X: object) -> NewRows:
        if isinstance(X, NewRows):
            return X
        if not isinstance(X, pd.DataFrame | str | Path):
            raise InputError("Pass the rows as a DataFrame with the table's column names, or as the path of a file.")
        return read_new_rows(Path(X) if isinstance(X, str) else X, self.study, self.spellings, self.series_columns)

    def _with_types(self, rows: NewRows) -> TypedRows:
        helpful = [name for name in helpful_columns(self.study) if name in rows.cells]
        wanted = dict.fromkeys([*needed_columns(self.study, self.series_columns), *helpful])
        typed = type_rows(rows, self.study, self.spellings, list(wanted))
        return replace(typed, frame=derived_for_new_rows(typed.frame, self.study, self.spellings))

    def _encoded_targets(self, y: ArrayLike) -> np.ndarray:
        target = self.study.target
        typed, _ = convert(pd.Series(np.ravel(y)), self.spellings[target.name])
        return self.task.encode(without_codes(typed, target.missing_codes))

    def _used_benchmark(self) -> list[str]:
        """Its column, if no model beat it."""
        return self.study.with_role("benchmark") if self.recipe.reads_the_benchmark else []

    def _estimates(self, frame: pd.DataFrame, encoded: np.ndarray) -> np.ndarray:
        return self.past_.applied(frame, self._ensemble_predictions(encoded))

    def _ensemble_predictions(self, encoded: np.ndarray) -> np.ndarray:
        with threadpool_limits(1, user_api="blas"):
            return self.ensemble_.predict(encoded)

    def _flags(self, typed: TypedRows) -> list[str]:
        frame = typed.frame
        problems = {
            "unseen level": self.encoder_.unseen_rows(frame),
            "far outside the training range": {
                name: far_outside(frame[name], span) for name, span in self.spans_.items()
            },
            "of a kind that the study left out": rows_meeting_rules(frame, self.study, self.spellings),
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
        return flag_rows(frame.drop(columns=list(self.study.formulas), errors="ignore"), problems)
