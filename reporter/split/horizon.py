"""How far ahead a series is forecast. An input that is made of recent targets is known only so far ahead."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

from reporter.correlation import correlation, correlations
from reporter.errors import InputError, quoted
from reporter.sampling import every_nth
from reporter.split.counters import EARLY_SHARE
from reporter.split.series import HORIZONS_IN_THE_HISTORY, Series
from reporter.study.resolve import Resolved

# An earlier target, or a mean of so many of them.
MEAN_LENGTHS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 13, 14, 24, 26, 28, 30, 52, 168)
# So many inputs are looked at, those closest to the target, in about so many rows and at least so many periods.
MOST_INPUTS, PROBED_ROWS, FEWEST_PROBED_PERIODS = 20, 1500, 12
# Its changes must follow theirs this closely, in this many rows. Any two points of an entity would lie on a line.
CLOSENESS, FEWEST_ROWS, FEWEST_PER_ENTITY = 0.99, 15, 3
# A weekend fits a weekly target at every seventh lag, so one lag must leave this many times less than any other.
CLEAR_LEAD = 4


class _Lag(NamedTuple):
    periods: int
    column: str


def settle_horizon(series: Series, resolved: Resolved) -> Series:
    stated = resolved.stated.split.horizon
    # Something must come before the two folds and the test.
    longest = (series.periods - 1) // (HORIZONS_IN_THE_HISTORY - 1)
    if stated and stated > longest:
        raise InputError(
            f"A horizon of {stated:,} cannot be tested on {series.periods:,} periods. "
            f"Set `horizon` under [split] to {longest:,} or less, or add earlier rows."
        )
    series = replace(series, horizon=stated or series.horizon)
    lag = _shortest_lag(series, resolved)
    if lag and stated:
        raise InputError(
            f"{quoted([lag.column])} is made of earlier targets, and is not known {stated:,} periods ahead. "
            f"Set `horizon = {lag.periods}` under [split], or `available = false` for that column."
        )
    return replace(series, horizon=lag.periods, lagged_input=lag.column) if lag else series


def _shortest_lag(series: Series, resolved: Resolved) -> _Lag | None:
    """Under the horizon. From one period to the next, a mean of n targets from k ago moves with y[−k] − y[−k − n]."""
    target, inputs = resolved.study.target.name, _closest_inputs(resolved)
    if not inputs or series.horizon == 1:
        return None
    grids = _early_grids(series, resolved.frame, [target, *inputs])
    periods, entities = grids[target].shape
    probed = np.arange(1, periods)[-max(PROBED_ROWS // max(entities, 1), FEWEST_PROBED_PERIODS) :]

    def earlier(name: str, back: int) -> np.ndarray:
        return np.where((probed >= back)[:, None], grids[name][(probed - back).clip(min=0)], np.nan)

    # A lag of zero is there to claim the inputs that move with the target itself.
    forms = list(product(range(series.horizon), MEAN_LENGTHS))
    moves = np.array([earlier(target, lag) - earlier(target, lag + length) for lag, length in forms])
    changes = np.array([earlier(name, 0) - earlier(name, 1) for name in inputs])
    lags = []
    for name, change, likeness in zip(inputs, changes, _likeness(changes, moves), strict=True):
        best = likeness.argmax()
        lag, _ = forms[best]
        # Once more, with both standardised on the same rows.
        pair = np.where(np.isnan(change + moves[best]), np.nan, [change, moves[best]])
        closeness = _likeness(pair[:1], pair[1:]).item()
        at_other_lags = max(value for (other, _), value in zip(forms, likeness, strict=True) if other != lag)
        if lag and closeness >= CLOSENESS and CLEAR_LEAD * (1 - closeness) < 1 - at_other_lags:
            lags.append(_Lag(lag, name))
    return min(lags, default=None)


def _likeness(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The correlation of each grid of the first with each of the second, or zero where they share few cells."""
    first, second = _standardised(first), _standardised(second)
    shared_cells = np.isfinite(first).T.astype(float) @ np.isfinite(second)
    return np.where(shared_cells >= FEWEST_ROWS, correlations(first, second), 0)


def _early_grids(series: Series, frame: pd.DataFrame, columns: list[str]) -> dict[str, np.ndarray]:
    """Each column by period and entity, for an even sample of the entities by the size of the first column."""
    cells = [series.period_of_row(frame), series.entity_of_row(frame)]
    grids = frame[columns].groupby(cells).mean().unstack().reindex(range(int(EARLY_SHARE * series.periods) + 1))
    by_size = grids[columns[0]].mean().dropna().sort_values().index
    sample = by_size[every_nth(len(by_size), PROBED_ROWS // FEWEST_PROBED_PERIODS)]
    return {name: grids[name][sample].to_numpy() for name in columns}


def _standardised(grids: np.ndarray) -> np.ndarray:
    """Each grid as one column. By entity, since large ones have large changes in everything."""
    counts = np.isfinite(grids).sum(axis=1, keepdims=True).clip(min=1)
    centred = grids - np.nansum(grids, axis=1, keepdims=True) / counts
    deviations = np.sqrt(np.nansum(centred**2, axis=1, keepdims=True) / counts)
    can_be_judged = (deviations > 0) & (counts >= FEWEST_PER_ENTITY)
    standardised = centred / np.where(can_be_judged, deviations, np.nan)
    return standardised.reshape(len(grids), -1).T


def _closest_inputs(resolved: Resolved) -> list[str]:
    frame, y = resolved.frame, resolved.target_values.to_numpy()
    names = [name for name in resolved.study.with_role("numeric", "benchmark") if frame[name].dtype.kind == "f"]
    if len(names) > MOST_INPUTS:
        names.sort(key=lambda name: -abs(correlation(frame[name].to_numpy(), y)))
    return names[:MOST_INPUTS]
