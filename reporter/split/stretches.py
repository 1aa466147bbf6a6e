"""Rows that are near in time miss together, and so are resampled together. Each gets its stretch's number."""

import numpy as np
import pandas as pd

from reporter.split.series import Series

# Fewer dates cannot show how dates differ, so their rows are resampled one by one.
FEWEST_DATES_TO_RESAMPLE = 3
FEWEST_BLOCKS, FEWEST_STRETCHES = 8, 4


def blocks_of_dates(dates: np.ndarray) -> np.ndarray:
    date_of_row, distinct = pd.factorize(dates, sort=True)
    if len(distinct) < FEWEST_DATES_TO_RESAMPLE:
        return np.arange(len(dates))
    usual_length = round(len(distinct) ** (1 / 3))  # of a block, for a dependent series
    dates_per_block = max(min(usual_length, len(distinct) // FEWEST_BLOCKS), 1)
    return date_of_row // dates_per_block


def stretches_of_a_series(periods: np.ndarray, series: Series) -> np.ndarray:
    """The forecasts from one cut-off miss together, so they are one stretch, unless that would leave too few."""
    span = int(np.ptp(periods)) + 1 if len(periods) else 0
    if span < FEWEST_DATES_TO_RESAMPLE:
        return np.arange(len(periods))
    length = int(np.clip(span // FEWEST_STRETCHES, 1, series.horizon))
    return pd.factorize((series.periods - 1 - periods) // length)[0]
