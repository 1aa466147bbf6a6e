"""The ends of the target's scale, which no estimate or range may pass."""

import numpy as np

from reporter.study import names
from reporter.study.schema import TargetSettings
from reporter.tasks.task import Limits

# Rows crowd at an end if this many of them, and this share, are there.
FEWEST_ROWS, FEWEST_SHARE = 5, 0.02
# They pile up there if the end value has this many times the rows of the next. An open tail thins out.
PILE = 1.5
# A rating goes in whole or half steps, from 0 or 1 up to one of these.
RATING_STEP, RATING_ENDS = 0.5, (5.0, 7.0, 10.0)
# A share or a percentage shows itself by coming this near to both of its ends,
WHOLES, NEAR = (1.0, 100.0), 0.1
# or, as a mean of ratings does too, by crowding against the upper one and all but touching it.
TOUCHING = 0.005
PERCENT = 100.0


def find_limits(y: np.ndarray, target: TargetSettings, looks_forward: bool) -> Limits:
    """What the study states, and otherwise what the values show. A series may yet outgrow what looks like a scale."""
    scale = open_ended(y) if looks_forward else _scale_of(y)
    values, counts = np.unique(y, return_counts=True)
    low = float(values[0]) if _piles_up(counts) else scale.low
    high = float(values[-1]) if _piles_up(counts[::-1]) else scale.high
    if _is_in_percent(target) and y.min() >= 0 and y.max() <= PERCENT:
        high = min(high, PERCENT)
    return Limits(
        low=low if target.minimum is None else target.minimum, high=high if target.maximum is None else target.maximum
    )


def open_ended(y: np.ndarray) -> Limits:
    """A target that was never negative gets no negative estimate."""
    return Limits(low=0.0) if y.min() >= 0 else Limits()


def _scale_of(y: np.ndarray) -> Limits:
    lowest, highest = y.min(), y.max()
    if lowest < 0:
        return Limits()
    if highest in RATING_ENDS and not (y % RATING_STEP).any():
        return Limits(low=1.0 if lowest >= 1 else 0.0, high=float(highest))
    for end in sorted({*WHOLES, *RATING_ENDS}):
        spans_it = end in WHOLES and lowest <= NEAR * end
        touches_it = highest >= (1 - TOUCHING) * end
        if highest <= end and (spans_it or touches_it) and _is_a_crowd(len(y[y >= (1 - NEAR) * end]), len(y)):
            return Limits(low=0.0, high=end)
    return open_ended(y)


def _piles_up(counts: np.ndarray) -> bool:
    """`counts` has the rows of each distinct value, from the end inwards."""
    return len(counts) > 1 and _is_a_crowd(counts[0], counts.sum()) and counts[0] >= PILE * counts[1]


def _is_a_crowd(rows: int, of: int) -> bool:
    return bool(rows >= max(FEWEST_ROWS, FEWEST_SHARE * of))


def _is_in_percent(target: TargetSettings) -> bool:
    return target.unit == "%" or "%" in target.name or bool(names.words(target.name) & names.PERCENT)
