"""A seeded simulation study of series: what page one claims, against many continuations that the build never saw.

python -m tests.benchmarks.forecasts [RUNS]
"""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import reporter

RUNS, FUTURES = 40, 200


class Kind(NamedTuple):
    entities: int
    periods: int
    step: str
    own: float
    shared: float = 0
    """The deviations of each entity's own steps, and of those that all take together."""
    season: float = 0
    noise: float = 0


KINDS = {
    "A random walk of 500 days": Kind(1, 500, "D", own=15),
    "30 random walks of 48 months": Kind(30, 48, "MS", own=15),
    "The same, with shared shocks": Kind(30, 48, "MS", own=10, shared=10),
    "A seasonal series of 120 months": Kind(1, 120, "MS", own=5, season=100, noise=40),
    "30 seasonal series of 72 months": Kind(30, 72, "MS", own=5, season=100, noise=40),
}


def continued(kind, random, levels, periods):
    """The hidden levels and the values, by period and entity."""
    shape = (len(periods), kind.entities)
    steps = random.normal(0, kind.own, shape) + random.normal(0, kind.shared, (len(periods), 1))
    levels = levels + steps.cumsum(axis=0)
    return levels, levels + kind.season * np.sin(periods * np.pi / 6)[:, None] + random.normal(0, kind.noise, shape)


def trial(name, seed):
    kind, random = KINDS[name], np.random.default_rng(seed)
    levels, values = continued(kind, random, random.uniform(1500, 2500, kind.entities), np.arange(kind.periods))
    dates = pd.date_range("2015-01-01", periods=kind.periods, freq=kind.step).repeat(kind.entities)
    table = pd.DataFrame({"date": dates, "y": values.ravel().round(1)})
    if kind.entities > 1:
        table["store"] = [f"store {number}" for number in range(kind.entities)] * kind.periods
    report = reporter.analyze(table, "y", jobs=1)
    coming = kind.periods + np.arange(report.split.horizon)
    futures = np.array([continued(kind, random, levels[-1], coming)[1].ravel() for _ in range(FUTURES)])
    prediction, lower, upper = report.forecast[["prediction", "lower", "upper"]].to_numpy().T
    headline, truth = report.selected.headline, np.abs(futures - prediction).mean()
    low, high = headline.bounds["mae"]
    return {
        "Kind": name,
        "Headline off by": (headline.scores["mae"] / truth - 1) ** 2,
        "MAE interval": low <= truth <= high,
        "Ranges": ((lower <= futures) & (futures <= upper)).mean(),
        "Praised": headline.is_praised,
        "Rule chosen": report.selected.model == headline.benchmark.name,
    }


def main(runs=RUNS):
    trials = Parallel(n_jobs=-1)(delayed(trial)(name, seed) for name in KINDS for seed in range(int(runs)))
    means = pd.DataFrame(trials).groupby("Kind", sort=False).mean()
    means["Headline off by"] **= 0.5
    print(means.map("{:.0%}".format).to_string())


if __name__ == "__main__":
    main(*sys.argv[1:])
