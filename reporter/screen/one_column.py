"""The forms of leak that need only one column."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from reporter.correlation import correlation, correlations_with
from reporter.screen.bands import are_bands, goes_with_zero
from reporter.screen.explained import explained_by_levels
from reporter.screen.formulas import are_priced_counts, exact_sum, fit_line
from reporter.screen.leak import Factor, Leak, leak_of_one
from reporter.screen.rates import column_that_sets, find_rates, is_a_line_in_each_level
from reporter.screen.rounding import (
    CLOSENESS,
    MATCH_SHARE,
    SIGNIFICANT_DIGITS,
    complete_rows,
    logs_of_sizes,
    unusual_rows,
)
from reporter.screen.suspects import Lineup

# Rounding a smooth column to a few grades leaves a rank correlation of about this.
MONOTONE_GATE = 0.8
# So many amounts, those closest to the target, are tried for a few rates, and for a line in each level.
MOST_MULTIPLES, MOST_LINES = 60, 8
# Bands must hold this share of the rows.
OTHER_LEVELS = 0.5
# Levels that explain this share of the target's variation are a price list.
PRICE_LIST = 0.5
# A copy proves itself in a smaller share of the rows than a formula does, if it has this many different values there.
COPIED_SHARE, FEWEST_COPIED_VALUES = 0.02, 10
# Last year's value holds this share of other rows' targets, of a target whose values hardly ever repeat.
LAG_OVERLAP, LAG_DISTINCT = 0.5, 0.95
# With fewer rows for each value of the target, any labels could match them by chance.
FEWEST_ROWS_PER_LABEL = 3
# A handful of values can line up by chance, so an order needs this many steps, or this many rows without exception.
FEWEST_STEPS, FEWEST_EXACT_ROWS = 20, 30


def functions_of_the_target(lineup: Lineup, skipped: set[str]) -> Iterator[Leak]:
    """Copies, multiples and monotone functions."""
    for place in np.flatnonzero(lineup.closeness >= MONOTONE_GATE):
        name, x = lineup.columns[place], lineup.amounts[:, place]
        rows = complete_rows(x[:, None], lineup.y)
        if name not in skipped and rows is not None:
            yield from _function(name, x[rows], lineup.y[rows], may_be_monotone=not lineup.only_trends)


def copies_in_some_rows(lineup: Lineup, skipped: set[str]) -> Iterator[Leak]:
    """Copies and multiples wherever the column is not missing, zero, or its commonest value: a placeholder."""
    meant = lineup.amounts.copy()
    for x in meant.T:
        x[(x == 0) | _has_commonest_value(x)] = np.nan
    for place in np.flatnonzero(np.abs(correlations_with(meant, lineup.y)) >= MONOTONE_GATE):
        name, x = lineup.columns[place], meant[:, place]
        rows = complete_rows(x[:, None], lineup.y, COPIED_SHARE)
        if name in skipped or rows is None or len(np.unique(x[rows])) < FEWEST_COPIED_VALUES:
            continue
        for leak in _function(name, x[rows], lineup.y[rows], may_be_monotone=False):
            yield Leak(leak.form, leak.columns, leak.culprits, leak.formula, in_some_rows=True)


def relabellings(lineup: Lineup, skipped: set[str]) -> Iterator[Leak]:
    """Columns whose levels pair off one to one with the target's values."""
    value_of_row, values = pd.factorize(lineup.y)
    if len(lineup.y) < FEWEST_ROWS_PER_LABEL * len(values):
        return
    for suspect in lineup.labels:
        levels = len(pd.unique(suspect.values))
        pairs = len(pd.unique(suspect.values * len(values) + value_of_row))
        if suspect.column not in skipped and pairs == len(values) == levels:
            yield leak_of_one("label", suspect.column)


def multiples_by_level(lineup: Lineup, skipped: set[str]) -> Iterator[Leak]:
    logs, log_y = logs_of_sizes(lineup.amounts), logs_of_sizes(lineup.y)
    for place in _closest(lineup, skipped, MOST_MULTIPLES):
        name = lineup.columns[place]
        rows = complete_rows(logs[:, [place]], log_y)
        if rows is None:
            continue
        rates = find_rates(lineup.amounts[rows, place], lineup.y[rows])
        if rates is not None:
            others = [suspect.take(rows) for suspect in lineup.suspects if suspect.column != name]
            setter = column_that_sets(rates, others)
            yield Leak("rates", columns=(name, setter) if setter else (name,), culprits=(name,))


def lines_by_level(lineup: Lineup, skipped: set[str]) -> Iterator[Leak]:
    """A multiple of the target plus a fee, where either differs by level."""
    for place in _closest(lineup, skipped, MOST_LINES):
        name, x = lineup.columns[place], lineup.amounts[:, place]
        rows = complete_rows(x[:, None], lineup.y)
        if rows is None:
            continue
        for setter in lineup.labels:
            if is_a_line_in_each_level(x[rows], lineup.y[rows], setter.values[rows]):
                yield Leak("lines", columns=(name, setter.column), culprits=(name,))


