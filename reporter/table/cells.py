"""A column's distinct cells. Each is parsed once, however many rows hold it."""

from collections import Counter
from datetime import timedelta
from functools import cached_property

import numpy as np
import pandas as pd

from reporter.table.levels import rows_per_code
from reporter.table.numbers import Number, number_text, parse_number
from reporter.table.types import name_key


def cell_text(cell: object) -> str:
    """A cell as it would stand in a CSV file."""
    if isinstance(cell, str):
        text = cell.strip()
        return text.title() if text in ("TRUE", "FALSE", "true", "false") else text
    if isinstance(cell, float | np.floating):
        return number_text(float(cell))
    if isinstance(cell, timedelta):
        return number_text(cell / timedelta(hours=1))
    return "" if cell is None else str(cell)


class Cells:
    def __init__(self, column: pd.Series) -> None:
        # Each row's place among the distinct values, or -1 for a gap.
        self.codes, values = pd.factorize(column)
        self.values: list[object] = values.tolist()
        self.counts = rows_per_code(self.codes, len(self.values))

    @cached_property
    def texts(self) -> list[str]:
        return [cell_text(value) for value in self.values]

    @cached_property
    def keys(self) -> list[str]:
        return [name_key(text) for text in self.texts]

    @cached_property
    def numbers(self) -> list[Number | None]:
        return [parse_number(value) for value in self.values]

    def is_filled(self, markers: frozenset[str]) -> np.ndarray:
        """For each distinct cell, whether it is none of these spellings of a gap."""
        return np.array([key not in markers for key in self.keys], dtype=bool)

    def for_each_row(self, per_value: np.ndarray, gap: object) -> np.ndarray:
        with_gap = np.append(per_value, np.array([gap], dtype=per_value.dtype))
        rows: np.ndarray = with_gap[self.codes]  # a gap's -1 picks the last
        return rows


def count_texts(column: pd.Series) -> Counter[str]:
    return Counter(map(cell_text, column.dropna().tolist()))


def commonest_texts(column: pd.Series) -> list[str]:
    return [text for text, _ in count_texts(column).most_common()]
