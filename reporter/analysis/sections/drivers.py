"""Which columns the chosen model leans on, by how much the target differs with them, and in which shape."""

from reporter.analysis.results.selected import Drivers, Importance
from reporter.analysis.sections.effects.section import Effects, measure_effects
from reporter.analysis.sections.held_out import HeldOut
from reporter.analysis.sections.importance import measure_importance
from reporter.analysis.sections.shapes import Tracer
from reporter.analysis.sections.values import can_be_shown
from reporter.features.matrix import Rows
from reporter.grouping import grouped
from reporter.models.selection import Selection
from reporter.split.partition import Split
from reporter.study.resolve import Resolved
from reporter.study.schema import Study

SHAPES = 4
# Below this share of the total, a column's shape is not worth a chart.
SMALLEST_SHARE = 0.02
WEIGHTY_SHARE = 0.05
# The report gets shared, so a listed row is shown with no more inputs than this.
SHOWN_INPUTS = 3


def find_drivers(
    selection: Selection, resolved: Resolved, rows: Rows, split: Split, threads: int
) -> tuple[Drivers, Effects]:
    features = rows.features[rows.input_places]
    # A series' own past is taken for granted.
    measured = [place for place, feature in enumerate(features) if feature.column not in resolved.series_columns]
    if not measured or not selection.chosen.recipe.uses_inputs:
        no_drivers = Drivers(rows=0, columns_measured=0, importance=[], effects=[])
        return no_drivers, measure_effects(selection, resolved, rows, split, importance=[])
    held = HeldOut(selection, split)
    places = grouped(measured, key=lambda place: features[place].column)
    importance = measure_importance(held, places, threads)
    effects = measure_effects(selection, resolved, rows, split, importance)

    tracer = Tracer(held, places, resolved)
    clear = [one for one in importance if one.is_clear and one.share >= SMALLEST_SHARE]
    charted = [one for one in clear if can_be_shown(one.column, resolved.study)][:SHAPES]
    shapes = [
        tracer.shape_of(one.column, [name for name in _companions(one, effects) if name in places]) for one in charted
    ]
    drivers = Drivers(
        rows=len(held.rows.y),
        columns_measured=sum(len(one.columns) for one in importance),
        importance=importance,
        effects=[shape for shape in shapes if shape],
    )
    return drivers, effects


def weighty_inputs(drivers: Drivers) -> list[str]:
    """The columns in which a lost cell or a gap is worth a warning, the weightiest first."""
    return [name for one in drivers.importance if one.share >= WEIGHTY_SHARE for name in one.columns]


def main_inputs(drivers: Drivers, study: Study) -> list[str]:
    """The columns by which rows are described and errors are broken down."""
    return [one.column for one in drivers.importance if one.share and can_be_shown(one.column, study)][:SHOWN_INPUTS]


def _companions(driver: Importance, effects: Effects) -> list[str]:
    """The columns that are like it, and those that its effect includes as a whole."""
    counted_with = effects.fit.counted_with if effects.fit else {}
    included = [name for name, leader in counted_with.items() if leader == driver.column]
    return list(dict.fromkeys([*driver.together_with, *included]))
