"""The whole comparison, from a saved model and a table to its results."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from reporter import __version__
from reporter.analysis.holding_up import judging
from reporter.analysis.holding_up.amounts import hold_up_amounts
from reporter.analysis.holding_up.classes import hold_up_classes
from reporter.analysis.holding_up.drift import find_drift
from reporter.analysis.holding_up.reading import about_later_files, read_for
from reporter.analysis.holding_up.shared import Compared
from reporter.analysis.holding_up.showing import as_shown
from reporter.analysis.holding_up.skipping import rows_that_count
from reporter.analysis.holding_up.trial import Trial, run_trial
from reporter.analysis.holding_up.weak_spots import cut_by_entity, cut_by_period
from reporter.analysis.results.held_up import Ahead, HeldInCommon, HeldUp, ScoredModel, Subject
from reporter.analysis.results.part import Scores
from reporter.analysis.sections.drivers import SHOWN_INPUTS
from reporter.analysis.sections.listing import RowLister
from reporter.analysis.sections.reproduction import now
from reporter.analysis.sections.segments import Cut, cut_by_column
from reporter.analysis.sections.values import can_be_shown
from reporter.analysis.summary.inventory import are_years
from reporter.features.matrix import Rows
from reporter.predict.model import ReportModel
from reporter.predict.record.record import Promise, Record
from reporter.study.exclusions import lines_of
from reporter.study.resolve import Resolved
from reporter.study.schema import TargetKind
from reporter.table.types import Table
from reporter.tasks.scoring import Scoring

# Weak spots are looked for along this many of the weightiest inputs, and in this many of each one's levels.
SEARCHED_INPUTS, SEARCHED_LEVELS = 8, 50

_BY_TASK: dict[TargetKind, Callable[[Compared], HeldUp]] = {"amount": hold_up_amounts, "classes": hold_up_classes}


def hold_up(model: ReportModel, record: Record, table: Table, now_built: Resolved | None = None) -> HeldUp:
    """`now_built` is what a new report, in which the comparison will stand, made of the table."""
    study = now_built.study if now_built else None
    origin, promise = record.origin, record.promise
    read = read_for(model, table, study.table if study else about_later_files(model.study))
    encoded = Rows(model.encoder_.encode(read.frame), read.y, model.encoder_.features)
    counted = rows_that_count(
        model, record.seen, table, read, encoded, lines_of(now_built.excluded) if now_built else []
    )
    trial = run_trial(model, read, encoded, counted.positions)
    scored = trial.scored
    shown = as_shown(model, record, table, read, study)
    watched = [profile.column for profile in record.inputs]
    inputs = [name for name in watched if can_be_shown(name, shown.study)]

    scoring = _scoring(model, promise)
    expected = judging.expected_misses(model, promise, trial)
    promised = _promised_scores(promise, scoring, expected.factor)
    within_luck = judging.within_luck(promise, expected, trial)
    cuts = _cuts(model, trial, shown, inputs[:SEARCHED_INPUTS])
    common = HeldInCommon(
        date=now().isoformat(),
        release=__version__,
        files=_files_with(counted.positions, table),
        version=table.version,
        model=ScoredModel(
            date=origin.date,
            label=origin.label,
            identity=origin.identity,
            name=origin.model,
            rows=origin.rows,
            was_useful=promise.is_useful,
        ),
        target=_subject(model, shown, trial, watched),
        rows=len(scored),
        skipped=counted.skipped,
        look_alikes=counted.look_alikes,
        rules_not_applied=counted.rules_not_applied,
        ahead=_ahead(model, trial),
        promised=promised,
        adjusted_for=expected.adjusted_for,
        achieved=scoring.scores(scored.y, scored.predictions),
        within_luck=within_luck,
        verdict=judging.verdict_on(float(trial.misses.mean()), within_luck),
        flagged=(trial.columns["flag"] != "").sum(),
        unreadable_inputs=trial.unreadable_inputs,
        drift=find_drift(record.inputs, model.encoder_.features, trial, shown),
        inputs_watched=len(record.inputs),
        searched=list(cuts),
    )
    lister = RowLister(shown, inputs[:SHOWN_INPUTS])
    compared = Compared(
        common=common,
        model=model,
        promise=promise,
        expected=expected,
        trial=trial,
        shown=shown,
        lister=lister,
        cuts=cuts,
    )
    return _BY_TASK[model.task.kind](compared)


def _files_with(positions: np.ndarray, table: Table) -> list[str]:
    sources = (table.sources[place] for place in np.unique(table.part_of_row[positions]))
    return [source.name for source in sources if isinstance(source, Path)]


def _scoring(model: ReportModel, promise: Promise) -> Scoring:
    """By the built-in metrics for which something was promised."""
    metrics = {
        one.name: one for one in model.task.metrics(model.study.models) if promise.scores.get(one.name) is not None
    }
    return Scoring(model.study.target, metrics, undefined={}, primary=metrics[model.task.plain_metric])


def _promised_scores(promise: Promise, scoring: Scoring, factor: float) -> Scores:
    """Only the error that is judged, and the metrics in the target's unit, can be scaled to other rows."""
    kept = [
        name
        for name, metric in scoring.metrics.items()
        if factor == 1 or metric.unit == "target" or metric is scoring.primary
    ]
    return {name: factor * (promise.scores[name] or 0) for name in kept}


def _subject(model: ReportModel, shown: Resolved, trial: Trial, watched: list[str]) -> Subject:
    study = shown.study
    dating = [name for name in (*shown.series_columns, study.split.time) if name and name in shown.frame]
    named = list(dict.fromkeys([*dating, *watched]))
    numbers = shown.frame[named].select_dtypes("float")
    values = np.append(trial.scored.y, model.task.estimates(trial.scored.predictions))
    return Subject(
        name=study.target.name,
        kind=model.task.kind,
        label=study.target.label,
        unit=study.target.unit,
        minimum=values.min(),
        maximum=values.max(),
        row=study.row,
        rows=study.rows,
        identifier=study.identifier,
        labels={name: label for name in named if (label := study.columns[name].label)},
        units={name: unit for name in named if (unit := study.columns[name].unit)},
        level_labels={name: own for name in named if (own := shown.disclosure.level_labels(name))},
        years=[name for name, column in numbers.items() if are_years(column.min(), column.max())],
    )


def _ahead(model: ReportModel, trial: Trial) -> Ahead | None:
    if not model.history_:
        return None
    series, periods, cut_offs = model.history_.series, trial.ties["period"], trial.ties["cut_off"]
    first, last = series.clock.labels(np.array([periods.min(), periods.max()]))
    return Ahead(
        nearest=(periods - cut_offs).min(),
        furthest=(periods - cut_offs).max(),
        horizon=series.horizon,
        unit=series.clock.unit,
        first=first,
        last=last,
        is_rolled=cut_offs.max() > model.history_.last_period,
        without_a_past=model.history_.lacks_a_recent_past(trial.frame).sum(),
    )


def _cuts(model: ReportModel, trial: Trial, shown: Resolved, inputs: list[str]) -> dict[str | None, list[Cut]]:
    cuts: dict[str | None, list[Cut]] = {
        name: cut_by_column(trial.scored, shown, name, SEARCHED_LEVELS) for name in inputs
    }
    if model.history_:
        series = model.history_.series
        cuts |= {name: cut_by_entity(trial.frame[name], trial.misses, shown) for name in series.keys}
        cuts[None] = cut_by_period(trial.ties["period"], series.clock)
    return {name: own for name, own in cuts.items() if len(own) > 1}
