"""Where the misses were clearly larger than in the other rows."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from reporter.analysis.evaluation import Scored
from reporter.analysis.results.held_up import WeakSpot
from reporter.analysis.sections.amounts.segments import FEWEST_SEGMENT_ROWS, Cut
from reporter.analysis.sections.values import shown_cell
from reporter.split.clock import Clock
from reporter.study.disclosure import WITHHELD
from reporter.study.resolve import Resolved

# A weak spot's average miss is this many times that of the rest,
LEAST_RATIO = 1.3
# and, since many are tried, lies this many standard errors above it.
LUCKY_ERRORS = 3
MOST_SPOTS = 3
# An entity has only a row a period, so it is judged from this many on.
FEWEST_PERIODS = 3


def find_weak_spots(scored: Scored, cuts_by_column: dict[str | None, list[Cut]]) -> list[WeakSpot]:
    """At most one for each column, and first the one that adds most to the error."""
    worst = (_worst_of(column, cuts, scored) for column, cuts in cuts_by_column.items())
    return sorted(filter(None, worst), key=_excess, reverse=True)[:MOST_SPOTS]


def cut_by_entity(column: pd.Series, shown: Resolved) -> list[Cut]:
    """Those that may be named."""
    rows_by_entity = column.groupby(column, observed=True).indices
    cuts = (Cut(rows, level=str(shown_cell(shown, column.name, entity))) for entity, rows in rows_by_entity.items())
    return [cut for cut in cuts if len(cut.rows) >= FEWEST_PERIODS and cut.level != WITHHELD]


def cut_by_period(periods: np.ndarray, clock: Clock) -> list[Cut]:
    rows_by_period = pd.Series(periods).groupby(periods).indices
    labels = clock.labels(np.array(list(rows_by_period)))
    cuts = (Cut(rows, level=label) for label, rows in zip(labels, rows_by_period.values(), strict=True))
    return [cut for cut in cuts if len(cut.rows) >= FEWEST_SEGMENT_ROWS]


def _worst_of(column: str | None, cuts: Iterable[Cut], scored: Scored) -> WeakSpot | None:
    errors = scored.errors
    misses = np.abs(errors)
    total, variance = misses.sum(), misses.var()
    spots = []
    for cut in cuts:
        own = misses[cut.rows]
        others = len(misses) - len(own)
        if others < FEWEST_SEGMENT_ROWS:
            continue
        elsewhere = (total - own.sum()) / others
        standard_error = np.sqrt(max(own.var(), variance) / len(own) + variance / others)
        if own.mean() > LEAST_RATIO * elsewhere and own.mean() - elsewhere > LUCKY_ERRORS * standard_error:
            where = {"column": column, "level": cut.level, "low": cut.low, "high": cut.high}
            figures = {"mae": own.mean(), "mae_elsewhere": elsewhere, "bias": errors[cut.rows].mean()}
            spots.append(WeakSpot.model_validate({**where, "rows": len(own), **figures}))
    return max(spots, key=_excess, default=None)


def _excess(spot: WeakSpot) -> float:
    return spot.rows * (spot.mae - spot.mae_elsewhere)
