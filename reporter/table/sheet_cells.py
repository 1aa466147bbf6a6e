"""Undoes what spreadsheets do to cells: merging them, and turning durations and some dates into other dates."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Any

import numpy as np
import pandas as pd

from reporter.table.dates import UNORDERED, without_clock
from reporter.table.header import MOST_TITLE_ROWS
from reporter.table.notes import Note
from reporter.table.types import Grid, ReadOptions

Corner = tuple[int, int]
"""A row and a column, counted from 0."""
Merge = tuple[Corner, Corner]

# A spreadsheet counts a 29 February 1900, so its days before March start one day later.
_DAY_ZERO, _DAY_ZERO_BEFORE_MARCH = datetime(1899, 12, 30), datetime(1899, 12, 31)
_FIRST_OF_MARCH = datetime(1900, 3, 1)
# With fewer converted dates, all may lie in the first twelve days of a month by chance.
FEWEST_CONVERTED_DATES = 4
# Most days lie after the 12th, so a few dates that were typed as text prove nothing.
FEWEST_TEXTS_PER_DATE = 0.5


def fill_merged(rows: list[list[Any]], merges: Iterable[Merge]) -> int:
    """Gives a merged cell's value to each row that it spans, and a heading's to each column. Returns how many."""
    filled = 0
    for (top, left), (bottom, right) in merges:
        if top >= len(rows) or left >= len(rows[top]) or rows[top][left] == "":
            continue
        is_heading = _is_heading(rows, top, bottom, range(left, right + 1))
        width = len(rows[top][left : right + 1]) if is_heading else 1
        for row in rows[top : bottom + 1]:
            row[left : left + width] = [rows[top][left]] * width
        filled += bottom > top or width > 1
    return filled


def _is_heading(rows: list[list[Any]], top: int, bottom: int, columns: range) -> bool:
    """A heading has several names under it, and unlike a title it is not alone in its row."""
    if bottom + 1 >= min(len(rows), MOST_TITLE_ROWS):
        return False
    has_company = any(cell != "" for place, cell in enumerate(rows[top]) if place not in columns)
    under_it = [cell for cell in rows[bottom + 1][columns.start : columns.stop] if cell != ""]
    return has_company and len(under_it) > 1


def with_durations(cells: np.ndarray) -> np.ndarray:
    """Under a format such as h:mm, 30 hours are stored as a moment in 1900, and 20 hours as a time of day."""
    kinds = set(map(type, cells))
    moments = [cell for cell in cells if isinstance(cell, date)] if kinds & {date, datetime} else []
    if any(moment.year > 1900 for moment in moments) or not (datetime in kinds or timedelta in kinds):
        return cells
    return np.array([_as_duration(cell) for cell in cells], dtype=object)


def _as_duration(cell: object) -> object:
    if isinstance(cell, time):
        return datetime.combine(_DAY_ZERO, cell) - _DAY_ZERO
    if isinstance(cell, date):
        moment = pd.Timestamp(cell).to_pydatetime()
        return moment - (_DAY_ZERO_BEFORE_MARCH if moment < _FIRST_OF_MARCH else _DAY_ZERO)
    return cell


def half_converted_columns(cells: pd.DataFrame) -> list[str]:
    """A spreadsheet that expects the month first makes 2 January of 01/02, and leaves 13/02 as text."""
    mixed = [name for name, kind in cells.dtypes.items() if kind == np.dtype(object)]
    return [name for name in mixed if _is_half_converted(cells[name])]


def with_dates_as_typed(grid: Grid, options: ReadOptions) -> Grid:
    """Not for rows to predict, of which none may decide how another is read."""
    swapped = [] if options.keep_every_row else half_converted_columns(grid.cells)
    if not swapped:
        return grid
    cells = grid.cells.copy(deep=False)
    for name in swapped:
        cells[name] = cells[name].map(_swapped_back, na_action="ignore")
    text = "a spreadsheet had swapped day and month in the dates up to the 12th, and they were swapped back"
    return replace(grid, cells=cells, notes=(*grid.notes, *(Note(text, name, doubtful=True) for name in swapped)))


def _is_half_converted(column: pd.Series) -> bool:
    """Whether just those dates were converted that can be read in both orders."""
    if pd.api.types.infer_dtype(column) != "mixed":
        return False
    cells = column.dropna().unique()
    converted = [cell for cell in cells if isinstance(cell, date)]
    if len(converted) < FEWEST_CONVERTED_DATES or any(cell.day > 12 for cell in converted):
        return False
    texts = [UNORDERED.fullmatch(without_clock(cell)) for cell in cells if isinstance(cell, str)]
    larger_parts = [max(int(match["first"]), int(match["second"])) for match in texts if match]
    return len(larger_parts) >= FEWEST_TEXTS_PER_DATE * len(converted) and min(larger_parts) > 12


def _swapped_back(cell: object) -> object:
    return cell.replace(month=cell.day, day=cell.month) if isinstance(cell, date) else cell
