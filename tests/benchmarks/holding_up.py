"""A seeded simulation study of `score`: what it says of months in which nothing changed, and of worse ones.

python -m tests.benchmarks.holding_up [BUILDS [MODEL ...]]
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import reporter
from reporter.analysis.holding_up.comparison import hold_up
from reporter.table.read import read_table
from tests.benchmarks import forecasts, kinds

BUILDS, MONTHS = 20, 10
TIMES_WORSE = 1.5
PLAIN = ["Linear", "Linear, 2,500 rows", "Curved", "Pure noise", "Heavy tails", "Skewed, 600 rows", "A 1-to-5 rating"]
PLAIN += ["A noisy segment, 600 rows", "Rare claims, 2,500 rows", "Batches, 800 rows"]


def plain(name, rows):
    """Each case gives a table, and a function that makes a month to follow it."""
    kind = kinds.KINDS[name]
    return lambda random: (kind.make(random, kind.rows), lambda: kind.make(random, rows))


def series(name, periods):
    kind = forecasts.KINDS[name]

    def table(values, first):
        dates = pd.date_range("2015-01-01", periods=first + len(values), freq=kind.step)[first:]
        frame = pd.DataFrame({"date": dates.repeat(kind.entities), "y": values.ravel().round(1)})
        stores = [f"store {number}" for number in range(kind.entities)] * len(values)
        return frame.assign(store=stores) if kind.entities > 1 else frame

    def case(random):
        start = random.uniform(1500, 2500, kind.entities)
        levels, values = forecasts.continued(kind, random, start, np.arange(kind.periods))
        coming = kind.periods + np.arange(periods)
        return table(values, 0), lambda: table(forecasts.continued(kind, random, levels[-1], coming)[1], kind.periods)

    return case


def dated(random):
    """Fifty rows a month, which share a shock. They are split by time, and form no series."""

    def months(first, count):
        frame = kinds.linear(random, 50 * count)
        dates = pd.date_range("2020-01-01", periods=first + count, freq="MS")[first:]
        return frame.assign(date=dates.repeat(50), y=frame.y + random.normal(0, 4, count).repeat(50))

    return months(0, 36), lambda: months(36, 1)


CASES = {
    **{(name, f"{rows} rows"): plain(name, rows) for name in PLAIN for rows in (24, 400)},
    ("Dated rows with monthly shocks", "1 month"): dated,
    **{(name, f"{periods} periods"): series(name, periods) for name in forecasts.KINDS for periods in (1, 3, 12)},
}


def trial(case, seed, models):
    table, next_month = CASES[case](np.random.default_rng(seed))
    report = reporter.analyze(table, "y", study={"models": {"names": models}}, jobs=1)
    outcomes = []
    for _ in range(MONTHS):
        month = next_month()
        estimates = report.model.predict(month)
        worse = month.assign(y=estimates + TIMES_WORSE * (month.y - estimates))
        same, changed = (hold_up(report.model, report.record, read_table(rows)) for rows in (month, worse))
        outcomes.append(
            {
                "Kind": case[0],
                "Month": case[1],
                "Worse": same.verdict == "worse",
                "Better": same.verdict == "better",
                "Build again": bool(same.build_again),
                "Drift": bool(same.drift),
                "Skipped": bool(same.skipped),
                "Found if worse": changed.verdict == "worse",
            }
        )
    return outcomes


def simulate(builds, models=(), cases=CASES, jobs=-1):
    trials = Parallel(n_jobs=jobs)(delayed(trial)(case, seed, models) for case in cases for seed in range(builds))
    return pd.DataFrame(outcome for outcomes in trials for outcome in outcomes)


if __name__ == "__main__":
    done = simulate(int(sys.argv[1]) if sys.argv[1:] else BUILDS, sys.argv[2:])
    print(done.groupby(["Kind", "Month"], sort=False).mean().map("{:.0%}".format).to_string())
