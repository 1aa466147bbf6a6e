"""Chooses the terms, fits them, and describes those that the report may show."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from reporter.analysis.results.effects import Effect, EffectsFit
from reporter.analysis.results.selected import Importance
from reporter.analysis.sections.effects.cases import Cases, training_cases
from reporter.analysis.sections.effects.describing import Describer
from reporter.analysis.sections.effects.fit import TermsFit
from reporter.analysis.sections.effects.terms import Term, terms_of
from reporter.features.matrix import Rows
from reporter.grouping import grouped
from reporter.models.selection import Selection
from reporter.split.partition import Split
from reporter.study.resolve import Resolved

MOST_TERMS, ROWS_PER_TERM = 400, 4
# The fit's rows are a sample where all would be more than these, or its matrix larger.
MOST_ROWS, MOST_CELLS = 60_000, 4_000_000
FEWEST_ROWS = 10
# With more clusters than this share of the rows, they are only a few copies, and not worth a word.
CLUSTERED = 0.95


@dataclass(frozen=True)
class Effects:
    effects: list[Effect]
    fit: EffectsFit | None


def measure_effects(
    selection: Selection, resolved: Resolved, rows: Rows, split: Split, importance: list[Importance]
) -> Effects:
    """The weightiest columns are kept where there is no room for all."""
    ranking = [name for one in importance for name in one.columns]
    cases = training_cases(resolved.frame, split).at_most(MOST_ROWS)
    places = _places_by_column(rows, resolved, ranking)
    terms, left_out = _terms_with_room(rows, places, cases)
    cases = cases.at_most(MOST_CELLS // max(len(terms), 1))
    if len(cases) < FEWEST_ROWS or not terms:
        return Effects([], fit=None)
    fit = TermsFit(terms, cases, rows, split)
    outcomes = cases.values(lambda at: np.atleast_2d(selection.validation.task.outcomes(rows.y[at])))
    is_by_ratios = selection.chosen.recipe.is_mostly_on_a_log_scale and rows.y[split.train].min() > 0
    logs = cases.values(lambda at: np.log(rows.y[np.newaxis, at])) if is_by_ratios else None
    effects = Describer(fit, resolved, importance, outcomes, logs).effects()

    measured = {term.column for place, term in enumerate(terms) if fit.squares.is_determined[place]}
    leaders = {name: terms[place].column for place, names in fit.stands_for.items() for name in names}
    return Effects(
        effects,
        EffectsFit(
            rows=len(cases),
            left_out=left_out,
            is_of_changes=cases.before is not None,
            is_clustered=len(np.unique(cases.clusters)) < CLUSTERED * len(cases),
            counted_with={name: leader for name, leader in leaders.items() if name not in measured},
        ),
    )


def _places_by_column(rows: Rows, resolved: Resolved, ranking: list[str]) -> dict[str, list[int]]:
    """Of the features that a reader can name. The columns that the study breaks the error down by must find room."""
    nameable = [
        place for place, feature in enumerate(rows.features) if not (feature.extra or feature.past or feature.aside)
    ]
    places = grouped(nameable, key=lambda place: rows.features[place].column)
    wanted_first = [*resolved.series_columns, *ranking[:1], *resolved.study.report.segments, *ranking, *places]
    return {name: places[name] for name in wanted_first if name in places}


def _terms_with_room(rows: Rows, places: dict[str, list[int]], cases: Cases) -> tuple[list[Term], int]:
    """And how many columns found none."""
    room = min(MOST_TERMS, len(cases) // ROWS_PER_TERM)
    most_levels = max(room // 2, 2)
    terms: list[Term] = []
    left_out = len(places)
    for own_places in places.values():
        if len(terms) == room:
            break
        by_feature = (terms_of(rows.features[at], at, rows.X[cases.positions, at], most_levels) for at in own_places)
        own = list(chain.from_iterable(by_feature))
        if len(terms) + len(own) <= room:
            terms += own
            left_out -= 1
    return terms, left_out
