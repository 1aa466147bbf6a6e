"""Tries each form of leak on the suspects."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np
import pandas as pd

from reporter.correlation import correlation, correlations_with
from reporter.errors import quoted
from reporter.screen import formulas
from reporter.screen.promising import promising_sets
from reporter.screen.suspects import Lineup
from reporter.study import names

LeakForm = Literal["copy", "multiple", "monotone", "label", "sum", "product"]
LeakOutcome = Literal["left_out", "allowed", "formula"]

# Sums and products are sought among this many columns, those most correlated with the target.
SEARCH_COLUMNS = 400
# Rounding a smooth column to a few grades leaves a rank correlation of about this.
MONOTONE_GATE = 0.8
# One column dominates when it alone gives this R² by a straight line, or this squared rank correlation,
DOMINANT_LINEAR, DOMINANT_RANK = 0.89, 0.95
# and is filled in this share of the rows.
DOMINANT_FILLED = 0.5
# Last year's value holds this share of other rows' targets, of a target whose values hardly ever repeat.
LAG_OVERLAP, LAG_DISTINCT = 0.5, 0.95
# With fewer rows for each value of the target, any labels could match them by chance.
FEWEST_ROWS_PER_LABEL = 3
MOST_SHARES = 10
_DESCRIPTIONS: dict[LeakForm, str] = {
    "copy": "a copy of the target",
    "multiple": "the target on another scale",
    "monotone": "the target follows from it alone",
    "label": "the target under other labels",
    "sum": "the target is a sum of {}",
    "product": "the target is a product or ratio of {}",
}


@dataclass(frozen=True)
class Leak:
    form: LeakForm
    columns: tuple[str, ...]
    culprits: tuple[str, ...]
    """The columns that must go for the leak to close."""
    outcome: LeakOutcome = "left_out"

    @property
    def reason(self) -> str:
        return "Leak: " + _DESCRIPTIONS[self.form].format(quoted(self.columns))


class LeakSearch:
    def __init__(self, lineup: Lineup) -> None:
        self.lineup = lineup
        ranks = pd.DataFrame(lineup.amounts).rank().to_numpy()
        target_ranks = pd.Series(lineup.y).rank().to_numpy()
        self.linear = np.abs(correlations_with(lineup.amounts, lineup.y))
        self.ranked = np.abs(correlations_with(ranks, target_ranks))
        self.strongest = np.maximum(self.linear, self.ranked)

    def leaks(self) -> list[Leak]:
        """Each leak found once the culprits of those before it are gone."""
        found: list[Leak] = []
        gone: set[str] = set()
        while leak := next(self._all_forms(gone), None):
            found.append(leak)
            gone.update(leak.culprits)
        return found

    def dominant(self) -> dict[str, float]:
        """The columns that nearly give the target, strongest first, with the share of its variation explained."""
        lineup = self.lineup
        is_filled = np.isfinite(lineup.amounts).mean(axis=0) >= DOMINANT_FILLED
        is_close = (self.linear**2 >= DOMINANT_LINEAR) | (self.ranked**2 >= DOMINANT_RANK)
        explained = self.strongest**2
        return {
            lineup.columns[place]: float(explained[place])
            for place in np.argsort(-explained)
            if is_filled[place] and is_close[place] and lineup.columns[place] not in lineup.times
        }

    def _all_forms(self, gone: set[str]) -> Iterator[Leak]:
        """The simplest forms first."""
        # A date is no leak alone. Two dates can be: a stay is their gap.
        not_alone = gone | self.lineup.times
        yield from chain(self._single_amounts(not_alone), _relabellings(self.lineup, not_alone))

        by_strength = np.argsort(-self.linear, kind="stable")
        remaining = [place for place in by_strength if self.lineup.columns[place] not in gone]
        places = np.sort(remaining[:SEARCH_COLUMNS])
        if len(places) > 1:
            X, columns = self.lineup.amounts[:, places], self.lineup.columns[places]
            yield from _sums(X, self.lineup.y, columns)
            X, columns = _with_complements(X, columns, self.lineup.percentages)
            yield from _products(X, self.lineup.y, columns)

    def _single_amounts(self, skipped: set[str]) -> Iterator[Leak]:
        lineup = self.lineup
        # Whatever tells the time sorts a target that only ever moves one way.
        only_trends = lineup.in_time_order and len(np.unique(np.sign(np.diff(lineup.y)))) == 1
        for place in np.flatnonzero(self.strongest >= MONOTONE_GATE):
            name = lineup.columns[place]
            rows = formulas.complete_rows(lineup.amounts[:, [place]], lineup.y)
            if name in skipped or rows is None:
                continue
            if form := _single_form(lineup.amounts[rows, place], lineup.y[rows], only_trends):
                yield Leak(form, columns=(name,), culprits=(name,))


def _single_form(x: np.ndarray, y: np.ndarray, only_trends: bool) -> LeakForm | None:
    if formulas.is_copy(x, y):
        return "copy"
    if _is_earlier_value(x, y):
        return None
    if formulas.is_sum(x[:, None], y):
        return "multiple"
    if not only_trends and formulas.is_monotone(x, y):
        return "monotone"
    return None


def _is_earlier_value(x: np.ndarray, y: np.ndarray) -> bool:
    """Last year's value sorts a target that always grows. Such a target never repeats, unlike a count."""
    holds_other_rows_targets = np.mean(np.isin(x, y) & (x != y)) > LAG_OVERLAP
    never_repeats = len(np.unique(y)) > LAG_DISTINCT * len(y)
    return bool(holds_other_rows_targets and never_repeats and correlation(x, y) > 0)


