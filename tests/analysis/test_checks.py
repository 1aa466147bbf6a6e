"""Every check has a table on which it fires and one on which it does not."""

from functools import cache

import numpy as np
import pandas as pd
import pytest

from reporter.analysis.checks.registry import CHECKS
from tests.support import analysed, orchard

N = 600


def noise(scale, seed=5):
    return np.random.default_rng(seed).normal(0, scale, N)


def healthy():
    days = np.random.default_rng(2).integers(0, 700, N)
    return orchard(N).assign(sold=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"))


def changed(**columns):
    return healthy().assign(**columns)


def with_one_wild_row():
    frame = healthy()
    frame.loc[analysed(frame).residuals.worst_rows[0].row - 1, "harvest"] = 900
    return frame


def shifted_late():
    return orchard(N).assign(
        day=pd.date_range("2020-01-01", periods=N), harvest=lambda rows: rows.harvest + 60 * (rows.index > 500)
    )


def ambiguous_dates():
    random = np.random.default_rng(0)
    return changed(sold=[f"{day:02}/{month:02}/2020" for day, month in random.integers(1, 13, (N, 2))])


FIRING = {
    "leak": lambda: analysed(changed(tax=lambda rows: rows.harvest / 5)),
    "baseline": lambda: analysed(changed(harvest=100 + noise(10))),
    "repeated_entities": lambda: analysed(changed(patient=np.arange(N) % 40), split={"method": "stable"}),
    "dominant_column": lambda: analysed(changed(forecast=lambda rows: rows.harvest + noise(3))),
    "time_drift": lambda: analysed(
        changed(harvest=lambda rows: rows.harvest + 80 * (rows.sold > "2021-07-20")),
        models={"names": ["xgboost"], "xgboost": {"max_depth": [3]}},
    ),
    "guessed_reading": lambda: analysed(ambiguous_dates()),
    "copies": lambda: analysed(pd.concat([healthy(), healthy()[:100]]), split={"method": "random"}),
    "few_rows": lambda: analysed(orchard(60)),
    "lucky_test": lambda: analysed(with_one_wild_row()),
    "capped_target": lambda: analysed(changed(harvest=lambda rows: rows.harvest.clip(upper=250))),
    "range_coverage": lambda: analysed(shifted_late()),
    "total_bias": lambda: analysed(shifted_late()),
    "segment_bias": lambda: analysed(changed(harvest=lambda rows: rows.harvest + (rows.water - 20) ** 2 / 4)),
    "concentrated_error": lambda: analysed(with_one_wild_row()),
    "unstable_folds": lambda: analysed(with_one_wild_row()),
    "overfitting": lambda: analysed(orchard(N, noise=25), models={"names": ["tree"], "tree_sizes": [2]}),
    "grid_edge": lambda: analysed(healthy(), models={"names": ["ridge"], "alphas": [100, 1000]}),
}


@cache
def healthy_statuses():
    return {
        check.code: check.status
        for check in analysed(healthy().assign(patient=np.arange(N) % 200), models={"names": ["ridge"]}).checks
    }


def test_no_check_is_untested():
    # A failed model needs a fault to be planted, which tests/models/test_selection.py does.
    assert {check.code for check in CHECKS} == {*FIRING, "failed_model"}


@pytest.mark.parametrize("code", FIRING)
def test_it_fires(code):
    report = FIRING[code]()
    finding = next(finding for finding in report.findings if finding.code == code)
    assert finding.message.endswith(".")
    assert finding.remedy in " ".join(report.html.split())


@pytest.mark.parametrize("code", [check.code for check in CHECKS])
def test_it_passes(code):
    assert healthy_statuses()[code] == "passed"


def test_not_applicable_differs_from_passed():
    statuses = {check.code: check.status for check in analysed(orchard()).checks}
    assert statuses["time_drift"] == statuses["repeated_entities"] == "not_applicable"
