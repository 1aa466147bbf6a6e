"""An input that is the target of a few periods ago is known only so many periods ahead."""

import numpy as np
import pandas as pd

from reporter.split.counters import EARLY_SHARE
from reporter.study.resolve import Resolved

PROBED_ROWS = 2000
# A column is looked at if this share of its values are among the targets.
HELD_SHARE = 0.5
# It must match in this share of the rows in which the target has changed since.
MATCH_SHARE, FEWEST_MATCHES = 0.9, 10


def shortest_lag(
    resolved: Resolved, entity_of_row: np.ndarray, period_of_row: np.ndarray, horizon: int
) -> tuple[int, str] | None:
    """Under the horizon, and with its column."""
    frame, y = resolved.frame, resolved.target_values.to_numpy()
    rows = np.flatnonzero(period_of_row <= EARLY_SHARE * period_of_row.max())[-PROBED_ROWS:]
    targets = pd.Index(pd.unique(y))
    inputs = {name: frame[name].to_numpy()[rows] for name in resolved.study.with_role("numeric")}
    suspects = {
        name: values for name, values in inputs.items() if np.mean(targets.get_indexer(values) >= 0) > HELD_SHARE
    }
    if not suspects:
        return None
    # A horizon of room keeps each entity's cells apart from the next one's.
    cells = entity_of_row * (period_of_row.max() + 1 + horizon) + period_of_row
    target_by_cell = pd.Series(y).groupby(cells).first()
    for lag in range(1, horizon):
        earlier = target_by_cell.reindex(cells[rows] - lag).to_numpy()
        has_changed = ~np.isnan(earlier) & (earlier != y[rows])
        for name, values in suspects.items():
            matches = np.count_nonzero(values[has_changed] == earlier[has_changed])
            if matches >= max(MATCH_SHARE * has_changed.sum(), FEWEST_MATCHES):
                return lag, name
    return None
