"""Exponential smoothing of many windows at once, with nothing from after each one's cut-off.

A window has the shape (cut-offs, entities, periods). Without its seasons, it is followed by several smoothers:

    level = α × value + (1 − α) × level
    slope = β × (the level's change) + (1 − β) × slope
    forecast for h periods ahead = level + slope × ((1 − α) / α + φ + φ² + … + φʰ)

Those that forecast the window's own values best get the most weight. A positive window is smoothed by its log.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.signal import lfilter

from reporter.features.history.gaps import TINY, filled_forward, mean_without_gaps, moving_mean
from reporter.features.history.seasons import find_pattern, repeated

ALPHAS = (0.02, 0.1, 0.25, 0.55, 1.0)
# Each β with its φ: the drift of many periods, and the slope of a few. Each α is also tried without a slope.
SLOPES = ((0.02, 0.99), (0.4, 0.82))
# A slope begins as if so many periods without a change had come before.
CALM_PERIODS = 2
# Smoothers are judged by their misses at this share of the horizon, the oldest of which counts this much.
JUDGED_AT, OLDEST_WEIGHT = 1 / 3, 0.2
# They are judged on this many horizons, and at least on this many periods.
JUDGED_HORIZONS, FEWEST_JUDGED_PERIODS = 4, 40
# A smoother's weight falls with this power of its mean miss, which is half the entity's own and half that of all.
SHARPNESS, OWN_SHARE = 20, 0.5
# Misses under this share of the smoothers' mean are all as good.
NEGLIGIBLE_MISS = 1e-3
# An entity's usual miss is drawn to that of the others with the weight of this many misses.
BORROWED_MISSES = 3
# Noise is what a moving mean over the season, or over this many periods, leaves. A larger one in a log is a slip.
NOISE_PERIODS, LARGEST_NOISE = 7, 2
# Rarer zeros are closures, which say nothing of the level.
CLOSED_SHARE = 0.1
# But a closure that has lasted for this share of the horizon, and for this many periods, is taken to stay.
STOPPED_SHARE, FEWEST_STOPPED_PERIODS = 0.5, 3

Cells = tuple[np.ndarray, np.ndarray]
"""For each row, the places of its cut-off and of its entity."""


class Outlook(NamedTuple):
    """For each row, in the target's units."""

    forecast: np.ndarray
    without_season: np.ndarray
    without_slope: np.ndarray
    from_last_value: np.ndarray
    """The last value, moved to the row's season."""
    usual_miss: np.ndarray


@dataclass(frozen=True)
class _Smoother:
    alpha: float
    damping: float

    def reach(self, steps: np.ndarray | int) -> np.ndarray | float:
        """How many slopes lie between the level and the forecast."""
        lag = (1 - self.alpha) / self.alpha
        return lag + self.damping * (1 - self.damping**steps) / (1 - self.damping)


def judged_periods(horizon: int) -> int:
    return max(JUDGED_HORIZONS * horizon, FEWEST_JUDGED_PERIODS)


class Smoothing:
    def __init__(self, windows: np.ndarray, seasons: Sequence[int], horizon: int) -> None:
        windows = np.where(_have_stopped(windows, horizon)[..., None], 0, windows)
        self.is_log = _are_positive(windows)
        logs = np.log(np.where(windows > 0, windows, np.nan))
        adjusted = np.where(self.is_log[..., None], logs, windows)
        self.patterns = []
        for season in seasons:
            self.patterns.append(find_pattern(adjusted, season))
            adjusted = adjusted - repeated(self.patterns[-1], adjusted.shape[-1])

        filled = _without_gaps(adjusted)
        self.last_values = filled[..., -1]
        actual, filled = (values[..., -judged_periods(horizon) :] for values in (adjusted, filled))
        self.smearing = _smearing(actual, self.is_log, max([NOISE_PERIODS, *seasons]))
        judge = _Judge(actual, lead=math.ceil(JUDGED_AT * horizon))
        self.smoothers, levels, slopes, misses = [], [], [], []
        for smoother, level, slope in _smooth(filled, judge.seen):
            self.smoothers.append(smoother)
            levels.append(level[..., -1].copy())
            slopes.append(slope[..., -1].copy())
            misses.append(judge.mean_miss(level + slope * smoother.reach(judge.lead)))
        self.levels, self.slopes = np.array(levels), np.array(slopes)
        self.weights = _weights(np.array(misses))
        self.usual_miss = _drawn_to_the_others((self.weights * misses).sum(axis=0), judge.counts, self.is_log)

    def outlook(self, at: Cells, steps: np.ndarray) -> Outlook:
        weights, is_log = self.weights[:, *at], self.is_log[at]
        reach = np.array([smoother.reach(steps) for smoother in self.smoothers])
        level = (weights * self.levels[:, *at]).sum(axis=0)
        rise = (weights * self.slopes[:, *at] * reach).sum(axis=0)
        season = sum(pattern[*at, (steps - 1) % pattern.shape[-1]] for pattern in self.patterns)

        def as_amounts(values: np.ndarray) -> np.ndarray:
            return np.exp(values, where=is_log, out=values.copy()) * self.smearing[at]

        forecast = as_amounts(level + rise + season)
        return Outlook(
            forecast=forecast,
            without_season=as_amounts(level + rise),
            without_slope=as_amounts(level + season),
            from_last_value=as_amounts(self.last_values[at] + season),
            usual_miss=self.usual_miss[at] * np.where(is_log, forecast, 1),
        )


