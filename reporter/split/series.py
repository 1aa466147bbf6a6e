"""Whether the rows form a series or a panel in time."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from reporter.errors import quoted
from reporter.split.clock import DAY, REGULAR_SHARE, WEEK, YEAR, Clock, Unit, find_clock, share_near_median
from reporter.split.counters import counts_time, possible_counters
from reporter.split.dating import datings
from reporter.split.panel import Key, Keys
from reporter.study import names
from reporter.study.resolve import Resolved
from reporter.study.schema import FEATURE_ROLES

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
# Up to this share of the rows are mistyped or placeholders, if a gap of the second share of the rest's span and of
# the given number of periods sets them apart.
STRAY_SHARE, STRAY_GAP, FEWEST_STRAY_PERIODS = 0.02, 0.25, 12


@dataclass(frozen=True)
class Series:
    clock: Clock
    periods: int
    """From the first to the last, gaps included."""
    keys: Key = ()
    """The columns that name a panel's entities. None for a single series."""
    seasons: tuple[int, ...] = ()
    """In periods, the shortest first."""
    horizon: int = 1
    lagged_input: str | None = None
    """A column that is made of earlier targets, and so shortened the horizon."""
    strays: int = 0
    """Rows whose dates lie far from all others, and that count as undated."""
    last_to_train_on: int | None = None
    """The period after which a file of test rows begins."""

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.clock.dating.columns, *self.keys)

    @property
    def reason(self) -> str:
        form = f"a panel of {quoted(self.keys)}" if self.keys else "a regular series"
        sentences = [f"The rows form {form} by {quoted(self.clock.dating.columns)}"]
        if self.lagged_input:
            sentences.append(f"{quoted([self.lagged_input])} is made of earlier targets, which limits the horizon")
        if self.strays:
            sentences.append(f"Dates that lie far from all others are taken for slips ({self.strays:,} in all)")
        return ". ".join(sentences)

    def spanning(self, frame: pd.DataFrame) -> Self:
        """With the first and the last period of these rows."""
        periods = self.clock.periods(frame)
        dated = np.sort(periods[~np.isnan(periods)])
        usual = _without_strays(dated)
        clock = replace(self.clock, start=self.clock.start + usual[0] * self.clock.step)
        periods_spanned, strays = int(usual[-1] - usual[0]) + 1, len(dated) - len(usual)
        return replace(self, clock=clock, periods=periods_spanned, strays=strays, last_to_train_on=None)

    def are_dated(self, frame: pd.DataFrame) -> np.ndarray:
        return self._are_within(self.clock.periods(frame))

    def period_of_row(self, frame: pd.DataFrame) -> np.ndarray:
        """Of the table's own rows. Undated ones join the earliest."""
        periods = self.clock.periods(frame)
        return np.where(self._are_within(periods), periods, 0).astype(int)

    def entity_of_row(self, frame: pd.DataFrame) -> np.ndarray:
        return Keys(frame, []).entity_of_row(self.keys)

    def cut_offs(self, periods: np.ndarray) -> np.ndarray:
        """The last period that a forecast for each of these may know. They lie one horizon apart."""
        one_of_them = self.periods - 1 if self.last_to_train_on is None else self.last_to_train_on
        return periods - 1 - (periods - 1 - one_of_them) % self.horizon

    def _are_within(self, periods: np.ndarray) -> np.ndarray:
        return (periods >= 0) & (periods < self.periods)


@dataclass(frozen=True)
class Regular:
    """Rows in regular periods. They are a series if each has a cell of its own, and else are only split by time."""

    time: str
    series: Series | None


def find_series(resolved: Resolved, times: list[str]) -> Regular | None:
    """By the first of the `times` that makes one; or else by a counter, unless the study names the time."""
    frame, study = resolved.frame, resolved.study
    # What the study leaves out may be unknown in advance, or private.
    usable = [name for name in study.with_role(*FEATURE_ROLES, "group") if frame[name].dtype.kind != "M"]
    keys = Keys(frame, usable)
    only_regular = None
    for time in times:
        for clock in filter(None, (find_clock(frame, dating) for dating in datings(frame, time))):
            if series := _series_by(clock, resolved, keys):
                return Regular(time, series)
            if not only_regular and _has_equal_periods(clock, frame):
                only_regular = Regular(time, None)
    if only_regular or resolved.stated.split.time:
        return only_regular
    return _by_a_counter(resolved, usable)


def _could_name_entities(name: str, column: pd.Series) -> bool:
    """Beside a counter, another measure of time or a fraction would be the truer axis."""
    has_fractions = column.dtype.kind == "f" and (column % 1 > 0).any()
    return not (has_fractions or names.suggests_time(name))


def _has_equal_periods(clock: Clock, frame: pd.DataFrame) -> bool:
    """Equal counts per year of birth or of manufacture are a design, so years need an entity to follow."""
    rows_per_period = pd.Series(clock.periods(frame)).value_counts().to_numpy()
    return clock.measure != "number" and share_near_median(rows_per_period, tolerance=0) >= REGULAR_SHARE


def _by_a_counter(resolved: Resolved, usable: list[str]) -> Regular | None:
    counters = possible_counters(resolved)
    if not counters:
        return None
    frame, y = resolved.frame, resolved.target_numbers
    keys = Keys(frame, [name for name in usable if _could_name_entities(name, frame[name])])
    for name in counters:
        clock = find_clock(frame, next(datings(frame, name)))
        series = _series_by(clock, resolved, keys) if clock else None
        if series and counts_time(series.clock, keys.entity_of_row(series.keys), series.period_of_row(frame), y):
            return Regular(name, series)
    return None


def _series_by(clock: Clock, resolved: Resolved, keys: Keys) -> Series | None:
    series = Series(clock, periods=0).spanning(resolved.frame)
    rank_of_period, filled = pd.factorize(series.period_of_row(resolved.frame), sort=True)
    if len(filled) < max(LEAST_FILLED_PERIODS * series.periods, HORIZONS_IN_THE_HISTORY):
        return None
    key = keys.completing(rank_of_period, clock.dating.columns, resolved.stated.split.entities)
    if key is None:
        return None
    horizon = min(HORIZONS.get(clock.unit, OTHER_HORIZON), series.periods // HORIZONS_IN_THE_HISTORY)
    return replace(series, keys=key, seasons=_seasons(clock.seconds, series.periods), horizon=horizon)


def _seasons(seconds: float | None, periods: int) -> tuple[int, ...]:
    """A day and a week, or else a year, for steps of this length."""
    if not seconds:
        return ()
    lengths = (cycle / seconds for cycle in ((DAY, WEEK) if seconds < WEEK / 2 else (YEAR,)))
    whole = (round(length) for length in lengths if abs(round(length) / length - 1) < CYCLE_TOLERANCE)
    return tuple(season for season in whole if 1 < season <= min(LONGEST_SEASON, periods / FEWEST_CYCLES))


def _without_strays(periods: np.ndarray) -> np.ndarray:
    """Of the rows' sorted periods."""
    most = math.ceil(STRAY_SHARE * len(periods))
    middle = periods[most:-most]
    if not len(middle):
        return periods
    is_wide = np.diff(periods) > max(STRAY_GAP * np.ptp(middle), FEWEST_STRAY_PERIODS)
    after_gaps = np.flatnonzero(is_wide) + 1
    start = after_gaps[after_gaps <= most].max(initial=0)
    end = after_gaps[after_gaps >= len(periods) - most].min(initial=len(periods))
    return periods[start:end]
