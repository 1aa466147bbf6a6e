"""What the target's past says about each row: the simple rules, the smoothing, and the inputs that models get."""

import math
from dataclasses import dataclass

import numpy as np

from reporter.features.history.gaps import filled_forward
from reporter.features.history.grid import Asked, Grid
from reporter.features.history.smoothing import JUDGED_AT, Outlook, Smoothing, judged_periods
from reporter.features.matrix import Aside, slices_of
from reporter.split.clock import DAY, WEEK
from reporter.split.series import Series

# A seasonal pattern is found from this many cycles.
CYCLES = 8
# Windows are smoothed in batches of about this many values.
BATCH_CELLS = 500_000
# The recent level is the mean of the longest season, or else of this many periods.
RECENT_PERIODS = 3
# The unit of change is at least the first share of the entity's size, and the second until a miss has been seen.
SMALLEST_UNIT, UNTRIED_UNIT = 1e-4, 0.1
# No input lies more units than this from the smoothing's forecast.
FURTHEST_UNITS = 10
# Whole weeks, so that the day a year ago is the same weekday.
YEAR_OF_WEEKS = 52 * WEEK


@dataclass(frozen=True)
class Readings:
    inputs: dict[str, np.ndarray]
    """By their label."""
    asides: dict[Aside, np.ndarray]

    def with_sure_zeros(self, are_zero: np.ndarray) -> dict[Aside, np.ndarray]:
        """The asides. For these rows the smoothing says zero, no model can move it, and none learns from them."""
        factors: dict[Aside, float] = {"smoothing": 0, "unit": SMALLEST_UNIT, "maturity": 0}
        return {name: np.where(are_zero, factors.get(name, 1), 1) * values for name, values in self.asides.items()}


def window_length(series: Series) -> int:
    """Whole cycles of every season."""
    cycle = max(series.seasons, default=1)
    return cycle * max(CYCLES, math.ceil(judged_periods(series.horizon) / cycle))


def recent_periods(series: Series) -> int:
    return max(series.seasons, default=RECENT_PERIODS)


def read_past(grid: Grid, when_open: Grid, series: Series, asked: Asked) -> Readings:
    """`when_open` lacks the known closures, and is what gets smoothed."""
    own_latest = filled_forward(grid.values)
    middle, spread = _across_entities(own_latest)
    is_new = np.isnan(own_latest[asked.entities, asked.cut_offs])
    latest = np.where(np.isnan(own_latest), middle, own_latest)  # a new entity goes on from the middle of all
    last = latest[asked.entities, asked.cut_offs]
    outlook = _smoothed(when_open, series, asked, latest)
    unit = _unit(outlook, last, at_least=np.where(is_new, spread[asked.cut_offs], 0))

    silence = np.nan_to_num(grid.silence(asked.entities, asked.cut_offs))
    # An entity that has long been silent has wandered in the meantime.
    unit *= np.where(silence > series.horizon, np.sqrt(1 + silence / (JUDGED_AT * series.horizon)), 1)

    estimates = _other_estimates(grid, series, asked, outlook, last)
    differences = {label: values - outlook.forecast for label, values in estimates.items()}
    differences["last change"] = last - grid.at(asked.entities, asked.cut_offs - 1)
    surprise = outlook.from_last_value - outlook.without_slope
    differences["last surprise, fading"] = surprise / asked.steps.clip(min=1)
    inputs = {label: _in_units(values, unit) for label, values in differences.items()}
    inputs["periods ahead"] = asked.steps.clip(max=series.horizon).astype(float)

    asides: dict[Aside, np.ndarray] = {
        "last_value": last,
        "smoothing": outlook.forecast,
        "unit": unit,
        "steps": asked.steps.astype(float),
        "maturity": np.where(is_new, 0, (asked.cut_offs + 1) / _periods_to_settle(series)),
    }
    if series.seasons:
        repeated = estimates["one season ago"]
        asides["last_season"] = np.where(np.isnan(repeated), last, repeated)
    return Readings(inputs, asides)


