"""Small tables and studies whose models, between them, have every part that a saved model can hold.

`python -m tests.predict.kinds_of_model FOLDER` saves each with some new rows and its predictions for them.
One that is there already stays as its release saved it.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from tests.support import analysed, orchard, walks

ROWS, NEW_ROWS = 200, 24
FEW_TREES = {"n_estimators": [20], "max_depth": [3]}


def of_every_kind_of_column():
    rows, random = ROWS + NEW_ROWS, np.random.default_rng(0)
    frame = orchard(rows).assign(
        tree_id=7 * np.arange(rows) + 1000,
        lat=random.uniform(50, 51, rows).round(4),
        lon=random.uniform(8, 9, rows).round(4),
        care=random.choice(["low", "medium", "high"], rows),
        planted=(pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 900, rows), "D")).strftime("%d/%m/%Y"),
        shade=[f"{share}%" for share in random.integers(0, 90, rows)],
        remarks=[" ".join(random.choice(["alder", "birch", "blight", "elm", "fir", "oak"], 7)) for _ in range(rows)],
    )
    frame.loc[::17, "water"] = frame.loc[::23, "soil"] = None
    noise = np.where(frame.soil == "sand", random.normal(0, 40, rows), 0)
    return frame.assign(harvest=(frame.harvest + 30 * frame.lat - 1400 + noise).round(2))


def of_plots():
    plot = np.arange(ROWS + NEW_ROWS) % 40
    frame = orchard(len(plot), noise=2).assign(plot_id=plot)
    return frame.assign(harvest=(frame.harvest + np.random.default_rng(0).normal(0, 15, 40)[plot]).round(2))


def with_a_benchmark():
    frame = orchard(ROWS + NEW_ROWS, noise=30)
    guess = frame.harvest + np.random.default_rng(1).normal(0, 12, len(frame))
    return frame.assign(guess=guess.round(1).mask(frame.index % 15 == 0))


def dated():
    frame = orchard(ROWS + NEW_ROWS)
    days = np.sort(np.random.default_rng(0).integers(0, 700, len(frame)))
    return frame.assign(day=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"), harvest=frame.harvest + days / 10)


def of_shops():
    frame, random = walks(4, 56).rename(columns={"sales": "harvest"}), np.random.default_rng(0)
    frame = frame.assign(promotion=random.integers(0, 2, len(frame)), closed=(random.random(len(frame)) < 0.1) * 1)
    return frame.assign(harvest=(frame.harvest + 200 * frame.promotion) * (1 - frame.closed))


def in_classes(count):
    """The harvest in equal parts."""
    frame = of_every_kind_of_column()
    noisy = frame.harvest + np.random.default_rng(2).normal(0, 15, len(frame))
    return frame.assign(harvest=pd.qcut(noisy, count, labels=["low", "medium", "high"][-count:]).astype(str))


def only(name, **settings):
    return {"models": {"names": [name], **settings}}


KINDS = {
    "blend": (of_every_kind_of_column, {"models": {"names": ["ridge_tamed", "kernel", "xgboost", "blend"]}}),
    "ridge_log": (of_every_kind_of_column, only("ridge_log")),
    "kernel": (of_every_kind_of_column, only("kernel")),
    "tree": (of_every_kind_of_column, only("tree")),
    "xgboost": (of_every_kind_of_column, only("xgboost", xgboost=FEW_TREES)),
    "one_hot": (of_every_kind_of_column, only("xgboost", xgboost=FEW_TREES | {"one_hot": True})),
    "guess": (of_every_kind_of_column, only("dummy")),
    "entities": (of_plots, only("ridge")),
    "benchmark": (with_a_benchmark, only("dummy") | {"columns": {"guess": {"role": "benchmark"}}}),
    "trend": (dated, only("ridge_tamed") | {"split": {"method": "time", "time": "day"}}),
    "panel": (of_shops, only("ridge")),
    "series": (lambda: walks(1, ROWS + NEW_ROWS, "D").rename(columns={"sales": "harvest"}), only("smoothing")),
    "base_rate": (lambda: in_classes(2), only("dummy")),
    "logistic": (lambda: in_classes(2), only("ridge", cost_over=1, cost_under=3)),
    "class_kernel": (lambda: in_classes(3), only("kernel")),
    "class_tree": (lambda: in_classes(3), only("tree")),
    "class_xgboost": (lambda: in_classes(3), only("xgboost", xgboost=FEW_TREES)),
    "two_class_xgboost": (lambda: in_classes(2), only("xgboost", xgboost=FEW_TREES)),
}


def report_and_new_rows(kind):
    make, study = KINDS[kind]
    frame = make()
    return analysed(frame[:ROWS], **study), frame[ROWS:]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    for kind in (kind for kind in KINDS if not (folder / kind).exists()):
        report, new = report_and_new_rows(kind)
        (folder / kind).mkdir(parents=True)
        report.write_model(folder / kind / "model.zip")
        make, _ = KINDS[kind]
        make()[ROWS - 8 :].to_csv(folder / kind / "rows.csv", index=False)
        report.model.predict_ranges(folder / kind / "rows.csv").to_csv(folder / kind / "expected.csv", index=False)
