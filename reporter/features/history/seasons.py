"""The seasonal pattern of many windows at once. A window has the shape (cut-offs, entities, periods), with gaps."""

import numpy as np

from reporter.features.history.gaps import TINY, mean_without_gaps, moving_mean

# The trend and the pattern are found in turn, so many times.
ROUNDS = 2
# Each cycle counts this share of the one after it.
CYCLE_MEMORY = 0.72


def find_pattern(windows: np.ndarray, season: int) -> np.ndarray:
    """(cut-offs, entities, season), beginning with the period after the cut-off. The window holds whole cycles.

    Entities lend each other what they share, so a short or noisy one still gets a pattern.
    """
    pattern = np.zeros((*windows.shape[:-1], season))
    for _ in range(ROUNDS):
        trend = moving_mean(windows - repeated(pattern, windows.shape[-1]), season)
        pattern, noise = _mean_cycle(windows - trend, season)
    shared = _shared_pattern(pattern, noise)
    return shared + _shrunk(pattern - shared, noise)


def repeated(pattern: np.ndarray, periods: int) -> np.ndarray:
    return np.tile(pattern, periods // pattern.shape[-1])


def _mean_cycle(swings: np.ndarray, season: int) -> tuple[np.ndarray, np.ndarray]:
    """The weighted mean of the cycles, and the variance that noise gives it: infinite without a repeat to tell."""
    cycles = swings.reshape(*swings.shape[:-1], -1, season)
    weights = CYCLE_MEMORY ** np.arange(cycles.shape[-2])[::-1, None]
    is_filled = ~np.isnan(cycles)
    mean = mean_without_gaps(cycles, axis=-2, weights=weights)

    counts = is_filled.sum(axis=-2)
    repeats = (counts - 1).clip(min=0).sum(axis=-1, keepdims=True)
    squares = np.nansum((cycles - mean[..., None, :]) ** 2, axis=(-2, -1))[..., None]
    # A weighted mean has Σw² / (Σw)² of one value's variance.
    filled_weights = np.where(is_filled, weights, 0)
    shares = (filled_weights**2).sum(axis=-2) / (filled_weights.sum(axis=-2) ** 2 + TINY)
    noise = squares / repeats.clip(min=1) * mean_without_gaps(shares, axis=-1, weights=counts > 0)[..., None]
    centre = mean_without_gaps(np.where(counts, mean, np.nan), axis=-1)[..., None]
    return np.where(counts, mean - centre, 0), np.where(repeats >= season / 2, noise, np.inf)


def _shrunk(pattern: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """By the share of its variance that noise alone would give it, as James and Stein propose."""
    variance = np.mean(pattern**2, axis=-1, keepdims=True)
    return pattern * (1 - np.minimum(noise, variance) / (variance + TINY))


def _shared_pattern(pattern: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """For each entity, the multiple of the other entities' joint pattern that comes closest to its own."""
    size = np.sqrt(np.mean(pattern**2, axis=-1, keepdims=True))
    shapes = pattern / (size + TINY)
    others = shapes.sum(axis=1, keepdims=True) - shapes
    overlap = np.sum(pattern * others, axis=-1, keepdims=True).clip(min=0)
    shared = others * overlap / (np.sum(others**2, axis=-1, keepdims=True) + TINY)
    left_over = np.mean((pattern - shared) ** 2, axis=-1, keepdims=True)
    return _shrunk(shared, np.minimum(noise, left_over) / pattern.shape[-1])
