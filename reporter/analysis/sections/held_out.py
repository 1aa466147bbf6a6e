"""Validation rows on which the chosen model can be asked "what if", by fits that have not seen them."""

import numpy as np

from reporter.models.fitting import Ensemble
from reporter.models.selection import Selection
from reporter.split.partition import Split

MOST_ROWS = 1500


class HeldOut:
    """Rows of the folds whose fits were kept, in random order, so that the first few are a fair sample."""

    def __init__(self, selection: Selection, split: Split) -> None:
        validation = selection.validation
        fold_fits = selection.search.fold_fits
        self.task = validation.task
        self.seed = split.seed
        self.all_rows = validation.rows
        self.models = {number: Ensemble(selection.chosen.recipe, fits) for number, fits in fold_fits.items()}

        held = {number: validation.folds[number].validation for number in fold_fits}
        positions = np.concatenate(list(held.values()))
        fold_of_row = np.concatenate([np.full(len(rows), number) for number, rows in held.items()])
        sample = np.random.default_rng(split.seed).permutation(len(positions))[:MOST_ROWS]
        self.rows = validation.rows.take(positions[sample])
        # A few folds hold too few dates to go by.
        by_time = split.plan.settings.method == "time"
        self.clusters = np.arange(len(sample)) if by_time else split.clusters(split.tuning[positions[sample]])
        self.fold_of_row = fold_of_row[sample]
        (self.predictions,) = self.predict(self.rows.X[np.newaxis])

    def predict(self, variants: np.ndarray) -> np.ndarray:
        """For a stack of altered copies of the first rows. Each row goes to the fit that was made without it."""
        count, rows, width = variants.shape
        predictions = np.empty((count, rows))
        for number, model in self.models.items():
            own = self.fold_of_row[:rows] == number
            if own.any():
                stacked = variants[:, own].reshape(-1, width)
                predictions[:, own] = model.predict(stacked).reshape(count, -1)
        return predictions
