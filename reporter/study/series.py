"""Whether the rows form a regular series or panel in time."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from reporter.errors import quoted
from reporter.study import names

# Dates drawn at random reach about 0.63 on both counts below, and weekdays without weekends 0.8.
REGULAR_SHARE = 0.7
# The share of entity-by-date cells that a panel fills.
PANEL_FILL = 0.6
# One period for the test, one to start from, and two folds.
FEWEST_PERIODS = 4
# Months and years differ in length by up to a tenth.
STEP_TOLERANCE = 0.11


def is_year(name: str, column: pd.Series) -> bool:
    named = bool(names.words(name) & names.YEAR) and column.dtype.kind == "f"
    return named and column.min() >= 1000 and column.max() <= 2200 and not (column.dropna() % 1).any()


def _usual_share(values: np.ndarray, tolerance: float) -> float:
    usual = np.sort(values)[len(values) // 2]
    return float(np.mean(np.abs(values - usual) <= tolerance * usual))


def describe_series(frame: pd.DataFrame, time: str, others: Iterable[str]) -> str | None:
    """Why the rows are a series or panel by this column, or `None` if they are not."""
    codes, periods = pd.factorize(frame[time], sort=True)
    if len(periods) < FEWEST_PERIODS or (codes < 0).mean() > 1 - REGULAR_SHARE:
        return None
    is_date = frame[time].dtype.kind == "M"
    steps = np.diff(periods.to_numpy().astype("int64"))
    if _usual_share(steps, STEP_TOLERANCE) < REGULAR_SHARE:
        return None
    counts = np.bincount(codes + 1)[1:]
    # Equal counts per year of birth or of manufacture are a design, not a series: years need an entity to follow.
    if _usual_share(counts, 0) >= REGULAR_SHARE and (is_date or np.median(counts) == 1):
        return f"The rows form a regular series by {quoted([time])}"
    for name in others:
        if frame[name].iloc[:10_000].nunique() > 2 * counts.max():
            continue
        entities, distinct = pd.factorize(frame[name])
        cells = len(distinct) * len(periods)
        if len(distinct) > 1 and PANEL_FILL * cells <= len(frame) <= 1.05 * cells:
            filled = len(pd.unique(entities * (len(periods) + 1) + codes))
            if filled >= 0.95 * len(frame):
                return f"The rows form a panel: one for each {quoted([name])} and {quoted([time])}"
    return None
