"""Makes chances bolder or more cautious, and moves their level, until they hold on rows that were not fitted."""

import numpy as np
from scipy.optimize import minimize

from reporter.tasks.classes.chances import log_chances, outcomes_of, shares_of
from reporter.tasks.task import Recalibration

# Before any row is seen, the slope is taken to be 1 and the shifts 0, give or take these standard deviations.
SLOPE_DEVIATION, SHIFT_DEVIATION = 0.25, 0.25


def fit_recalibration(y: np.ndarray, scores: np.ndarray) -> Recalibration:
    """Platt's scaling, around the classes' shares c: new scores = c + slope × (scores − c) + shifts."""
    count = len(scores)
    outcomes, centre = outcomes_of(y, count), np.log(shares_of(y, count))
    departures = scores - centre[:, None]
    unchanged = np.array([1.0, *np.zeros(count)])
    precisions = np.array([SLOPE_DEVIATION, *np.full(count, SHIFT_DEVIATION)]) ** -2

    def loss_and_gradient(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        slope, shifts = parameters[0], parameters[1:]
        logs = log_chances((centre + shifts)[:, None] + slope * departures)
        errors = np.exp(logs) - outcomes
        pull = precisions * (parameters - unchanged)
        loss = -np.vdot(logs, outcomes) + pull @ (parameters - unchanged) / 2
        return loss, np.array([np.vdot(errors, departures), *errors.sum(axis=1)]) + pull

    never_reversed = [(0, None)] + [(None, None)] * count
    slope, *shifts = minimize(loss_and_gradient, unchanged, jac=True, method="L-BFGS-B", bounds=never_reversed).x
    return Recalibration(slope=float(slope), offsets=tuple(((1 - slope) * centre + shifts).tolist()))
