"""Is the future harder to predict than the mixed dates of the folds?"""

from typing import Literal

import numpy as np

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.evaluation import FEWEST_TEST_UNITS, Scored
from reporter.analysis.results.part import Part
from reporter.analysis.uncertainty import bootstrap_mean
from reporter.models.fitting import fit_recipe
from reporter.split.dating import moments

# This share of the training rows, the latest, is predicted from the others.
FORWARD_SHARE = 0.2
# A rise in the average miss matters from this share on.
DRIFT = 0.15


class DriftFacts(Part):
    why: Literal["no_dates", "split_by_time", "few_dates"] | None = None
    """Why it does not apply. Otherwise the latest rows' average miss, by a fit to earlier rows and out of fold."""
    forward: float | None = None
    mixed: float | None = None
    rows: int | None = None


def look_forward(evidence: Evidence) -> list[Outcome[DriftFacts]]:
    split, cv = evidence.split, evidence.evaluation.cv
    time = split.plan.settings.time
    if not time:
        return [Outcome("not_applicable", DriftFacts(why="no_dates"))]
    if split.plan.settings.method == "time":
        return [Outcome("not_applicable", DriftFacts(why="split_by_time"))]

    dates = moments(evidence.resolved.frame, time).iloc[cv.positions]
    start = dates.quantile(1 - FORWARD_SHARE, interpolation="higher")
    earlier = cv.take((dates < start).to_numpy())
    later = cv.take((dates >= start).to_numpy())
    if len(later) < FEWEST_TEST_UNITS or len(earlier) < len(later):
        return [Outcome("not_applicable", DriftFacts(why="few_dates"), [time])]

    task = evidence.selection.validation.task
    forward = task.misses(later.y, _predict_from_earlier(evidence, earlier, later))
    mixed = task.misses(later.y, later.predictions)
    least_rise, _ = bootstrap_mean(forward - mixed, split.clusters(later.positions), split.seed)
    rise = forward.mean() - mixed.mean()
    is_worse = least_rise > 0 and rise > max(DRIFT * mixed.mean(), evidence.negligible_miss)
    facts = DriftFacts(forward=forward.mean(), mixed=mixed.mean(), rows=len(later))
    return [Outcome(caution_if(is_worse), facts, [time])]


def _predict_from_earlier(evidence: Evidence, earlier: Scored, later: Scored) -> np.ndarray:
    selection, rows = evidence.selection, evidence.rows
    model = fit_recipe(
        selection.validation.task, rows.take(earlier.positions), selection.chosen.recipe, evidence.threads
    )
    return model.predict(rows.X[later.positions])


CHECK = Check(code="time_drift", audience="everyone", facts=DriftFacts, run=look_forward)
