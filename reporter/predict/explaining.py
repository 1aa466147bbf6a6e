"""Splits an estimate into a typical value and each column's part. It asks a model for nothing but estimates.

A few background rows stand for the training rows, and the mean of their estimates is the typical value. Each is turned
into the real row, a column at a time, and each column gets the mean of the changes that it makes. Half of them take the
columns in their order and half against it, so that columns which act together share the result. The parts add up
exactly. They are a sampled form of Shapley values.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.features.matrix import Feature, Rows, blocks
from reporter.sampling import every_nth
from reporter.tasks.task import Task

SAMPLE_ROWS, SETS = 20_000, 64
# Each background row costs an estimate for every column, so a table of more features than this gets the fewer.
NARROW_TABLE, MOST_BACKGROUND_ROWS, FEWEST_BACKGROUND_ROWS = 8, 16, 8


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


def background_of(rows: Rows, predict: Callable[[np.ndarray], np.ndarray], task: Task) -> np.ndarray:
    """Of many sets of middling rows, the one whose mean estimate comes closest to the mean target."""
    sample = rows.take(np.arange(len(rows.y))[every_nth(len(rows.y), SAMPLE_ROWS)])
    count = MOST_BACKGROUND_ROWS if len(rows.features) <= NARROW_TABLE else FEWEST_BACKGROUND_ROWS
    sets = _sets_of_middling_rows(sample, count)
    estimates = np.atleast_2d(task.estimates(predict(sets.reshape(-1, len(rows.features)))))
    means = estimates.reshape(-1, SETS, count).mean(axis=-1)
    wanted = np.atleast_2d(task.outcomes(sample.y)).mean(axis=-1, keepdims=True)
    distances = np.abs(means - wanted).sum(axis=0)
    return sets[np.argmin(np.nan_to_num(distances, nan=np.inf))].copy()


def _sets_of_middling_rows(sample: Rows, count: int) -> np.ndarray:
    """(sets, rows, features). So few real rows would be a poor sample, so they lend only their order to quantiles."""
    real = np.random.default_rng(0).integers(len(sample.y), size=(SETS, count))
    middles = ((np.arange(count) + 0.5) / count * len(sample.y)).astype(int)
    sets = np.empty((SETS, count, len(sample.features)))
    for place, (feature, values) in enumerate(zip(sample.features, sample.X.T, strict=True)):
        # Levels have no order of their own, and go by their mean target.
        sizes = pd.Series(sample.y).groupby(values).transform("mean").to_numpy() if feature.kind == "level" else values
        quantiles = values[np.lexsort((values, sizes))[middles]]
        ranks = sizes[real].argsort(kind="stable").argsort()
        sets[:, :, place] = quantiles[ranks]
    return sets


def column_of(feature: Feature, target: str) -> str:
    """What a series knows of its past goes by the target's name."""
    is_of_the_past = feature.past == "of_the_target" or feature.aside not in (None, "benchmark", "place")
    return target if is_of_the_past else feature.column


def explain(
    predict: Callable[[np.ndarray], np.ndarray],
    task: Task,
    X: np.ndarray,
    background: np.ndarray,
    owners: Sequence[str],
) -> Explanations:
    """`owners` has each feature's column."""

    def estimate(rows: np.ndarray) -> np.ndarray:
        return np.atleast_2d(task.estimates(predict(rows)))

    forwards, columns = pd.factorize(np.array(owners, dtype=object))
    backwards = len(columns) - 1 - forwards
    outputs = task.outputs_to_explain(estimate(X))
    starts = estimate(background)[outputs]
    parts = np.zeros((len(X), len(columns)))
    for block in blocks(len(X), width=len(columns) * X.shape[1]):
        for number, origin in enumerate(background):
            walk = _Walk(estimate, origin, X[block], outputs[block], starts[block, number])
            parts[block] += walk.changes(backwards)[:, ::-1] if number % 2 else walk.changes(forwards)
    return Explanations(columns.tolist(), outputs, typical=starts.mean(axis=1), parts=parts / len(background))


@dataclass(frozen=True)
class _Walk:
    """From one background row to each of some rows."""

    estimate: Callable[[np.ndarray], np.ndarray]
    origin: np.ndarray
    X: np.ndarray
    outputs: np.ndarray
    start: np.ndarray
    """For each row, the origin's estimate of that row's output."""

    def changes(self, turn_of_feature: np.ndarray) -> np.ndarray:
        """(rows, turns). A column that has the origin's value already changes nothing, and costs no estimate."""
        is_the_same = np.equal(self.X, self.origin) | (np.isnan(self.X) & np.isnan(self.origin))
        rows, features = np.nonzero(~is_the_same)
        moves = np.zeros((len(self.X), turn_of_feature.max() + 1), dtype=bool)
        moves[rows, turn_of_feature[features]] = True

        rows, turns = np.nonzero(moves)
        on_the_way = np.where(turn_of_feature <= turns[:, np.newaxis], self.X[rows], self.origin)
        reached = self.estimate(on_the_way)[self.outputs[rows], np.arange(len(rows))]
        is_first_move = np.diff(rows, prepend=-1) > 0
        before = np.where(is_first_move, self.start[rows], np.roll(reached, 1))
        changes = np.zeros(moves.shape)
        changes[rows, turns] = reached - before
        return changes
