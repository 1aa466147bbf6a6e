"""Cuts rows that are sorted by unit into pieces, never through a unit."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold

from reporter.study.schema import SplitSettings

DEFAULT_FOLDS, FEWEST_FOLDS = 5, 2
# A score that compares with the rows' own spread needs two of them.
FEWEST_ROWS_PER_FOLD = 2
# Forward folds begin after this share of the rows, so that no fold judges a model starved of history.
FIRST_TRAINING_SHARE = 0.5


class Fold(NamedTuple):
    train: np.ndarray
    validation: np.ndarray


class TooFewRows(Exception):
    """There are not enough rows, or not enough units, for the pieces asked for."""


def make_folds(units: np.ndarray, settings: SplitSettings, classes: np.ndarray | None) -> list[Fold]:
    """As positions within `units`."""
    rows = np.arange(len(units))
    count = _fold_count(units, settings)
    if len(rows) < count * FEWEST_ROWS_PER_FOLD:
        raise TooFewRows
    if settings.method == "random":
        seed = settings.seed if settings.shuffle else None
        plain = (KFold if classes is None else StratifiedKFold)(count, shuffle=settings.shuffle, random_state=seed)
        return [Fold(train, validation) for train, validation in plain.split(rows, classes)]
    if settings.method == "time":
        shares = np.linspace(FIRST_TRAINING_SHARE, 1, count + 1)[:-1]
        edges = [*_cuts(units, shares), len(rows)]
        return [Fold(train=rows[:start], validation=rows[start:end]) for start, end in pairwise(edges)]
    shares = np.arange(1, count) / count
    edges = [0, *_cuts(units, shares), len(rows)]
    return [
        Fold(train=np.delete(rows, slice(start, end)), validation=rows[start:end]) for start, end in pairwise(edges)
    ]


def cut_off_end(order: np.ndarray, units: np.ndarray, share: float) -> tuple[np.ndarray, np.ndarray]:
    """The rows of `order` before and after a cut that leaves about `share` of them at the end."""
    cut = _cuts(units[order], np.array([1 - share]))[0] if share else len(order)
    return order[:cut], order[cut:]


def _fold_count(units: np.ndarray, settings: SplitSettings) -> int:
    if settings.horizon and settings.method == "time":
        return _fold_count_of_a_series(len(pd.unique(units)), settings.folds)
    if settings.folds:
        return settings.folds
    if settings.method not in ("time", "group"):
        return DEFAULT_FOLDS
    available = len(pd.unique(units))
    if settings.method == "time":
        available -= 1  # the first date can only be learned from
    return int(np.clip(available, FEWEST_FOLDS, DEFAULT_FOLDS))


def _fold_count_of_a_series(horizons: int, stated: int | None) -> int:
    """Each fold holds whole horizons, and the first horizon can only be learned from."""
    wanted = stated or min(int(horizons * (1 - FIRST_TRAINING_SHARE)), DEFAULT_FOLDS)
    return max(min(wanted, horizons - 1), FEWEST_FOLDS)


def _cuts(units: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Where to cut sorted units, as near each share as possible, leaving a unit or more in every piece."""
    boundaries = np.flatnonzero(units[1:] != units[:-1]) + 1
    if len(boundaries) < len(shares):
        raise TooFewRows
    nearest = np.array([np.abs(boundaries - share * len(units)).argmin() for share in shares])
    # Cut k needs k boundaries before it. What it skips beyond those may only grow, and must leave enough for the rest.
    earlier_cuts = np.arange(len(shares))
    skipped = np.maximum.accumulate(nearest - earlier_cuts)
    skipped = np.minimum(skipped, len(boundaries) - len(shares))
    return boundaries[skipped + earlier_cuts]
