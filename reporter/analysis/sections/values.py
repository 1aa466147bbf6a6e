"""Values from the table as the report shows them: one by one, or as a histogram."""

import numpy as np
import pandas as pd

from reporter.analysis.results.data import Histogram
from reporter.analysis.results.part import Cell
from reporter.study.disclosure import WITHHELD
from reporter.study.resolve import Resolved
from reporter.study.schema import Study
from reporter.table.numbers import number_text

# One wild value must not flatten a histogram. Beyond this share at either end,
OUTER_SHARE = 0.005
# it reaches at most this share of the inner range further.
REACH = 0.5
# Larger floats cannot hold the halves at which the bins of whole numbers meet.
LARGEST_WHOLE_BIN = 1e12


def can_be_shown(column: str, study: Study) -> bool:
    settings = study.columns[column]
    return settings.role != "text" and not settings.personal


def shown_output(moves: np.ndarray, resolved: Resolved) -> tuple[int, str | None]:
    """Which number of a prediction is shown, and its class: that of interest, or else the one that `moves` most."""
    if not resolved.classes:
        return 0, None
    positive = resolved.classes.positive
    shown = int(moves.argmax()) if positive is None else positive
    return shown, resolved.shown_classes[shown]


def shown_cell(resolved: Resolved, column: str, value: object) -> Cell:
    """Or a mark in its place, if the report may not show it."""
    cell = plain_cell(resolved, column, value)
    if cell is None:
        return None
    disclosure = resolved.disclosure
    may_show = disclosure.may_name(column, cell) if isinstance(cell, str) else not disclosure.is_personal(column)
    return cell if may_show else WITHHELD


def plain_cell(resolved: Resolved, column: str, value: object) -> Cell:
    if pd.isna(value):
        return None
    if isinstance(value, pd.Timestamp | np.datetime64):
        return pd.Timestamp(value).date().isoformat()
    if not isinstance(value, float):
        return str(value)
    if resolved.study.columns[column].role == "numeric":
        return float(value)
    return number_text(float(value), resolved.table.spellings[column].width)


def histogram(values: np.ndarray, bins: int) -> Histogram:
    low, inner_low, inner_high, high = np.quantile(values, [0, OUTER_SHARE, 1 - OUTER_SHARE, 1])
    if reach := REACH * (inner_high - inner_low):
        low = max(low, inner_low - reach)
        high = min(high, inner_high + reach)
    are_few_whole_numbers = high - low < bins and high < LARGEST_WHOLE_BIN and not (values % 1).any()
    if are_few_whole_numbers:  # one bin each
        low = np.floor(low) - 0.5
        high = np.ceil(high) + 0.5
        bins = round(high - low)
    place_in_range = (values - low) / (high - low or 1)
    bin_of_value = (place_in_range * bins).clip(0, bins - 1).astype(int)
    return Histogram(
        edges=np.linspace(low, high, bins + 1).tolist(),
        counts=np.bincount(bin_of_value, minlength=bins).tolist(),
    )
