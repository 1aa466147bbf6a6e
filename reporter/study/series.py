"""Whether the rows form a regular series or panel in time."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from reporter.errors import quoted
from reporter.study import names
from reporter.table.dates import MONTH_NAMES

# Dates drawn at random reach about 0.63 on both counts below, and weekdays without weekends 0.8.
REGULAR_SHARE = 0.7
# The share of entity-by-date cells that a panel fills.
PANEL_FILL = 0.6
# One period for the test, one to start from, and two folds.
FEWEST_PERIODS = 4
# Months and years differ in length by up to a tenth.
STEP_TOLERANCE = 0.11
MOST_PAIRED_KEYS = 12
_MONTHS = {name.casefold()[:3]: number for number, name in enumerate(MONTH_NAMES, 1)}


def is_year(name: str, column: pd.Series) -> bool:
    named = bool(names.words(name) & names.YEAR) and column.dtype.kind == "f"
    return named and column.min() >= 1000 and column.max() <= 2200 and not (column.dropna() % 1).any()


def _usual_share(values: np.ndarray, tolerance: float) -> float:
    usual = np.sort(values)[len(values) // 2]
    return float(np.mean(np.abs(values - usual) <= tolerance * usual))


def _month_numbers(column: pd.Series) -> pd.Series:
    if column.dtype == "category":
        return column.map(lambda level: _MONTHS.get(level.casefold()[:3], np.nan), na_action="ignore").astype(float)
    return column.where(column.isin(range(1, 13))) if column.dtype.kind == "f" else pd.Series(np.nan, column.index)


def moments(frame: pd.DataFrame, time: str) -> pd.Series:
    """When each row is. A year and a month in two columns make one date."""
    for name in frame.columns if is_year(time, frame[time]) else ():
        parts = names.words(name)
        if parts & names.MONTH and parts <= names.MONTH | names.EVENT:
            months = _month_numbers(frame[name])
            if months.count() == frame[name].count() > 0:
                since_1970 = (12 * (frame[time] - 1970) + months.fillna(1) - 1).to_numpy()
                return pd.Series(since_1970.astype("datetime64[M]").astype("datetime64[us]"), frame.index)
    return frame[time]


def _entities(frame: pd.DataFrame, others: list[str], most: int) -> Iterator[tuple[tuple[str, ...], np.ndarray]]:
    """The columns, and then the pairs of columns, that could name a panel's entities, with their codes."""
    keys = {}
    for name in others:
        if frame[name].iloc[:10_000].nunique() <= most:
            keys[name] = pd.factorize(frame[name], use_na_sentinel=False)[0]
            yield (name,), keys[name]
    for first, second in combinations(list(keys)[:MOST_PAIRED_KEYS], 2):
        # Keys are crossed: two ordinary attributes have far more combinations than a date has rows.
        if (keys[first].max() + 1) * (keys[second].max() + 1) <= most:
            yield (first, second), pd.factorize(keys[first] * len(frame) + keys[second])[0]


def describe_series(frame: pd.DataFrame, time: str, others: list[str]) -> str | None:
    """Why the rows are a series or panel by this column, or `None` if they are not."""
    when = moments(frame, time)
    codes, periods = pd.factorize(when, sort=True)
    if len(periods) < FEWEST_PERIODS or (codes < 0).mean() > 1 - REGULAR_SHARE:
        return None
    if _usual_share(np.diff(periods.to_numpy().astype("int64")), STEP_TOLERANCE) < REGULAR_SHARE:
        return None
    counts = np.bincount(codes + 1)[1:]
    # Equal counts per year of birth or of manufacture are a design, not a series: years need an entity to follow.
    if _usual_share(counts, 0) >= REGULAR_SHARE and (when.dtype.kind == "M" or np.median(counts) == 1):
        return f"The rows form a regular series by {quoted([time])}"
    for keys, entities in _entities(frame, others, 2 * counts.max()):
        cells = (entities.max() + 1) * len(periods)
        if entities.any() and PANEL_FILL * cells <= len(frame) <= 1.05 * cells:
            filled = len(pd.unique(entities * (len(periods) + 1) + codes))
            if filled >= 0.95 * len(frame):
                return f"The rows form a panel: one for each {quoted(keys)} and {quoted([time])}"
    return None
