"""The columns that were made from a row's class, or filled in once it was known.

Classes that are simply easy to tell apart are no leak: their measurements differ, but no column spells the class out.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from reporter.correlation import correlation
from reporter.grouping import grouped
from reporter.screen.bands import FEWEST_FOR_DENSITY, are_bands
from reporter.screen.leak import Leak, leak_of_one
from reporter.screen.marks import classes_are_easy, likeness_of_neighbours, marks_of
from reporter.screen.suspects import Lineup, Suspect

# Other labels for the classes have at most so many levels and so many more for each class, with so many rows each.
# A longer list, such as of products that each have their category, is known beforehand.
SPARE_LEVELS, LEVELS_PER_CLASS, FEWEST_ROWS_PER_LEVEL = 10, 2, 5
# Of the rows outside the commonest class, this share may be mistyped.
SLIPS = 0.02
# A column that a class was cut from is filled in this share of the rows.
FILLED_SHARE = 0.5
# So many columns that each part the classes are measurements, if the classes are easy in any case.
MANY_MEASURES = 8
# A column goes with a leak from this rank correlation on, if it also tells the class this well by itself.
CLOSE_RANKS, TELLING = 0.9, 0.5


def find_class_leaks(lineup: Lineup) -> list[Leak]:
    """At most one for each column, in the form that says most."""
    proven = [*_cuts(lineup), *_telling_marks(lineup), *_other_labels(lineup)]
    measured = _could_be_measured(proven, lineup)
    if measured and classes_are_easy(lineup, {leak.culprits[0] for leak in proven}):
        proven = [leak for leak in proven if leak not in measured]
    found = {name: leaks[0] for name, leaks in grouped(proven, key=lambda leak: leak.culprits[0]).items()}
    return [*found.values(), *_companions(lineup, set(found))]


def _could_be_measured(leaks: list[Leak], lineup: Lineup) -> list[Leak]:
    """On a coarse scale, classes that are far apart can lie one step apart, or one can have a value to itself.

    And ink that only one digit leaves in many pixels looks like spending on a card that was granted.
    """
    by_value = [leak for leak in leaks if leak.form in ("cut", "nonzero_by_class", "zero_by_class", "own_levels")]
    if len({leak.culprits for leak in by_value}) >= MANY_MEASURES:
        return by_value
    return [leak for leak in by_value if _is_coarse(lineup.first_features[leak.culprits[0]])]


def _is_coarse(suspect: Suspect) -> bool:
    return len(pd.unique(suspect.values)) < FEWEST_FOR_DENSITY


def _telling_marks(lineup: Lineup) -> Iterator[Leak]:
    for mark in marks_of(lineup):
        if mark.proves_a_leak:
            yield Leak(mark.form, (mark.column,), (mark.column,), classes=mark.classes, has_slips=mark.has_slips)


def _other_labels(lineup: Lineup) -> Iterator[Leak]:
    """Levels that each belong to one class. Of an amount, only as many values as there are classes."""
    y = lineup.y.astype(int)
    counts = np.bincount(y)
    for suspect in lineup.suspects:
        level_of_row, levels = pd.factorize(suspect.values, use_na_sentinel=False)
        is_an_amount = suspect.column in lineup.numbers | lineup.times
        most = len(counts) if is_an_amount else SPARE_LEVELS + LEVELS_PER_CLASS * len(counts)
        if len(levels) <= min(most, len(y) / FEWEST_ROWS_PER_LEVEL):
            table = np.bincount(level_of_row * len(counts) + y, minlength=len(levels) * len(counts))
            misplaced = len(y) - table.reshape(len(levels), -1).max(axis=1).sum()
            if misplaced <= SLIPS * (len(y) - counts.max()):
                yield leak_of_one("levels_by_class", suspect.column)


def _cuts(lineup: Lineup) -> Iterator[Leak]:
    """As a pass is cut from a mark, or a lapse from the date of the last order."""
    for name, x in zip(lineup.columns, lineup.amounts.T, strict=True):
        filled = np.isfinite(x)
        is_a_scale = filled.mean() >= FILLED_SHARE and len(np.unique(x[filled])) > lineup.y.max() + 1
        if is_a_scale and are_bands(lineup.y[filled], x[filled]):
            yield leak_of_one("cut", name)


def _companions(lineup: Lineup, culprits: set[str]) -> Iterator[Leak]:
    """As a share of income goes with the spending that it was worked out from.

    Any good input goes with a mere code for the classes, so only a leak with many values has companions.
    """
    amounts = [suspect for suspect in lineup.suspects if suspect.kind == "amount"]
    leaking = [suspect for suspect in amounts if suspect.column in culprits and not _is_coarse(suspect)]
    others = {suspect.column: suspect for suspect in reversed(amounts) if suspect.column not in culprits}
    for suspect in others.values() if leaking else ():
        source = next((one for one in leaking if _go_together(one, suspect)), None)
        if source and likeness_of_neighbours(suspect.values, lineup.y) >= TELLING:
            yield Leak("companion", columns=(suspect.column, source.column), culprits=(suspect.column,))


def _go_together(first: Suspect, second: Suspect) -> bool:
    if np.isfinite(first.values + second.values).mean() < FILLED_SHARE:
        return False
    ranks = pd.DataFrame({"first": first.values, "second": second.values}).rank().to_numpy()
    return abs(correlation(*ranks.T)) >= CLOSE_RANKS
