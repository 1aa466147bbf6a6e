"""Logistic ridge at every alpha from one decomposition. It equals scikit-learn's LogisticRegression(C=1/alpha).

It minimises  Σ log loss + α/2 × |β|²  by L-BFGS, from the strongest alpha down, each fit starting where the last ended.
Along the principal axes of the inputs, scaled by the curvature that each is expected to have, that takes few steps.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from reporter.features.matrix import blocks, fits_one_block
from reporter.models.paths.ridge import principal_axes
from reporter.models.setting import Setting
from reporter.models.training import Training
from reporter.tasks.classes.chances import log_chances, outcomes_of, shares_of

# In the scaled axes a gradient of g leaves about g²/2 of the total log loss to gain, and 1/2 is one standard error.
GRADIENT_TOLERANCE = 1e-3
MOST_STEPS = 200
# Where the classes can be told apart exactly, the curvature vanishes. It is taken to be at least this per row.
LEAST_CURVATURE = 1e-4
# A large matrix is held without its zeros if less than this share of it is filled, as with many one-hot levels.
SPARSE_SHARE = 0.4

Matrix: TypeAlias = np.ndarray | sparse.csr_array


class Line(NamedTuple):
    """One row of coefficients and one intercept for each class."""

    coefficients: np.ndarray
    intercepts: np.ndarray

    def __call__(self, matrix: np.ndarray) -> np.ndarray:
        return self.coefficients @ matrix.T + self.intercepts[:, None]


class LogisticPath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        (count,) = training.prediction_shape
        problem = LogisticProblem(_whole_matrix(training), training.rows.y, count)
        lines = problem.solve_each(setting["alpha"] for setting in settings)
        self.rank = len(problem.strengths)
        self.lines = {setting: lines[setting["alpha"]] for setting in settings}

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        return np.array([self.lines[setting](matrix) for setting in settings])


class LogisticProblem:
    """Its parameters have a row for each class, or one for both of two: the intercept, and then each axis."""

    def __init__(self, X: Matrix, y: np.ndarray, count: int) -> None:
        self.X = X
        self.outcomes = outcomes_of(y, count)
        self.log_shares = np.log(shares_of(y, count))
        self.to_classes = np.array([[-0.5], [0.5]]) if count == 2 else np.eye(count)
        self.centre = np.asarray(X.mean(axis=0)).ravel()
        self.strengths, self.axes = _axes_of(X, self.centre)

    def solve_each(self, alphas: Iterable[float]) -> dict[float, Line]:
        parameters = np.zeros((self.to_classes.shape[1], 1 + len(self.strengths)))
        lines = {}
        for alpha in sorted(set(alphas), reverse=True):
            parameters = self._solve(alpha, parameters)
            if len(parameters) > 1:  # what all classes share changes no chance, and is only penalised
                parameters -= parameters.mean(axis=0)
            coefficients, intercepts = self._unfolded(parameters)
            lines[alpha] = Line(self.to_classes @ coefficients, self.log_shares + self.to_classes @ intercepts)
        return lines

    def _solve(self, alpha: float, start: np.ndarray) -> np.ndarray:
        penalties = np.array([0, *np.full(len(self.strengths), alpha)])
        steps = (self._curvatures(start) + penalties) ** -0.5

        def in_scaled_axes(moves: np.ndarray) -> tuple[float, np.ndarray]:
            parameters = start + steps * moves.reshape(start.shape)
            loss, gradient = self._loss_and_gradient(parameters)
            return loss + (penalties * parameters**2).sum() / 2, (steps * (gradient + penalties * parameters)).ravel()

        options = {"gtol": GRADIENT_TOLERANCE, "ftol": 0, "maxiter": MOST_STEPS}
        moves = minimize(in_scaled_axes, np.zeros(start.size), jac=True, method="L-BFGS-B", options=options).x
        return start + steps * moves.reshape(start.shape)

    def _unfolded(self, parameters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The coefficients and the intercepts, for the inputs as they are."""
        coefficients = parameters[:, 1:] @ self.axes.T
        return coefficients, parameters[:, 0] - coefficients @ self.centre

    def _log_chances(self, parameters: np.ndarray) -> np.ndarray:
        coefficients, intercepts = self._unfolded(parameters)
        margins = (self.X @ coefficients.T).T + intercepts[:, None]
        return log_chances(self.log_shares[:, None] + self.to_classes @ margins)

    def _loss_and_gradient(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        logs = self._log_chances(parameters)
        errors = self.to_classes.T @ (np.exp(logs) - self.outcomes)
        totals = errors.sum(axis=1, keepdims=True)
        along_axes = (errors @ self.X - totals * self.centre) @ self.axes
        return -float(np.vdot(logs, self.outcomes)), np.hstack([totals, along_axes])

    def _curvatures(self, parameters: np.ndarray) -> np.ndarray:
        """If every row had the mean of p(1 − p)."""
        chances = np.exp(self._log_chances(parameters))[-len(parameters) :]
        by_row = (chances * (1 - chances)).mean(axis=1).clip(min=LEAST_CURVATURE)
        return np.outer(by_row, [chances.shape[1], *self.strengths])


def _whole_matrix(training: Training) -> Matrix:
    rows, width = len(training.rows.y), training.preprocessor.width
    if fits_one_block(rows, width):
        return training.matrix
    pieces = list(blocks(rows, width))
    if np.mean(training.inputs_at(pieces[0]) != 0) < SPARSE_SHARE:
        return sparse.vstack([sparse.csr_array(training.inputs_at(piece)) for piece in pieces], format="csr")
    matrix = np.empty((rows, width))
    for piece in pieces:
        matrix[piece] = training.inputs_at(piece)
    return matrix


def _axes_of(X: Matrix, centre: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each principal axis's sum of squares, and the axes as columns. With more inputs than rows, by way of the rows."""
    rows, width = X.shape
    if width > rows:
        centred = X - centre
        strengths, by_row = principal_axes(centred @ centred.T, rows)
        return strengths, centred.T @ by_row / np.sqrt(strengths)
    return principal_axes(X.T @ X - rows * np.outer(centre, centre), rows)
