"""Whether a column is the target times one of a few rates, as a commission is that differs by agent."""

import numpy as np
import pandas as pd

from reporter.correlation import correlation
from reporter.screen.rounding import FLOAT32_PRECISION, MATCH_SHARE, logs_of_sizes, rounding_step
from reporter.screen.suspects import Suspect

# Rows whose rate rounding blurs by more than this share prove nothing.
LARGEST_BLUR = 0.01
FEWEST_ROWS, FEWEST_ROWS_PER_RATE = 30, 3
# Under one rate, the target must vary by this many times the blur.
LEAST_VARIATION = 10
# The rows of rates that are too rare to be seen again.
RARE_SHARE = 0.1
NO_RATE = -1


def find_rates(x: np.ndarray, y: np.ndarray) -> np.ndarray | None:
    """For each row the number of its rate x / y, or NO_RATE where that cannot be told. Neither holds a zero."""
    blur = rounding_step(x) / 2 / np.abs(x) + rounding_step(y) / 2 / np.abs(y) + 2 * FLOAT32_PRECISION
    is_first_of_its_kind = ~pd.Series(x + 1j * y).duplicated().to_numpy()
    rows = np.flatnonzero((blur <= LARGEST_BLUR) & is_first_of_its_kind)
    if len(rows) < max(FEWEST_ROWS, is_first_of_its_kind.sum() / 2):
        return None
    log_x, log_y = logs_of_sizes(x[rows]), logs_of_sizes(y[rows])
    log_rates = log_x - log_y
    rate_of_row = _shared_rates(log_rates, blur[rows])
    shared = rate_of_row != NO_RATE
    if shared.mean() < 1 - RARE_SHARE:
        return None
    # One rate nearly everywhere, with exceptions, is last year's value or a list price.
    if np.bincount(rate_of_row[shared]).max() > (1 - 2 * RARE_SHARE) * shared.sum() and shared.mean() < MATCH_SHARE:
        return None
    variation = pd.Series(log_y[shared]).groupby(rate_of_row[shared]).std().median()
    # A rate leaves its mark on the product. If that is the target, a price list set it, and the column is honest.
    column_is_the_product = abs(correlation(log_rates, log_x)) > abs(correlation(log_rates, log_y))
    if variation < LEAST_VARIATION * np.median(blur[rows]) or not column_is_the_product:
        return None
    rates = np.full(len(y), NO_RATE)
    rates[rows] = rate_of_row
    return rates


def column_that_sets(rates: np.ndarray, suspects: list[Suspect]) -> str | None:
    """The one with the fewest levels among those in which each level has a single rate."""
    known = rates != NO_RATE
    levels_by_column = {}
    for suspect in suspects:
        pairs = pd.DataFrame({"level": suspect.values[known], "rate": rates[known]}).value_counts()
        at_usual_rate = pairs.groupby(level="level").max()
        repeats = len(at_usual_rate) * FEWEST_ROWS_PER_RATE <= known.sum()
        if repeats and at_usual_rate.sum() >= MATCH_SHARE * known.sum():
            levels_by_column[suspect.column] = len(at_usual_rate)
    return min(levels_by_column, key=lambda column: levels_by_column[column], default=None)


def _shared_rates(log_rates: np.ndarray, blur: np.ndarray) -> np.ndarray:
    """Neighbouring rows whose rates could be equal form a run. It is one rate if a single value fits all its rows."""
    order = np.argsort(log_rates)
    lowest, highest = (log_rates - blur)[order], (log_rates + blur)[order]
    starts_a_run = np.append(True, lowest[1:] > highest[:-1])
    starts = np.flatnonzero(starts_a_run)
    run_of_row = np.cumsum(starts_a_run) - 1
    fits_one_value = np.maximum.reduceat(lowest, starts) <= np.minimum.reduceat(highest, starts)
    is_a_rate = fits_one_value & (np.bincount(run_of_row) >= FEWEST_ROWS_PER_RATE)
    rate_of_row = np.empty(len(order), dtype=int)
    rate_of_row[order] = np.where(is_a_rate[run_of_row], run_of_row, NO_RATE)
    return rate_of_row
