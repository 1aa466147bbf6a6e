"""A seeded simulation study of classes: what page one and `score` claim, against the known chances.

python -m tests.benchmarks.chances [RUNS [MODEL ...]]
"""

import sys
from functools import partial

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import reporter
from reporter.analysis.holding_up.comparison import hold_up
from reporter.table.read import read_table
from tests.support import birds, customers

RUNS, NEW_ROWS, MONTH_ROWS = 40, 20_000, 1000


def of_patients(rows, seed):
    """Eight visits each, whose outcomes go together."""
    random, frame = np.random.default_rng(seed), customers(rows, seed=seed)
    patient = np.arange(rows) // 8
    odds = frame.calls - 1 + random.normal(0, 1.5, rows)[patient]
    return frame.assign(
        patient_id=patient + seed * 10**6, churn=np.where(odds > random.logistic(size=rows), "yes", "no")
    )


def dated(rows, seed):
    """The build's rows cover 500 days, and new ones the next 100."""
    start, days = ("2020-01-01", 500) if seed % 3 == 0 else ("2021-05-15", 100)
    return customers(rows, seed=seed).assign(day=pd.date_range(start, periods=days).repeat(rows // days))


# How to make so many rows, and how many the build gets.
KINDS = {
    "balanced, small": (partial(customers, rate=0), 200),
    "balanced": (partial(customers, rate=0), 2000),
    "rare": (partial(customers, rate=-5), 3000),
    "faint": (partial(customers, strength=0.25), 2000),
    "noise": (partial(customers, rate=0, strength=0), 500),
    "rare noise": (partial(customers, rate=-3.5, strength=0), 2000),
    "entities": (of_patients, 1600),
    "by time": (dated, 2000),
    "four classes": (lambda rows, seed: birds(rows, seed=seed).rename(columns={"kind": "churn"}), 600),
}


def trial(name, seed, models):
    make, rows = KINDS[name]
    report = reporter.analyze(make(rows, seed=3 * seed), "churn", study={"models": {"names": models}}, jobs=1)
    truth, month = (
        hold_up(report.model, report.record, read_table(make(count, seed=3 * seed + step)))
        for step, count in ((1, NEW_ROWS), (2, MONTH_ROWS))
    )
    headline, fired = report.selected.headline, {finding.code for finding in report.findings}
    (low, high), (lowest, highest) = report.classes.hits_bounds, headline.bounds["log_loss"]
    return {
        "Kind": name,
        "Headline's interval": low <= truth.hits <= high,
        "Log loss's interval": lowest <= truth.achieved_error <= highest,
        "Of use": headline.verdict in ("weak", "moderate", "strong"),
        "Chances called off": bool(fired & {"calibration", "segment_chances"}),
        "A leak": bool(fired & {"leak", "dominant_column"}),
        "`score`: build again": bool(month.build_again),
    }


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else RUNS
    jobs = [delayed(trial)(name, seed, sys.argv[2:]) for name in KINDS for seed in range(runs)]
    shares = pd.DataFrame(Parallel(n_jobs=-1)(jobs)).groupby("Kind", sort=False).mean()
    print(f"| Kind | {' | '.join(shares)} |\n|---|{'--:|' * shares.shape[1]}")
    for name, own in shares.iterrows():
        print(f"| {name} | {' | '.join(f'{share:.0%}' for share in own)} |")
