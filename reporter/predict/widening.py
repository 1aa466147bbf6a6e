"""How a forecast's misses grow: with its series' usual miss, and with the periods since the cut-off."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reporter.features.history.smoothing import JUDGED_AT
from reporter.features.matrix import Feature, Rows

# A random walk's misses grow with the power 1/2 of the periods, and those of a wrong slope with the power 1.
LOWEST_POWER, HIGHEST_POWER = 0.05, 1.0
# Nothing was measured beyond the horizon, so they grow there at least as a random walk's do.
POWER_BEYOND = 0.5
# Larger misses count as this quantile.
CAPPED_AT = 0.98


@dataclass(frozen=True)
class Widening:
    power: float
    horizon: int

    def at(self, features: Sequence[Feature], X: np.ndarray) -> np.ndarray:
        rows = Rows(X, np.empty(len(X)), tuple(features))
        return rows.aside("unit") * self.by_steps(_distance(rows, self.horizon))

    def by_steps(self, steps: np.ndarray) -> np.ndarray:
        within = steps.clip(1, self.horizon) ** self.power
        beyond = (steps / self.horizon).clip(min=1) ** max(self.power, POWER_BEYOND)
        return within * beyond


def fit_widening(rows: Rows, misses: np.ndarray, horizon: int) -> Widening:
    """The slope of the log of each step's mean miss against the log of the step."""
    in_units = misses / rows.aside("unit")
    in_units = in_units.clip(max=np.quantile(in_units, CAPPED_AT))
    steps, step_of_row, counts = np.unique(_distance(rows, horizon), return_inverse=True, return_counts=True)
    means = np.bincount(step_of_row, in_units) / counts
    if np.count_nonzero(means) < 2:
        return Widening(POWER_BEYOND, horizon)
    power, _ = np.polyfit(np.log(steps[means > 0]), np.log(means[means > 0]), deg=1, w=np.sqrt(counts[means > 0]))
    return Widening(float(np.clip(power, LOWEST_POWER, HIGHEST_POWER)), horizon)


def _distance(rows: Rows, horizon: int) -> np.ndarray:
    """From the cut-off. A new entity is as unsure next month as next year, so it stands where units are measured."""
    return np.where(rows.aside("maturity") > 0, rows.aside("steps"), JUDGED_AT * horizon).clip(min=1)
