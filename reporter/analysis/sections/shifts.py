"""How one column's training rows differ between two versions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from reporter.analysis.results.changes import Shift
from reporter.analysis.results.data import ColumnResult
from reporter.study.disclosure import FEWEST_ROWS_TO_NAME

# A mean moved if by this many standard deviations; a share, if by this much.
MEAN_SHIFT, SHARE_SHIFT = 0.1, 0.05
# Either must also exceed this many standard errors.
CHANCE_ERRORS = 3
# That of a share is largest at one half.
LARGEST_DEVIATION_OF_A_SHARE = 0.5


class ColumnVersion(NamedTuple):
    column: ColumnResult
    rows: int

    @property
    def lists_every_level(self) -> bool:
        return len(self.column.levels) == self.column.distinct


def find_shifts(before: ColumnVersion, after: ColumnVersion) -> Iterator[Shift]:
    old, new = before.column, after.column
    if old.role != new.role:
        yield Shift(column=new.name, kind="role", before=old.role, after=new.role)
        return
    # In standard deviations: the standard error of a difference of two means is sd × √(1/n₁ + 1/n₂).
    by_chance = CHANCE_ERRORS * np.sqrt(1 / before.rows + 1 / after.rows)
    share_limit = max(SHARE_SHIFT, by_chance * LARGEST_DEVIATION_OF_A_SHARE)

    missing_before, missing_after = old.missing / before.rows, new.missing / after.rows
    if abs(missing_after - missing_before) > share_limit:
        yield Shift(column=new.name, kind="missing", before=missing_before, after=missing_after)
    if _mean_moved(old, new, deviations=max(MEAN_SHIFT, by_chance)):
        yield Shift(column=new.name, kind="mean", before=old.mean, after=new.mean)
    yield from _level_shifts(before, after, share_limit)


def _mean_moved(old: ColumnResult, new: ColumnResult, deviations: float) -> bool:
    if old.mean is None or old.deviation is None or new.mean is None:
        return False
    return abs(new.mean - old.mean) > deviations * old.deviation


def _level_shifts(before: ColumnVersion, after: ColumnVersion, share_limit: float) -> Iterator[Shift]:
    name = after.column.name
    old, new = before.column.levels, after.column.levels
    added = [level for level in new if level not in old]
    # An earlier report may have named what this one withholds.
    lost = [level for level in old if level not in new and old[level] >= FEWEST_ROWS_TO_NAME]
    # A level is new, or gone, only if the other version's list is complete.
    if added and before.lists_every_level:
        yield Shift(column=name, kind="new_levels", levels=added)
    if lost and after.lists_every_level:
        yield Shift(column=name, kind="lost_levels", levels=lost)
    for level in (level for level in new if level in old):
        share_before, share_after = old[level] / before.rows, new[level] / after.rows
        if abs(share_after - share_before) > share_limit:
            yield Shift(column=name, kind="level_share", before=share_before, after=share_after, levels=[level])
