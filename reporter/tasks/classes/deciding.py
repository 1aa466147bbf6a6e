"""From chances to one class for each row."""

from dataclasses import dataclass

import numpy as np

from reporter.study.schema import ModelSettings
from reporter.tasks.classes.chances import CLASS_AXIS

EVEN_ODDS = 0.5


@dataclass(frozen=True)
class Decider:
    """The class of interest from a threshold on, and otherwise the likeliest of the others."""

    positive: int | None
    threshold: float = EVEN_ODDS

    def __call__(self, chances: np.ndarray) -> np.ndarray:
        if self.positive is None:
            return chances.argmax(axis=CLASS_AXIS)
        standings = chances.copy()
        standings[..., self.positive, :] = np.where(chances[..., self.positive, :] >= self.threshold, np.inf, -np.inf)
        return standings.argmax(axis=CLASS_AXIS)


def threshold_from(settings: ModelSettings) -> float:
    """At a chance p, acting costs (1 − p) × a false alarm, and not acting p × a miss. The two meet here."""
    if settings.cost_over is None or settings.cost_under is None:
        return EVEN_ODDS
    return settings.cost_over / (settings.cost_over + settings.cost_under)


def row_costs(acts: np.ndarray, is_case: np.ndarray, settings: ModelSettings) -> np.ndarray:
    return (settings.cost_over or 0) * (acts & ~is_case) + (settings.cost_under or 0) * (is_case & ~acts)
