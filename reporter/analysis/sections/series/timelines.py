"""History and forecast over time, of the whole table and of its largest entities."""

import numpy as np
import pandas as pd

from reporter.analysis.results.series import Timeline
from reporter.analysis.sections.series.labels import Labels

# So many horizons of the past are shown, within these numbers of periods.
HORIZONS, FEWEST_PERIODS, MOST_PERIODS = 4, 24, 336
MOST_ENTITIES = 4
_VALUES = ["observed", "predicted", "lower", "upper", "steps"]


class Timelines:
    """`rows` has the table's rows and the coming ones, each with its `entity`, its `period` and those values."""

    def __init__(self, rows: pd.DataFrame, labels: Labels) -> None:
        self.labels = labels
        self.end = rows.period[rows.observed.notna()].max()
        self.rows = rows[
            rows.period > self.end - np.clip(HORIZONS * labels.series.horizon, FEWEST_PERIODS, MOST_PERIODS)
        ]

    def of_the_table(self) -> Timeline:
        """A panel's mean has no range. It is of the entities that last to the end, so that a leaver makes no step."""
        rows = self.rows
        if self.labels.series.keys:
            lasting = rows.entity[rows.period > self.end - self.labels.series.horizon]
            rows = rows[rows.entity.isin(lasting)].assign(lower=np.nan, upper=np.nan)
        return self._timeline(rows, entity=None)

    def of_the_largest_entities(self) -> list[Timeline]:
        sizes = self.rows.observed.abs().groupby(self.rows.entity).sum()
        named = self.labels.largest_entities(sizes, MOST_ENTITIES)
        return [self._timeline(self.rows[self.rows.entity == number], name) for number, name in named.items()]

    def _timeline(self, rows: pd.DataFrame, entity: str | None) -> Timeline:
        means = rows.groupby("period")[_VALUES].mean()
        values = means.astype(object).where(means.notna(), None).to_dict("list")
        periods = means.index.to_numpy()
        return Timeline(
            entity=entity, periods=self.labels.periods(periods), coming=(periods > self.end).sum(), **values
        )
