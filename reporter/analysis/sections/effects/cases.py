"""The rows of the fit. In a series they are changes from one period to the next, since any two trends go together."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.sampling import spread_over
from reporter.split.partition import Split
from reporter.split.stretches import blocks_of_dates

# Each place in a season of up to this many periods gets a term, once it has come round this often.
LONGEST_SEASON, FEWEST_ROUNDS = 24, 3


@dataclass(frozen=True)
class Cases:
    positions: np.ndarray
    """In the table."""
    before: np.ndarray | None
    """In a series, the position of each one's row of the period before."""
    clusters: np.ndarray

    def __len__(self) -> int:
        return len(self.positions)

    def values(self, at: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """`at` gives the values at some positions."""
        return at(self.positions) if self.before is None else at(self.positions) - at(self.before)

    def at_most(self, count: int) -> "Cases":
        kept = spread_over(len(self), count)
        before = None if self.before is None else self.before[kept]
        return Cases(self.positions[kept], before, pd.factorize(self.clusters[kept])[0])


def training_cases(frame: pd.DataFrame, split: Split) -> Cases:
    if split.plan.series is None or split.periods is None:
        clusters = split.clusters(split.train) if split.entities is None else split.entities[split.train]
        return Cases(split.train, before=None, clusters=clusters)
    entities = split.plan.series.entity_of_row(frame)
    in_order = split.train[np.lexsort((split.periods[split.train], entities[split.train]))]
    follows = np.diff(entities[in_order]) == 0
    later, earlier = in_order[1:][follows], in_order[:-1][follows]
    return Cases(later, earlier, blocks_of_dates(split.periods[later]))


def season_terms(cases: Cases, split: Split) -> list[np.ndarray]:
    """They only adjust. A counter has no calendar to do so."""
    series, periods = split.plan.series, split.periods
    if series is None or periods is None or series.clock.measure != "number":
        return []
    seasons = (one for one in series.seasons if one <= LONGEST_SEASON and FEWEST_ROUNDS * one <= len(cases))
    return [(periods[cases.positions] % one == place).astype(float) for one in seasons for place in range(1, one)]
