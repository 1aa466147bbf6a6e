"""Gathers the numbers of every section, in the order in which they build on each other."""

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.results.data import FeatureCount
from reporter.analysis.results.root import Previous, Results
from reporter.analysis.results.selected import Drivers
from reporter.analysis.sections.amounts.entities import entity_errors
from reporter.analysis.sections.amounts.headline import describe_headline
from reporter.analysis.sections.amounts.misses import RowLister, describe_worst_fold
from reporter.analysis.sections.amounts.ranges import UnseenRanges
from reporter.analysis.sections.amounts.residuals import describe_residuals
from reporter.analysis.sections.amounts.shared_rows import compare_shared_rows
from reporter.analysis.sections.amounts.signs import describe_signed_errors
from reporter.analysis.sections.amounts.target import describe_target
from reporter.analysis.sections.amounts.transform import compare_scales
from reporter.analysis.sections.changes import describe_changes
from reporter.analysis.sections.coefficients import describe_coefficients
from reporter.analysis.sections.columns import describe_columns
from reporter.analysis.sections.comparison import compare_models, describe_metrics, describe_models, describe_selected
from reporter.analysis.sections.contest import Contest
from reporter.analysis.sections.data import describe_data, describe_split
from reporter.analysis.sections.drivers import main_inputs
from reporter.analysis.sections.feature_checks import check_features, linear_inputs, linear_rank
from reporter.analysis.sections.reproduction import describe_reproduction
from reporter.analysis.sections.series.section import describe_series
from reporter.analysis.sections.tuning import alpha_curves, tuning_curves
from reporter.analysis.sections.without import error_without
from reporter.features.matrix import Rows
from reporter.models.selection import Selection
from reporter.predict.calibration import Calibration
from reporter.predict.forecast import Forecast
from reporter.predict.strangers import Strangers
from reporter.screen.screening import Screening
from reporter.split.partition import Split
from reporter.study.resolve import Resolved
from reporter.table.types import Table


def assemble_results(
    *,
    table: Table,
    resolved: Resolved,
    split: Split,
    rows: Rows,
    selection: Selection,
    screening: Screening,
    calibration: Calibration,
    strangers: Strangers | None,
    evaluation: Evaluation,
    ranges: UnseenRanges,
    drivers: Drivers,
    forecast: Forecast | None,
    previous: Previous | None,
    label: str | None,
    threads: int,
) -> Results:
    """All but the checks, which read the rest. `table` is as it was read."""
    study, validation = resolved.study, selection.validation
    scoring = validation.scoring
    test_rows = rows.take(split.test)
    inputs = linear_inputs(selection.search.full_fits)
    rank = linear_rank(selection.search.full_fits)
    lister = RowLister(resolved, main_inputs(drivers, study))
    signed = describe_signed_errors(evaluation, scoring)
    models = describe_models(selection, evaluation, rank)
    contest = Contest(selection, evaluation, rows, split)
    headline = describe_headline(
        selection=selection,
        contest=contest,
        signed=signed,
        entities=entity_errors(evaluation.headline, split, calibration, strangers),
        without=error_without(screening.dominance, selection, contest, rows, threads),
    )

    results = Results(
        data=describe_data(resolved),
        target=describe_target(study.target, rows.y, evaluation.training_y),
        columns=describe_columns(resolved, split.train),
        split=describe_split(resolved, split),
        features=FeatureCount(count=inputs.width, rank=rank),
        feature_checks=check_features(resolved, split.tuning, validation.rows, inputs, test_rows.X),
        metrics=describe_metrics(validation.task, scoring, test_rows.y),
        models=models,
        comparison=compare_models(selection, describe_worst_fold(evaluation.cv, validation, lister)),
        alpha_curves=alpha_curves(selection),
        curves=tuning_curves(selection),
        coefficients=describe_coefficients(selection, inputs.outputs, resolved.disclosure),
        signed_errors=signed,
        residuals=describe_residuals(evaluation, split, ranges, lister),
        target_transform=compare_scales(selection, evaluation.cv, test_rows, lister),
        drivers=drivers,
        selected=describe_selected(
            selection, evaluation, models[selection.chosen_name], ranges.describe(evaluation, split), headline
        ),
        series=describe_series(resolved, contest, ranges, forecast) if forecast else None,
        changes=None,
        reproduction=describe_reproduction(resolved.disclosure.shared_study(), selection, label),
    )
    if previous is None:
        return results
    shared = compare_shared_rows(evaluation.test, split, previous.test_errors)
    return results.model_copy(update={"changes": describe_changes(results, previous, table, shared)})
