"""The ends of the target's scale, which no estimate or range may pass."""

import numpy as np

from reporter.study import names
from reporter.study.schema import TargetSettings
from reporter.tasks.task import Limits

# Rows crowd at an end if this many of them, and this share, are there and none is beyond it.
FEWEST_ROWS, FEWEST_SHARE = 5, 0.02
# The ends of shares, ratings and percentages. Rows within this share of one count as being there.
ROUND_ENDS, NEAR = (1.0, 5.0, 10.0, 100.0), 0.05
# A rating counts from 1 up to one of these.
RATING_ENDS = (5, 7, 10)
PERCENT = 100.0


def find_limits(y: np.ndarray, target: TargetSettings) -> Limits:
    """What the study states, and otherwise what the values show."""
    low = _lowest(y) if target.minimum is None else target.minimum
    high = _highest(y, target) if target.maximum is None else target.maximum
    return Limits(low=low, high=high)


def _lowest(y: np.ndarray) -> float:
    lowest = float(y.min())
    if _is_crowded(y == lowest) or _is_a_rating(y):
        return lowest
    return 0.0 if lowest >= 0 else -np.inf


def _highest(y: np.ndarray, target: TargetSettings) -> float:
    highest = float(y.max())
    if _is_crowded(y == highest) or _is_a_rating(y):
        return highest
    if y.min() < 0:
        return np.inf
    for end in ROUND_ENDS:
        if highest <= end and _is_crowded(y >= (1 - NEAR) * end):
            return end
    return PERCENT if highest <= PERCENT and _is_in_percent(target) else np.inf


def _is_crowded(at_the_end: np.ndarray) -> bool:
    return bool(at_the_end.sum() >= max(FEWEST_ROWS, FEWEST_SHARE * len(at_the_end)))


def _is_a_rating(y: np.ndarray) -> bool:
    return bool(y.min() == 1 and y.max() in RATING_ENDS and not (y % 1).any())


def _is_in_percent(target: TargetSettings) -> bool:
    return target.unit == "%" or "%" in target.name or bool(names.words(target.name) & names.PERCENT)
