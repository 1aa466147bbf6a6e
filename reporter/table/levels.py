"""A typed column's values as named levels."""

import numpy as np
import pandas as pd

from reporter.table.numbers import number_text


def level_codes(column: pd.Series, width: int = 0) -> tuple[np.ndarray, list[str]]:
    """Each row's position among the level names, or -1 where it is missing. Numbers are padded to `width` digits."""
    if column.dtype == "category":
        return column.cat.codes.to_numpy(), column.cat.categories.tolist()
    codes, values = pd.factorize(column, sort=True)
    return codes, [number_text(value, width) if isinstance(value, float) else str(value) for value in values.tolist()]


def rows_per_code(codes: np.ndarray, count: int) -> np.ndarray:
    """For each of `count` codes. A gap's -1 is not counted."""
    return np.bincount(codes + 1, minlength=count + 1)[1:]
