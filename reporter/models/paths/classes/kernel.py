"""A smooth surface of log-odds: logistic ridge on each row's similarity to some centres.

With K = LLᵀ among the centres, the similarities times L⁻ᵀ are inputs whose plain penalty is the kernel's own (Nyström).
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solve_triangular

from reporter.features.matrix import slices_of
from reporter.models.paths.classes.logistic import Line, LogisticProblem
from reporter.models.paths.kernel import BLOCK_ROWS, PILOT_ROWS, input_weights, similarity_of
from reporter.models.setting import Setting
from reporter.models.training import Training
from reporter.sampling import spread_over
from reporter.tasks.classes.chances import outcomes_of

MOST_CENTRES = 400
# Copied rows make the centres' kernel singular, which this small ridge mends.
JITTER = 1e-6


class ClassKernelPath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        y, (count,) = training.rows.y, training.prediction_shape
        pilot = _with_even_classes(y, PILOT_ROWS)
        outcomes = outcomes_of(y[pilot], count)[1 if count == 2 else 0 :]
        self.weights = input_weights(training.inputs_at(pilot), list(outcomes - outcomes.mean(axis=1, keepdims=True)))
        self.centres = training.inputs_at(_with_even_classes(y, MOST_CENTRES)) * self.weights
        lower = np.linalg.cholesky(similarity_of(self.centres, self.centres) + JITTER * np.eye(len(self.centres)))
        whitening = solve_triangular(lower, np.eye(len(lower)), lower=True).T
        pieces = slices_of(len(y), BLOCK_ROWS)
        inputs = np.vstack([self._to_centres(training.inputs_at(rows)) @ whitening for rows in pieces])
        solved = LogisticProblem(inputs, y, count).solve_each(setting["alpha"] for setting in settings)
        lines = {setting: solved[setting["alpha"]] for setting in settings}
        self.lines = {
            setting: Line(line.coefficients @ whitening.T, line.intercepts) for setting, line in lines.items()
        }

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        pieces = (self._to_centres(matrix[rows]) for rows in slices_of(len(matrix), BLOCK_ROWS))
        return np.concatenate([[self.lines[setting](piece) for setting in settings] for piece in pieces], axis=-1)

    def _to_centres(self, inputs: np.ndarray) -> np.ndarray:
        return similarity_of(inputs * self.weights, self.centres)


def _with_even_classes(y: np.ndarray, most: int) -> np.ndarray:
    """So many rows, with as many of each class as it has to give."""
    classes, counts = np.unique(y, return_counts=True)
    chosen: list[int] = []
    for left, rarest in zip(range(len(classes), 0, -1), classes[np.argsort(counts, kind="stable")], strict=True):
        own = np.flatnonzero(y == rarest)
        chosen += own[spread_over(len(own), (most - len(chosen)) // left)].tolist()
    return np.sort(chosen)
