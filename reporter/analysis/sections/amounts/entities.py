"""The error for entities that the model has seen, and for new ones."""

import numpy as np

from reporter.analysis.evaluation import Scored
from reporter.analysis.results.selected import EntityErrors
from reporter.predict.calibration import Calibration
from reporter.predict.memory import have_other_rows
from reporter.predict.strangers import DIFFERING_RATIO, Strangers
from reporter.split.partition import Split

# Where this share of page one's rows is of new entities, the figure for those must not belie their own errors.
MANY_NEW = 0.1


def entity_errors(
    headline: Scored, split: Split, calibration: Calibration, strangers: Strangers | None
) -> EntityErrors | None:
    """`None` unless the two differ."""
    columns = list(split.plan.settings.entity_columns)
    misses = np.abs(headline.errors)
    is_known = split.is_of_a_known_entity[headline.positions]
    if strangers and strangers.are_harder and is_known.any():
        new = misses.mean() * strangers.ratio
        if np.mean(~is_known) >= MANY_NEW:
            new = max(new, misses[~is_known].mean())
        return EntityErrors(columns=columns, known=misses[is_known].mean(), new=new)

    entities = split.units[headline.positions]
    repeats = have_other_rows(entities)
    if calibration.memory is None or not repeats.any():
        return None
    remembered = calibration.memory.by_other_rows(entities, headline.y, headline.predictions, calibration.limits)
    known = np.abs(remembered - headline.y)[repeats].mean()
    if misses[repeats].mean() < DIFFERING_RATIO * known:
        return None
    return EntityErrors(columns=columns, known=known, new=misses.mean())
