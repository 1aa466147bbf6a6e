"""The test rows' errors as an archive stores them, and their comparison with an earlier version's."""

from collections.abc import Mapping

import numpy as np

from reporter.analysis.evaluation import FEWEST_TEST_UNITS, Evaluation
from reporter.analysis.results.changes import ChangeVerdict, SharedRows
from reporter.analysis.sections.own import OwnSections
from reporter.analysis.uncertainty import bootstrap_mean
from reporter.split.hashes import scrambled
from reporter.split.partition import Split
from reporter.tasks.task import Task

# The rows with the smallest keys are stored, so two versions keep the same ones and the file stays small.
STORED_TEST_ROWS = 5000


def signed_misses(task: Task, evaluation: Evaluation, own: OwnSections) -> np.ndarray:
    """Of the test rows: an amount's error, or a log loss with the sign of the chance's error."""
    misses = task.misses(evaluation.test.y, evaluation.test.predictions)
    return np.copysign(misses, own.leans[evaluation.among_unseen("test")])


def stored_errors(errors: np.ndarray, split: Split) -> dict[str, float]:
    """The error of each test row, under its hashed key."""
    return {key: float(errors[row]) for key, row in _stored_rows(split).items()}


def compare_shared_rows(
    errors: np.ndarray, split: Split, earlier_errors: Mapping[str, float], metric: str
) -> SharedRows | None:
    shared = {key: row for key, row in _stored_rows(split).items() if key in earlier_errors}
    if len(shared) < FEWEST_TEST_UNITS:
        return None
    rows = np.array(list(shared.values()))
    before = np.array([earlier_errors[key] for key in shared])
    # Page one leads with the average error, so that is the one whose change is judged.
    change = np.abs(errors[rows]) - np.abs(before)
    low, high = bootstrap_mean(change, split.clusters(split.test[rows]), split.seed)
    return SharedRows(
        rows=len(shared),
        before=_sizes(before, metric),
        after=_sizes(errors[rows], metric),
        metric=metric,
        low=low,
        high=high,
        verdict=_verdict(low, high),
    )


def _stored_rows(split: Split) -> dict[str, int]:
    """By key, each stored row's place among the test rows."""
    keys = split.keys[split.test]
    if split.periods is not None:  # a forecast from a nearer cut-off is another forecast, and no improvement
        keys = keys ^ scrambled((split.periods - split.units)[split.test])
    return {f"{keys[row]:016x}": row for row in np.argsort(keys)[:STORED_TEST_ROWS]}


def _sizes(errors: np.ndarray, metric: str) -> dict[str, float]:
    sizes = {metric: float(np.abs(errors).mean())}
    return sizes | {"rmse": float(np.sqrt(np.mean(errors**2)))} if metric == "mae" else sizes


def _verdict(low: float, high: float) -> ChangeVerdict:
    if high < 0:
        return "better"
    return "worse" if low > 0 else "noise"
