"""Where the misses were clearly larger than in the other rows."""

from collections.abc import Iterable
from heapq import nlargest

import numpy as np
import pandas as pd

from reporter.analysis.evaluation import Scored
from reporter.analysis.results.held_up import WeakSpot
from reporter.analysis.sections.segments import FEWEST_SEGMENT_ROWS, Cut
from reporter.analysis.sections.values import shown_cell
from reporter.split.clock import Clock
from reporter.study.resolve import Resolved

# A weak spot's average miss is this many times that of the rest,
LEAST_RATIO = 1.3
# and, since many are tried, lies this many standard errors above it.
LUCKY_ERRORS = 3
# Misses that vary too much for that also count if they are most of the error, and typically this many times as large.
TYPICAL_RATIO = 3
MOST_SPOTS = 3
# An entity has only a row a period, so it is judged from this many on.
FEWEST_PERIODS = 3
MOST_ENTITIES = 50


def find_weak_spots(scored: Scored, cuts_by_column: dict[str | None, list[Cut]]) -> list[WeakSpot]:
    """At most one for each column, and first the one that adds most to the error."""
    worst = (_worst_of(column, cuts, scored) for column, cuts in cuts_by_column.items())
    return sorted(filter(None, worst), key=_excess, reverse=True)[:MOST_SPOTS]


def cut_by_entity(column: pd.Series, misses: np.ndarray, shown: Resolved) -> list[Cut]:
    """Only those with the largest misses, since a panel can have thousands."""
    rows_by_entity = column.groupby(column, observed=True).indices
    rows_by_entity = dict(nlargest(MOST_ENTITIES, rows_by_entity.items(), key=lambda pair: misses[pair[1]].sum()))
    cuts = (Cut(rows, level=str(shown_cell(shown, column.name, entity))) for entity, rows in rows_by_entity.items())
    return [cut for cut in cuts if len(cut.rows) >= FEWEST_PERIODS]


def cut_by_period(periods: np.ndarray, clock: Clock) -> list[Cut]:
    rows_by_period = pd.Series(periods).groupby(periods).indices
    labels = clock.labels(np.array(list(rows_by_period)))
    cuts = (Cut(rows, level=label) for label, rows in zip(labels, rows_by_period.values(), strict=True))
    return [cut for cut in cuts if len(cut.rows) >= FEWEST_SEGMENT_ROWS]


def _worst_of(column: str | None, cuts: Iterable[Cut], scored: Scored) -> WeakSpot | None:
    errors = scored.errors
    misses = np.abs(errors)
    spots = []
    for cut in cuts:
        own, others = misses[cut.rows], np.delete(misses, cut.rows)
        if len(others) >= FEWEST_SEGMENT_ROWS and _stand_out(own, others):
            where = {"column": column, "level": cut.level, "low": cut.low, "high": cut.high}
            figures = {"mae": own.mean(), "mae_elsewhere": others.mean(), "bias": errors[cut.rows].mean()}
            spots.append(WeakSpot.model_validate({**where, "rows": len(own), **figures}))
    return max(spots, key=_excess, default=None)


def _stand_out(own: np.ndarray, others: np.ndarray) -> bool:
    if own.mean() <= LEAST_RATIO * others.mean():
        return False
    standard_error = np.sqrt(max(own.var(), others.var()) / len(own) + others.var() / len(others))
    is_clear = own.mean() - others.mean() > LUCKY_ERRORS * standard_error
    return bool(is_clear or (own.sum() > others.sum() and np.median(own) > TYPICAL_RATIO * np.median(others)))


def _excess(spot: WeakSpot) -> float:
    return spot.rows * (spot.mae - spot.mae_elsewhere)
