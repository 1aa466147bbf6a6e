"""Whether a column is the target times one of a few rates, as a commission is that differs by agent."""

import numpy as np
import pandas as pd

from reporter.correlation import correlation
from reporter.screen.rounding import FLOAT32_PRECISION, MATCH_SHARE, logs_of_sizes, matches, rounding_step
from reporter.screen.suspects import Suspect

# Rows whose rate rounding blurs by more than this share prove nothing.
LARGEST_BLUR = 0.01
FEWEST_ROWS, FEWEST_ROWS_PER_RATE = 30, 3
# Under one rate, the target must vary by this many times the blur.
LEAST_VARIATION = 10
# The rows of rates that are too rare to be seen again.
RARE_SHARE = 0.1
NO_RATE = -1
FEWEST_ROWS_PER_LINE = 8
# Lines that leave more than this share of a column's variation within the levels are not looked at closely.
LINE_GATE = 0.001
# Rates are round if they lie this many times nearer to numbers of so many digits than their inverses do.
ROUNDER, RATE_DIGITS = 10, 3
# Standard errors by which the rates must correlate with the column.
MARK_ERRORS = 3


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
    varies_enough = variation >= LEAST_VARIATION * np.median(blur[rows])
    rate_by_row = pd.Series(np.exp(log_rates[shared])).groupby(rate_of_row[shared]).transform("median").to_numpy()
    if not varies_enough or not _column_is_the_product(rate_by_row, log_x[shared], log_y[shared]):
        return None
    rates = np.full(len(y), NO_RATE)
    rates[rows] = rate_of_row
    return rates


def is_a_line_in_each_level(x: np.ndarray, y: np.ndarray, levels: np.ndarray) -> bool:
    """Whether x = rate × y + fee to within rounding, with a rate and a fee for each level."""
    level_of_row, distinct = pd.factorize(levels, use_na_sentinel=False)
    if len(distinct) * FEWEST_ROWS_PER_LINE > len(y):
        return False
    sizes = np.bincount(level_of_row)
    own_x, own_y = (values - (np.bincount(level_of_row, values) / sizes)[level_of_row] for values in (x, y))
    variation = np.bincount(level_of_row, own_y**2)
    rate_by_row = (np.bincount(level_of_row, own_x * own_y) / np.where(variation, variation, np.inf))[level_of_row]
    errors = own_x - rate_by_row * own_y
    if errors.var() >= LINE_GATE * own_x.var():
        return False
    # The fitted lines are themselves off by up to as much as the rounding.
    if not matches(own_x, errors, bound=rounding_step(x) + np.abs(rate_by_row) * rounding_step(y)):
        return False
    only_adds_a_fee = np.median(np.abs(rate_by_row - 1)) < LARGEST_BLUR
    has_a_rate = rate_by_row > 0
    return bool(
        only_adds_a_fee
        or (has_a_rate.any() and _column_is_the_product(rate_by_row[has_a_rate], x[has_a_rate], y[has_a_rate]))
    )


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


def _column_is_the_product(rate_by_row: np.ndarray, x: np.ndarray, y: np.ndarray) -> bool:
    """If the target is, a price list set it, and the column is honest. Where that cannot be told, it stays too.

    People choose rates such as 1.19, whose inverse is no round number. And rates leave their mark on the product.
    """
    rates = np.unique(rate_by_row)
    of_rates, of_inverses = _distance_from_round(rates), _distance_from_round(1 / rates)
    if max(of_rates, of_inverses) > ROUNDER * min(of_rates, of_inverses):
        return of_rates < of_inverses
    on_column, on_target = (abs(correlation(rate_by_row, values)) for values in (x, y))
    return on_column > max(on_target, MARK_ERRORS / len(y) ** 0.5)


def _distance_from_round(rates: np.ndarray) -> float:
    rounded = np.array([float(f"{rate:.{RATE_DIGITS}g}") for rate in rates])
    return float(np.abs(rounded / rates - 1).mean()) + FLOAT32_PRECISION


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
