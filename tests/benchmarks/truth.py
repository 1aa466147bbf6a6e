"""A seeded simulation study: what page one claims, against what happens on rows that the build never saw.

python -m tests.benchmarks.truth [RUNS [MODEL ...]]
"""

import sys
from collections import Counter

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import reporter
from reporter.analysis.checks.registry import CHECKS
from tests.benchmarks.kinds import KINDS

RUNS, NEW_ROWS = 60, 20_000


def trial(name, seed, models):
    kind = KINDS[name]
    table = kind.make(np.random.default_rng([seed, 0]), kind.rows).round({"y": 2})
    new = kind.make(np.random.default_rng([seed, 1]), NEW_ROWS)
    report = reporter.analyze(table, "y", study={"models": {"names": models}}, jobs=1)
    headline, predictions = report.selected.headline, report.model.predict_ranges(new)
    errors = predictions.prediction - new.y
    truth = {"mae": errors.abs().mean(), "rmse": np.sqrt((errors**2).mean())}
    return {
        "kind": name,
        "miss": headline.scores["mae"] / truth["mae"] - 1,
        **{metric: low <= truth[metric] <= high for metric, (low, high) in headline.bounds.items()},
        "held": new.y.between(predictions.lower, predictions.upper).mean(),
        "total": predictions.prediction.sum() / new.y.sum(),
        "useful": headline.verdict in ("weak", "moderate", "strong"),
        "fired": {finding.code for finding in report.findings},
    }


def by_kind(trials):
    yield "| Kind | Headline off by | Its bias | MAE interval | RMSE interval | Ranges | Total | Of use | A caution |"
    yield "|---|" + "--:|" * 8
    for name, own in trials.groupby("kind", sort=False):
        shares = [own.mae, own.rmse, own.held, own.total, own.useful, own.fired.map(bool)]
        figures = " | ".join(f"{share.mean():.0%}" for share in shares)
        yield f"| {name} | {np.sqrt((own.miss**2).mean()):.1%} | {own.miss.mean():+.1%} | {figures} |"


def by_check(trials):
    yield "| Check | Fired where it should | Fired wrongly |"
    yield "|---|--:|--:|"
    for code in (check.code for check in CHECKS):
        runs, fired = Counter(), Counter()
        for name, codes in zip(trials.kind, trials.fired, strict=True):
            case = "should" if code in KINDS[name].expected else "may" if code in KINDS[name].allowed else "wrongly"
            runs[case] += 1
            fired[case] += code in codes
        cells = [f"{fired[case]} of {runs[case]:,}" if runs[case] else "" for case in ("should", "wrongly")]
        yield f"| `{code}` | {' | '.join(cells)} |"


def simulate(runs, models=()):
    jobs = [delayed(trial)(name, seed, models) for name in KINDS for seed in range(runs)]
    return pd.DataFrame(Parallel(n_jobs=-1)(jobs))


if __name__ == "__main__":
    done = simulate(int(sys.argv[1]) if sys.argv[1:] else RUNS, sys.argv[2:])
    print(*by_kind(done), "", *by_check(done), sep="\n")
