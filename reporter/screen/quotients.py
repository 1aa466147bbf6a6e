"""A target that is a sum divided by a column, as hours are the family's income less its other income, over the wage."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reporter.correlation import correlations_with
from reporter.screen.formulas import exact_sum, fit_line
from reporter.screen.leak import Leak, Term
from reporter.screen.promising import promising_sets
from reporter.screen.rounding import complete_rows, rounding_step
from reporter.screen.several_columns import FEWEST_RATES, Operands, leak_of_a_sum

# Each of so many columns, those closest to the target, is tried as the divisor of a pair of the others.
MOST_COLUMNS = 30
# A product with a nearly constant factor, such as a year, is nearly a sum. So both must vary by this share.
LEAST_VARIATION = 0.1
# A part that moves the sum by a smaller share only fits its rounding.
SMALLEST_PART = 0.05


def quotients(operands: Operands) -> Iterator[Leak]:
    if not _varies(operands.y):
        return
    closest = sorted(np.argsort(-np.abs(correlations_with(operands.X, operands.y)))[:MOST_COLUMNS].tolist())
    half_step = rounding_step(operands.y) / 2
    for place in closest:
        divisor, others = operands.X[:, place], [other for other in closest if other != place]
        if len(others) < 2 or not _varies(divisor):
            continue
        multiplied = Operands(operands.X[:, others], operands.y * divisor, operands.at(others))
        # The fit is off in every row alike, however small the row's own divisor is.
        slack = half_step * np.abs(divisor).clip(min=np.nanmean(np.abs(divisor)))
        if leak := _sum_of_a_pair(multiplied, slack):
            factor = replace(operands.factors[place], divides=True)
            formula = tuple(Term(term.weight, (*term.factors, factor)) for term in leak.formula)
            yield Leak("product", (*leak.columns, factor.column), leak.culprits, formula)


def _varies(values: np.ndarray) -> bool:
    filled = values[np.isfinite(values)]
    return len(np.unique(filled)) >= FEWEST_RATES and bool(filled.std() >= LEAST_VARIATION * np.abs(filled).mean())


def _sum_of_a_pair(operands: Operands, slack: np.ndarray) -> Leak | None:
    pair = next(promising_sets(operands.X, operands.y), None)
    rows = complete_rows(operands.X[:, pair], operands.y) if pair else None
    if pair is None or rows is None:
        return None
    X, y = operands.X[:, pair][rows], operands.y[rows]
    if (np.abs(fit_line(X, y).weights) * X.std(axis=0) < SMALLEST_PART * y.std()).any():
        return None
    formula = exact_sum(X, y, operands.at(pair), slack[rows])
    return leak_of_a_sum(formula, operands) if formula else None
