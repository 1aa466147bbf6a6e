"""Keeps each class's share of the rows on every side of a split."""

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.split.folds import DEFAULT_FOLDS
from reporter.split.hashes import scrambled
from reporter.study.resolve import FEWEST_TEST_ROWS, Resolved
from reporter.study.schema import SplitSettings

# So that a fold's fit still has one when another fold takes its own.
FEWEST_TRAINING_ROWS = 2
# A large table's sample grows until it has so many rows outside the commonest class, but at most so many times.
WANTED_RARE_ROWS, MOST_GROWTH = 400, 3


def with_even_shares(units: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The same units, numbered anew, so that any stretch of them has the table's mix of classes.

    Each unit counts for its rarest class. Within a class they keep their order, and are spread evenly from 0 to 1.
    """
    rarity_of_class = np.argsort(np.argsort(np.bincount(classes), kind="stable"))
    unit_of_row, distinct = pd.factorize(units, sort=True)
    # A regular pattern of classes would mislead every later sample that takes each nth row.
    jitter = scrambled(distinct) / np.iinfo(np.uint64).max
    of_units = pd.Series(rarity_of_class[classes]).groupby(unit_of_row).agg(stratum="min", rows="size")
    rows_by_stratum = of_units.groupby("stratum")["rows"]
    places = (rows_by_stratum.cumsum() - jitter * of_units["rows"]) / rows_by_stratum.transform("sum")
    return places.rank(method="first").to_numpy(dtype=int)[unit_of_row]


def room_for_rare_classes(classes: np.ndarray, sample_rows: int) -> float:
    """By what factor a sample of so many rows should grow."""
    rare_share = 1 - np.bincount(classes).max() / len(classes)
    return float(np.clip(WANTED_RARE_ROWS / (rare_share * sample_rows), 1, MOST_GROWTH))


def require_every_class(resolved: Resolved, train: np.ndarray, settings: SplitSettings) -> None:
    if not resolved.classes:
        return
    names, classes = resolved.classes.names, resolved.target_numbers.astype(int)
    # scikit-learn's folds want a row of each class in each.
    fewest = (settings.folds or DEFAULT_FOLDS) if settings.method == "random" else FEWEST_TRAINING_ROWS
    counts = np.bincount(classes[train], minlength=len(names))
    if rare := [name for name, rows in zip(names, counts, strict=True) if rows < fewest]:
        raise InputError(
            f"Too few rows of the class {quoted(rare)} are left to learn from, once the test rows are set aside. "
            "Add rows of it, merge it with another class, or choose another `method` under [split] in a study."
        )
    is_test = resolved.table.are_test_rows
    if is_test is not None and is_test.sum() - np.bincount(classes[is_test]).max() < FEWEST_TEST_ROWS:
        raise InputError(
            f"{resolved.table.parts[-1].name} needs at least {FEWEST_TEST_ROWS} rows outside its commonest class to "
            "test the model. To get predictions for its rows, pass it with --predict."
        )
