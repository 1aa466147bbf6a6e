"""How the model does on new entities, where the split mixes them and so tests it on known ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.features.matrix import Rows
from reporter.margins import is_clearly_positive
from reporter.models.refits import predict_folds
from reporter.models.selection import Selection
from reporter.split.folds import DEFAULT_FOLDS, Fold
from reporter.split.hashes import shuffled
from reporter.split.partition import Split

# Further folds are fitted until this many rows are scored.
ENOUGH_ROWS = 1000
FEWEST_ROWS = 30
# The errors for new and for known entities differ from this ratio on.
DIFFERING_RATIO = 1.15


@dataclass(frozen=True)
class Strangers:
    positions: np.ndarray
    predictions: np.ndarray
    """By fits that had seen no row of the same entity."""
    ratio: float
    """Of their average miss to that of the same rows in the folds, where most entities were known."""
    are_harder: bool


def try_strangers(selection: Selection, rows: Rows, split: Split, threads: int) -> Strangers | None:
    if split.entities is None or split.plan.settings.method == "group":
        return None
    validation = selection.validation
    positions = split.tuning[validation.positions]
    folds = _folds_of_entities(shuffled(split.entities[positions], split.seed))
    tried = np.concatenate([fold.validation for fold in folds]) if folds else positions[:0]
    was_known = split.is_of_a_known_entity[positions[tried]]
    if was_known.sum() < FEWEST_ROWS:
        return None
    predictions = predict_folds(validation.task, rows.take(positions), selection.chosen.recipe, folds, threads)
    y = validation.y[tried]
    as_new = validation.task.misses(y, predictions)
    in_folds = validation.task.misses(y, selection.chosen.predictions[..., tried])
    rises = (as_new - in_folds)[was_known]
    clusters, _ = pd.factorize(split.entities[positions[tried]][was_known])
    is_large = as_new[was_known].mean() >= DIFFERING_RATIO * in_folds[was_known].mean()
    ratio = float(as_new.mean() / in_folds.mean()) if in_folds.any() else 1.0
    return Strangers(positions[tried], predictions, ratio, are_harder=is_large and is_clearly_positive(rises, clusters))


def _folds_of_entities(entities: np.ndarray) -> list[Fold]:
    fold_of_row = pd.factorize(entities, sort=True)[0] % DEFAULT_FOLDS
    folds: list[Fold] = []
    for number in np.unique(fold_of_row):
        held = fold_of_row == number
        if sum(len(fold.validation) for fold in folds) < ENOUGH_ROWS and not held.all():
            folds.append(Fold(train=np.flatnonzero(~held), validation=np.flatnonzero(held)))
    return folds
