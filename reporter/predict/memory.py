"""The benefit of an entity's past: its estimates move by a shrunken mean of the errors on its known rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.models.choice import NEGLIGIBLE_GAIN
from reporter.tasks.metric import Metric
from reporter.tasks.task import Limits

PRIOR_ROWS = (0.1, 0.3, 1.0, 3.0, 10.0)


@dataclass(frozen=True)
class Memory:
    """An entity's estimates move by Σ errors / (rows + prior_rows)."""

    prior_rows: float
    is_proportional: bool
    """Whether errors count, and estimates move, as shares of the estimate."""

    def shifts(self, entities: np.ndarray, y: np.ndarray, predictions: np.ndarray) -> pd.Series:
        """By entity."""
        errors = pd.Series(self._errors(y, predictions)).groupby(entities)
        return errors.sum() / (errors.size() + self.prior_rows)

    def shifted(self, predictions: np.ndarray, shifts: np.ndarray, limits: Limits) -> np.ndarray:
        return limits.clip(predictions + shifts * self._units(predictions))

    def by_other_rows(self, entities: np.ndarray, y: np.ndarray, predictions: np.ndarray, limits: Limits) -> np.ndarray:
        """Each row's estimate as if the other rows of its entity were its past."""
        entity_of_row, _ = pd.factorize(entities)
        errors = self._errors(y, predictions)
        of_others = np.bincount(entity_of_row, errors)[entity_of_row] - errors
        others = np.bincount(entity_of_row)[entity_of_row] - 1
        return self.shifted(predictions, of_others / (others + self.prior_rows), limits)

    def _units(self, predictions: np.ndarray) -> np.ndarray:
        return predictions if self.is_proportional else np.ones(len(predictions))

    def _errors(self, y: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        units = self._units(predictions)
        return np.divide(y - predictions, units, out=np.zeros(len(y)), where=units > 0)


def choose_memory(
    entities: np.ndarray, y: np.ndarray, predictions: np.ndarray, metric: Metric, limits: Limits
) -> Memory | None:
    """From estimates by fits that had not seen the entity. `None` if an entity's past tells nothing."""
    forms = (False, True) if predictions.min() > 0 else (False,)
    memories = [Memory(prior_rows, is_proportional) for is_proportional in forms for prior_rows in PRIOR_ROWS]
    scores = metric(y, np.array([memory.by_other_rows(entities, y, predictions, limits) for memory in memories]))
    best = int(metric.loss(scores).argmin())
    return memories[best] if metric.gain(scores[best], float(metric(y, predictions))) > NEGLIGIBLE_GAIN else None


def have_other_rows(entities: np.ndarray) -> np.ndarray:
    return pd.Series(entities).duplicated(keep=False).to_numpy()
