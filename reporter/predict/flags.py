"""Says of each new row whether, and why, it is unlike the rows that the model learned from."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

# A value is far outside when it lies beyond the training range by this share of that range.
FAR_OUTSIDE = 0.25
SEPARATOR = "; "

Masks = Mapping[str, np.ndarray]
"""Per column, the rows concerned."""


class Span(NamedTuple):
    """The training rows' smallest and largest value in a column of numbers or dates."""

    low: float | pd.Timestamp
    high: float | pd.Timestamp


def flag_rows(frame: pd.DataFrame, problems: Mapping[str, Masks]) -> list[str]:
    """An empty text for a row that is like the others."""
    flags = np.full(len(frame), "", dtype=object)
    for problem, masks in problems.items():
        for name, rows in masks.items():
            flags[rows] += f"{SEPARATOR}{problem}: {name}"
    is_empty = frame.isna().all(axis=1).to_numpy()
    flags[is_empty] = f"{SEPARATOR}no inputs" + flags[is_empty]
    return [flag.removeprefix(SEPARATOR) for flag in flags]


def far_outside(column: pd.Series, span: Span) -> np.ndarray:
    room = FAR_OUTSIDE * (span.high - span.low)
    return ((column < span.low - room) | (column > span.high + room)).to_numpy()
