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
