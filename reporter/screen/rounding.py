"""How far a formula may miss and still be exact: by the rounding of its columns, and in a few mistyped rows."""

import numpy as np

# A leak may be absent from some rows,
FEWEST_ROWS, COMPLETE_SHARE = 10, 0.2
# or mistyped in a few.
MATCH_SHARE = 0.97
# Coarse rounding excuses large errors, so the fit must also be this close in R².
CLOSENESS = 0.99
FLOAT32_PRECISION, FLOAT64_PRECISION = 2e-7, 1e-9
SIGNIFICANT_DIGITS = 12
WHOLE_NUMBER_TOLERANCE = 1e-3
# Whole numbers so small that rounding would move them by this share are counts of units, and exact.
COUNT_ROUNDING = 0.02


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


def rounding_steps(X: np.ndarray) -> np.ndarray:
    return np.array([rounding_step(column) for column in X.T])


def is_a_count(values: np.ndarray) -> bool:
    step = rounding_step(values)
    return bool(step >= 1 and step / 2 / np.median(np.abs(values[values != 0])) > COUNT_ROUNDING)


def relative_rounding(factors: np.ndarray) -> np.ndarray:
    """Per row, the share by which rounding can move a product of these columns: Σ step(xᵢ) / 2|xᵢ|."""
    shares = rounding_steps(factors) / 2 / np.abs(factors)
    shares[:, [is_a_count(factor) for factor in factors.T]] = 0
    return shares.sum(axis=1) + FLOAT32_PRECISION * factors.shape[1]


def complete_rows(X: np.ndarray, y: np.ndarray, least_share: float = COMPLETE_SHARE) -> np.ndarray | None:
    """A mask of the rows without gaps, if they are enough to judge by."""
    complete = np.isfinite(X).all(axis=1) & np.isfinite(y)
    enough = complete.sum() >= max(FEWEST_ROWS, least_share * len(y))
    return complete if enough else None


def logs_of_sizes(values: np.ndarray) -> np.ndarray:
    """A product is a sum of logs. The log of zero is not finite, and so counts as a gap."""
    with np.errstate(divide="ignore"):
        return np.log(np.abs(values))


def unusual_rows(y: np.ndarray) -> np.ndarray:
    """A target that is mostly one value is matched by a constant, so these other rows must match too."""
    return y != np.median(y)


def matches(y: np.ndarray, errors: np.ndarray, bound: np.ndarray | float) -> bool:
    """Whether nearly all errors lie within the bound, and are small beside the target's variation."""
    unusual = unusual_rows(y)
    if not unusual.any():
        return False
    floating_point = FLOAT32_PRECISION * np.abs(y - np.median(y)) + FLOAT64_PRECISION * y.std()
    within = np.abs(errors) <= bound + floating_point
    if min(within.mean(), within[unusual].mean()) < MATCH_SHARE:
        return False
    return bool(np.mean(errors[within] ** 2) <= (1 - CLOSENESS) * y[within].var())