def _relabellings(lineup: Lineup, skipped: set[str]) -> Iterator[Leak]:
    """Columns whose levels pair off one to one with the target's values."""
    value_of_row, values = pd.factorize(lineup.y)
    if len(lineup.y) < FEWEST_ROWS_PER_LABEL * len(values):
        return
    for suspect in lineup.labels:
        levels = len(pd.unique(suspect.values))
        pairs = len(pd.unique(suspect.values * len(values) + value_of_row))
        if suspect.column not in skipped and pairs == len(values) == levels:
            yield Leak("label", columns=(suspect.column,), culprits=(suspect.column,))


def _sums(X: np.ndarray, y: np.ndarray, columns: np.ndarray) -> Iterator[Leak]:
    for chosen in promising_sets(X, y):
        rows = formulas.complete_rows(X[:, chosen], y)
        if rows is not None and formulas.is_sum(X[rows][:, chosen], y[rows]):
            parts = tuple(columns[chosen])
            yield Leak("sum", columns=parts, culprits=parts)


def _products(X: np.ndarray, y: np.ndarray, columns: np.ndarray) -> Iterator[Leak]:
    # A product is a sum of logs. The log of zero is not finite, and so counts as a gap.
    with np.errstate(divide="ignore"):
        logs = np.log(np.abs(X))
        log_y = np.log(np.abs(y))
    for chosen in promising_sets(logs, log_y):
        rows = formulas.complete_rows(logs[:, chosen], log_y)
        if rows is None:
            continue
        all_vary = np.ptp(logs[rows][:, chosen], axis=0).all()
        values = X[rows][:, chosen]
        if all_vary and formulas.is_product(values, y[rows]):
            factors = tuple(columns[chosen])
            yield Leak("product", columns=factors, culprits=_rate_among(factors, values))


def _with_complements(X: np.ndarray, columns: np.ndarray, percentages: frozenset[str]) -> tuple[np.ndarray, np.ndarray]:
    """A share may enter a product as what it leaves or adds: 1 − discount, 1 + tax."""
    low, high = np.fmin.reduce(X), np.fmax.reduce(X)
    named_as_share = [bool(names.words(name) & names.SHARE) or name in percentages for name in columns]
    is_fraction = high < 1
    is_percentage = (high <= 100) & named_as_share
    shares = np.flatnonzero((low >= 0) & (is_fraction | is_percentage))[:MOST_SHARES]
    fractions = X[:, shares] / np.where(is_fraction[shares], 1, 100)
    widened = np.column_stack([X, 1 - fractions, 1 + fractions])
    return widened, np.concatenate([columns, columns[shares], columns[shares]])


def _rate_among(factors: tuple[str, ...], values: np.ndarray) -> tuple[str, ...]:
    """Of a product's factors, the one that is a rate; all of them if that cannot be told."""
    says_per = ["per" in names.words(name) or "/" in name for name in factors]
    named_as_rate = [bool(names.words(name) & names.RATE) for name in factors]
    has_decimals = [bool((column % 1).any()) for column in values.T]
    for is_rate in (says_per, named_as_rate, has_decimals):
        if sum(is_rate) == 1:
            return (factors[is_rate.index(True)],)
    return factors
