"""Scores and chances. Their last two axes run over the classes and the rows.

Scores are on the log-odds scale, so a weighted sum of them blends models, and a factor makes them bolder.
"""

import numpy as np

from reporter.features.matrix import Footing

CLASS_AXIS = -2
# No table proves a smaller chance, and one wild score must not settle a blend.
LEAST_CHANCE = 1e-6


def chances_of(scores: np.ndarray) -> np.ndarray:
    """The softmax."""
    weights = np.exp(scores - scores.max(axis=CLASS_AXIS, keepdims=True))
    return weights / weights.sum(axis=CLASS_AXIS, keepdims=True)


def log_chances(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(axis=CLASS_AXIS, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=CLASS_AXIS, keepdims=True))


def scores_of(chances: np.ndarray) -> np.ndarray:
    return np.log(chances.clip(min=LEAST_CHANCE))


def outcomes_of(y: np.ndarray, count: int) -> np.ndarray:
    """The chances that would have been perfect: 1 for each row's own class, and 0 for the others."""
    return (y == np.arange(count)[:, None]).astype(float)


def of_own_class(y: np.ndarray, values: np.ndarray) -> np.ndarray:
    return values[..., y.astype(int), np.arange(len(y))]


def shares_of(y: np.ndarray, count: int) -> np.ndarray:
    """A class that these rows lack counts as half a row."""
    rows = np.bincount(y.astype(int), minlength=count).clip(min=0.5)
    return rows / rows.sum()


class OddsScale:
    """Learners get each row's class as it is, and answer with scores."""

    spread = 1.0

    def __init__(self, count: int) -> None:
        self.count = count

    def transform(self, y: np.ndarray, footing: Footing | None = None) -> np.ndarray:
        return y.astype(int)

    def standardise(self, transformed: np.ndarray) -> np.ndarray:
        return transformed

    def back(self, standardised: np.ndarray, footing: Footing | None = None) -> np.ndarray:
        return log_chances(np.asarray(standardised, dtype=np.float64))