def bands_of_the_target(lineup: Lineup, skipped: set[str]) -> Iterator[Leak]:
    if lineup.only_trends:
        return
    for suspect in lineup.suspects:
        filled = ~lineup.gaps[suspect.column] & np.isfinite(suspect.values)
        if suspect.column not in skipped and filled.any() and are_bands(suspect.values[filled], lineup.y[filled]):
            yield leak_of_one("bands", suspect.column)
    # One level, such as "pending", may take rows from every band.
    for suspect in lineup.labels:
        widest = pd.Series(lineup.y).groupby(suspect.values).std().fillna(0).idxmax()
        others = suspect.values != widest
        if (
            suspect.column not in skipped
            and others.mean() > OTHER_LEVELS
            and are_bands(suspect.values[others], lineup.y[others])
        ):
            yield leak_of_one("bands", suspect.column)


def telling_gaps_and_zeros(lineup: Lineup, skipped: set[str]) -> Iterator[Leak]:
    if lineup.only_trends:
        return
    for name, gaps in lineup.gaps.items():
        # A claim's details are filled in once there is a claim.
        if name not in skipped and (goes_with_zero(gaps, lineup.y) or _marks_a_limit(gaps, name, lineup)):
            yield leak_of_one("gap", name)
    for suspect in (suspect for suspect in lineup.suspects if suspect.column not in skipped):
        is_usual = _has_commonest_value(suspect.values)
        if _marks_a_limit(is_usual, suspect.column, lineup):
            are_zeros = suspect.column in lineup.numbers and not suspect.values[is_usual].any()
            yield leak_of_one("zero" if are_zeros else "placeholder", suspect.column)


def _marks_a_limit(marked: np.ndarray, column: str, lineup: Lineup) -> bool:
    """Where the column's other levels set the target too, the marked rows are only one end of a price list."""
    if not are_bands(marked, lineup.y):
        return False
    other_levels = [suspect.values[~marked] for suspect in lineup.suspects if suspect.column == column]
    return all(explained_by_levels(levels, lineup.y[~marked]) < PRICE_LIST for levels in other_levels)


def _closest(lineup: Lineup, skipped: set[str], most: int) -> list[int]:
    closest_first = np.argsort(-lineup.closeness, kind="stable").tolist()
    return [place for place in closest_first if lineup.columns[place] not in skipped][:most]


def _has_commonest_value(x: np.ndarray) -> np.ndarray:
    values, counts = np.unique(x, return_counts=True)
    return x == values[np.where(np.isnan(values), 0, counts).argmax()]


def _function(name: str, x: np.ndarray, y: np.ndarray, may_be_monotone: bool) -> Iterator[Leak]:
    if _is_copy(x, y):
        yield leak_of_one("copy", name)
    elif _is_earlier_value(x, y):
        return
    elif formula := exact_sum(x[:, None], y, [Factor(name)]):
        yield Leak("multiple", columns=(name,), culprits=(name,), formula=formula)
    elif may_be_monotone and _is_monotone(x, y) and not are_priced_counts(x[:, None], fit_line(x[:, None], y)):
        yield leak_of_one("monotone", name)


def _is_copy(x: np.ndarray, y: np.ndarray) -> bool:
    equal = np.isclose(x, y, rtol=10.0**-SIGNIFICANT_DIGITS, atol=0)[unusual_rows(y)]
    return bool(len(equal) and equal.mean() >= MATCH_SHARE)


def _is_earlier_value(x: np.ndarray, y: np.ndarray) -> bool:
    """Last year's value sorts a target that always grows. Such a target never repeats, unlike a count."""
    holds_other_rows_targets = np.mean(np.isin(x, y) & (x != y)) > LAG_OVERLAP
    never_repeats = len(np.unique(y)) > LAG_DISTINCT * len(y)
    return bool(holds_other_rows_targets and never_repeats and correlation(x, y) > 0)


def _is_monotone(x: np.ndarray, y: np.ndarray) -> bool:
    """Whether sorting by `x` sorts `y`, and `x` is fine enough to give `y` back. Rounding never swaps an order."""
    if not np.ptp(x) or not np.ptp(y):
        return False
    ranks = rankdata(y)
    rising_x = x * np.sign(correlation(rankdata(x), ranks))
    order = np.lexsort((y, rising_x))
    x_moves = np.diff(rising_x[order]) > 0

    # Does y ever fall where x rises?
    y_moves = np.sign(np.diff(y[order])[x_moves])
    steps = np.abs(y_moves).sum()
    swapped_share = (y_moves < 0).sum() / max(steps, 1)

    # How much does y still vary among the rows of one x?
    tie_of_row = np.concatenate([[0], np.cumsum(x_moves)])
    mean_rank_of_tie = np.bincount(tie_of_row, ranks[order]) / np.bincount(tie_of_row)
    within_ties = ranks[order] - mean_rank_of_tie[tie_of_row]
    is_fine_enough = within_ties.var() <= (1 - CLOSENESS) * ranks.var()

    is_no_chance = steps >= FEWEST_STEPS or (len(y) >= FEWEST_EXACT_ROWS and not within_ties.any())
    return bool(is_no_chance and is_fine_enough and swapped_share <= 1 - MATCH_SHARE)
