"""The entities that a fitted model has seen, and how far it was off for each."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reporter.features.matrix import Rows
from reporter.models.refits import predict_folds
from reporter.models.setting import Recipe
from reporter.predict.memory import Memory
from reporter.split.folds import Fold
from reporter.split.hashes import hash_entities
from reporter.tasks.task import Limits, Task


class Past:
    """It holds entities by their hashes. Rows that lack the entity's columns count as new."""

    def __init__(self, frame: pd.DataFrame, columns: Sequence[str]) -> None:
        self.columns = columns
        self.memory: Memory | None = None
        self.limits = Limits()
        entities, is_named = self._entities_of(frame)
        self.shifts = pd.Series(0.0, index=pd.unique(entities[is_named]))

    def learn(self, memory: Memory, frame: pd.DataFrame, task: Task, rows: Rows, recipe: Recipe, threads: int) -> None:
        """A fit absorbs some of its own rows' errors, so each half of an entity's rows is estimated from the other."""
        entities, is_named = self._entities_of(frame)
        in_first_half = np.zeros(len(entities), dtype=bool)
        in_first_half[np.argsort(entities, kind="stable")[::2]] = True
        first, second = np.flatnonzero(in_first_half), np.flatnonzero(~in_first_half)
        predictions = np.empty(len(entities))
        halves = [Fold(train=second, validation=first), Fold(train=first, validation=second)]
        predictions[np.concatenate([first, second])] = predict_folds(task, rows, recipe, halves, threads)
        self.memory = memory
        self.limits = task.limits(rows.y)
        self.shifts = memory.shifts(entities[is_named], rows.y[is_named], predictions[is_named])

    def knows(self, frame: pd.DataFrame) -> np.ndarray:
        return ~np.isnan(self._shifts_for(frame))

    def applied(self, frame: pd.DataFrame, predictions: np.ndarray) -> np.ndarray:
        if self.memory is None:
            return predictions
        return self.memory.shifted(predictions, np.nan_to_num(self._shifts_for(frame)), self.limits)

    def _shifts_for(self, frame: pd.DataFrame) -> np.ndarray:
        entities, is_named = self._entities_of(frame)
        return np.where(is_named, self.shifts.reindex(entities), np.nan)

    def _entities_of(self, frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        if self.columns and all(name in frame for name in self.columns):
            return hash_entities(frame, self.columns)
        return np.zeros(len(frame), dtype=np.uint64), np.zeros(len(frame), dtype=bool)
