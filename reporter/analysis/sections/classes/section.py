"""Gathers the sections of classes."""

from dataclasses import replace

import numpy as np

from reporter.analysis.evaluation import Scored
from reporter.analysis.results.classes import ClassResults, WrongRow
from reporter.analysis.results.data import ClassTarget
from reporter.analysis.sections.classes.acting import describe_acting
from reporter.analysis.sections.classes.calls import Calls, surest_mistakes
from reporter.analysis.sections.classes.confusion import confusion_table, figures_by_class
from reporter.analysis.sections.classes.headline import describe_headline, hits_interval
from reporter.analysis.sections.classes.reliability import describe_reliability, describe_segments
from reporter.analysis.sections.drivers import main_inputs
from reporter.analysis.sections.listing import RowLister
from reporter.analysis.sections.own import Analysed, OwnSections
from reporter.analysis.sections.segments import cut_for_the_report
from reporter.tasks.classes.task import Classes

WORST_ROWS = 5


def describe_classes(found: Analysed) -> OwnSections:
    resolved, split, evaluation = found.resolved, found.split, found.evaluation
    task, study = found.selection.validation.task, resolved.study
    assert isinstance(task, Classes)
    names, decider = resolved.shown_classes, task.decider
    lister = RowLister(resolved, main_inputs(found.drivers, study))

    def largest_misses(scored: Scored, count: int) -> list[WrongRow]:
        return surest_mistakes(Calls(scored, decider), count, lister, names)

    calls = Calls(_alike(evaluation.headline) if found.selection.chose_simple_rule else evaluation.headline, decider)
    clusters = split.clusters(calls.scored.positions)
    acting = describe_acting(calls, study.models, clusters, split.seed)
    cuts = cut_for_the_report(calls.scored, resolved, lister.inputs)
    segments = {name: describe_segments(calls, own, clusters) for name, own in cuts.items()}
    commonest = int(np.bincount(calls.scored.y.astype(int)).argmax())
    recalibration = found.selection.final.ensemble.recipe.recalibration
    classes = ClassResults(
        hits=calls.hits,
        hits_bounds=hits_interval(calls, clusters, split.seed),
        commonest=names[commonest],
        commonest_share=np.mean(calls.scored.y == commonest),
        acting=acting,
        confusion=confusion_table(calls).tolist(),
        by_class=figures_by_class(calls, names),
        reliability=describe_reliability(calls, clusters),
        slope=recalibration.slope if recalibration else None,
        by_column=segments,
        worst_rows=largest_misses(calls.scored, WORST_ROWS),
    )
    target = ClassTarget(
        name=study.target.name,
        label=study.target.label or study.target.name,
        positive=None if decider.positive is None else names[decider.positive],
        rows=_rows_by_class(found.rows.y, names),
        training_rows=_rows_by_class(evaluation.training_y, names),
        test_rows=_rows_by_class(evaluation.test.y, names),
    )
    return OwnSections(
        target=target,
        headline=describe_headline(found, calls, acting),
        largest_misses=largest_misses,
        leans=Calls(evaluation.unseen, decider).leans,
        segments=segments,
        classes=classes,
    )


def _alike(scored: Scored) -> Scored:
    """The base rate differs a little from fold to fold, which must not pass for an order of the rows."""
    return replace(scored, predictions=scored.predictions.mean(axis=1, keepdims=True).repeat(len(scored), axis=1))


def _rows_by_class(y: np.ndarray, names: list[str]) -> dict[str, int]:
    return dict(zip(names, np.bincount(y.astype(int), minlength=len(names)).tolist(), strict=True))
