"""Generated tables of any size, with a curved, interacting signal."""

import numpy as np
import pandas as pd


def generated(rows, numeric=22, categorical=8, levels=20):
    random = np.random.default_rng(0)
    X = random.normal(size=(rows, numeric)).round(4)
    codes = random.integers(0, levels, (rows, categorical))
    effects = random.normal(size=(categorical, levels)) / np.arange(1, categorical + 1)[:, None]
    y = (
        X @ (1 / np.arange(1, numeric + 1))
        + 2 * np.sin(2 * X[:, 0])
        + X[:, 1] * X[:, 2]
        + np.abs(X[:, 3]) * (codes[:, 0] % 2)
    )
    y += effects[np.arange(categorical), codes].sum(axis=1) + random.normal(size=rows)
    frame = pd.DataFrame(X).add_prefix("x")
    for place, column in enumerate(codes.T):
        frame[f"c{place}"] = pd.Categorical.from_codes(column, [f"kind {level}" for level in range(levels)])
    return frame.assign(y=(100 + 5 * y).round(3))


def with_classes(frame, classes=2):
    """The target cut into classes: the top fifth against the rest, or equal parts."""
    if classes == 2:
        return frame.assign(y=np.where(frame.y > frame.y.quantile(0.8), "yes", "no"))
    return frame.assign(y=pd.qcut(frame.y, classes, labels=[f"grade {chr(65 + at)}" for at in range(classes)]))


def panel(entities, periods):
    """Monthly sales that wander, have a season, and answer to a promotion and a price."""
    random, rows = np.random.default_rng(0), entities * periods
    walk = random.normal(0, 0.03, (periods, entities)).cumsum(axis=0)
    season = 0.2 * np.sin(np.arange(periods) * np.pi / 6)[:, None]
    level = (random.normal(5, 1, entities) + walk + season).ravel()
    promotion, price = random.integers(0, 2, rows), random.normal(10, 1, rows).round(2)
    return pd.DataFrame(
        {
            "date": pd.date_range("2005-01-01", periods=periods, freq="MS").repeat(entities),
            "store": [f"store {number}" for number in range(entities)] * periods,
            "promotion": promotion,
            "price": price,
            "y": np.exp(level + 0.3 * promotion - 0.1 * (price - 10) + random.normal(0, 0.05, rows)).round(1),
        }
    )
