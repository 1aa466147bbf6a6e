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
    """The values of a column of numbers or dates that earn no flag."""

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


def usual_span(column: pd.Series, is_the_time: bool) -> Span:
    """New rows are meant to be later, and the trend is followed for as long again as the table spans."""
    low, high = column.min(), column.max()
    room = FAR_OUTSIDE * (high - low)
    return Span(low - room, high + (high - low if is_the_time else room))


def far_outside(column: pd.Series, span: Span) -> np.ndarray:
    return ((column < span.low) | (column > span.high)).to_numpy()
