"""How the chosen model's mean estimate moves when every row is given the same value of a column."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from reporter.analysis.results.selected import Shape
from reporter.analysis.sections.held_out import HeldOut
from reporter.analysis.sections.importance import Places
from reporter.analysis.sections.values import shown_output
from reporter.features.columns import is_a_gap
from reporter.features.matrix import Feature, aside_of
from reporter.study.orders import natural_order
from reporter.study.resolve import Resolved

ROWS = 100
QUANTILES = np.linspace(0.02, 0.98, 12)
# So many levels are tried, and all are shown if they have an order. Otherwise, so many with the extreme estimates.
TRIED_LEVELS, SHOWN_LEVELS = 24, 12
# The columns that move along take their values from this share of the rows.
NEAR_SHARE = 0.01


@dataclass(frozen=True)
class Tracer:
    held: HeldOut
    places: Places
    resolved: Resolved

    def shape_of(self, column: str, companions: list[str]) -> Shape | None:
        """Of a date: its trend, or the part of the calendar that moves the estimate more."""
        first, *others = self.places[column]
        features = self.held.rows.features
        traced = [first, *(place for place in others if features[place].kind == "level")]
        shapes = filter(None, (self._trace(place, companions) for place in traced))
        return max(shapes, key=lambda shape: np.ptp(shape.predictions), default=None)

    def _trace(self, place: int, companions: list[str]) -> Shape | None:
        feature, column = self.held.rows.features[place], self.held.all_rows.X[:, place]
        is_number = feature.kind == "number"
        present = [] if is_number else self._named_codes(feature, column)
        values = _typical_numbers(column) if is_number else self._telling_codes(present, column)
        if len(values) < 2:
            return None
        by_output = self._mean_estimates(place, values, companions)
        output, of_class = shown_output(np.ptp(by_output, axis=0), self.resolved)
        means = by_output[:, output]
        shape = Shape(
            column=feature.column,
            together_with=companions,
            values=values.tolist(),
            predictions=means.tolist(),
            is_date=feature.axis == "time",
            of_class=of_class,
        )
        return shape if is_number else _with_shown_levels(shape, values, feature, len(present))

    def _mean_estimates(self, place: int, values: np.ndarray, companions: list[str]) -> np.ndarray:
        """(values, outputs)."""
        held, features = self.held, self.held.rows.features
        variants = np.tile(held.rows.X[:ROWS], (len(values), 1, 1))
        along = [own for name in companions for own in self.places[name]]
        for variant, value in zip(variants, values, strict=True):
            shift = np.nan_to_num(value - variant[:, place])
            _move_its_changes(variant, features, self.places[features[place].column], shift)
            variant[:, place] = value
            donors = _rows_nearest(value, held.all_rows.X[:, place], len(variant))
            variant[:, along] = held.all_rows.X[donors][:, along]
        estimates = held.task.estimates(held.predict(variants))
        return np.average(estimates, axis=-1, weights=held.weights(ROWS)).reshape(len(values), -1)

    def _named_codes(self, feature: Feature, column: np.ndarray) -> list[float]:
        codes = (code for code in np.unique(column[~np.isnan(column)]) if not is_a_gap(feature, code))
        return [code for code in codes if self.resolved.disclosure.may_name(feature.column, feature.levels[int(code)])]

    def _telling_codes(self, codes: list[float], column: np.ndarray) -> np.ndarray:
        """Those whose rows lie furthest from the mean, allowing for their number: |Σ deviations| / √rows."""
        outcomes = np.atleast_2d(self.held.task.outcomes(self.held.all_rows.y))
        deviations = pd.DataFrame(outcomes.T - outcomes.mean(axis=1)).groupby(column)
        distances = deviations.sum().abs().max(axis=1) / np.sqrt(deviations.size())
        return np.sort(distances.loc[codes].nlargest(TRIED_LEVELS).index.to_numpy())


def _with_shown_levels(shape: Shape, codes: np.ndarray, feature: Feature, present: int) -> Shape:
    """In their own order if they have one, and otherwise from the lowest estimate to the highest."""
    means = {feature.levels[int(code)]: mean for code, mean in zip(codes, shape.predictions, strict=True)}
    grades = feature.levels if feature.kind == "grade" else ()
    levels = natural_order(list(means), grades) if len(means) == present else None
    is_in_order = levels is not None
    if levels is None:
        levels = sorted(means, key=means.__getitem__)
        del levels[SHOWN_LEVELS // 2 : -SHOWN_LEVELS // 2]
    shown = {"values": levels, "predictions": [means[level] for level in levels]}
    return shape.model_copy(update=shown | {"is_in_order": is_in_order, "other_levels": present - len(levels)})


def _move_its_changes(X: np.ndarray, features: Sequence[Feature], places: list[int], shift: np.ndarray) -> None:
    """In a series, an input also comes as its change since the cut-off."""
    for place in places:
        if features[place].past == "change":
            X[:, place] += shift
        elif features[place].past == "change_in_units":
            X[:, place] += shift / aside_of(features, X, "unit")


def _rows_nearest(value: float, column: np.ndarray, count: int) -> np.ndarray:
    """So many, repeating the rows that have the value, or else the few that come closest."""
    distances = np.nan_to_num(np.abs(column - value), nan=np.inf)
    return np.resize(np.flatnonzero(distances <= np.quantile(distances, NEAR_SHARE, method="lower")), count)


def _typical_numbers(column: np.ndarray) -> np.ndarray:
    filled = column[~np.isnan(column)]
    return np.unique(np.quantile(filled, QUANTILES, method="nearest")) if len(filled) else filled
