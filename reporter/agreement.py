"""How often two rows that agree in one column agree in the others. Columns are codes, with −1 for a gap."""

from typing import NamedTuple

import numpy as np

from reporter.sampling import every_nth

MOST_PAIRS = 3000
# Fewer pairs can all agree by chance.
FEWEST_PAIRS = 30


class Pairs(NamedTuple):
    first: np.ndarray
    second: np.ndarray


def equal_pairs(codes: np.ndarray) -> Pairs:
    """Each row with the next that has the same code. Shuffled rows make that a fair sample of all such pairs."""
    order = np.argsort(codes, kind="stable")
    first, second = order[:-1], order[1:]
    are_equal = (codes[first] == codes[second]) & (codes[first] >= 0)
    sample = every_nth(int(are_equal.sum()), MOST_PAIRS)
    return Pairs(first[are_equal][sample], second[are_equal][sample])


def any_pairs(rows: int) -> Pairs:
    """Of shuffled rows."""
    first = np.arange(min(rows - 1, MOST_PAIRS))
    return Pairs(first, first + 1)


def agreement(codes: np.ndarray, pairs: Pairs) -> np.ndarray:
    """Per column, the share of the filled pairs that agree; NaN if they are too few."""
    first, second = codes[pairs.first], codes[pairs.second]
    filled = (first >= 0) & (second >= 0)
    counts = filled.sum(axis=0)
    return ((first == second) & filled).sum(axis=0) / np.where(counts >= FEWEST_PAIRS, counts, np.nan)
