"""Splits an estimate into that of a typical row, and each column's part. It asks a model for estimates only.

The typical row is turned into the real one, a column at a time, and each column gets the change that it makes. That is
done in the columns' order and against it, and the two are averaged. So the parts add up exactly, and equal the Shapley
values against the typical row wherever no more than two columns act together.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.features.matrix import Feature, Rows, blocks
from reporter.sampling import every_nth
from reporter.tasks.task import Task

TYPICAL_ROWS = 20_000


@dataclass(frozen=True)
class Explanations:
    columns: list[str]
    outputs: np.ndarray
    """For each row, which number of its prediction is explained."""
    typical: np.ndarray
    parts: np.ndarray
    """(rows, columns)."""

    def largest(self, count: int) -> np.ndarray:
        """For each row, the places of so many columns, the one with the largest part first."""
        return np.argsort(-np.abs(self.parts), axis=1, kind="stable")[:, :count]


def typical_row(rows: Rows) -> np.ndarray:
    """Each amount's median and each column's commonest level, or a gap where most rows have one."""
    sample = rows.X[every_nth(len(rows.X), TYPICAL_ROWS)]
    return np.array([_typical_value(feature, values) for feature, values in zip(rows.features, sample.T, strict=True)])


def column_of(feature: Feature, target: str) -> str:
    """What a series knows of its past goes by the target's name."""
    is_of_the_past = feature.past == "of_the_target" or feature.aside not in (None, "benchmark", "place")
    return target if is_of_the_past else feature.column


def explain(
    predict: Callable[[np.ndarray], np.ndarray], task: Task, X: np.ndarray, typical: np.ndarray, owners: Sequence[str]
) -> Explanations:
    """`owners` has each feature's column."""

    def estimate(rows: np.ndarray) -> np.ndarray:
        return np.atleast_2d(task.estimates(predict(rows)))

    turn_of_feature, columns = pd.factorize(np.array(owners, dtype=object))
    outputs = task.outputs_to_explain(estimate(X))
    start = estimate(typical[np.newaxis])[outputs, 0]
    parts = np.zeros((len(X), len(columns)))
    for block in blocks(len(X), width=len(columns) * len(typical)):
        walk = _Walk(estimate, X[block], typical, outputs[block], start[block])
        forwards, backwards = walk.changes(turn_of_feature), walk.changes(len(columns) - 1 - turn_of_feature)
        parts[block] = (forwards + backwards[:, ::-1]) / 2
    return Explanations(columns.tolist(), outputs, typical=start, parts=parts)


@dataclass(frozen=True)
class _Walk:
    """From the typical row to each of some rows."""

    estimate: Callable[[np.ndarray], np.ndarray]
    X: np.ndarray
    typical: np.ndarray
    outputs: np.ndarray
    start: np.ndarray

    def changes(self, turn_of_feature: np.ndarray) -> np.ndarray:
        """(rows, turns). A column that has its typical value already changes nothing, and costs no estimate."""
        is_typical = (self.typical == self.X) | (np.isnan(self.X) & np.isnan(self.typical))
        rows, features = np.nonzero(~is_typical)
        moves = np.zeros((len(self.X), turn_of_feature.max() + 1), dtype=bool)
        moves[rows, turn_of_feature[features]] = True

        rows, turns = np.nonzero(moves)
        on_the_way = np.where(turn_of_feature <= turns[:, np.newaxis], self.X[rows], self.typical)
        reached = self.estimate(on_the_way)[self.outputs[rows], np.arange(len(rows))]
        is_first_move = np.diff(rows, prepend=-1) > 0
        before = np.where(is_first_move, self.start[rows], np.roll(reached, 1))
        changes = np.zeros(moves.shape)
        changes[rows, turns] = reached - before
        return changes


def _typical_value(feature: Feature, values: np.ndarray) -> float:
    filled = values[~np.isnan(values)]
    if len(filled) < len(values) / 2:
        return np.nan
    if feature.kind == "number":
        return float(np.quantile(filled, 0.5, method="lower"))
    codes, counts = np.unique(filled, return_counts=True)
    return float(codes[counts.argmax()])
