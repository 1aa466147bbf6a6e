"""Which columns the chosen model leans on, and how its estimate moves with them. Measured on validation rows."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from reporter.analysis.results.selected import Drivers, Effect, Importance
from reporter.analysis.sections.held_out import HeldOut
from reporter.analysis.sections.importance import Places, measure_importance
from reporter.features.matrix import Feature, aside_of
from reporter.grouping import grouped
from reporter.models.selection import Selection
from reporter.split.partition import Split
from reporter.study.resolve import Resolved
from reporter.study.schema import Study

EFFECTS = 4
EFFECT_ROWS = 100
# An amount's effect is traced between these quantiles, and a category's over its commonest levels.
EFFECT_QUANTILES = np.linspace(0.02, 0.98, 12)
EFFECT_LEVELS = 8
# Alike columns take their values from this share of the rows.
NEAR_SHARE = 0.01
# Below this share of the total, a column's effect is not worth a chart.
SMALLEST_EFFECT = 0.02
WEIGHTY_SHARE = 0.05
# The report gets shared, so a row is shown with no more inputs than this.
SHOWN_INPUTS = 3


def find_drivers(selection: Selection, resolved: Resolved, split: Split, threads: int) -> Drivers:
    study = resolved.study
    rows = selection.validation.rows
    features = rows.features[rows.input_places]
    # A series' own past is taken for granted.
    measured = [place for place, feature in enumerate(features) if feature.column not in resolved.series_columns]
    if not measured or not selection.chosen.recipe.uses_inputs:
        return Drivers(rows=0, columns_measured=0, importance=[], effects=[])
    held = HeldOut(selection, split)
    places = grouped(measured, key=lambda place: features[place].column)
    importance = measure_importance(held, places, threads)

    clear = [one for one in importance if one.is_clear]
    charted = [one for one in clear if one.share >= SMALLEST_EFFECT and can_be_shown(one.column, study)]
    effects = [_effect(held, one, places, resolved) for one in charted[:EFFECTS]]
    return Drivers(
        rows=len(held.rows.y),
        columns_measured=sum(len(one.columns) for one in importance),
        importance=importance,
        effects=[effect for effect in effects if effect],
    )


def weighty_inputs(drivers: Drivers) -> list[str]:
    """The columns in which a lost cell or a gap is worth a warning, the weightiest first."""
    return [name for one in drivers.importance if one.share >= WEIGHTY_SHARE for name in one.columns]


def main_inputs(drivers: Drivers, study: Study) -> list[str]:
    """The columns by which rows are described and errors are broken down."""
    return [one.column for one in drivers.importance if one.share and can_be_shown(one.column, study)][:SHOWN_INPUTS]


def can_be_shown(column: str, study: Study) -> bool:
    settings = study.columns[column]
    return settings.role != "text" and not settings.personal


def _effect(held: HeldOut, driver: Importance, places: Places, resolved: Resolved) -> Effect | None:
    """The average estimate when every row is given the same value. The columns that are alike move along."""
    place = places[driver.column][0]  # the column itself, or a date's trend
    feature = held.rows.features[place]
    is_number = feature.kind == "number"
    column = held.all_rows.X[:, place]
    if is_number:
        values = _typical_numbers(column)
    else:
        codes = _commonest_codes(column)
        values = codes[[resolved.disclosure.may_name(feature.column, feature.levels[int(code)]) for code in codes]]
    if len(values) < 2:
        return None
    variants = np.tile(held.rows.X[:EFFECT_ROWS], (len(values), 1, 1))
    alike = [own for name in driver.together_with for own in places[name]]
    for variant, value in zip(variants, values, strict=True):
        _move_its_changes(variant, held.rows.features, places[driver.column], np.nan_to_num(value - variant[:, place]))
        variant[:, place] = value
        variant[:, alike] = held.all_rows.X[_rows_nearest(value, column, len(variant))][:, alike]
    estimates = held.task.estimates(held.predict(variants))
    means, of_class = _one_output(np.average(estimates, axis=-1, weights=held.weights(EFFECT_ROWS)), resolved)
    if feature.kind == "level":  # which have no order of their own
        order = np.argsort(means, kind="stable")
        values, means = values[order], means[order]
    return Effect(
        column=feature.column,
        together_with=driver.together_with,
        values=values.tolist() if is_number else [feature.levels[int(code)] for code in values],
        predictions=means.tolist(),
        is_date=feature.axis == "time",
        of_class=of_class,
    )


def _one_output(means: np.ndarray, resolved: Resolved) -> tuple[np.ndarray, str | None]:
    """For classes, the chance of the class of interest, or else of the one that moves most."""
    if not resolved.classes:
        return means, None
    positive = resolved.classes.positive
    shown = int(np.ptp(means, axis=0).argmax()) if positive is None else positive
    return means[:, shown], resolved.shown_classes[shown]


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
    return np.unique(np.quantile(filled, EFFECT_QUANTILES, method="nearest")) if len(filled) else filled


def _commonest_codes(column: np.ndarray) -> np.ndarray:
    named = pd.Series(column[column >= 0])  # a gap, an unseen level and an absent grade have no name
    return np.sort(named.value_counts().index[:EFFECT_LEVELS])
