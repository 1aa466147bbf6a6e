"""Kernel ridge: a smooth surface through similar rows, which does well where trees' steps do not.

Similarity weighs each input by how steeply a first fit depends on it, as in a recursive feature machine.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_solve

from reporter.models.setting import Prepared, ScaleName, Setting

# Beyond this many rows the surface rests on a subset of them, and the cost grows in line with the rows.
MOST_CENTRES = 1000
BLOCK_ROWS, JITTER = 500, 1e-8
PILOT_ROWS, PILOT_ROUNDS, PILOT_ALPHA = 600, 2, 0.02


def _distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    squared = first @ second.T
    squared *= -2
    squared += (first**2).sum(axis=1)[:, None]
    squared += (second**2).sum(axis=1)
    distances: np.ndarray = np.sqrt(squared.clip(min=0, out=squared), out=squared)
    return distances


def _similarity(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The Matérn kernel of order 3/2."""
    distances = _distances(first, second)
    similarity: np.ndarray = np.exp(-distances)
    distances += 1
    similarity *= distances
    return similarity


def _solve(matrix: np.ndarray, ridge: float, right: np.ndarray) -> np.ndarray:
    """Solves with `ridge` added to the diagonal, and leaves `matrix` as it was."""
    diagonal = matrix.diagonal().copy()
    np.fill_diagonal(matrix, diagonal + ridge)
    # numpy's Cholesky releases the interpreter lock, which scipy's does not.
    factor = np.linalg.cholesky(matrix)
    np.fill_diagonal(matrix, diagonal)
    solution: np.ndarray = cho_solve((factor.T, False), right, check_finite=False)
    return solution


def _input_weights(inputs: np.ndarray, y: np.ndarray) -> np.ndarray:
    def normalised(weights: np.ndarray) -> np.ndarray:  # so that a typical distance is 1
        return weights / (np.sqrt(2 * (inputs * weights).var(axis=0).sum()) or 1.0)

    weights = normalised(np.ones(inputs.shape[1]))
    for _ in range(PILOT_ROUNDS):
        points = inputs * weights
        distances = _distances(points, points)
        kernel = np.exp(-distances / 2)
        dual = _solve(kernel, PILOT_ALPHA, y)
        pull = np.where(distances > 1e-4, kernel / distances.clip(min=1e-4), 0) * dual
        slopes = (pull.sum(axis=1)[:, None] * points - pull @ points) * weights
        weights = normalised(np.mean(slopes**2, axis=0) ** 0.25)
    return weights


def _blocks(rows: int) -> list[slice]:
    return [slice(start, start + BLOCK_ROWS) for start in range(0, rows, BLOCK_ROWS)]


def _spread_over(rows: int, most: int) -> np.ndarray:
    return np.linspace(0, rows - 1, min(rows, most)).round().astype(int)


class KernelPath:
    def __init__(self, prepared: Prepared, targets: dict[ScaleName, np.ndarray], settings: Sequence[Setting]) -> None:
        Y = np.column_stack(list(targets.values()))
        pilot, centres = _spread_over(len(Y), PILOT_ROWS), _spread_over(len(Y), MOST_CENTRES)
        self.weights = _input_weights(prepared.rows(pilot), Y[pilot].mean(axis=1))
        self.centres = prepared.rows(centres) * self.weights
        among_centres, alphas = _similarity(self.centres, self.centres), {setting["alpha"] for setting in settings}
        if len(centres) == len(Y):
            solved = {alpha: _solve(among_centres, alpha, Y) for alpha in alphas}
        else:
            gram, moments = np.zeros_like(among_centres), np.zeros((len(centres), Y.shape[1]))
            for rows in _blocks(len(Y)):
                similarity = _similarity(prepared.rows(rows) * self.weights, self.centres)
                gram += similarity.T @ similarity
                moments += similarity.T @ Y[rows]
            # Copied rows make the centres' kernel singular, hence the small ridge.
            solved = {alpha: _solve(alpha * among_centres + gram, alpha * JITTER * len(Y), moments) for alpha in alphas}
        self.duals = {setting: solved[setting["alpha"]][:, list(targets).index(setting.scale)] for setting in settings}

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        duals = np.array([self.duals[setting] for setting in settings])
        parts = _blocks(len(matrix))
        return np.hstack([duals @ _similarity(matrix[rows] * self.weights, self.centres).T for rows in parts])
