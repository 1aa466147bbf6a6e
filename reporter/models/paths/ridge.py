"""Ridge at every alpha and on every target scale from one decomposition. Alpha 0 is least squares.

With centred inputs X and a centred target y, the coefficients have two equal forms:

    β = (XᵀX + αI)⁻¹ Xᵀy        cheaper with more rows than features
    β = Xᵀ (XXᵀ + αI)⁻¹ y       cheaper with more features than rows
"""

from collections.abc import Sequence

import numpy as np

from reporter.features.matrix import blocks
from reporter.models.setting import Setting
from reporter.models.training import Training

# Least squares ignores directions this much weaker than the strongest: they are rounding error of the Gram matrix.
RANK_TOLERANCE = 1e-12


class RidgePath:
    def __init__(self, training: Training, settings: Sequence[Setting]) -> None:
        targets = training.targets(setting.scale for setting in settings)
        Y = np.column_stack(list(targets.values()))
        alphas = [setting["alpha"] for setting in settings]
        columns = [list(targets).index(setting.scale) for setting in settings]

        if training.preprocessor.width > len(Y):
            self.centre = training.matrix.mean(axis=0)
            centred = training.matrix - self.centre
            by_row, self.rank = _solve_each(centred @ centred.T, Y, alphas, columns, rows=len(Y))
            coefficients = by_row @ centred
        else:
            self.centre, gram, moments = _centred_moments(training, Y)
            coefficients, self.rank = _solve_each(gram, moments, alphas, columns, rows=len(Y))
        self.coefficients: dict[Setting, np.ndarray] = dict(zip(settings, coefficients, strict=True))

    def predict(self, matrix: np.ndarray, settings: Sequence[Setting]) -> np.ndarray:
        coefficients = np.array([self.coefficients[setting] for setting in settings])
        at_centre = coefficients @ self.centre
        return coefficients @ matrix.T - at_centre[:, None]


def _centred_moments(training: Training, Y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mean row x̄, then XᵀX and XᵀY of the centred inputs, from one block of rows at a time.

    Centring takes n x̄x̄ᵀ off XᵀX, and leaves XᵀY as it is, because Y is centred.
    """
    rows, width = len(Y), training.preprocessor.width
    centre = np.zeros(width)
    gram = np.zeros((width, width))
    moments = np.zeros((width, Y.shape[1]))
    for positions in blocks(rows, width):
        block = training.inputs_at(positions)
        centre += block.sum(axis=0) / rows
        gram += block.T @ block
        moments += block.T @ Y[positions]
    gram -= rows * np.outer(centre, centre)
    return centre, gram, moments


def _solve_each(
    gram: np.ndarray, right: np.ndarray, alphas: list[float], columns: list[int], rows: int
) -> tuple[np.ndarray, int]:
    """One row (G + αI)⁻¹ b for each α and its column b of `right`, and the rank of G.

    With G = V diag(s) Vᵀ, that row is V (Vᵀb / (s + α)).
    """
    strengths, directions = principal_axes(gram, rows)
    projected = directions.T @ right
    shrunk = [projected[:, column] / (strengths + alpha) for alpha, column in zip(alphas, columns, strict=True)]
    return np.array(shrunk) @ directions.T, len(strengths)


def principal_axes(gram: np.ndarray, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The eigenvalues that are more than rounding error, and their vectors as columns."""
    strengths, directions = np.linalg.eigh(gram)
    real = strengths > RANK_TOLERANCE * max(strengths[-1], rows)
    return strengths[real], directions[:, real]
