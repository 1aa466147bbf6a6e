"""Ridge at every alpha and on every target scale from one decomposition. Alpha 0 is least squares."""

from collections.abc import Sequence

import numpy as np

from reporter.features.matrix import blocks
from reporter.models.setting import Prepared, ScaleName, Setting

# Least squares ignores directions this much weaker than the strongest: they are rounding error of the Gram matrix.
RANK_TOLERANCE = 1e-12


class RidgePath:
    def __init__(self, prepared: Prepared, targets: dict[ScaleName, np.ndarray], settings: Sequence[Setting]) -> None:
        Y = np.column_stack(list(targets.values()))  # centred already
        wide = prepared.width > len(Y)
        if wide:  # the rows' Gram matrix is the smaller one, and has the same spectrum
            self.centre = prepared.matrix.mean(axis=0)
            centred = prepared.matrix - self.centre
            gram, moments = centred @ centred.T, Y
        else:
            gram, moments = np.zeros((prepared.width, prepared.width)), np.zeros((prepared.width, Y.shape[1]))
            self.centre = np.zeros(prepared.width)
            for rows in blocks(len(Y), prepared.width):
                block = prepared.rows(rows)
                gram += block.T @ block
                moments += block.T @ Y[rows]
                self.centre += block.sum(axis=0) / len(Y)
            gram -= len(Y) * np.outer(self.centre, self.centre)
        strengths, directions = np.linalg.eigh(gram)
        real = strengths > RANK_TOLERANCE * max(strengths[-1], len(Y))
        strengths, directions = strengths[real], directions[:, real]
        projected = dict(zip(targets, (directions.T @ moments).T, strict=True))
        weights = np.array([projected[setting.scale] / (strengths + setting["alpha"]) for setting in settings])
        solutions = weights @ directions.T
        self.coefficients = dict(zip(settings, solutions @ centred if wide else solutions, strict=True))

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        coefficients = np.array([self.coefficients[setting] for setting in settings])
        predictions: np.ndarray = coefficients @ matrix.T - (coefficients @ self.centre)[:, None]
        return predictions


class MeanPath:
    """Guesses the training mean, which is zero once standardised."""

    def __init__(self, prepared: Prepared, targets: dict[ScaleName, np.ndarray], settings: Sequence[Setting]) -> None:
        pass

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        return np.zeros((len(settings), len(matrix)))
