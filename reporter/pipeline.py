"""The whole flow, from a table to the report's results. Each step is one folder of this package."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from reporter.analysis.assemble import assemble_results, describe_own_sections
from reporter.analysis.checks.check import Evidence
from reporter.analysis.checks.registry import with_checks
from reporter.analysis.evaluation import evaluate
from reporter.analysis.holding_up.recording import make_promise, make_record, ties_of_the_table
from reporter.analysis.results.root import Previous
from reporter.analysis.sections.drivers import find_drivers, weighty_inputs
from reporter.analysis.sections.own import Analysed
from reporter.analysis.sections.shared_rows import signed_misses, stored_errors
from reporter.archive.entries import identity_of
from reporter.features.encoder import Encoder, to_suspects
from reporter.features.history.history import History
from reporter.features.matrix import Rows
from reporter.models.entrants import check_model_names
from reporter.models.own import own_entries
from reporter.models.selection import select
from reporter.predict.calibration import calibrate
from reporter.predict.estimators import ESTIMATORS
from reporter.predict.forecast import forecast_next
from reporter.predict.strangers import try_strangers
from reporter.render.pages import with_messages
from reporter.report import Report
from reporter.request import Request
from reporter.screen.screening import Screening, screen
from reporter.split.partition import Split, split_rows
from reporter.study.dictionary import read_dictionary
from reporter.study.file import with_bare_paths
from reporter.study.logo import with_logo_inside
from reporter.study.resolve import Resolved, read_options, resolve
from reporter.table.several import read_tables
from reporter.table.types import Table
from reporter.tasks.choose import task_for
from reporter.tasks.scoring import choose_scoring
from reporter.workers import Workers


@dataclass(frozen=True)
class Decisions:
    """All that is settled before any model is fitted."""

    table: Table
    """As it was read."""
    resolved: Resolved
    split: Split
    screening: Screening


def decide(request: Request) -> Decisions:
    """The first four stages, which are all that `init` runs."""
    study = with_bare_paths(with_logo_inside(request.study))
    dictionary = read_dictionary(request.dictionary) if request.dictionary else None
    table = read_tables(request.tables, request.test, read_options(study))
    resolved = resolve(study, table, dictionary)
    resolved, split = split_rows(resolved)
    resolved, screening = screen(resolved, split, to_suspects)
    return Decisions(table=table, resolved=resolved, split=split, screening=screening)


def run_pipeline(
    request: Request, workers: Workers, find_previous: Callable[[Resolved], Previous | None] | None = None
) -> Report:
    """`find_previous` gives the version to compare with. It is asked before the slow stages, so it may refuse early."""
    own_models = own_entries(request.own_estimators)
    check_model_names(request.study.models, own_models)

    # table, study, split, screen
    decisions = decide(request)
    resolved, split = decisions.resolved, decisions.split
    study, frame, spellings = resolved.study, resolved.frame, resolved.table.spellings
    previous = find_previous(resolved) if find_previous else None

    # features
    encoder = Encoder(frame.iloc[split.train], study, spellings)
    X = encoder.encode(frame)

    # tasks
    task = task_for(resolved)
    rows = Rows(X, resolved.target_numbers, encoder.features)
    history = History(split.plan.series, frame, rows) if split.plan.series else None
    if history:
        rows = history.own_rows(frame, rows, split.seed)
    task = task.with_limits_from(rows.y[split.train], looks_forward=study.split.method == "time")
    scoring = choose_scoring(task, study, rows.y[split.train], request.own_metric)

    # models
    selection = select(
        task=task,
        scoring=scoring,
        rows=rows,
        split=split,
        settings=study.models,
        own_models=own_models,
        workers=workers,
    )

    # predict
    strangers = try_strangers(selection, rows, split, workers.threads)
    calibration = calibrate(selection, rows, split, strangers)

    # analysis
    workers.progress.stage("Analysing the chosen model")
    evaluation = evaluate(selection, rows, split)
    drivers, effects = find_drivers(selection, resolved, rows, split, workers.threads)
    model = ESTIMATORS[task.estimator_type](
        study=study,
        spellings=spellings,
        task=task,
        series=split.plan.series,
        recipe=selection.final.ensemble.recipe,
        calibration=calibration,
        main_inputs=weighty_inputs(drivers),
        n_jobs=workers.threads,
    )
    # The last fit, to every row, waits until it is needed.
    fit_model = cache(partial(model.fit_typed, frame, rows.y))
    forecast = forecast_next(history, frame, study, model.recipe, fit_model) if history else None
    found = Analysed(
        resolved=resolved,
        split=split,
        screening=decisions.screening,
        rows=rows,
        selection=selection,
        strangers=strangers,
        calibration=calibration,
        evaluation=evaluation,
        drivers=drivers,
        effects=effects,
        forecast=forecast,
        threads=workers.threads,
    )
    own = describe_own_sections(found)
    results = assemble_results(found, own, decisions.table, previous, request.label)
    evidence = Evidence(
        results=results,
        resolved=resolved,
        split=split,
        screening=decisions.screening,
        rows=rows,
        selection=selection,
        evaluation=evaluation,
        threads=workers.threads,
    )
    results = with_checks(evidence)
    identity = identity_of(results.data.version, results.reproduction.study, results.reproduction.release)
    ties = ties_of_the_table(frame, split)
    promise = make_promise(found, own, ties)

    # render: the findings' words now; the pages when the report is asked for them
    return Report(
        results=with_messages(results),
        test_errors=stored_errors(signed_misses(task, evaluation, own), split),
        fit_model=fit_model,
        make_record=partial(
            make_record, results=results, identity=identity, promise=promise, frame=frame, y=rows.y, ties=ties
        ),
        coming=forecast.coming if forecast else None,
    )
