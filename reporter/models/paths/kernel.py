"""Kernel ridge: a smooth surface through similar rows, which does well where trees' steps do not.

An estimate is Σ aⱼ k(x, cⱼ) over centres cⱼ. With K among the centres, and C between all rows and the centres:

    a = (K + αI)⁻¹ y           where every row is a centre
    a = (αK + CᵀC)⁻¹ Cᵀy       where only some are (Nyström)

Distances weigh each input by how steeply a first fit depends on it, as in a recursive feature machine.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_solve

from reporter.features.matrix import slices_of
from reporter.models.setting import Setting
from reporter.models.training import Training
from reporter.sampling import spread_over

# Beyond this many rows the surface rests on a subset of them, and the cost grows in line with the rows.
MOST_CENTRES = 1000
BLOCK_ROWS = 500
# Copied rows make the centres' kernel singular, which this small ridge per row mends.
JITTER = 1e-8
PILOT_ROWS, PILOT_ROUNDS, PILOT_ALPHA = 600, 2, 0.02
# Nearer points are one point, at which the pilot's kernel has no slope.
SAME_POINT = 1e-4


class KernelPath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        targets = training.targets(setting.scale for setting in settings)
        Y = np.column_stack(list(targets.values()))
        pilot = spread_over(len(Y), PILOT_ROWS)
        self.weights = input_weights(training.inputs_at(pilot), [Y[pilot].mean(axis=1)])
        self.centres = training.inputs_at(spread_over(len(Y), MOST_CENTRES)) * self.weights
        solved = self._solve_each(training, Y, alphas={setting["alpha"] for setting in settings})
        self.duals = {setting: solved[setting["alpha"]][:, list(targets).index(setting.scale)] for setting in settings}

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        duals = np.array([self.duals[setting] for setting in settings])
        return np.hstack([duals @ self._to_centres(matrix[rows]).T for rows in slices_of(len(matrix), BLOCK_ROWS)])

    def _to_centres(self, inputs: np.ndarray) -> np.ndarray:
        return similarity_of(inputs * self.weights, self.centres)

    def _solve_each(self, training: Training, Y: np.ndarray, alphas: set[float]) -> dict[float, np.ndarray]:
        among_centres = similarity_of(self.centres, self.centres)
        if len(self.centres) == len(Y):
            return {alpha: _solve(among_centres, alpha, Y) for alpha in alphas}
        gram = np.zeros_like(among_centres)
        moments = np.zeros((len(self.centres), Y.shape[1]))
        for rows in slices_of(len(Y), BLOCK_ROWS):
            similarity = self._to_centres(training.inputs_at(rows))
            gram += similarity.T @ similarity
            moments += similarity.T @ Y[rows]
        return {alpha: _solve(alpha * among_centres + gram, alpha * JITTER * len(Y), moments) for alpha in alphas}


def _distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """√(|a|² − 2a·b + |b|²) for each row a of the first and b of the second, computed in place."""
    squared = first @ second.T
    squared *= -2
    squared += (first**2).sum(axis=1)[:, None]
    squared += (second**2).sum(axis=1)
    squared.clip(min=0, out=squared)
    return np.sqrt(squared, out=squared)


def similarity_of(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The Matérn kernel of order 3/2: (1 + d) exp(−d)."""
    distances = _distances(first, second)
    similarity = np.exp(-distances)
    distances += 1
    similarity *= distances
    return similarity


def _solve(matrix: np.ndarray, ridge: float, right: np.ndarray) -> np.ndarray:
    """(matrix + ridge × I)⁻¹ right. It leaves `matrix` as it was."""
    diagonal = matrix.diagonal().copy()
    np.fill_diagonal(matrix, diagonal + ridge)
    lower = np.linalg.cholesky(matrix)  # numpy's releases the interpreter lock, which scipy's does not
    np.fill_diagonal(matrix, diagonal)
    return cho_solve((lower.T, False), right, check_finite=False)


def input_weights(inputs: np.ndarray, targets: Sequence[np.ndarray]) -> np.ndarray:
    """Each input's weight is the square root of the pilot's root-mean-square slope along it."""
    weights = _normalised(np.ones(inputs.shape[1]), inputs)
    for _ in range(PILOT_ROUNDS):
        slopes = _pilot_slopes(inputs * weights, targets) * weights
        weights = _normalised(np.mean(slopes**2, axis=0) ** 0.25, inputs)
    return weights


def _pilot_slopes(points: np.ndarray, targets: Sequence[np.ndarray]) -> np.ndarray:
    """Up to a factor, the gradient at each point of a fit with the kernel exp(−d/2): Σⱼ aⱼ kᵢⱼ (xᵢ − xⱼ) / dᵢⱼ."""
    distances = _distances(points, points)
    kernel = np.exp(-distances / 2)
    duals = _solve(kernel, PILOT_ALPHA, np.transpose(targets))
    steepness = np.where(distances > SAME_POINT, kernel / distances.clip(min=SAME_POINT), 0)
    pulls = (steepness * dual for dual in duals.T)
    return np.vstack([pull.sum(axis=1)[:, None] * points - pull @ points for pull in pulls])


def _normalised(weights: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """So that the typical distance between two rows, √(2 Σ variance), is 1."""
    typical_distance = np.sqrt(2 * (inputs * weights).var(axis=0).sum())
    return weights / (typical_distance or 1.0)
