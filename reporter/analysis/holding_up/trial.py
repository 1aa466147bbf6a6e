"""A saved model's predictions for the rows that count."""

from copy import copy
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.analysis.evaluation import Scored
from reporter.analysis.holding_up.reading import ModelsRows
from reporter.features.matrix import Rows
from reporter.predict.model import ReportModel
from reporter.predict.record.luck import Ties, ties_among, ties_in_a_series
from reporter.predict.typed_rows import TypedRows


@dataclass(frozen=True, kw_only=True)
class Trial:
    scored: Scored
    frame: pd.DataFrame
    X: np.ndarray
    columns: pd.DataFrame
    """As `predict` gives them."""
    misses: np.ndarray
    unreadable_inputs: dict[str, int]
    ties: Ties


def run_trial(model: ReportModel, read: ModelsRows, encoded: Rows, positions: np.ndarray) -> Trial:
    frame, rows = read.frame.iloc[positions], encoded.take(positions)
    inputs = read.inputs.take(positions)
    columns = _predicted(model, inputs, rows)
    predictions = model.task.predictions_in(columns)
    return Trial(
        scored=Scored("test", positions, rows.y, predictions),
        frame=frame,
        X=rows.X,
        columns=columns,
        misses=model.task.misses(rows.y, predictions),
        unreadable_inputs={name: int(lost.sum()) for name, lost in inputs.unreadable.items() if lost.any()},
        ties=_ties(model, frame),
    )


def _predicted(model: ReportModel, typed: TypedRows, rows: Rows) -> pd.DataFrame:
    """As `predict` would. In a series, rows past the horizon know the true values up to their own cut-off."""
    predictions = model.predict_typed(typed)
    if model.history_ and (is_later := model.history_.is_beyond_the_horizon(typed.frame)).any():
        continued = copy(model)
        continued.history_ = model.history_.continued(typed.frame, rows)
        predictions[is_later] = continued.predict_typed(typed.take(np.flatnonzero(is_later)))
    return predictions


def _ties(model: ReportModel, frame: pd.DataFrame) -> Ties:
    if not model.history_:
        return ties_among(frame, model.study.split)
    series = model.history_.series
    periods = series.clock.periods(frame).astype(int)
    return ties_in_a_series(frame, series, periods, series.cut_offs(periods))
