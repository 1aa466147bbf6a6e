"""Validation rows on which the chosen model can be asked "what if", by fits that have not seen them."""

import numpy as np
import pandas as pd

from reporter.models.fitting import Ensemble
from reporter.models.selection import Selection
from reporter.split.partition import Split

MOST_ROWS = 1500


class HeldOut:
    """Rows of the folds whose fits were kept, in random order, so that the first few are a fair sample.

    The task's strata take turns, so that a rare class has its rows among them. Weights restore the shares.
    """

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
        shuffled = np.random.default_rng(split.seed).permutation(len(positions))
        strata = self.task.strata(validation.rows.y[positions[shuffled]])
        turn_of_row = pd.Series(strata).groupby(strata).cumcount().to_numpy()
        sample = shuffled[np.argsort(turn_of_row, kind="stable")][:MOST_ROWS]
        self._shares = np.bincount(strata) / len(strata)
        self.rows = validation.rows.take(positions[sample])
        # A few folds hold too few dates to go by.
        by_time = split.plan.settings.method == "time"
        self.clusters = np.arange(len(sample)) if by_time else split.clusters(split.tuning[positions[sample]])
        self.fold_of_row = fold_of_row[sample]
        (self.predictions,) = self.predict(self.rows.X[np.newaxis])

    def weights(self, rows: int) -> np.ndarray:
        """For so many of the first rows, with a mean of 1."""
        strata = self.task.strata(self.rows.y[:rows])
        return self._shares[strata] * len(strata) / np.bincount(strata)[strata]

    def predict(self, variants: np.ndarray) -> np.ndarray:
        """For a stack of altered copies of the first rows. Each row goes to the fit that was made without it."""
        count, rows, width = variants.shape
        predictions = np.empty((count, *self.task.prediction_shape, rows))
        for number, model in self.models.items():
            own = self.fold_of_row[:rows] == number
            if own.any():
                stacked = variants[:, own].reshape(-1, width)
                predictions[..., own] = np.split(model.predict(stacked), count, axis=-1)
        return predictions