def _unit(outlook: Outlook, last: np.ndarray, at_least: np.ndarray) -> np.ndarray:
    """The smoothing's usual miss, in which small and large entities can be learned together."""
    size = np.maximum(np.abs(outlook.forecast), np.abs(last))
    usual_miss = np.where(outlook.usual_miss > 0, outlook.usual_miss, UNTRIED_UNIT * size)
    unit = np.max([usual_miss, SMALLEST_UNIT * size, at_least], axis=0)
    return np.where(unit > 0, unit, 1)


def _other_estimates(
    grid: Grid, series: Series, asked: Asked, outlook: Outlook, last: np.ndarray
) -> dict[str, np.ndarray]:
    recent = recent_periods(series)
    estimates = {
        "last value": last,
        "recent mean": grid.recent_mean(asked.entities, asked.cut_offs, recent),
        "long-run mean": grid.recent_mean(asked.entities, asked.cut_offs, window_length(series)),
        "smoothing without its slope": outlook.without_slope,
    }
    if series.seasons:
        estimates["smoothing without its season"] = outlook.without_season
        estimates["last value in season"] = outlook.from_last_value
    for label, cycle in _cycles(series).items():
        estimates |= _from_earlier_cycles(grid, asked, label, cycle, recent)
    return estimates


def _periods_to_settle(series: Series) -> int:
    """Two cycles show a season, and a horizon and a little more show how far forecasts miss."""
    return max(2 * max(series.seasons, default=1), series.horizon + RECENT_PERIODS)


def _in_units(differences: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """What is not known makes no difference."""
    return np.nan_to_num(differences / unit).clip(-FURTHEST_UNITS, FURTHEST_UNITS)


def _across_entities(latest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each period, the middle of the entities' latest values and their mean distance from it."""
    latest = np.where(np.isnan(latest).all(axis=0), 0, latest)
    middle = np.nanmedian(latest, axis=0)
    return middle, np.nanmean(np.abs(latest - middle), axis=0)


def _smoothed(grid: Grid, series: Series, asked: Asked, latest: np.ndarray) -> Outlook:
    """An entity without a value in its window goes on from its latest."""
    length = window_length(series)
    cut_offs, place_of_row = np.unique(asked.cut_offs, return_inverse=True)
    parts = np.empty((len(Outlook._fields), len(place_of_row)))
    for batch in slices_of(len(cut_offs), max(BATCH_CELLS // (length * len(latest)), 1)):
        windows = grid.windows(cut_offs[batch], length)
        is_empty = np.isnan(windows).all(axis=-1)
        windows[is_empty, -1] = latest[:, cut_offs[batch]].T[is_empty]
        rows = np.flatnonzero((place_of_row >= batch.start) & (place_of_row < batch.stop))
        at = (place_of_row[rows] - batch.start, asked.entities[rows])
        parts[:, rows] = Smoothing(windows, series.seasons, series.horizon).outlook(at, asked.steps[rows])
    return Outlook(*parts)


def _cycles(series: Series) -> dict[str, int]:
    """The longest season; and for days or hours, a year as well, once two have passed."""
    cycles = {"season": series.seasons[-1]} if series.seasons else {}
    seconds = series.clock.seconds
    if seconds and seconds <= DAY and series.periods * seconds > 2 * YEAR_OF_WEEKS:
        cycles["year"] = round(YEAR_OF_WEEKS / seconds)
    return cycles


def _from_earlier_cycles(grid: Grid, asked: Asked, label: str, cycle: int, recent: int) -> dict[str, np.ndarray]:
    """The latest value in the same place of the cycle, as it was and with the growth since."""
    entities, periods, cut_offs = asked
    back = cycle * np.ceil(asked.steps / cycle).astype(int).clip(min=1)
    earlier = grid.at(entities, periods - back)
    growth = grid.recent_mean(entities, cut_offs, recent) - grid.recent_mean(entities, cut_offs - back, recent)
    return {f"one {label} ago": earlier, f"one {label} ago, with the growth since": earlier + growth}
