"""Whether a column's levels were cut from some values.

Bands abut: the values run on across each border as densely as they do inside the bands. The levels of a true
category overlap, or thin out towards each other.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

FEWEST_ROWS_PER_BAND = 4
# Of the rows outside the largest band, this share may be mistyped. A first, rough look allows for the second share.
MISPLACED_SHARE, ROUGHLY_MISPLACED_SHARE = 0.02, 0.5
FEWEST_ROWS_OUTSIDE_LARGEST = 10
# A border is judged by the nearest sixth of its smaller band, on each side. All borders together need this many rows.
NEAREST_SHARE, FEWEST_NEAR_ROWS = 1 / 6, 10
# Bands reach a density of 1 at their borders, and bell curves that just touch about 0.4.
LEAST_DENSITY = 0.65
# With too few rows it is judged by the nearest third, where bell curves are denser too.
WIDER_SHARE, LEAST_WIDER_DENSITY = 1 / 3, 0.8
# The density on one side of a border is at most this many times that on the other.
LARGEST_JUMP = 4
# The step across a border is at most this many times the widest among the rows near it.
WIDEST_GAP = 3
# With fewer distinct values, such as a rating's, bands abut if they skip no step.
FEWEST_FOR_DENSITY = 30
STEP_TOLERANCE = 1.01


class _Border(NamedTuple):
    rows: int
    """On each side, by which it was judged."""
    density: float
    """Relative to the middle half of the thinner band."""
    jump: float


def are_bands(levels: np.ndarray, values: np.ndarray, slack: float = 0) -> bool:
    """`slack` is the share by which rounding may have moved a value across a border."""
    bands = _separate_bands(levels, values, slack)
    if not bands:
        return False
    # A level that goes with zero alone is as likely to be its cause: nothing is sold on a day that the shop is closed.
    neighbours = [(lower, upper) for lower, upper in pairwise(bands) if lower.any() and upper.any()]
    distinct = np.unique(values)
    step = float(np.diff(distinct).min())
    if len(distinct) < FEWEST_FOR_DENSITY:
        return bool(neighbours) and all(upper[0] - lower[-1] <= STEP_TOLERANCE * step for lower, upper in neighbours)
    for share, least_density in ((NEAREST_SHARE, LEAST_DENSITY), (WIDER_SHARE, LEAST_WIDER_DENSITY)):
        borders = [border for lower, upper in neighbours if (border := _judge_border(lower, upper, step, share))]
        if sum(border.rows for border in borders) >= FEWEST_NEAR_ROWS:
            density = np.median([border.density for border in borders])
            jump = np.median([border.jump for border in borders])
            return bool(density >= least_density and jump <= LARGEST_JUMP)
    return False


def goes_with_zero(marked: np.ndarray, values: np.ndarray) -> bool:
    """Whether the marked rows, or all the others, are exactly those with the value zero."""
    agrees = marked == (values == 0)
    are_enough = min(marked.sum(), (~marked).sum()) >= FEWEST_ROWS_OUTSIDE_LARGEST
    return bool(are_enough and (agrees.all() or not agrees.any()))


def _separate_bands(levels: np.ndarray, values: np.ndarray, slack: float = 0) -> list[np.ndarray]:
    """Each level's sorted values without its strays, the lowest level first. Nothing if the levels overlap."""
    level_of_row, distinct = pd.factorize(levels)
    counts = np.bincount(level_of_row)
    outside_largest = len(values) - counts.max()
    if len(distinct) * FEWEST_ROWS_PER_BAND > len(values) or outside_largest < FEWEST_ROWS_OUTSIDE_LARGEST:
        return []
    mean_of_row = (np.bincount(level_of_row, values) / counts)[level_of_row]
    in_order = mean_of_row[np.argsort(values)]
    if np.count_nonzero(in_order != np.sort(in_order)) > ROUGHLY_MISPLACED_SHARE * outside_largest:
        return []

    bands = sorted((np.sort(values[level_of_row == level]) for level in range(len(distinct))), key=np.median)
    cuts = [-np.inf, *(_best_cut(lower, upper) for lower, upper in pairwise(bands)), np.inf]
    kept, misplaced = [], 0
    for band, (low, high) in zip(bands, pairwise(cuts), strict=True):
        room = slack * np.abs(band)
        misplaced += int(np.count_nonzero((band + room <= low) | (band - room > high)))
        kept.append(band[(band > low) & (band <= high)])
    kept = [band for band in kept if len(band)]
    return kept if len(kept) > 1 and misplaced <= MISPLACED_SHARE * outside_largest else []


def _best_cut(lower: np.ndarray, upper: np.ndarray) -> float:
    """The value of `lower` that leaves the fewest rows on the wrong side."""
    above_in_lower = len(lower) - np.searchsorted(lower, lower, side="right")
    not_above_in_upper = np.searchsorted(upper, lower, side="right")
    return float(lower[np.argmin(above_in_lower + not_above_in_upper)])


def _judge_border(lower: np.ndarray, upper: np.ndarray, step: float, share: float) -> _Border | None:
    rows = int(share * min(len(lower), len(upper)))
    if not rows:
        return None
    if _leave_a_gap(lower[-rows - 1 :], upper[: rows + 1], step):
        return _Border(rows=rows, density=0, jump=1)
    border = (lower[-1] + upper[0]) / 2
    start, end = lower[-rows], upper[rows - 1]
    rows_below, rows_above = np.count_nonzero(lower >= start), np.count_nonzero(upper <= end)
    below = rows_below / (border - start + step / 2)
    above = rows_above / (end - border + step / 2)
    across = (rows_below + rows_above) / (end - start + step)
    inside = min(_middle_density(lower, step), _middle_density(upper, step))
    return _Border(rows=rows, density=across / inside, jump=max(below / above, above / below))


def _leave_a_gap(below: np.ndarray, above: np.ndarray, step: float) -> bool:
    widest_nearby = max(np.diff(below).max(), np.diff(above).max(), step)
    return bool(above[0] - below[-1] > WIDEST_GAP * widest_nearby)


def _middle_density(band: np.ndarray, step: float) -> float:
    start, end = np.quantile(band, [0.25, 0.75], method="nearest")
    return np.count_nonzero((band >= start) & (band <= end)) / (end - start + step)
