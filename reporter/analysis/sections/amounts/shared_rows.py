"""The test rows' errors as an archive stores them, and their comparison with an earlier version's."""

from collections.abc import Mapping

import numpy as np

from reporter.analysis.evaluation import FEWEST_TEST_UNITS, Scored
from reporter.analysis.results.changes import ChangeVerdict, SharedRows
from reporter.analysis.uncertainty import bootstrap_mean
from reporter.split.hashes import scrambled
from reporter.split.partition import Split
from reporter.tasks.amounts.metrics import mean_absolute_error, root_mean_squared_error

# The rows with the smallest keys are stored, so two versions keep the same ones and the file stays small.
STORED_TEST_ROWS = 5000


def stored_errors(test: Scored, split: Split) -> dict[str, float]:
    """The error of each test row, under its hashed key."""
    errors = test.errors
    return {key: float(errors[row]) for key, row in _stored_rows(split).items()}


def compare_shared_rows(test: Scored, split: Split, earlier_errors: Mapping[str, float]) -> SharedRows | None:
    shared = {key: row for key, row in _stored_rows(split).items() if key in earlier_errors}
    if len(shared) < FEWEST_TEST_UNITS:
        return None
    now = test.take(np.array(list(shared.values())))
    before = np.array([earlier_errors[key] for key in shared])
    # Page one leads with the average error, so that is the one whose change is judged.
    change = np.abs(now.errors) - np.abs(before)
    low, high = bootstrap_mean(change, split.clusters(now.positions), split.seed)
    return SharedRows(
        rows=len(shared),
        before=_sizes(before),
        after=_sizes(now.errors),
        metric="mae",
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


def _sizes(errors: np.ndarray) -> dict[str, float]:
    perfect = np.zeros(len(errors))
    return {"mae": float(mean_absolute_error(perfect, errors)), "rmse": float(root_mean_squared_error(perfect, errors))}


def _verdict(low: float, high: float) -> ChangeVerdict:
    if high < 0:
        return "better"
    return "worse" if low > 0 else "noise"
