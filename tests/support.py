"""Tables with known answers, and short ways to run the stages on them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup

import reporter
from reporter.pipeline import decide
from reporter.request import Request
from reporter.study.file import parse_study

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
RIDGES = {"names": ["dummy", "linear", "ridge", "ridge_log"]}
needs_shared = pytest.mark.skipif(not (SHARED / "data").is_dir(), reason="the real tables in ../shared/data are absent")


def orchard(rows=400, seed=0, noise=5.0):
    """harvest = 100 + 3 × water + 20 × sun + a bonus by soil + noise; `wind` plays no part."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "water": random.uniform(0, 40, rows).round(2),
            "sun": random.uniform(0, 3, rows).round(3),
            "wind": random.normal(10, 3, rows).round(2),
            "soil": random.choice(["clay", "loam", "sand"], rows),
        }
    )
    bonus = frame.soil.map({"clay": 0, "loam": 25, "sand": 10})
    return frame.assign(
        harvest=(100 + 3 * frame.water + 20 * frame.sun + bonus + random.normal(0, noise, rows)).round(2)
    )


def decisions(source, target="harvest", about_target=None, **settings):
    study = parse_study(settings | {"target": {"name": target, **(about_target or {})}})
    return decide(Request(study=study, tables=[source]))


def analysed(source, target="harvest", about_target=None, metric=None, **settings):
    """With the ridge models only, unless `models` says otherwise."""
    settings = {"models": RIDGES, **settings, "target": about_target or {}}
    return reporter.analyze(source, target, study=settings, metric=metric)


def run_cli(*arguments, cwd, env=None, before=""):
    """In a process of its own. `before` is Python to run first, to stand in for a fault."""
    start = ["-c", f"{before}\nfrom reporter.cli import main\nmain()"] if before else ["-m", "reporter"]
    return subprocess.run(
        [sys.executable, *start, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        check=False,
    )


def write_study(folder, frame, target="harvest", extra=""):
    """A quick study of the frame, as folder/reporter.toml."""
    frame.to_csv(folder / "table.csv", index=False)
    text = f'[table]\npath = "table.csv"\n[target]\nname = "{target}"\n[models]\nnames = ["ridge"]\n{extra}'
    (folder / "reporter.toml").write_text(text)
    return folder / "reporter.toml"


def text_of(report):
    return Markup(report.html.split("<main>")[1]).striptags()


def strict_json(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def walks(stores=12, periods=48, step="MS", seed=0):
    """Each store's `sales` take normal steps of deviation 15, so nothing can beat its last value."""
    random = np.random.default_rng(seed)
    levels = random.uniform(500, 1500, stores) + random.normal(0, 15, (periods, stores)).cumsum(axis=0)
    dates = pd.date_range("2020-01-01", periods=periods, freq=step).repeat(stores)
    names = [f"shop {number}" for number in range(stores)]
    frame = pd.DataFrame({"date": dates, "store": names * periods, "sales": levels.ravel().round(1)})
    return frame if stores > 1 else frame.drop(columns="store")


def customers(rows=600, rate=-1.0, strength=1.0, seed=0):
    """The chances that `churn` is "yes" follow `true_chances`; `wind` plays no part."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 3)).round(3), columns=["calls", "spend", "wind"])
    frame["plan"] = random.choice(["basic", "plus", "top"], rows)
    leaves = random.random(rows) < true_chances(frame, rate, strength)
    return frame.assign(churn=np.where(leaves, "yes", "no"))


def true_chances(frame, rate=-1.0, strength=1.0):
    return 1 / (1 + np.exp(-rate - strength * (1.5 * frame.calls - 0.8 * frame.spend + 0.7 * (frame.plan == "basic"))))


def birds(rows=600, kinds=4, spread=1.0, seed=0):
    """Each `kind` has its own centre on a circle of `wing` and `beak`, and its favourite `food`."""
    random = np.random.default_rng(seed)
    kind = random.permutation(np.arange(rows) % kinds)
    angle = 2 * np.pi * kind / kinds
    return pd.DataFrame(
        {
            "wing": (2 * np.cos(angle) + random.normal(0, spread, rows)).round(3),
            "beak": (2 * np.sin(angle) + random.normal(0, spread, rows)).round(3),
            "food": np.array(["seeds", "fish", "worms"])[
                np.where(random.random(rows) < 0.4, kind, random.integers(0, 3, rows)) % 3
            ],
            "kind": [f"kind {chr(65 + one)}" for one in kind],
        }
    )


def classified(source, target="churn", **settings):
    """With logistic ridge only, unless `models` names others."""
    return analysed(source, target, **settings | {"models": {"names": ["ridge"], **settings.get("models", {})}})
