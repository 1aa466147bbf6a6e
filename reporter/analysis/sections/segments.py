"""Cuts rows into segments: by the estimate or by an input, never by the target."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.analysis.evaluation import Scored
from reporter.analysis.results.part import Cell
from reporter.analysis.sections.values import can_be_shown, shown_cell
from reporter.study.disclosure import FEWEST_ROWS_TO_NAME, WITHHELD
from reporter.study.orders import natural_order
from reporter.study.resolve import Resolved

FEWEST_SEGMENT_ROWS = 10
# Predictions are cut into tenths from this many rows on, and otherwise into bands of the fewest rows.
TENTHS, FEWEST_ROWS_FOR_TENTHS = 10, 50
COLUMN_BANDS, COLUMN_LEVELS = 5, 6
# The report's segments: so many levels of a main input, and so many of a column that the study names.
LEVELS_OF_AN_INPUT, LEVELS_ASKED_FOR = 12, 60
# Numbers that the study names are not put into bands if they are this few.
FEW_NUMBERS = 12
GAPS, OTHERS = "(missing)", "(all others)"


@dataclass(frozen=True)
class Cut:
    """One level, or one band from `low` to `high`, as the report may show it."""

    rows: np.ndarray
    """Places among the rows that were cut."""
    level: str | None = None
    low: Cell = None
    high: Cell = None


def cut_by_prediction(scored: Scored) -> list[Cut]:
    predictions = scored.predictions
    count = TENTHS if len(scored) >= FEWEST_ROWS_FOR_TENTHS else max(len(scored) // FEWEST_SEGMENT_ROWS, 1)
    bands = np.array_split(np.argsort(predictions, kind="stable"), count)
    return [Cut(band, low=predictions[band[0]], high=predictions[band[-1]]) for band in bands]


def cut_by_column(scored: Scored, resolved: Resolved, name: str, most_levels: int = COLUMN_LEVELS) -> list[Cut]:
    column = _column_of(scored, resolved, name)
    if _holds_levels(column, resolved):
        return _level_cuts(column, resolved, most_levels, FEWEST_SEGMENT_ROWS)
    return _band_cuts(_equal_bands(column), resolved)


def cut_for_the_report(scored: Scored, resolved: Resolved, inputs: list[str]) -> dict[str, list[Cut]]:
    """By the study's `segments` and by these inputs, where that gives two segments."""
    asked_for = resolved.study.report.segments
    columns = [name for name in dict.fromkeys([*asked_for, *inputs]) if can_be_shown(name, resolved.study)]
    cuts = {name: _whole_cut(_column_of(scored, resolved, name), resolved, name in asked_for) for name in columns}
    return {name: own for name, own in cuts.items() if len(own) > 1}


def like_these(own: pd.Series, every: pd.Series, cut: Cut) -> np.ndarray:
    """The places among `every` value that belong to a cut, whose `own` values these are."""
    return np.flatnonzero(every.between(own.min(), own.max()) if cut.level is None else every.isin(own))


def _whole_cut(column: pd.Series, resolved: Resolved, is_asked_for: bool) -> list[Cut]:
    """With a segment for the gaps, and one for the levels that are too rare for their own."""
    fewest_rows = FEWEST_ROWS_TO_NAME if is_asked_for else FEWEST_SEGMENT_ROWS
    if _holds_levels(column, resolved):
        most_levels = LEVELS_ASKED_FOR if is_asked_for else LEVELS_OF_AN_INPUT
        cuts = _in_their_order(_level_cuts(column, resolved, most_levels, fewest_rows), column, resolved)
    elif is_asked_for and column.nunique() <= FEW_NUMBERS:
        cuts = _band_cuts([band for _, band in column.groupby(column) if len(band) >= fewest_rows], resolved)
    else:
        cuts = _band_cuts(_equal_bands(column), resolved)
    if column.isna().sum() >= fewest_rows:
        cuts.append(Cut(np.flatnonzero(column.isna()), level=GAPS))
    is_left = np.ones(len(column), dtype=bool)
    for cut in cuts:
        is_left[cut.rows] = False
    return [*cuts, Cut(np.flatnonzero(is_left), level=OTHERS)] if is_left.sum() >= FEWEST_ROWS_TO_NAME else cuts


def _column_of(scored: Scored, resolved: Resolved, name: str) -> pd.Series:
    return resolved.frame[name].iloc[scored.positions].reset_index(drop=True)


def _holds_levels(column: pd.Series, resolved: Resolved) -> bool:
    return resolved.study.columns[column.name].role in ("categorical", "ordinal", "group") or column.dtype == "category"


def _level_cuts(column: pd.Series, resolved: Resolved, most: int, fewest_rows: int) -> list[Cut]:
    """The commonest first."""
    counts = column.value_counts().iloc[:most]
    shown = {level: shown_cell(resolved, column.name, level) for level in counts.index[counts >= fewest_rows].tolist()}
    return [Cut(np.flatnonzero(column == level), level=str(text)) for level, text in shown.items() if text != WITHHELD]


def _in_their_order(cuts: list[Cut], column: pd.Series, resolved: Resolved) -> list[Cut]:
    by_level = {str(cut.level): cut for cut in cuts}
    order = natural_order(list(by_level), resolved.study.columns[column.name].levels)
    return [by_level[level] for level in order or by_level]


def _band_cuts(bands: list[pd.Series], resolved: Resolved) -> list[Cut]:
    def shown(band: pd.Series, end: object) -> Cell:
        cell = shown_cell(resolved, band.name, end)
        return end if isinstance(end, float) and cell != WITHHELD else cell  # a number, whatever its column's role

    return [Cut(band.index.to_numpy(), low=shown(band, band.min()), high=shown(band, band.max())) for band in bands]


def _equal_bands(column: pd.Series) -> list[pd.Series]:
    """As equal as they can be, since equal values share a rank and so a band."""
    quantile_of_row = (column.rank() - 0.5) / max(column.count(), 1)
    bands = column.groupby(np.floor(quantile_of_row * COLUMN_BANDS))
    return [band for _, band in bands if len(band) >= FEWEST_SEGMENT_ROWS]
