"""Whether a sum or a product of some columns reproduces the target to within rounding."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from reporter.screen.leak import Factor, Formula, Term
from reporter.screen.rounding import (
    FLOAT32_PRECISION,
    MATCH_SHARE,
    is_a_count,
    matches,
    relative_rounding,
    rounding_step,
    rounding_steps,
)

# Rounding errors add up to their bound only by rare chance, whereas a count that moved by one meets it exactly.
BOUND_SHARE = 0.999
# The rounding errors of many parts cancel, and stay within this many of their standard deviations.
ROUNDING_DEVIATIONS = 3
# Counts that were rounded leave at least this share of the deviation that is expected of rounding.
LEAST_OF_ROUNDING = 0.75
# A product's bound is exact only for small errors, so it gets a little room.
PRODUCT_ROOM = 1.02
# Fitted constants are themselves off, by up to this many times 1/√rows of the bound.
FITTING_ROOM = 4
# Each round of fitting a sum forgets the worst rows, which may be mistyped.
FITTING_ROUNDS = 3
# Weights within this share of each other are one weight.
EQUAL_WEIGHTS = 0.02
# A column is idle in a sum if it moves the target by less than these shares of its rounding step and its spread.
IDLE_OF_STEP, IDLE_OF_SPREAD = 1 / 4, 1e-6
# Any smooth columns nearly fit some product. A real one misses this many times less than their sum does.
NEEDED_PRODUCT = 5
# A plain sum proves itself in this share of the rows, if its rounding is under this share of the target's spread.
MOST_ROWS, FINE_ROUNDING = 0.6, 0.01
# A constant that is a smaller share of the target's spread is not worth writing down.
IDLE_CONSTANT = 0.01


class LinearFit(NamedTuple):
    weights: np.ndarray
    constant: float
    errors: np.ndarray
    trusted: np.ndarray
    """A mask of all but the worst few rows."""


def fit_line(X: np.ndarray, y: np.ndarray) -> LinearFit:
    """By least squares on the rows that fit."""
    centre, spread = X.mean(axis=0), X.std(axis=0)
    spread[spread == 0] = 1
    design = np.column_stack([(X - centre) / spread, np.ones(len(y))])
    centred = y - y.mean()
    trusted = np.ones(len(y), dtype=bool)
    for _ in range(FITTING_ROUNDS):
        solution = np.linalg.lstsq(design[trusted], centred[trusted])[0]
        errors = centred - design @ solution
        trusted = np.abs(errors) <= np.quantile(np.abs(errors), MATCH_SHARE, method="higher")
    weights = solution[:-1] / spread
    return LinearFit(weights, float(y.mean() + solution[-1] - weights @ centre), errors, trusted)


def exact_sum(X: np.ndarray, y: np.ndarray, parts: Sequence[Factor], slack: np.ndarray | float = 0) -> Formula | None:
    """y = c + Σ wᵢ xᵢ, with every column needed.

    Rounding allows an error of (step(y) + Σ |wᵢ| step(xᵢ)) / 2, and of the `slack` where y was itself computed.
    """
    fit = fit_line(X, y)
    if not _needs_every_column(fit, X, y):
        return None
    of_columns = np.abs(fit.weights) * _rounded_steps(X, fit)
    bound = _rounding_of_a_sum(np.append(of_columns, rounding_step(y)))
    room = BOUND_SHARE if X.shape[1] == 1 else 1 + _fitting_room(y)
    if not matches(y, fit.errors, bound * room + slack):
        return None
    return _written_down(fit, [(part,) for part in parts], y)


def sum_in_most_rows(X: np.ndarray, y: np.ndarray, parts: Sequence[Factor]) -> Formula | None:
    """y = Σ ±xᵢ to the last digit, as a bill's total is in the months without an adjustment."""
    signs = np.sign(fit_line(X, y).weights)
    bound = (rounding_step(y) + rounding_steps(X).sum()) / 2 + FLOAT32_PRECISION * y.std()
    # A part that is zero proves nothing, and neither does a match that coarse rounding would give anyway.
    is_exact = (np.abs(y - X @ signs) <= bound) & (np.abs(X) > bound).all(axis=1)
    if is_exact.mean() < MOST_ROWS or bound > FINE_ROUNDING * y.std():
        return None
    return _in_writing_order([Term(float(sign), (part,)) for sign, part in zip(signs, parts, strict=True)])


