"""Whether the rows form a series or a panel in time, and how far ahead it is forecast."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.split.clock import DAY, REGULAR_SHARE, WEEK, YEAR, Clock, Unit, find_clock, share_near_median
from reporter.split.counters import counts_time, possible_counters
from reporter.split.dating import datings
from reporter.split.lags import shortest_lag
from reporter.split.panel import Key, Keys, have_own_cells
from reporter.study.resolve import Resolved

HORIZONS: dict[Unit, int] = {"hour": 168, "day": 28, "week": 13, "month": 12, "quarter": 4}
OTHER_HORIZON = 3
# The history holds this many horizons: one for the test, one for each of two folds, and one to start from.
HORIZONS_IN_THE_HISTORY = 4
# A season must have come round this often, and have no more periods than this.
FEWEST_CYCLES, LONGEST_SEASON = 1.5, 700
# A year holds 52.18 weeks.
CYCLE_TOLERANCE = 0.005
# Office hours fill a quarter of the hours. With far fewer periods filled, there is no history to speak of.
LEAST_FILLED_PERIODS = 0.1


@dataclass(frozen=True)
class Series:
    clock: Clock
    keys: Key
    """The columns that name a panel's entities. None for a single series."""
    periods: int
    """From the first to the last, gaps included."""
    horizon: int
    lagged_input: str | None = None
    """A column that holds an earlier target, and so shortened the horizon."""

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.clock.dating.columns, *self.keys)

    @property
    def seasons(self) -> tuple[int, ...]:
        """In periods, the shortest first: a day and a week, or else a year."""
        seconds = self.clock.seconds
        if not seconds:
            return ()
        lengths = (cycle / seconds for cycle in ((DAY, WEEK) if seconds < WEEK / 2 else (YEAR,)))
        whole = (round(length) for length in lengths if abs(round(length) / length - 1) < CYCLE_TOLERANCE)
        return tuple(season for season in whole if 1 < season <= min(LONGEST_SEASON, self.periods / FEWEST_CYCLES))

    @property
    def reason(self) -> str:
        times = quoted(self.clock.dating.columns)
        form = f"a panel of {quoted(self.keys)}" if self.keys else "a regular series"
        limit = f". {quoted([str(self.lagged_input)])} holds an earlier target, which limits the horizon"
        return f"The rows form {form} by {times}{limit if self.lagged_input else ''}"

    def period_of_row(self, frame: pd.DataFrame) -> np.ndarray:
        """Of the table's own rows. Undated ones join the earliest."""
        return _dated_or_first(self.clock, frame)

    def cut_offs(self, periods: np.ndarray) -> np.ndarray:
        """The last period that a forecast for each of these may know. They lie one horizon apart, up to the end."""
        last = self.periods - 1
        return last - ((last - periods) // self.horizon + 1) * self.horizon


@dataclass(frozen=True)
class Regular:
    """Rows in regular periods. They are a series if each has a cell of its own, and else are only split by time."""

    time: str
    series: Series | None

    @property
    def reason(self) -> str:
        return self.series.reason if self.series else f"The rows come in regular periods of {quoted([self.time])}"


def find_series(resolved: Resolved, times: list[str]) -> Regular | None:
    """By the first of the `times` that makes one; or else by a counter, unless the study names the time."""
    frame, stated = resolved.frame, resolved.stated.split
    keys = Keys(frame, [name for name in resolved.study.columns if frame[name].dtype.kind != "M"])
    counters = [] if stated.time else [name for name in possible_counters(resolved) if name not in times]
    found = [*_by_times(resolved, times, keys)]
    with_series = next((one for one in found if one.series), None)
    return with_series or next(iter(found), None) or next(_by_counters(resolved, counters, keys), None)


def with_horizon(series: Series, stated: int | None) -> Series:
    if stated is None or stated == series.horizon:
        return series
    # Something must come before the two folds and the test.
    longest = (series.periods - 1) // (HORIZONS_IN_THE_HISTORY - 1)
    if stated > longest:
        raise InputError(
            f"A horizon of {stated:,} cannot be tested on {series.periods:,} periods. "
            f"Set `horizon` under [split] to {longest:,} or less, or add earlier rows."
        )
    return replace(series, horizon=stated, lagged_input=None)


def _dated_or_first(clock: Clock, frame: pd.DataFrame) -> np.ndarray:
    return np.nan_to_num(clock.periods(frame)).clip(min=0).astype(int)


def _by_times(resolved: Resolved, times: list[str], keys: Keys) -> Iterator[Regular]:
    """Up to the first series."""
    frame = resolved.frame
    for time in times:
        for clock in filter(None, (find_clock(frame, dating) for dating in datings(frame, time))):
            if series := _series_by(clock, resolved, keys):
                yield Regular(time, series)
                return
            # Equal counts per year of birth or of manufacture are a design: years need an entity to follow.
            rows_per_period = pd.Series(clock.periods(frame)).value_counts().to_numpy()
            if clock.measure != "number" and share_near_median(rows_per_period, tolerance=0) >= REGULAR_SHARE:
                yield Regular(time, None)


def _by_counters(resolved: Resolved, counters: list[str], keys: Keys) -> Iterator[Regular]:
    frame = resolved.frame
    for name in counters:
        clock = find_clock(frame, next(datings(frame, name)))
        if clock and (series := _series_by(clock, resolved, keys)):
            y = resolved.target_values.to_numpy()
            if counts_time(clock, keys.entity_of_row(series.keys), series.period_of_row(frame), y):
                yield Regular(name, series)


def _series_by(clock: Clock, resolved: Resolved, keys: Keys) -> Series | None:
    period_of_row, filled = pd.factorize(_dated_or_first(clock, resolved.frame), sort=True)
    periods = int(filled[-1]) + 1
    if len(filled) < max(LEAST_FILLED_PERIODS * periods, HORIZONS_IN_THE_HISTORY):
        return None
    key = resolved.stated.split.entities or ()
    if not have_own_cells(keys.entity_of_row(key), period_of_row):
        if resolved.stated.split.entities is not None:
            return None
        key = keys.completing(period_of_row, clock.dating.columns) or ()
        if not key:
            return None
    horizon = min(HORIZONS.get(clock.unit, OTHER_HORIZON), periods // HORIZONS_IN_THE_HISTORY)
    lag = shortest_lag(resolved, keys.entity_of_row(key), filled[period_of_row], horizon)
    horizon, lagged_input = lag or (horizon, None)
    return Series(clock, key, periods, horizon, lagged_input)
