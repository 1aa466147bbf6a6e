"""How often the effects' intervals hold, and how often a segment gets a remark by luck.

python -m tests.benchmarks.effects [RUNS]
"""

import sys

import numpy as np
import pandas as pd

import reporter
from reporter.analysis.summary.root import summarise


def with_noise(random, noise, rows=400):
    """y = 3 x + 10 for the level "b"."""
    x, level = random.uniform(0, 10, rows), random.choice(["a", "b"], rows, p=[0.7, 0.3])
    site = random.choice(list("pqrstu"), rows)
    return pd.DataFrame({"x": x, "level": level, "site": site, "y": 200 + 3 * x + 10 * (level == "b") + noise(x)})


def entities(random):
    patient = np.arange(400) // 10
    frame = with_noise(random, lambda x: 6 * random.normal(size=40)[patient] + random.normal(0, 2, 400))
    x = random.uniform(0, 10, 40)[patient]
    return frame.assign(patient=patient, x=x, y=frame.y + 3 * (x - frame.x))


def series(random):
    """Beside a random walk, and with a trend in `x`."""
    frame = with_noise(random, lambda x: random.normal(0, 4, (100, 4)).cumsum(axis=0).ravel())
    x = frame.x + np.arange(400) // 4
    dates = pd.date_range("2015-01-01", periods=100, freq="MS").repeat(4)
    return frame.assign(date=dates, store=list("ABCD") * 100, x=x, y=frame.y + 3 * (x - frame.x))


KINDS = {
    "plain": lambda random: with_noise(random, lambda x: random.normal(0, 8, len(x))),
    "80 rows": lambda random: with_noise(random, lambda x: random.normal(0, 8, len(x)), rows=80),
    "growing noise": lambda random: with_noise(random, lambda x: random.normal(0, 1 + 2 * x)),
    "heavy tails": lambda random: with_noise(random, lambda x: 4 * random.lognormal(0, 1.2, len(x))),
    "entities": entities,
    "series": series,
}
TRUTH = {"x": 3, "level": 10}
STUDY = {"models": {"names": ["ridge"]}, "report": {"segments": ["site"]}}


def main(runs):
    print(f"{'Kind':16}{'amount held':>14}{'level held':>14}{'lucky remark':>14}")
    for name, make in KINDS.items():
        reports = [reporter.analyze(make(np.random.default_rng(seed)), "y", study=STUDY) for seed in range(runs)]
        effects = [effect for report in reports for effect in report.effects]
        held = [
            np.mean([one.low < size < one.high for one in effects if one.column == column])
            for column, size in TRUTH.items()
        ]
        lucky = np.mean(
            [any(one.column == "site" for one in summarise(report.results).groups.remarks) for report in reports]
        )
        print(f"{name:16}" + "".join(f"{share:14.0%}" for share in (*held, lucky)), flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
