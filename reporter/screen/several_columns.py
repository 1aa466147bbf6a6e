"""The forms of leak that need several columns, and which of those must go."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, permutations

import numpy as np

from reporter.correlation import correlation, correlations, correlations_with
from reporter.screen.bands import are_bands
from reporter.screen.formulas import exact_product, exact_product_and_offset, exact_sum, sum_in_most_rows, with_powers
from reporter.screen.leak import Factor, Formula, Leak, Term
from reporter.screen.promising import promising_long_sum, promising_sets
from reporter.screen.rounding import complete_rows, logs_of_sizes, relative_rounding
from reporter.study import names

MOST_SHARES = 10
# A product and an offset are tested closely if they leave less than this share of the target's variation.
OFFSET_GATE = 0.2
# However coarse a rate is, its product still has this correlation with the target.
COARSE_GATE = 0.8
# A factor can be its own offset, as in size × (rate − 100). But a few rates fit that by chance.
FEWEST_RATES = 10
_PAIR_POWERS = ((1.0, 1.0), (1.0, -1.0), (-1.0, 1.0))


@dataclass(frozen=True)
class Operands:
    """Amounts that could enter a formula for `y`."""

    X: np.ndarray
    y: np.ndarray
    factors: list[Factor]

    @cached_property
    def sets_to_add(self) -> list[list[int]]:
        return list(promising_sets(self.X, self.y))

    @cached_property
    def sets_to_multiply(self) -> list[list[int]]:
        return list(promising_sets(logs_of_sizes(self.X), logs_of_sizes(self.y)))

    def at(self, places: Sequence[int]) -> list[Factor]:
        return [self.factors[place] for place in places]

    def rows_to_multiply(self, places: list[int]) -> np.ndarray | None:
        """A mask of the rows without gaps or zeros, if they are enough and every column varies in them."""
        rows = complete_rows(logs_of_sizes(self.X[:, places]), logs_of_sizes(self.y))
        all_vary = rows is not None and np.ptp(np.abs(self.X[:, places][rows]), axis=0).all()
        return rows if all_vary else None

    def with_complements(self, percentages: frozenset[str]) -> "Operands":
        """A share may enter a product as what it leaves or adds: 1 − discount, 1 + tax."""
        low, high = np.fmin.reduce(self.X), np.fmax.reduce(self.X)
        columns = [factor.column for factor in self.factors]
        named_as_share = [bool(names.words(name) & names.SHARE) or name in percentages for name in columns]
        is_fraction = high < 1
        is_percentage = (high <= 100) & named_as_share
        values, factors = [self.X], list(self.factors)
        for place in np.flatnonzero((low >= 0) & (is_fraction | is_percentage))[:MOST_SHARES]:
            unit = 1.0 if is_fraction[place] else 0.01
            for signed_unit in (-unit, unit):
                values.append(1 + signed_unit * self.X[:, [place]])
                factors.append(Factor(columns[place], added_to_one=signed_unit))
        return Operands(np.hstack(values), self.y, factors)


def short_sums(operands: Operands) -> Iterator[Leak]:
    for places in operands.sets_to_add:
        X = operands.X[:, places]
        rows = complete_rows(X, operands.y)
        if rows is not None and (formula := exact_sum(X[rows], operands.y[rows], operands.at(places))):
            yield leak_of_a_sum(formula, operands)


def sums_in_most_rows(operands: Operands) -> Iterator[Leak]:
    for places in operands.sets_to_add:
        X = operands.X[:, places]
        rows = complete_rows(X, operands.y)
        if rows is not None and (formula := sum_in_most_rows(X[rows], operands.y[rows], operands.at(places))):
            yield replace(leak_of_a_sum(formula, operands), form="usual_sum")


def long_sums(operands: Operands) -> Iterator[Leak]:
    """Of any number of parts. A part that is left empty adds nothing."""
    X = np.nan_to_num(operands.X)
    places = promising_long_sum(X, operands.y)
    if len(places) > 1 and (formula := exact_sum(X[:, places], operands.y, operands.at(places))):
        yield leak_of_a_sum(formula, operands)


def products(operands: Operands) -> Iterator[Leak]:
    for places in operands.sets_to_multiply:
        rows = operands.rows_to_multiply(places)
        if rows is None:
            continue
        X, factors = operands.X[:, places][rows], operands.at(places)
        if formula := exact_product(X, operands.y[rows], factors):
            yield Leak("product", _columns_of(formula), culprits=_rate_among(formula[0].factors, X), formula=formula)


def products_with_an_offset(operands: Operands) -> Iterator[Leak]:
    """A rate times a size, plus a fixed amount or a further column."""
    promising = [*operands.sets_to_multiply, *operands.sets_to_add]
    pairs = dict.fromkeys(pair for places in promising for pair in combinations(places, 2))
    filled = np.nan_to_num(operands.X)
    for pair in pairs:
        rows = operands.rows_to_multiply(list(pair))
        if rows is None:
            continue
        X, y = filled[rows], operands.y[rows]
        factors = X[:, pair]
        if min(len(np.unique(factor)) for factor in factors.T) < FEWEST_RATES:
            X[:, pair] = 0
        for powers in _PAIR_POWERS:
            multiplied = np.prod(factors ** np.array(powers), axis=1)
            for offsets in _promising_offsets(multiplied, X, y):
                terms = [with_powers(operands.at(pair), powers), *((offset,) for offset in operands.at(offsets))]
                if formula := exact_product_and_offset(factors, multiplied, X[:, offsets], y, terms):
                    yield Leak("product", _columns_of(formula), _rate_among(terms[0], factors), formula)


def coarse_rates(operands: Operands) -> Iterator[Leak]:
    """A rate that was rounded coarsely is bands of the exact one, which a true count of units is not."""
    for pair in (places for places in operands.sets_to_multiply if len(places) == 2):
        rows = operands.rows_to_multiply(pair)
        if rows is None:
            continue
        for places in permutations(pair):
            rate, size = operands.X[:, places][rows].T
            if formula := _coarse_product(rate, size, operands.y[rows], operands.at(places)):
                yield Leak("coarse_rate", _columns_of(formula), _columns_of(formula)[:1], formula)


def _coarse_product(rate: np.ndarray, size: np.ndarray, y: np.ndarray, factors: list[Factor]) -> Formula | None:
    slack = float(np.median(relative_rounding(size[:, None])))
    for rate_power, size_power in _PAIR_POWERS:
        multiplied = rate**rate_power * size**size_power
        if correlation(np.abs(multiplied), np.abs(y)) >= COARSE_GATE and are_bands(rate, y / size**size_power, slack):
            return (Term(float(np.median(y / multiplied)), with_powers(factors, (rate_power, size_power))),)
    return None


def _promising_offsets(multiplied: np.ndarray, X: np.ndarray, y: np.ndarray) -> list[list[int]]:
    """No column, and the one that best explains what the product leaves; as far as each comes close."""
    with_product, with_y = correlations(X, np.column_stack([multiplied, y])).T
    product_with_y = correlation(multiplied, y)
    left_by_product = 1 - product_with_y**2
    own_variation = 1 - with_product**2
    explained = (with_y - with_product * product_with_y) ** 2 / np.where(own_variation > 0, own_variation, np.inf)
    best = int(explained.argmax())
    left = [([], left_by_product), ([best], left_by_product - explained[best])]
    return [offsets for offsets, share in left if share < OFFSET_GATE]


def _columns_of(formula: Formula) -> tuple[str, ...]:
    return tuple(dict.fromkeys(factor.column for term in formula for factor in term.factors))


def leak_of_a_sum(formula: Formula, operands: Operands) -> Leak:
    """Parts that add up to the target are each some of it, and all go. Of a total that holds it, the total goes."""
    columns = _columns_of(formula)
    added = _columns_of(tuple(term for term in formula if term.weight > 0))
    if len(added) in (0, len(columns)):
        return Leak("sum", columns, culprits=columns, formula=formula)
    every = [factor.column for factor in operands.factors]
    with_target = dict(zip(every, correlations_with(operands.X, operands.y), strict=True))
    return Leak("sum", columns, culprits=(max(added, key=lambda name: with_target[name]),), formula=formula)


def _rate_among(factors: Sequence[Factor], values: np.ndarray) -> tuple[str, ...]:
    """Of a product's factors, the one that is a rate, or else a ratio's numerator; all if that cannot be told."""
    columns = [factor.column for factor in factors]
    says_per = ["per" in names.words(name) or "/" in name for name in columns]
    named_as_rate = [bool(names.words(factor.column) & names.RATE) for factor in factors]
    has_decimals = [bool((column % 1).any()) for column in values.T]
    multiplies = [not factor.divides for factor in factors]
    # A price is a rate where it multiplies, and the base of a return where it divides.
    multiplying_rate = [all(both) for both in zip(named_as_rate, multiplies, strict=True)]
    for is_rate in (says_per, multiplying_rate, has_decimals, multiplies):
        if sum(is_rate) == 1:
            return (columns[is_rate.index(True)],)
    return tuple(columns)
