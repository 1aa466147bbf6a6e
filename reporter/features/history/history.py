"""Adds a series' past to its encoded rows."""

import math
from copy import copy
from dataclasses import replace
from itertools import islice
from typing import Self

import numpy as np
import pandas as pd

from reporter.features.history.changes import changes_of
from reporter.features.history.closures import Closures
from reporter.features.history.grid import Asked, Grid
from reporter.features.history.readings import read_past, recent_periods, window_length
from reporter.features.matrix import Feature, Rows
from reporter.split.hashes import hash_entities
from reporter.split.series import Series

# Models learn each row from several random cut-offs: so many at most, and until they have this many cases.
MOST_REHEARSALS, ENOUGH_CASES = 6, 4000
# The random cut-offs are few enough that their windows hold about this many values in all.
WINDOW_CELLS = 3_000_000
# So many inputs also come with their own recent values, against which a change in them shows.
MOST_FOLLOWED_INPUTS = 12


class History:
    """Knows the values of every period, and gives each row only those up to its cut-off."""

    def __init__(self, series: Series, frame: pd.DataFrame, rows: Rows) -> None:
        self.series = series
        self.table_features = [self._set_aside_if_a_place(feature) for feature in rows.features]
        periods, is_dated = series.period_of_row(frame), series.are_dated(frame)
        self.last_period = series.periods - 1
        self.known = pd.Index(pd.unique(self._hashes(frame)))
        # One more entity, without any past, stands for the new ones.
        shape = (len(self.known) + bool(series.keys), self.last_period + 1)
        cells = (self._entities(frame)[is_dated], periods[is_dated])
        self.targets = Grid(rows.y[is_dated], *cells, shape)
        self.closures = Closures(
            Rows(rows.X[is_dated], rows.y[is_dated], tuple(self.table_features)), periods[is_dated]
        )
        # A known closure says nothing of the level.
        when_open = np.where(self.closures.are_zero(rows.X, periods), np.nan, rows.y)
        self.open_targets = Grid(when_open[is_dated], *cells, shape) if self.closures.sure_at else self.targets

        grids = ((place, Grid(rows.X[is_dated, place], *cells, shape)) for place in self._places_of_amounts())
        self.followed = dict(islice(((place, grid) for place, grid in grids if grid.changes), MOST_FOLLOWED_INPUTS))

    @property
    def closing_columns(self) -> set[str]:
        """The inputs that tell a closure."""
        return {self.table_features[place].column for place, _ in self.closures.sure_at}

    def own_rows(self, frame: pd.DataFrame, rows: Rows, seed: int) -> Rows:
        """The rows that it was made from: as they are scored, and as models learn them."""
        periods = self.series.period_of_row(frame)
        asked = Asked(self._entities(frame), periods, self.series.cut_offs(periods).clip(min=0))
        _, scored = self._extended(rows.X, asked)
        return replace(self.rehearsed_rows(frame, rows, seed), X=scored)

    def rehearsed_rows(self, frame: pd.DataFrame, rows: Rows, seed: int) -> Rows:
        """The same, where none will be scored."""
        periods = self.series.period_of_row(frame)
        count = int(np.clip(ENOUGH_CASES // len(frame), 1, min(MOST_REHEARSALS, self.series.horizon)))
        cut_offs = self._random_cut_offs(periods, count, seed).T.ravel().clip(min=0)
        asked = Asked(self._entities(frame).repeat(count), periods.repeat(count), cut_offs)
        features, X = self._extended(rows.X.repeat(count, axis=0), asked)
        rehearsals = X.reshape(len(frame), count, -1)
        return Rows(rehearsals[:, 0], rows.y, features, rehearsals)

    def new_rows(self, frame: pd.DataFrame, X: np.ndarray) -> tuple[tuple[Feature, ...], np.ndarray]:
        return self._extended(X, self._asked_by(frame))

    def continued(self, frame: pd.DataFrame, rows: Rows) -> Self:
        """With later rows, whose targets have since come in. Its cut-offs then roll on, one horizon at a time."""
        later = copy(self)
        later.known = self.known.append(pd.Index(self._hashes(frame))).unique()
        periods = self.series.clock.periods(frame).astype(int)
        shape = (len(later.known) + bool(self.series.keys), periods.max() + 1)

        def extended(grid: Grid, values: np.ndarray) -> Grid:
            return Grid(values, later._entities(frame), periods, shape).after(grid)

        when_open = np.where(self.closures.are_zero(rows.X, periods), np.nan, rows.y)
        later.targets = extended(self.targets, rows.y)
        later.open_targets = extended(self.open_targets, when_open)
        later.followed = {place: extended(grid, rows.X[:, place]) for place, grid in self.followed.items()}
        return later

    def usual_misses(self, frame: pd.DataFrame) -> np.ndarray:
        """Of each row's entity at the end, over the mean of those with a recent past. Any other counts as average."""
        entities = np.arange(len(self.targets.values))
        at_the_end = np.full(len(entities), self.last_period)
        past = read_past(self.targets, self.open_targets, self.series, Asked(entities, at_the_end + 1, at_the_end))
        units = past.asides["unit"]
        is_running = self.targets.silence(entities, at_the_end) <= self.series.horizon
        return np.where(is_running, units / units[is_running].mean(), 1)[self._entities(frame)]

    def is_beyond_the_horizon(self, frame: pd.DataFrame) -> np.ndarray:
        return self._asked_by(frame).steps > self.series.horizon

    def lacks_a_recent_past(self, frame: pd.DataFrame) -> np.ndarray:
        """Whether no value lies within a horizon before the row's cut-off."""
        asked = self._asked_by(frame)
        return (asked.periods == 0) | ~(self.targets.silence(asked.entities, asked.cut_offs) <= self.series.horizon)

    def _asked_by(self, frame: pd.DataFrame) -> Asked:
        """Later rows go on from the end. An earlier one knows the periods before it, and an undated one is the next."""
        periods = np.nan_to_num(self.series.clock.periods(frame), nan=self.last_period + 1).astype(int).clip(min=0)
        cut_offs = np.where(periods > self.last_period, self.series.cut_offs(periods), periods - 1)
        last_known = self.targets.values.shape[1] - 1
        return Asked(self._entities(frame), periods, cut_offs.clip(0, last_known))

    def _set_aside_if_a_place(self, feature: Feature) -> Feature:
        """Beside the past, the time and the entity would only let a model recall the shocks that are over."""
        is_a_place = feature.dates_the_row or feature.name == self.series.clock.dating.time
        return replace(feature, aside="place") if is_a_place or feature.column in self.series.keys else feature

    def _places_of_amounts(self) -> list[int]:
        return [
            place
            for place, feature in enumerate(self.table_features)
            if feature.kind != "level" and not (feature.extra or feature.aside or feature.column in self.series.columns)
        ]

    def _hashes(self, frame: pd.DataFrame) -> np.ndarray:
        return hash_entities(frame, self.series.keys)[0] if self.series.keys else np.zeros(len(frame), dtype=np.uint64)

    def _entities(self, frame: pd.DataFrame) -> np.ndarray:
        places = self.known.get_indexer(self._hashes(frame))
        return np.where(places < 0, len(self.known), places)

    def _random_cut_offs(self, periods: np.ndarray, count: int, seed: int) -> np.ndarray:
        """Each at most a horizon back. They lie a stride apart, which must not keep step with a season."""
        series = self.series
        stride = math.ceil(self.targets.values.size * window_length(series) / WINDOW_CELLS)
        while any(math.gcd(stride, season) > 1 for season in series.seasons):
            stride += 1
        stride = min(stride, series.horizon)
        earliest = np.ceil((periods - series.horizon) / stride).astype(int)
        latest = (periods - 1) // stride
        # By period, so that the order of the rows plays no part.
        draws = np.random.default_rng(seed).random(self.last_period + 1)[periods]
        shares = (draws + np.arange(count)[:, None] / count) % 1
        return stride * (earliest + (shares * (latest - earliest + 1)).astype(int))

    def _extended(self, X: np.ndarray, asked: Asked) -> tuple[tuple[Feature, ...], np.ndarray]:
        """The table's inputs, their changes, the target's past, and what is no input."""
        time = self.series.clock.dating.time
        past = read_past(self.targets, self.open_targets, self.series, asked)
        own = dict(zip(self.table_features, X.T, strict=True))
        columns = {feature: values for feature, values in own.items() if not feature.aside}
        for place, grid in self.followed.items():
            recent, unit = recent_periods(self.series), past.asides["unit"]
            columns |= changes_of(self.table_features[place], X[:, place], grid, asked, recent, unit)
        for label, values in past.inputs.items():
            columns[Feature(f"The past: {label}", time, "number", past="of_the_target")] = values
        columns |= {feature: values for feature, values in own.items() if feature.aside}
        asides = past.with_sure_zeros(self.closures.are_zero(X, asked.cut_offs))
        columns |= {Feature(name, time, "number", aside=name): values for name, values in asides.items()}
        return tuple(columns), np.column_stack(list(columns.values()))
