"""A column's distinct cells, and their conversion by a known spelling. Each distinct cell is parsed once."""

from collections import Counter
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import pandas as pd

from reporter.table.dates import parse_clock, parse_dates
from reporter.table.numbers import Number, number_text, parse_number, unit_key
from reporter.table.types import Spelling, name_key

# Tree models work in float32, which ends near 3e38. No measurement comes close.
LARGEST_NUMBER = 1e30
# Past this share of distinct cells a column holds labels, in which case can matter.
LABEL_SHARE = 0.9
SPREADSHEET_EPOCH = date(1899, 12, 30)


def cell_text(cell: object) -> str:
    """A cell as it would stand in a CSV file."""
    if isinstance(cell, str):
        text = cell.strip()
        return text.title() if text in ("TRUE", "FALSE", "true", "false") else text
    if isinstance(cell, float | np.floating):
        return number_text(float(cell))
    if isinstance(cell, timedelta):
        return number_text(cell.total_seconds() / 3600)
    return "" if cell is None else str(cell)


class Cells:
    def __init__(self, column: pd.Series) -> None:
        try:
            self.codes, values = pd.factorize(column)
        except TypeError:  # lists and the like, which a DataFrame may hold
            self.codes, values = pd.factorize(column.map(str, na_action="ignore"))
        self.values: list[object] = values.tolist()
        self.counts = np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    @cached_property
    def texts(self) -> list[str]:
        return [cell_text(value) for value in self.values]

    @cached_property
    def keys(self) -> list[str]:
        return [name_key(text) for text in self.texts]

    @cached_property
    def numbers(self) -> list[Number | None]:
        return [parse_number(value) for value in self.values]

    def _words(self, missing: np.ndarray) -> pd.Categorical:
        filled = np.flatnonzero(~missing)
        are_labels = len(filled) > max(100, LABEL_SHARE * len(self.codes))
        keys = self.texts if are_labels else self.keys
        # Each level goes by its commonest spelling.
        names: dict[str, str] = {}
        for at in filled if are_labels else sorted(filled, key=lambda at: (-self.counts[at], self.texts[at])):
            names.setdefault(keys[at], self.texts[at])
        places = {key: place for place, key in enumerate(sorted(names))}
        codes = np.full(len(keys) + 1, -1)
        codes[filled] = [places[keys[at]] for at in filled]
        return pd.Categorical.from_codes(codes[self.codes], pd.Index([names[key] for key in places], dtype=object))

    def convert(self, spelling: Spelling) -> tuple[np.ndarray | pd.Categorical, np.ndarray]:
        """The typed values, and a mask of the rows whose cell was filled but could not be read."""
        missing = np.array([key in spelling.missing for key in self.keys], dtype=bool)
        if spelling.kind == "words":
            return self._words(missing), np.zeros(len(self.codes), dtype=bool)
        if spelling.kind == "date":
            values = np.full(len(missing) + 1, np.datetime64("NaT", "us"))
            texts = [_number_as_date(text) for text, gone in zip(self.texts, missing, strict=True) if not gone]
            values[:-1][~missing] = parse_dates(texts, spelling.day_first, spelling.century_pivot)
        else:
            units = ("", unit_key(spelling.unit))
            parsed = (
                [parse_clock(text) for text in self.texts]
                if spelling.kind == "clock"
                else [n.value(spelling.decimal) if n and unit_key(n.unit) in units else np.nan for n in self.numbers]
            )
            values = np.append(np.where(missing, np.nan, parsed), np.nan)
            values[np.abs(values) > LARGEST_NUMBER] = np.nan
        unreadable = pd.isna(values) & ~np.append(missing, True)
        return values[self.codes], unreadable[self.codes]


def _number_as_date(text: str) -> str:
    """These are plain numbers until the column is known to hold dates."""
    match len(text) if text.isdecimal() else 0:
        case 5:  # a spreadsheet's day number
            return str(SPREADSHEET_EPOCH + timedelta(int(text)))
        case 6 | 8:  # 202401 or 20240131
            return f"{text[:4]}-{text[4:6]}-{text[6:] or '01'}"
        case 10 | 13:  # Unix seconds or milliseconds
            return str(np.datetime64(int(text[:10]), "s"))
    return text


def holds_plain_numbers(column: pd.Series) -> bool:
    """Whether the column is already numeric, and float64 holds it without loss."""
    if column.dtype.kind in "iu":
        return not column.count() or max(int(column.max()), -int(column.min())) < 10**15
    return bool(column.dtype.kind == "f")


def convert(column: pd.Series, spelling: Spelling, cells: Cells | None = None) -> tuple[pd.Series, np.ndarray]:
    """The typed column, and a mask of the rows whose cell was filled but could not be read."""
    values: np.ndarray | pd.Categorical
    if spelling.kind in ("number", "clock") and column.dtype.kind in "iuf":
        values = column.to_numpy(dtype=float, na_value=np.nan)
        unreadable = np.abs(values) > LARGEST_NUMBER
        stated = [
            number.by_point for marker in spelling.missing if marker[-1:].isdigit() and (number := parse_number(marker))
        ]
        gone = unreadable | np.isin(values, stated) if stated else unreadable
        values = np.where(gone, np.nan, values) if gone.any() else values
    elif spelling.kind == "date" and column.dtype.kind == "M":
        values = pd.DatetimeIndex(column).tz_localize(None).as_unit("us").to_numpy()
        unreadable = np.zeros(len(column), dtype=bool)
    else:
        values, unreadable = (cells or Cells(column)).convert(spelling)
    return pd.Series(values, index=column.index, copy=False), unreadable


def commonest_texts(column: pd.Series) -> list[str]:
    return [text for text, _ in Counter(map(cell_text, column.tolist())).most_common()]
