"""Page one's errors by horizon, season, cut-off and entity, each beside the strongest rule's."""

import math

import numpy as np
import pandas as pd

from reporter.analysis.results.series import Stretch
from reporter.analysis.sections.series.labels import Labels

MOST_LINES = 12
# Where they are too many, the lines are fewer still, so that each holds whole weeks or days.
MOST_BANDS = 7


class Stretches:
    """`rows` has each row's `entity`, `period`, `steps`, `observed`, `error`, `rule_error`, `holds` and `width`."""

    def __init__(self, rows: pd.DataFrame, labels: Labels) -> None:
        self.rows = rows
        self.labels = labels

    def by_horizon(self) -> list[Stretch]:
        return [_stretch(band, str(band.steps.min()), str(band.steps.max())) for band in _bands(self.rows, "steps")]

    def by_season(self) -> list[Stretch]:
        if not self.labels.series.seasons:
            return []
        seasons = self.labels.seasons(self.rows.period.to_numpy())
        rows = self.rows.assign(place=seasons.place.to_numpy(), label=seasons.label.to_numpy())
        in_order = rows.sort_values("place", kind="stable")
        return [_stretch(band, band.label.iloc[0], band.label.iloc[-1]) for band in _bands(in_order, "place")]

    def by_cut_off(self) -> list[Stretch]:
        bands = _bands(self.rows.assign(cut_off=self.rows.period - self.rows.steps), "cut_off")
        return [_stretch(band, *self.labels.periods(band.period.agg(["min", "max"]).to_numpy())) for band in bands]

    def by_entity(self) -> list[Stretch]:
        misses = self.rows.error.abs().groupby(self.rows.entity).mean()
        named = self.labels.largest_entities(misses, MOST_LINES)
        return [_stretch(self.rows[self.rows.entity == number], name, name) for number, name in named.items()]

    def entities_ahead_of_the_rule(self) -> int:
        leads = self.rows.rule_error.abs() - self.rows.error.abs()
        return int((leads.groupby(self.rows.entity).sum() > 0).sum())


def _bands(rows: pd.DataFrame, column: str) -> list[pd.DataFrame]:
    """One for each value, or for each run of equally many values."""
    rank_of_row, values = pd.factorize(rows[column], sort=True)
    values_per_band = 1 if len(values) <= MOST_LINES else math.ceil(len(values) / MOST_BANDS)
    return [band for _, band in rows.groupby(rank_of_row // values_per_band)]


def _stretch(rows: pd.DataFrame, first: str, last: str) -> Stretch:
    return Stretch(
        first=first,
        last=last,
        rows=len(rows),
        mean=rows.observed.mean(),
        mae=rows.error.abs().mean(),
        rule_mae=_mean_if_complete(rows.rule_error.abs()),
        bias=rows.error.mean(),
        coverage=_mean_if_complete(rows.holds),
        range_width=rows.width.mean(),
    )


def _mean_if_complete(values: pd.Series) -> float | None:
    return None if values.hasnans else float(np.mean(values))
