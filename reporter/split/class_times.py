"""Which dates can order rows of classes. One that is part of the outcome cannot."""

import numpy as np
import pandas as pd

from reporter.split.series import Regular
from reporter.study.resolve import Resolved

# A column of dates counts as the time if it is filled in this share of each class's rows,
DATED_SHARE = 0.75
# and parts them if it has a date to start from, one for each of two folds, and one for the test.
FEWEST_DATES = 4
# Classes follow one another in time if at most this share of the rows outside the commonest class is out of turn.
OUT_OF_TURN = 0.05


def that_can_date_classes(columns: list[str], resolved: Resolved) -> list[str]:
    """Neither a date of leaving, which one class lacks, nor that of a last order, from which a lapse was cut."""
    frame, classes = resolved.frame, resolved.target_numbers
    return [name for name in columns if _all_have(frame[name], classes) and not _parts(frame[name], classes)]


def without_history(regular: Regular | None, resolved: Resolved) -> Regular | None:
    """Classes are not forecast from their own past, so their rows are only split by time."""
    if regular is None or resolved.frame[regular.time].nunique() < FEWEST_DATES:
        return None
    times, classes = resolved.frame[regular.time], resolved.target_numbers
    if not _all_have(times, classes):
        return None
    # A series that changes its state once is still a series.
    is_an_outcome = regular.series is None and _parts(times, classes)
    return None if is_an_outcome else Regular(regular.time, None)


def _all_have(times: pd.Series, classes: np.ndarray) -> bool:
    return bool(times.notna().groupby(classes).mean().min() >= DATED_SHARE)


def _parts(times: pd.Series, classes: np.ndarray) -> bool:
    is_dated = times.notna().to_numpy()
    ranks, classes = times[is_dated].rank(), classes[is_dated].astype(int)
    turn_of_row = ranks.groupby(classes).transform("mean").to_numpy()
    # Among rows of one date the later turns come first, so that a file's order cannot pass for one in time.
    in_time = turn_of_row[np.lexsort((-turn_of_row, ranks.to_numpy()))]
    out_of_turn = np.count_nonzero(in_time != np.sort(in_time))
    outside_commonest = len(classes) - np.bincount(classes).max()
    return bool(np.ptp(turn_of_row) > 0 and out_of_turn <= OUT_OF_TURN * outside_commonest)
