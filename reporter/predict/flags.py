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


def flag_rows(frame: pd.DataFrame, spans: Mapping[str, Span], unseen: Masks, unreadable: Masks) -> list[str]:
    """An empty text for a row that is like the others."""
    far_outside = {name: _far_outside(frame[name], span) for name, span in spans.items()}
    problems = {"unseen level": unseen, "far outside the training range": far_outside, "unreadable": unreadable}
    flags = np.full(len(frame), "", dtype=object)
    flags[frame.isna().all(axis=1).to_numpy()] = f"{SEPARATOR}no inputs"
    for problem, masks in problems.items():
        for name, rows in masks.items():
            flags[rows] += f"{SEPARATOR}{problem}: {name}"
    return [flag.removeprefix(SEPARATOR) for flag in flags]


def _far_outside(column: pd.Series, span: Span) -> np.ndarray:
    room = FAR_OUTSIDE * (span.high - span.low)
    return ((column < span.low - room) | (column > span.high + room)).to_numpy()
