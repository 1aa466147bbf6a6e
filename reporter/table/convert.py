"""Turns a column's cells into typed values, by a spelling that is already known."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from reporter.table.cells import Cells
from reporter.table.clock import parse_clock
from reporter.table.dates import parse_dates, within_years
from reporter.table.digit_dates import with_separators
from reporter.table.numbers import parse_number
from reporter.table.types import Spelling

# Tree models work in float32, which ends near 3e38. No measurement comes close.
LARGEST_NUMBER = 1e30
# float64 holds whole numbers of this many digits exactly. Longer ones are labels.
EXACT_DIGITS = 15
# With this many distinct cells, and this share of the rows, a column holds labels, in which case can matter.
FEWEST_LABELS, LABEL_SHARE = 100, 0.9


class Converted(NamedTuple):
    values: pd.Series
    unreadable: np.ndarray
    """A mask of the rows whose cell was filled, but could not be read."""


def holds_plain_numbers(column: pd.Series) -> bool:
    """Whether the column is already numeric, and float64 holds it without loss."""
    if column.dtype.kind in "iu":
        return not column.count() or max(int(column.max()), -int(column.min())) < 10**EXACT_DIGITS
    return bool(column.dtype.kind == "f")


def convert(column: pd.Series, spelling: Spelling, cells: Cells | None = None) -> Converted:
    """Pass the column's `cells` if they are at hand."""
    if spelling.kind == "number" and column.dtype.kind in "iuf":
        values, unreadable = _typed_numbers(column, spelling)
    elif spelling.kind == "date" and column.dtype.kind == "M":
        values = within_years(pd.DatetimeIndex(column).tz_localize(None))
        unreadable = np.isnat(values) & column.notna().to_numpy()
    elif spelling.kind == "words":
        values = _levels(cells or Cells(column), spelling)
        unreadable = np.zeros(len(column), dtype=bool)
    else:
        values, unreadable = _parsed(cells or Cells(column), spelling)
    return Converted(pd.Series(values, index=column.index, copy=False), unreadable)


def _typed_numbers(column: pd.Series, spelling: Spelling) -> tuple[np.ndarray, np.ndarray]:
    values = column.to_numpy(dtype=float, na_value=np.nan)
    unreadable = np.abs(values) > LARGEST_NUMBER
    numeric_markers = [parse_number(marker) for marker in spelling.missing if marker[-1:].isdigit()]
    marked = [number.by_point for number in numeric_markers if number]
    is_gap = unreadable | np.isin(values, marked) if marked else unreadable
    return np.where(is_gap, np.nan, values) if is_gap.any() else values, unreadable


def _parsed(cells: Cells, spelling: Spelling) -> tuple[np.ndarray, np.ndarray]:
    is_filled = cells.is_filled(spelling.missing)
    filled = np.flatnonzero(is_filled)
    gap = np.datetime64("NaT", "us") if spelling.kind == "date" else math.nan
    values = np.full(len(is_filled), gap)
    if spelling.kind == "date":
        texts = [with_separators(cells.texts[at], spelling.dates) for at in filled]
        values[filled] = parse_dates(texts, spelling.dates)
    elif spelling.kind == "clock":
        values[filled] = [parse_clock(cells.texts[at], spelling.ends_in_seconds) for at in filled]
    else:
        numbers = (cells.numbers[at] for at in filled)
        values[filled] = [number.in_column(spelling) if number else gap for number in numbers]
        values[np.abs(values) > LARGEST_NUMBER] = gap
    return cells.for_each_row(values, gap), cells.for_each_row(is_filled & pd.isna(values), gap=False)


def _levels(cells: Cells, spelling: Spelling) -> pd.Categorical:
    """Each level goes by its commonest spelling."""
    filled = np.flatnonzero(cells.is_filled(spelling.missing)).tolist()
    are_labels = len(filled) > max(FEWEST_LABELS, LABEL_SHARE * len(cells.codes))
    if are_labels or spelling.keeps_case:
        keys = cells.texts
    else:
        keys = cells.keys
        filled.sort(key=lambda at: (-cells.counts[at], cells.texts[at]))
    names: dict[str, str] = {}
    for at in filled:
        names.setdefault(keys[at], cells.texts[at])

    code_of_key = {key: code for code, key in enumerate(sorted(names))}
    codes = np.full(len(keys), -1)
    codes[filled] = [code_of_key[keys[at]] for at in filled]
    levels = pd.Index([names[key] for key in code_of_key], dtype=object)
    return pd.Categorical.from_codes(cells.for_each_row(codes, gap=-1), levels)
