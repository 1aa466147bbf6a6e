"""Gathers the numbers of every section, in the order in which they build on each other."""

from collections.abc import Callable

from reporter.analysis.results.data import FeatureCount
from reporter.analysis.results.root import Previous, Results
from reporter.analysis.sections.amounts.section import describe_amounts
from reporter.analysis.sections.changes import describe_changes
from reporter.analysis.sections.classes.section import describe_classes
from reporter.analysis.sections.coefficients import describe_coefficients
from reporter.analysis.sections.columns import describe_columns
from reporter.analysis.sections.comparison import (
    compare_models,
    describe_metrics,
    describe_models,
    describe_selected,
    describe_worst_fold,
)
from reporter.analysis.sections.data import describe_data, describe_split
from reporter.analysis.sections.example import describe_example
from reporter.analysis.sections.feature_checks import check_features, linear_inputs, linear_rank
from reporter.analysis.sections.own import Analysed, OwnSections
from reporter.analysis.sections.reproduction import describe_reproduction
from reporter.analysis.sections.shared_rows import compare_shared_rows, signed_misses
from reporter.analysis.sections.tuning import alpha_curves, tuning_curves
from reporter.study.schema import TargetKind
from reporter.table.types import Table

_SECTIONS: dict[TargetKind, Callable[[Analysed], OwnSections]] = {
    "amount": describe_amounts,
    "classes": describe_classes,
}


def describe_own_sections(found: Analysed) -> OwnSections:
    return _SECTIONS[found.selection.validation.task.kind](found)


def assemble_results(
    found: Analysed, own: OwnSections, table: Table, previous: Previous | None, label: str | None
) -> Results:
    """All but the checks, which read the rest. `table` is as it was read."""
    resolved, split, selection, evaluation = found.resolved, found.split, found.selection, found.evaluation
    validation = selection.validation
    test_rows = found.rows.take(split.test)
    inputs = linear_inputs(selection.search.full_fits)
    rank = linear_rank(selection.search.full_fits)
    models = describe_models(selection, evaluation, rank)
    results = Results(
        data=describe_data(resolved),
        target=own.target,
        columns=describe_columns(resolved, split.train),
        split=describe_split(resolved, split),
        features=FeatureCount(count=inputs.width, rank=rank),
        feature_checks=check_features(resolved, split.tuning, validation.rows, inputs, test_rows.X),
        metrics=describe_metrics(validation.task, validation.scoring, test_rows.y),
        models=models,
        comparison=compare_models(selection, describe_worst_fold(evaluation.cv, validation, own)),
        alpha_curves=alpha_curves(selection),
        curves=tuning_curves(selection),
        coefficients=describe_coefficients(selection, resolved),
        signed_errors=own.signed_errors,
        residuals=own.residuals,
        target_transform=own.target_transform,
        drivers=found.drivers,
        effects=found.effects.effects,
        effects_fit=found.effects.fit,
        example=describe_example(found),
        segments={name: list(segments) for name, segments in own.segments.items()},
        selected=describe_selected(selection, evaluation, models[selection.chosen_name], own.interval, own.headline),
        series=own.series,
        classes=own.classes,
        changes=None,
        reproduction=describe_reproduction(resolved.disclosure.shared_study(), selection, label),
    )
    if previous is None:
        return results
    errors = signed_misses(validation.task, evaluation, own)
    shared = compare_shared_rows(errors, split, previous.test_errors, validation.task.plain_metric)
    return results.model_copy(update={"changes": describe_changes(results, previous, table, resolved, shared)})