def exact_product(X: np.ndarray, y: np.ndarray, factors: Sequence[Factor]) -> Formula | None:
    """y = c × Π xᵢ^±1.

    Rounding allows an error of step(y) / 2 + |y| Σ step(xᵢ) / 2|xᵢ|.
    """
    relative_bound = relative_rounding(X)
    target_step = rounding_step(y)
    for powers in product((1.0, -1.0), repeat=X.shape[1]):
        multiplied = np.prod(X ** np.array(powers), axis=1)
        weight = float(np.median(y / multiplied))
        bound = target_step / 2 + np.abs(weight * multiplied) * relative_bound
        if matches(y, y - weight * multiplied, bound * (PRODUCT_ROOM + _fitting_room(y))):
            return (Term(weight, with_powers(factors, powers)),)
    return None


def exact_product_and_offset(
    factors: np.ndarray,
    multiplied: np.ndarray,
    offsets: np.ndarray,
    y: np.ndarray,
    terms: Sequence[tuple[Factor, ...]],
) -> Formula | None:
    """y = c + w × product + Σ vᵢ offsetᵢ. `terms` has the product's factors, and then each offset's."""
    X = np.column_stack([multiplied, offsets])
    fit = fit_line(X, y)
    if not _needs_every_column(fit, X, y):
        return None
    without_multiplying = fit_line(np.column_stack([factors, offsets]), y)
    if np.median(np.abs(without_multiplying.errors)) < NEEDED_PRODUCT * np.median(np.abs(fit.errors)):
        return None
    of_product = np.abs(fit.weights[0] * multiplied) * relative_rounding(factors)
    of_the_rest = (rounding_step(y) + np.abs(fit.weights[1:]) @ rounding_steps(offsets)) / 2
    # The fitted constant is off in every row alike, however small the row's own bound is.
    bound = (of_product + of_the_rest) * PRODUCT_ROOM + (of_product.mean() + of_the_rest) * _fitting_room(y)
    return _written_down(fit, terms, y) if matches(y, fit.errors, bound) else None


def are_priced_counts(X: np.ndarray, fit: LinearFit) -> bool:
    """Seats at 25 each, give or take a little, miss by less than rounding to whole seats would."""
    of_rounding = _rounding_deviation(np.abs(fit.weights) * rounding_steps(X))
    are_counts = all(is_a_count(column) for column in X.T)
    return bool(are_counts and fit.errors[fit.trusted].std() < LEAST_OF_ROUNDING * of_rounding)


def with_powers(factors: Sequence[Factor], powers: Sequence[float]) -> tuple[Factor, ...]:
    return tuple(replace(factor, divides=power < 0) for factor, power in zip(factors, powers, strict=True))


def _needs_every_column(fit: LinearFit, X: np.ndarray, y: np.ndarray) -> bool:
    effects = np.abs(fit.weights) * X.std(axis=0)
    return bool((effects > max(IDLE_OF_STEP * rounding_step(y), IDLE_OF_SPREAD * y.std())).all())


def _rounded_steps(X: np.ndarray, fit: LinearFit) -> np.ndarray:
    """Parts in one unit may each have been rounded. With other weights, whole numbers are exact."""
    steps, sizes = rounding_steps(X), np.abs(fit.weights)
    are_parts = np.ptp(sizes) <= EQUAL_WEIGHTS * sizes.max() and not are_priced_counts(X, fit)
    return np.where(are_parts | (steps < 1), steps, 0)


def _rounding_deviation(steps: np.ndarray) -> float:
    """Each rounding error is uniform over its step, and so has the variance step² / 12."""
    return float(np.sqrt(steps @ steps / 12))


def _rounding_of_a_sum(steps: np.ndarray) -> float:
    return float(min(steps.sum() / 2, ROUNDING_DEVIATIONS * _rounding_deviation(steps)))


def _fitting_room(y: np.ndarray) -> float:
    return FITTING_ROOM / np.sqrt(len(y))


def _written_down(fit: LinearFit, terms: Sequence[tuple[Factor, ...]], y: np.ndarray) -> Formula:
    written = [Term(float(weight), factors) for weight, factors in zip(fit.weights, terms, strict=True)]
    if abs(fit.constant) > IDLE_CONSTANT * y.std():
        written.append(Term(fit.constant))
    return _in_writing_order(written)


def _in_writing_order(terms: list[Term]) -> Formula:
    """What is added comes before what is taken away."""
    return tuple(sorted(terms, key=lambda term: term.weight < 0))
