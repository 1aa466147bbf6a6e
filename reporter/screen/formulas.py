"""Whether a few columns reproduce the target to within rounding."""

from itertools import product

import numpy as np
from scipy.stats import rankdata

from reporter.correlation import correlation

# A leak may be absent from some rows,
FEWEST_ROWS, COMPLETE_SHARE = 10, 0.2
# or mistyped in a few.
MATCH_SHARE = 0.97
# Coarse rounding excuses large errors, so the fit must also be this close in R².
CLOSENESS = 0.99
# Rounding errors add up to their bound only by rare chance, whereas a count that moved by one meets it exactly.
BOUND_SHARE = 0.999
# A product's bound is exact only for small errors, so it gets a little room.
PRODUCT_ROOM = 1.02
# Fitted constants are themselves off, by up to this many times 1/√rows of the bound.
FITTING_ROOM = 4
FLOAT32_PRECISION, FLOAT64_PRECISION = 2e-7, 1e-9
SIGNIFICANT_DIGITS = 12
WHOLE_NUMBER_TOLERANCE = 1e-3
# Each round of fitting a sum forgets the worst rows, which may be mistyped.
FITTING_ROUNDS = 3
# Weights within this share of each other are one weight.
EQUAL_WEIGHTS = 0.02
# A column is idle in a sum if it moves the target by less than these shares of its rounding step and its spread.
IDLE_OF_STEP, IDLE_OF_SPREAD = 1 / 4, 1e-6
# Whole numbers so small that rounding would move them by this share are counts of units, and exact.
COUNT_ROUNDING = 0.02
# A handful of values can line up by chance, so an order needs this many steps, or this many rows without exception.
FEWEST_STEPS, FEWEST_EXACT_ROWS = 20, 30


def rounding_step(values: np.ndarray) -> float:
    """The coarsest power of ten that all values are multiples of: the unit they may have been rounded to."""
    values = values[np.isfinite(values) & (values != 0)]
    if not len(values):
        return 0.0
    top = int(np.floor(np.log10(np.abs(values).max())))
    for exponent in range(top, top - SIGNIFICANT_DIGITS, -1):
        in_steps = values / 10.0**exponent
        whole_share = np.mean(np.abs(in_steps - np.rint(in_steps)) < WHOLE_NUMBER_TOLERANCE)
        if whole_share >= MATCH_SHARE and np.median(np.abs(in_steps)) >= 1:
            return 10.0**exponent
    return 0.0


def complete_rows(X: np.ndarray, y: np.ndarray) -> np.ndarray | None:
    """A mask of the rows without gaps, if they are enough to judge by."""
    complete = np.isfinite(X).all(axis=1) & np.isfinite(y)
    enough = complete.sum() >= max(FEWEST_ROWS, COMPLETE_SHARE * len(y))
    return complete if enough else None


def is_copy(x: np.ndarray, y: np.ndarray) -> bool:
    equal = np.isclose(x, y, rtol=10.0**-SIGNIFICANT_DIGITS, atol=0)
    return bool(np.mean(equal[_unusual(y)]) >= MATCH_SHARE)


def is_sum(X: np.ndarray, y: np.ndarray) -> bool:
    """Whether y = c + Σ wᵢ xᵢ, with every column needed.

    Rounding allows an error of (step(y) + Σ |wᵢ| step(xᵢ)) / 2.
    """
    spread = X.std(axis=0)
    if not spread.all():
        return False
    effects, errors = _fit_sum((X - X.mean(axis=0)) / spread, y)
    target_step = rounding_step(y)
    if not (np.abs(effects) > max(IDLE_OF_STEP * target_step, IDLE_OF_SPREAD * y.std())).all():
        return False

    weights = np.abs(effects / spread)
    steps = _rounding_steps(X)
    # Parts in one unit may each have been rounded. With other weights, whole numbers are exact counts.
    are_parts = np.ptp(weights) <= EQUAL_WEIGHTS * weights.max()
    rounded_steps = np.where(are_parts | (steps < 1), steps, 0)
    bound = (target_step + weights @ rounded_steps) / 2
    room = BOUND_SHARE if X.shape[1] == 1 else 1 + FITTING_ROOM / np.sqrt(len(y))
    return _matches(y, errors, bound * room)


def is_product(X: np.ndarray, y: np.ndarray) -> bool:
    """Whether y = c × Π xᵢ^±1.

    Rounding allows an error of step(y) / 2 + |y| Σ step(xᵢ) / 2|xᵢ|.
    """
    steps = _rounding_steps(X)
    relative_rounding = steps / 2 / np.abs(X)
    are_counts = (steps >= 1) & (np.median(relative_rounding, axis=0) > COUNT_ROUNDING)
    relative_rounding[:, are_counts] = 0
    relative_bound = relative_rounding.sum(axis=1) + FLOAT32_PRECISION * X.shape[1]
    target_step = rounding_step(y)
    room = PRODUCT_ROOM + FITTING_ROOM / np.sqrt(len(y))

    for powers in product((1.0, -1.0), repeat=X.shape[1]):
        formula = np.prod(X ** np.array(powers), axis=1)
        fitted = formula * np.median(y / formula)
        bound = target_step / 2 + np.abs(fitted) * relative_bound
        if _matches(y, y - fitted, bound * room):
            return True
    return False


def is_monotone(x: np.ndarray, y: np.ndarray) -> bool:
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


def _rounding_steps(X: np.ndarray) -> np.ndarray:
    return np.array([rounding_step(column) for column in X.T])


def _fit_sum(standardised: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By least squares on the rows that fit: each column's effect per standard deviation, and every row's error."""
    design = np.column_stack([standardised, np.ones(len(y))])
    centred = y - y.mean()
    trusted = np.ones(len(y), dtype=bool)
    for _ in range(FITTING_ROUNDS):
        solution = np.linalg.lstsq(design[trusted], centred[trusted])[0]
        errors = centred - design @ solution
        trusted = np.abs(errors) <= np.quantile(np.abs(errors), MATCH_SHARE, method="higher")
    return solution[:-1], errors


def _unusual(y: np.ndarray) -> np.ndarray:
    """A target that is mostly one value is matched by a constant, so these other rows must match too."""
    return y != np.median(y)


def _matches(y: np.ndarray, errors: np.ndarray, bound: np.ndarray | float) -> bool:
    """Whether nearly all errors lie within the bound, and are small beside the target's variation."""
    unusual = _unusual(y)
    if not unusual.any():
        return False
    floating_point = FLOAT32_PRECISION * np.abs(y - np.median(y)) + FLOAT64_PRECISION * y.std()
    within = np.abs(errors) <= bound + floating_point
    if min(within.mean(), within[unusual].mean()) < MATCH_SHARE:
        return False
    return bool(np.mean(errors[within] ** 2) <= (1 - CLOSENESS) * y[within].var())
