"""Finds the leaks, decides which columns go, and names columns that come close."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from reporter.errors import quoted
from reporter.screen import formulas
from reporter.split import Split
from reporter.study import names
from reporter.study.features import Encoder
from reporter.study.resolve import Resolved
from reporter.study.schema import FEATURE_ROLES

Form = Literal["copy", "multiple", "monotone", "label", "sum", "product"]
# An exact formula shows in any few thousand rows.
SCREEN_ROWS = 4000
# Sums and products are sought among this many columns, those most correlated with the target.
SEARCH_COLUMNS = 400
# Rounding a smooth column to a few grades leaves a rank correlation of about this.
MONOTONE_GATE = 0.8
# One column dominates when it alone gives this R² by a straight line, or this squared rank correlation.
DOMINANT_LINEAR, DOMINANT_RANK = 0.89, 0.95
RATE_WORDS = frozenset(
    {
        "per",
        "rate",
        "unit",
        "ratio",
        "avg",
        "average",
        "each",
        "hourly",
        "daily",
        "pct",
        "percent",
        "price",
        "cost",
        "wage",
    }
)
SHARE_WORDS = frozenset({"pct", "percent", "percentage", "discount", "disc", "tax", "vat", "margin", "markup", "rate"})
MOST_SHARES = 10
_DESCRIPTIONS = {
    "copy": "a copy of the target",
    "multiple": "the target on another scale",
    "monotone": "the target follows from it alone",
    "label": "the target under other labels",
    "sum": "the target is a sum of {}",
    "product": "the target is a product or ratio of {}",
}


@dataclass(frozen=True)
class Leak:
    form: Form
    columns: tuple[str, ...]
    culprits: tuple[str, ...]
    """The columns that must go for the leak to close."""
    outcome: Literal["left_out", "allowed", "formula"] = "left_out"

    @property
    def reason(self) -> str:
        return "Leak: " + _DESCRIPTIONS[self.form].format(quoted(self.columns))


@dataclass(frozen=True)
class Screen:
    leaks: tuple[Leak, ...]
    dominant: dict[str, float]
    """Columns that stay although they nearly give the target, with the share of its variation that each explains."""


def _rates(columns: tuple[str, ...], X: np.ndarray) -> tuple[str, ...]:
    """Of a product's factors, the one that is a rate; all of them if that cannot be told."""
    for is_rate in (
        ["per" in names.words(name) or "/" in name for name in columns],
        [bool(names.words(name) & RATE_WORDS) for name in columns],
        [bool((column % 1).any()) for column in X.T],
    ):
        if sum(is_rate) == 1:
            return (columns[is_rate.index(True)],)
    return columns


