"""Kinds of table with a known truth. Each makes any number of rows from a random generator, with the target `y`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Kind:
    make: Callable
    rows: int = 200
    expected: tuple[str, ...] = ()
    """The checks that should fire."""
    allowed: tuple[str, ...] = ()
    """Those that say something true of this kind if they do."""


def inputs(random, rows, columns=4):
    return pd.DataFrame(random.normal(size=(rows, columns)).round(2)).add_prefix("x")


def signal(X):
    return 100 + 10 * X.x0 + 6 * X.x1 - 4 * X.x2


def linear(random, rows):
    X = inputs(random, rows)
    return X.assign(y=signal(X) + random.normal(0, 6, rows))


def curved(random, rows):
    X = inputs(random, rows)
    return X.assign(y=100 + 12 * np.sin(1.5 * X.x0) + 8 * np.tanh(X.x1 * X.x2) + random.normal(0, 5, rows))


def wide(random, rows):
    X = inputs(random, rows, columns=30)
    return X.assign(y=signal(X) + random.normal(0, 6, rows))


def categories(random, rows):
    X, plan = inputs(random, rows), random.integers(0, 4, rows)
    y = np.take([60, 80, 110, 150], plan) + 8 * X.x0 + random.normal(0, 10, rows)
    return X.assign(plan=np.take(["solo", "duo", "team", "firm"], plan), y=y)


def noise(random, rows):
    return inputs(random, rows).assign(y=random.normal(100, 10, rows))


def heavy_tails(random, rows):
    X = inputs(random, rows)
    return X.assign(y=signal(X) + 4 * random.standard_t(3, rows))


def skewed(random, rows):
    X = inputs(random, rows)
    return X.assign(y=np.exp(6 + 0.6 * X.x0 + 0.4 * X.x1 + random.normal(0, 0.6, rows)))


def noisy_segment(random, rows):
    X, is_noisy = inputs(random, rows), random.random(rows) < 0.15
    y = signal(X) + random.normal(0, np.where(is_noisy, 15, 3))
    return X.assign(channel=np.where(is_noisy, "auction", "retail"), y=y)


def rating(random, rows):
    X = inputs(random, rows)
    return X.assign(y=(3.6 + 0.8 * X.x0 + 0.5 * X.x1 + random.normal(0, 0.7, rows)).round().clip(1, 5))


def rare_claims(random, rows):
    X = inputs(random, rows)
    claims = random.random(rows) < 1 / (1 + np.exp(2.5 - X.x0))
    return X.assign(y=claims * np.exp(7 + 0.4 * X.x1 + random.normal(0, 1, rows)))


def batches(random, rows):
    """Eight rows share a temperature, a pressure and an error. No column names them."""
    count = rows // 8
    shared = pd.DataFrame({"temp": random.normal(70, 5, count), "bar": random.normal(7, 0.4, count)}).round(3)
    shared["y"] = random.normal(0, 6, count)
    X = inputs(random, count * 8).join(shared.loc[np.arange(count).repeat(8)].reset_index(drop=True))
    return X.assign(y=X.y + signal(X) + random.normal(0, 2, len(X)))


def commission(random, rows):
    table, agent = linear(random, rows), random.integers(0, 4, rows)
    fee = table.y.round(2) * np.take([0.5, 0.6, 0.75, 0.9], agent)
    return table.assign(office=np.take(list("nesw"), agent), fee=fee.round(2))


def near_copy(random, rows):
    table = linear(random, rows)
    return table.assign(quoted=(table.y + random.normal(0, 2, rows)).round(1))


def capped(random, rows):
    table = linear(random, rows)
    return table.assign(y=table.y.clip(upper=118))


_WILD = ("concentrated_error", "unstable_folds")
KINDS = {
    "Linear": Kind(linear),
    "Linear, 2,500 rows": Kind(linear, rows=2500),
    "Curved": Kind(curved),
    "30 columns": Kind(wide),
    "A category sets the price": Kind(categories),
    "Pure noise": Kind(noise, expected=("baseline",)),
    "Heavy tails": Kind(heavy_tails, allowed=_WILD),
    "Skewed, 600 rows": Kind(skewed, rows=600, expected=("growing_errors",), allowed=(*_WILD, "baseline")),
    "A noisy segment, 600 rows": Kind(noisy_segment, rows=600),
    "A 1-to-5 rating": Kind(rating),
    "Rare claims, 2,500 rows": Kind(rare_claims, 2500, expected=("baseline",), allowed=(*_WILD, "growing_errors")),
    "Batches, 800 rows": Kind(batches, rows=800),
    "A commission": Kind(commission, expected=("leak",)),
    "A near copy": Kind(near_copy, expected=("dominant_column",)),
    "A capped target": Kind(capped, expected=("capped_target",)),
}