class _Judge:
    """Holds forecasts from each period against the value that came `lead` periods later."""

    def __init__(self, actual: np.ndarray, lead: int) -> None:
        self.lead = lead
        self.seen = np.cumsum(~np.isnan(actual), axis=-1)
        counts = (self.seen[..., :-lead] > 0) & ~np.isnan(actual[..., lead:])
        weights = counts * np.linspace(OLDEST_WEIGHT, 1, counts.shape[-1])
        self.counts = counts.sum(axis=-1)
        self.weights = weights / weights.sum(axis=-1, keepdims=True).clip(min=TINY)
        self.later = np.nan_to_num(actual[..., lead:])

    def mean_miss(self, forecasts: np.ndarray) -> np.ndarray:
        return np.vecdot(np.abs(self.later - forecasts[..., : -self.lead]), self.weights)


def _have_stopped(windows: np.ndarray, horizon: int) -> np.ndarray:
    """Whether a window ends in a long run of zeros, though they were rare before."""
    run = max(math.ceil(STOPPED_SHARE * horizon), FEWEST_STOPPED_PERIODS)
    is_filled = ~np.isnan(windows)
    in_last_run = np.logical_and.accumulate(~(np.abs(windows) > 0)[..., ::-1], axis=-1)[..., ::-1]
    return ((in_last_run & is_filled).sum(axis=-1) >= run) & _are_positive(np.where(in_last_run, np.nan, windows))


def _are_positive(windows: np.ndarray) -> np.ndarray:
    positive, zeros = (windows > 0).sum(axis=-1), (windows == 0).sum(axis=-1)
    return (zeros < CLOSED_SHARE * positive) & ~(windows < 0).any(axis=-1)


def _smearing(adjusted: np.ndarray, is_log: np.ndarray, length: int) -> np.ndarray:
    """The mean of exp(noise), by which the mean of the values exceeds what their logs give (Duan, 1983)."""
    noise = (adjusted - moving_mean(adjusted, length)).clip(-LARGEST_NOISE, LARGEST_NOISE)
    centred = noise - mean_without_gaps(noise, axis=-1)[..., None]
    return np.where(is_log, 1 + mean_without_gaps(np.expm1(centred), axis=-1), 1)


def _without_gaps(windows: np.ndarray) -> np.ndarray:
    """A gap repeats the value before it, or else the first."""
    return filled_forward(filled_forward(windows)[..., ::-1])[..., ::-1]


def _smooth(values: np.ndarray, seen: np.ndarray) -> Iterator[tuple[_Smoother, np.ndarray, np.ndarray]]:
    """Each smoother's level and slope after each period."""
    changes_seen = (seen - 1).clip(min=0) + CALM_PERIODS
    weight_so_far = {beta: 1 - (1 - beta) ** changes_seen for beta, _ in SLOPES}
    for alpha in ALPHAS:
        level, _ = lfilter([alpha], [1, alpha - 1], values, zi=(1 - alpha) * values[..., :1])
        yield _Smoother(alpha, damping=0), level, np.zeros((*level.shape[:-1], 1))
        change = np.diff(level, prepend=level[..., :1])
        for beta, damping in SLOPES:
            yield _Smoother(alpha, damping), level, lfilter([beta], [1, beta - 1], change) / weight_so_far[beta]


def _weights(misses: np.ndarray) -> np.ndarray:
    """(smoothers, cut-offs, entities)."""
    logs = np.log(misses + NEGLIGIBLE_MISS * misses.mean(axis=0) + TINY)
    logs -= logs.mean(axis=0)
    judged = np.where(misses.any(axis=0), logs, np.nan)
    pooled = OWN_SHARE * logs + (1 - OWN_SHARE) * mean_without_gaps(judged, axis=-1)[..., None]
    weights = np.exp(-SHARPNESS * (pooled - pooled.min(axis=0)))
    return weights / weights.sum(axis=0)


def _drawn_to_the_others(misses: np.ndarray, counts: np.ndarray, is_log: np.ndarray) -> np.ndarray:
    """A late starter has few misses of its own. Those in logs and those in amounts are kept apart."""
    in_logs, in_amounts = (mean_without_gaps(misses, axis=-1, weights=counts * kind) for kind in (is_log, ~is_log))
    of_the_others = np.where(is_log, in_logs[..., None], in_amounts[..., None])
    return (counts * misses + BORROWED_MISSES * of_the_others) / (counts + BORROWED_MISSES)
