"""Cuts rows into segments: by the estimate or by an input, never by the target."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.analysis.evaluation import Scored
from reporter.analysis.results.part import Cell
from reporter.analysis.sections.values import shown_cell
from reporter.study.disclosure import WITHHELD
from reporter.study.resolve import Resolved

FEWEST_SEGMENT_ROWS = 10
# Predictions are cut into tenths from this many rows on, and otherwise into bands of the fewest rows.
TENTHS, FEWEST_ROWS_FOR_TENTHS = 10, 50
COLUMN_BANDS, COLUMN_LEVELS = 5, 6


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
    column = resolved.frame[name].iloc[scored.positions].reset_index(drop=True)
    cuts = []
    if resolved.study.columns[name].role in ("categorical", "ordinal") or column.dtype == "category":
        for level in _common_levels(column, most_levels):
            if (shown := shown_cell(resolved, name, level)) != WITHHELD:
                cuts.append(Cut(np.flatnonzero(column == level), level=str(shown)))
    else:
        for band in _equal_bands(column):
            low, high = (shown_cell(resolved, name, end) for end in (band.min(), band.max()))
            cuts.append(Cut(band.index.to_numpy(), low=low, high=high))
    return cuts


def _common_levels(column: pd.Series, most: int) -> list[object]:
    counts = column.value_counts().iloc[:most]
    return counts.index[counts >= FEWEST_SEGMENT_ROWS].tolist()


def _equal_bands(column: pd.Series) -> list[pd.Series]:
    """As equal as they can be, since equal values share a rank and so a band."""
    quantile_of_row = (column.rank() - 0.5) / max(column.count(), 1)
    bands = column.groupby(np.floor(quantile_of_row * COLUMN_BANDS))
    return [band for _, band in bands if len(band) >= FEWEST_SEGMENT_ROWS]
