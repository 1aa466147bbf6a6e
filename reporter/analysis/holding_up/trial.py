"""Picks the rows of a table that a saved model can fairly be judged on, and predicts them."""

from copy import copy
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.analysis.evaluation import Scored
from reporter.analysis.results.held_up import Skipped, WhyNotHeldUp
from reporter.errors import InputError, quoted
from reporter.features.history.history import History
from reporter.features.matrix import Rows
from reporter.predict.model import ReportModel
from reporter.predict.new_rows import LackingColumns, TypedRows, table_as_new_rows, type_rows
from reporter.predict.record.fingerprints import SeenRows, fingerprints_of
from reporter.predict.record.luck import Ties, ties_among, ties_in_a_series
from reporter.split.hashes import row_identifier
from reporter.study.gaps import find_missing_codes
from reporter.study.resolve import without_codes
from reporter.study.schema import FEATURE_ROLES
from reporter.table.types import Table


class NothingToScore(InputError):
    def __init__(self, message: str, why: WhyNotHeldUp) -> None:
        super().__init__(message)
        self.why = why


@dataclass(frozen=True, kw_only=True)
class Trial:
    table: pd.DataFrame
    """Every row, typed as the model reads it, with the target and the identifiers."""
    skipped: dict[Skipped, int]
    scored: Scored
    """The rows that count. All that follows is of those."""
    frame: pd.DataFrame
    X: np.ndarray
    holds: np.ndarray
    is_flagged: np.ndarray
    ties: Ties


def run_trial(model: ReportModel, seen: SeenRows, table: Table) -> Trial:
    study = model.study
    identifier = row_identifier(study)
    new_rows = table_as_new_rows(table, study, model.spellings, model.series_columns)
    if study.target.name not in new_rows.cells:
        raise LackingColumns(
            f"The rows have no {quoted([study.target.name])}, so there is nothing to compare with. "
            "Add the true values, or use `predict`."
        )
    inputs = model.typed(new_rows)
    extras = [
        name
        for name in dict.fromkeys([study.target.name, identifier, study.split.group])
        if name and name in new_rows.cells
    ]
    besides = type_rows(new_rows, study, model.spellings, [name for name in extras if name not in inputs.frame])
    typed = inputs.frame.join(besides.frame)
    y = _true_values(model, typed[study.target.name])
    rows = Rows(model.encoder_.encode(typed), y, model.encoder_.features)

    reasons: dict[Skipped, np.ndarray] = {"no_target": np.isnan(y)}
    if model.history_:
        periods = model.history_.series.clock.periods(typed)
        reasons["seen"] = periods <= model.history_.last_period
        reasons["out_of_reach"] = ~_are_within_reach(model.history_, np.where(np.isnan(y), np.nan, periods))
    else:
        reasons["seen"] = _are_seen(seen, rows, typed.get(identifier))
    reasons["incomplete"] = _are_left_out_as_incomplete(model, table, typed)
    positions, skipped = _rows_that_count(reasons)
    if not len(positions):
        raise _nothing_to_score(model, skipped)

    counted, rows = inputs.take(positions), rows.take(positions)
    frame = typed.iloc[positions]
    predictions, ties = _predicted(model, counted, rows), ties_among(frame, study.split)
    if model.history_:
        series, periods = model.history_.series, periods[positions].astype(int)
        ties = ties_in_a_series(frame, series, periods, series.cut_offs(periods))
    return Trial(
        table=typed,
        skipped=skipped,
        scored=Scored("test", positions, rows.y, predictions["prediction"].to_numpy()),
        frame=frame,
        X=rows.X,
        holds=((predictions["lower"] <= rows.y) & (rows.y <= predictions["upper"])).to_numpy(),
        is_flagged=(predictions["flag"] != "").to_numpy(),
        ties=ties,
    )


def _true_values(model: ReportModel, column: pd.Series) -> np.ndarray:
    """A code for missing may first turn up in these rows."""
    are_codes_ruled_out = model.study.target.missing_codes == ()
    codes = None if are_codes_ruled_out else find_missing_codes({column.name: column}).get(column.name)
    return model.task.encode(without_codes(column, codes))


def _are_seen(seen: SeenRows, rows: Rows, identifiers: pd.Series | None) -> np.ndarray:
    is_seen = np.zeros(len(rows.y), dtype=bool)
    known = np.flatnonzero(~np.isnan(rows.y))
    prints = fingerprints_of(rows.take(known), None if identifiers is None else identifiers.iloc[known])
    is_seen[known] = seen.among(prints)
    return is_seen


def _are_within_reach(history: History, periods: np.ndarray) -> np.ndarray:
    """Each horizon after the first is forecast from the one before, so the rows count up to a horizon that has none."""
    horizons_on = (periods - history.last_period - 1) // history.series.horizon
    filled = np.unique(horizons_on[horizons_on >= 0])
    return horizons_on < (filled == np.arange(len(filled))).sum()


def _are_left_out_as_incomplete(model: ReportModel, table: Table, typed: pd.DataFrame) -> np.ndarray:
    """Where the study left such rows out, the promise was not made for them."""
    rule = model.study.table.drop_incomplete
    if not rule:
        return np.zeros(len(typed), dtype=bool)
    has_gaps = typed[model.study.with_role(*FEATURE_ROLES)].isna().any(axis=1)
    if rule == "any column":
        has_gaps |= table.frame.isna().any(axis=1)
    return has_gaps.to_numpy()


def _rows_that_count(reasons: dict[Skipped, np.ndarray]) -> tuple[np.ndarray, dict[Skipped, int]]:
    """A skipped row is counted under its first reason."""
    counts = np.ones(len(reasons["no_target"]), dtype=bool)
    skipped = {}
    for reason, applies in reasons.items():
        if number := int((counts & applies).sum()):
            skipped[reason] = number
        counts &= ~applies
    return np.flatnonzero(counts), skipped


def _predicted(model: ReportModel, typed: TypedRows, rows: Rows) -> pd.DataFrame:
    """As `predict` would. In a series, rows past the horizon know the true values up to their own cut-off."""
    predictions = model.predict_typed(typed)
    if model.history_ and (is_later := model.history_.is_beyond_the_horizon(typed.frame)).any():
        continued = copy(model)
        continued.history_ = model.history_.continued(typed.frame, rows)
        predictions[is_later] = continued.predict_typed(typed.take(np.flatnonzero(is_later)))
    return predictions


def _nothing_to_score(model: ReportModel, skipped: dict[Skipped, int]) -> NothingToScore:
    if "out_of_reach" in skipped:
        return NothingToScore(
            f"No row with a true value is dated within the model's horizon of {model.study.split.horizon:,} periods. "
            "Add the rows that follow the end of its table.",
            why="out_of_reach",
        )
    causes = {
        "seen": "come from the periods that the model learned from" if model.series else "were among the model's own",
        "no_target": f"have no {quoted([model.study.target.name])}",
        "incomplete": "are incomplete, and the study leaves such rows out",
    }
    listed = "; ".join(f"{count:,} {causes[reason]}" for reason, count in skipped.items())
    return NothingToScore(
        f"There is no new row to score: {listed}. Use later rows, or an earlier model with --entry.", why="no_new_rows"
    )
