"""Gathers the sections of an amount."""

from reporter.analysis.sections.amounts.entities import entity_errors
from reporter.analysis.sections.amounts.headline import describe_headline
from reporter.analysis.sections.amounts.ranges import UnseenRanges
from reporter.analysis.sections.amounts.residuals import describe_residuals, describe_segments
from reporter.analysis.sections.amounts.signs import describe_signed_errors
from reporter.analysis.sections.amounts.target import describe_target
from reporter.analysis.sections.amounts.transform import compare_scales
from reporter.analysis.sections.contest import Contest
from reporter.analysis.sections.drivers import main_inputs
from reporter.analysis.sections.listing import RowLister
from reporter.analysis.sections.own import Analysed, OwnSections
from reporter.analysis.sections.segments import cut_for_the_report
from reporter.analysis.sections.series.section import describe_series
from reporter.analysis.sections.without import predict_without


def describe_amounts(found: Analysed) -> OwnSections:
    resolved, split, rows, selection = found.resolved, found.split, found.rows, found.selection
    evaluation, scoring = found.evaluation, selection.validation.scoring
    ranges = UnseenRanges(found.calibration, evaluation.unseen, rows, split)
    lister = RowLister(resolved, main_inputs(found.drivers, resolved.study))
    cuts = cut_for_the_report(evaluation.headline, resolved, lister.inputs)
    signed = describe_signed_errors(evaluation, scoring)
    contest = Contest(selection, evaluation, rows, split, scoring.primary)
    headline = describe_headline(
        selection=selection,
        contest=contest,
        signed=signed,
        entities=entity_errors(evaluation.headline, split, found.calibration, found.strangers),
        without=predict_without(found.screening.dominance, selection, contest, rows, found.threads),
    )
    return OwnSections(
        target=describe_target(resolved.study.target, rows.y, evaluation.training_y),
        headline=headline,
        largest_misses=lister.largest_misses,
        leans=evaluation.unseen.errors,
        segments={name: describe_segments(evaluation.headline, own, split, ranges) for name, own in cuts.items()},
        holds=ranges.holds[evaluation.unseen.positions],
        interval=ranges.describe(evaluation, split),
        signed_errors=signed,
        residuals=describe_residuals(evaluation, split, ranges, lister),
        target_transform=compare_scales(selection, evaluation.cv, rows.take(split.test), lister),
        series=describe_series(resolved, contest, ranges, found.forecast) if found.forecast else None,
    )
