"""The worked example: one of the higher estimates, taken apart."""

import numpy as np

from reporter.analysis.results.effects import Example, Reason
from reporter.analysis.sections.listing import RowLister
from reporter.analysis.sections.own import Analysed
from reporter.analysis.sections.values import can_be_shown, shown_cell
from reporter.predict.explaining import background_of, column_of, explain
from reporter.study.resolve import Resolved

# High enough for the question "why?" to be asked, and no extreme that would point to one person.
QUANTILE = 0.9
MOST_REASONS = 6
# A smaller part than this share of the largest counts among the rest.
SMALLEST_PART = 0.01


def describe_example(found: Analysed) -> Example | None:
    """Of a test row, if there is one. Its own target plays no part, and is not shown beside so many of its inputs."""
    ensemble, task, resolved = found.selection.final.ensemble, found.selection.validation.task, found.resolved
    if not ensemble.recipe.uses_inputs:
        return None
    scored = found.evaluation.test if len(found.evaluation.test) else found.evaluation.train
    estimates = np.atleast_2d(task.estimates(scored.predictions))
    estimates = estimates[task.outputs_to_explain(estimates), np.arange(len(scored))]
    chosen = np.argsort(estimates, kind="stable")[round(QUANTILE * (len(scored) - 1))]
    position = scored.positions[chosen]

    background = background_of(found.selection.validation.rows, ensemble.predict, task)
    owners = [column_of(feature, resolved.study.target.name) for feature in found.rows.features]
    explained = explain(ensemble.predict, task, found.rows.X[[position]], background, owners)
    (parts,), (largest,) = explained.parts, explained.largest(MOST_REASONS)
    named = [place for place in largest if abs(parts[place]) > SMALLEST_PART * np.abs(parts).max()]
    classes = resolved.shown_classes
    return Example(
        **RowLister(resolved, inputs=[]).identify(position),
        of_class=classes[explained.outputs[0]] if classes else None,
        typical=explained.typical[0],
        reasons=[_reason(resolved, explained.columns[place], parts[place], position) for place in named],
        rest=np.delete(parts, named).sum(),
        other_columns=int(np.count_nonzero(np.delete(parts, named))),
        estimate=explained.typical[0] + parts.sum(),
    )


def _reason(resolved: Resolved, column: str, effect: float, position: int) -> Reason:
    shows_value = column != resolved.study.target.name and can_be_shown(column, resolved.study)
    value = shown_cell(resolved, column, resolved.frame[column].iloc[position]) if shows_value else None
    return Reason(column=column, value=value, shows_value=shows_value, effect=effect)
