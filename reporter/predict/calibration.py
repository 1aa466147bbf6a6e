"""What the chosen model's errors on unseen training rows teach: its ranges, and how to treat known and new entities."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.features.matrix import Feature, Rows
from reporter.models.selection import Selection
from reporter.predict.memory import Memory, choose_memory, have_other_rows
from reporter.predict.ranges import Ranges, fit_ranges, fit_ranges_of_a_series
from reporter.predict.strangers import FEWEST_ROWS, Strangers
from reporter.predict.widening import Widening
from reporter.split.partition import Split
from reporter.tasks.task import Limits


@dataclass(frozen=True)
class Calibration:
    limits: Limits
    ranges: Ranges | None
    """Classes have chances in their place."""
    known_ranges: Ranges | None = None
    """For the rows of an entity that the model has seen, where those differ from the rest."""
    memory: Memory | None = None

    @property
    def widening(self) -> Widening | None:
        return self.ranges.widening if self.ranges else None

    def ends(
        self, features: tuple[Feature, ...], X: np.ndarray, is_known: np.ndarray, predictions: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each row's range, for its own case."""
        assert self.ranges
        lower, upper = self.ranges(features, X, predictions)
        if self.known_ranges:
            lower[is_known], upper[is_known] = self.known_ranges(features, X[is_known], predictions[is_known])
        return self.limits.clip(lower), self.limits.clip(upper)


def calibrate(selection: Selection, rows: Rows, split: Split, strangers: Strangers | None) -> Calibration:
    validation = selection.validation
    limits = validation.task.limits(rows.y[split.train])
    if not validation.task.has_ranges:
        return Calibration(limits, ranges=None)
    # New rows need not have the benchmark column, unless it is the model.
    sized_by = rows if selection.chosen.recipe.reads_the_benchmark else rows.only(rows.input_places)

    def ranges_from(positions: np.ndarray, predictions: np.ndarray, units: np.ndarray = split.units) -> Ranges:
        rows_per_unit = len(positions) / len(pd.unique(units[positions]))
        return fit_ranges(sized_by.take(positions), predictions, rows_per_unit)

    unseen, predictions = selection.final.unseen, selection.final.unseen_predictions
    if split.plan.series and split.periods is not None:
        horizon, cut_offs = split.plan.series.horizon, split.units_among(unseen)
        ranges = fit_ranges_of_a_series(rows.take(unseen), predictions, split.periods[unseen], horizon, cut_offs)
        return Calibration(limits, ranges)
    if strangers and strangers.are_harder and split.entities is not None:
        known = split.is_of_a_known_entity[unseen]
        return Calibration(
            limits,
            ranges=ranges_from(strangers.positions, strangers.predictions, units=split.entities),
            known_ranges=ranges_from(unseen[known], predictions[known]),
        )
    ranges = ranges_from(unseen, predictions)
    if split.plan.settings.method != "group":
        return Calibration(limits, ranges)

    repeats = have_other_rows(split.units[unseen])
    if repeats.sum() < FEWEST_ROWS:
        return Calibration(limits, ranges)
    unseen, predictions = unseen[repeats], predictions[repeats]
    entities, y = split.units[unseen], rows.y[unseen]
    memory = choose_memory(entities, y, predictions, validation.scoring.primary, limits)
    if memory is None:
        return Calibration(limits, ranges)
    remembered = memory.by_other_rows(entities, y, predictions, limits)
    return Calibration(limits, ranges, known_ranges=ranges_from(unseen, remembered, units=split.keys), memory=memory)
