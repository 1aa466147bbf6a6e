"""Whether a column of numbers counts time, as `wave` or `t` does and `dose` does not."""

import numpy as np
import pandas as pd

from reporter.correlation import correlation
from reporter.split.clock import FEWEST_PERIODS, Clock, are_years
from reporter.study import names
from reporter.study.resolve import Resolved

PROBED_ROWS = 10_000
# Only this share of the periods is looked at, the earliest, so that no test row takes part in the decision.
EARLY_SHARE = 0.6
# The correlation from one period to the next: of a counter that is named as time, and of one that is not.
NAMED_PERSISTENCE, UNNAMED_PERSISTENCE = 0.3, 0.2
# It must also lie this many standard errors above zero, or else reach the second number.
CLEAR_ERRORS, EVIDENT_PERSISTENCE = 3, 0.6
# Without a name to go by, a counter needs this many periods, and at least this many rows in each.
FEWEST_UNNAMED_PERIODS, FEWEST_UNNAMED_ENTITIES = 8, 3


def possible_counters(resolved: Resolved) -> list[str]:
    """Those named as time come first."""
    frame = resolved.frame
    numbers = [name for name in resolved.study.with_role("numeric", "categorical") if frame[name].dtype.kind == "f"]
    named = [name for name in numbers if names.suggests_time(name)]
    return named + [name for name in numbers if name not in named and _could_count(name, frame[name])]


def counts_time(clock: Clock, entity_of_row: np.ndarray, period_of_row: np.ndarray, y: np.ndarray) -> bool:
    """Each entity's target must persist along it."""
    is_early = period_of_row <= EARLY_SHARE * period_of_row.max()
    grid = pd.Series(y[is_early]).groupby([entity_of_row[is_early], period_of_row[is_early]]).mean().unstack()
    is_a_panel = len(grid) > 1
    own = grid - grid.mean() if is_a_panel else grid
    if names.suggests_time(clock.dating.time) or clock.unit == "year":
        return _persists(own.to_numpy(), NAMED_PERSISTENCE)
    is_plain_count = is_a_panel and clock.step == 1
    return is_plain_count and _persists(_beside_the_common_curve(grid), UNNAMED_PERSISTENCE)


def _could_count(name: str, column: pd.Series) -> bool:
    """Whole numbers without a hole between them, whose name says nothing against time."""
    if names.suggests_amount(name) or names.suggests_identifier(name) or names.suggests_entity(name):
        return False
    if names.words(name) & (names.MAKING | names.SPACE):
        return False
    if (column.iloc[:PROBED_ROWS] % 1 > 0).any():
        return False
    count = column.nunique()
    fewest = FEWEST_PERIODS if are_years(column) else FEWEST_UNNAMED_PERIODS
    repeats = len(column) >= FEWEST_UNNAMED_ENTITIES * count
    return bool(count >= fewest and repeats and count == column.max() - column.min() + 1)


def _beside_the_common_curve(grid: pd.DataFrame) -> np.ndarray:
    """What is left of each entity after its own level and its own multiple of the curve that all follow.

    Responses to a dose are such a curve plus noise, where a series wanders.
    """
    centred = grid.sub(grid.mean(axis=1), axis=0)
    curve = centred.mean()
    multiples = (centred * curve).sum(axis=1) / (centred.notna() * curve**2).sum(axis=1)
    return centred.to_numpy() - np.outer(multiples, curve)


def _persists(grid: np.ndarray, least: float) -> bool:
    earlier, later = grid[:, :-1].ravel(), grid[:, 1:].ravel()
    pairs = np.count_nonzero(np.isfinite(earlier + later))
    by_chance = CLEAR_ERRORS / max(int(pairs), 1) ** 0.5
    return bool(pairs) and correlation(earlier, later) > max(least, min(by_chance, EVIDENT_PERSISTENCE))
