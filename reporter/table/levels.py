"""A typed column's values as named levels."""

import re

import numpy as np
import pandas as pd

from reporter.table.numbers import number_text
from reporter.table.types import name_key

_PADDED_NUMBER = re.compile(r"0*(\d+?)(?:\.0+)?")


def level_codes(column: pd.Series, width: int = 0) -> tuple[np.ndarray, list[str]]:
    """Each row's position among the level names, or -1 where it is missing. Numbers are padded to `width` digits."""
    if column.dtype == "category":
        return column.cat.codes.to_numpy(), column.cat.categories.tolist()
    codes, values = pd.factorize(column, sort=True)
    return codes, [number_text(value, width) if isinstance(value, float) else str(value) for value in values.tolist()]


def rows_per_code(codes: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` codes. A gap's -1 is not counted."""
    return np.bincount(codes + 1, minlength=count + 1)[1:]


def level_key(level: str) -> str:
    """What the ways to write a level in a study or a dictionary have in common. 020 is 20."""
    key = name_key(level)
    return number[1] if (number := _PADDED_NUMBER.fullmatch(key)) else key