class _Search:
    def __init__(self, resolved: Resolved, rows: np.ndarray, columns: list[str]) -> None:
        study, frame = resolved.study, resolved.table.frame.iloc[rows]
        rules = {name: study.columns[name] for name in columns}
        for name, rule in rules.items():
            if rule.role == "dropped":
                role = {"f": "numeric", "M": "date"}.get(frame[name].dtype.kind, "categorical")
                rules[name] = rule.model_copy(update={"role": role})
        encoder = Encoder(frame, study.replacing(columns=rules), resolved.table.spellings)
        matrix, self.y = encoder.encode(frame), resolved.y[rows]
        usable = [
            (at, one)
            for at, one in enumerate(encoder.features)
            if rules[one.column].role != "date" or one.axis == "time"
        ]
        # A target that grows with time is a trend, so a date is no leak alone. Two dates can be: a stay is their gap.
        self.times = {name for name, rule in rules.items() if rule.role == "date"} | {study.split.time}
        self.percentages = {name for name in columns if resolved.table.spellings[name].unit == "%" or "%" in name}
        self.labels = [(feature.column, matrix[:, at]) for at, feature in usable if feature.kind == "level"]
        self.names = np.array([feature.column for _, feature in usable if feature.kind != "level"], dtype=object)
        self.X = matrix[:, [at for at, feature in usable if feature.kind != "level"]]
        values = pd.DataFrame(self.X)
        with np.errstate(invalid="ignore", divide="ignore"):
            self.linear = np.nan_to_num(_correlate(self.X, self.y))
            self.ranked = np.nan_to_num(_correlate(values.rank().to_numpy(), pd.Series(self.y).rank().to_numpy()))
        self.only_trends = study.split.method == "time" and len(np.unique(np.sign(np.diff(self.y)))) == 1

    def _single_form(self, x: np.ndarray, y: np.ndarray) -> Form | None:
        if np.mean(np.isclose(x, y, rtol=1e-12, atol=0)[y != np.median(y)]) >= formulas.MATCH_SHARE:
            return "copy"
        # Last year's value sorts a target that always grows. Such a target never repeats, unlike a count.
        is_lag = np.mean(np.isin(x, y) & (x != y)) > 0.5 and len(np.unique(y)) > 0.95 * len(y)
        if is_lag and np.corrcoef(x, y)[0, 1] > 0:
            return None
        if formulas.is_sum(x[:, None], y):
            return "multiple"
        return "monotone" if not self.only_trends and formulas.is_monotone(x, y) else None

    def _singles(self, gone: set[str]) -> Iterator[Leak]:
        for at in np.flatnonzero(np.maximum(np.abs(self.ranked), np.abs(self.linear)) >= MONOTONE_GATE):
            name, rows = self.names[at], formulas.complete_rows(self.X[:, [at]], self.y)
            if (
                name not in gone | self.times
                and rows is not None
                and (form := self._single_form(self.X[rows, at], self.y[rows]))
            ):
                yield Leak(form, (name,), (name,))
        targets, distinct = pd.factorize(self.y)
        for name, codes in self.labels if 3 * len(distinct) <= len(targets) else ():
            pairs = len(pd.unique(codes * len(distinct) + targets))
            if name not in gone | self.times and pairs == len(distinct) == len(pd.unique(codes)):
                yield Leak("label", (name,), (name,))

    def _several(self, gone: set[str]) -> Iterator[Leak]:
        places = np.argsort(-np.abs(self.linear), kind="stable")
        places = np.sort([at for at in places if self.names[at] not in gone][:SEARCH_COLUMNS])
        if len(places) < 2:
            return
        X, y, columns = self.X[:, places], self.y, self.names[places]
        for chosen in map(list, formulas.promising_sets(X, y)):
            rows = formulas.complete_rows(X[:, chosen], y)
            if rows is not None and formulas.is_sum(X[rows][:, chosen], y[rows]):
                yield Leak("sum", tuple(columns[chosen]), tuple(columns[chosen]))
        # A share may enter a product as what it leaves or adds: 1 - discount, 1 + tax.
        low, high = np.fmin.reduce(X), np.fmax.reduce(X)
        named = [bool(names.words(name) & SHARE_WORDS) or name in self.percentages for name in columns]
        shares = np.flatnonzero((low >= 0) & ((high < 1) | ((high <= 100) & named)))[:MOST_SHARES]
        fractions = X[:, shares] / np.where(high[shares] < 1, 1, 100)
        X = np.column_stack([X, 1 - fractions, 1 + fractions])
        columns = np.concatenate([columns, columns[shares], columns[shares]])
        with np.errstate(divide="ignore"):
            logs, log_y = np.log(np.abs(X)), np.log(np.abs(y))
        for chosen in map(list, formulas.promising_sets(logs, log_y)):
            rows = formulas.complete_rows(logs[:, chosen], log_y)
            if (
                rows is not None
                and np.ptp(logs[rows][:, chosen], axis=0).all()
                and formulas.product_powers(X[rows][:, chosen], y[rows])
            ):
                factors = tuple(columns[chosen])
                yield Leak("product", factors, _rates(factors, X[rows][:, chosen]))

    def leaks(self) -> list[Leak]:
        """Each leak found once the culprits of those before it are gone."""
        found: list[Leak] = []
        gone: set[str] = set()
        while leak := next(self._singles(gone), None) or next(self._several(gone), None):
            found.append(leak)
            gone.update(leak.culprits)
        return found

    def dominant(self) -> dict[str, float]:
        filled = np.isfinite(self.X).mean(axis=0) >= 0.5
        close = filled & ((self.linear**2 >= DOMINANT_LINEAR) | (self.ranked**2 >= DOMINANT_RANK))
        strength = np.maximum(self.linear**2, self.ranked**2)
        return {
            self.names[at]: float(strength[at])
            for at in np.argsort(-strength)
            if close[at] and self.names[at] not in self.times
        }


def _correlate(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Each column with `y`, on the rows where it is filled."""
    filled = np.isfinite(X)
    counts = filled.sum(axis=0)
    x_centred = np.where(filled, X - np.nansum(X, axis=0) / counts, 0)
    y_centred = np.where(filled, y[:, None] - y @ filled / counts, 0)
    return (x_centred * y_centred).sum(axis=0) / np.sqrt((x_centred**2).sum(axis=0) * (y_centred**2).sum(axis=0))


def screen(resolved: Resolved, split: Split) -> tuple[Resolved, Screen]:
    """The study without its leaks, and what was found."""
    study = resolved.study
    rows = split.tuning[:: len(split.tuning) // SCREEN_ROWS + 1]
    used = study.with_role(*FEATURE_ROLES)
    search = _Search(resolved, rows, used)
    leaks: list[Leak] = []
    reasons: dict[str, str] = {}
    for leak in search.leaks():
        going = [name for name in leak.culprits if not study.columns[name].allow_leak]
        if not going:
            leak = replace(leak, outcome="allowed")
        elif not set(used) - set(reasons) - set(going):
            leak = replace(leak, outcome="formula")
        else:
            leak = replace(leak, culprits=tuple(going))
            reasons |= dict.fromkeys(going, leak.reason)
        leaks.append(leak)
    # A leak that the study already drops, as `init` writes it, is still named.
    dropped = [
        name
        for name in resolved.stated.with_role("dropped")
        if name not in used and study.columns[name].available is not False
    ]
    if dropped:
        for leak in _Search(resolved, rows, [name for name in study.columns if name in (*used, *dropped)]).leaks():
            if set(leak.culprits) <= set(dropped):
                leaks.append(leak)
                reasons |= dict.fromkeys(leak.culprits, leak.reason)
    named = {name for leak in leaks for name in leak.culprits}
    dominant = {name: share for name, share in search.dominant().items() if name not in named}
    return resolved.without(reasons), Screen(tuple(leaks), dominant)
