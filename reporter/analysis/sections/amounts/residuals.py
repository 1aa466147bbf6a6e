"""Where the errors gather."""

import numpy as np

from reporter.analysis.evaluation import Evaluation, Scored
from reporter.analysis.results.errors import Residuals, Segment
from reporter.analysis.sections.amounts.ranges import UnseenRanges
from reporter.analysis.sections.listing import RowLister
from reporter.analysis.sections.segments import Cut, cut_by_column, cut_by_prediction
from reporter.margins import mean_margin
from reporter.sampling import spread_over
from reporter.split.partition import Split

CHART_POINTS = 1500
WORST_ROWS = 5


def describe_residuals(evaluation: Evaluation, split: Split, ranges: UnseenRanges, lister: RowLister) -> Residuals:
    headline, cv = evaluation.headline, evaluation.cv
    charted = headline.take(spread_over(len(headline), CHART_POINTS))
    by_column = {name: cut_by_column(cv, lister.resolved, name) for name in lister.inputs}
    return Residuals(
        observed=charted.y.tolist(),
        predicted=charted.predictions.tolist(),
        by_prediction=describe_segments(cv, cut_by_prediction(cv), split, ranges),
        by_column={
            name: describe_segments(cv, cuts, split, ranges) for name, cuts in by_column.items() if len(cuts) > 1
        },
        headline_by_prediction=describe_segments(headline, cut_by_prediction(headline), split, ranges),
        worst_rows=lister.largest_misses(headline, WORST_ROWS),
    )


def describe_segments(scored: Scored, cuts: list[Cut], split: Split, ranges: UnseenRanges) -> list[Segment]:
    clusters = split.leaning_together(scored.positions)
    return [_segment(scored.take(cut.rows), cut, clusters[cut.rows], ranges) for cut in cuts]


def _segment(scored: Scored, cut: Cut, clusters: np.ndarray, ranges: UnseenRanges) -> Segment:
    errors = scored.errors
    return Segment(
        level=cut.level,
        low=cut.low,
        high=cut.high,
        rows=len(scored),
        mean_predicted=scored.predictions.mean(),
        bias=errors.mean(),
        median_error=np.median(errors),
        bias_margin=mean_margin(errors, clusters),
        mae=np.abs(errors).mean(),
        coverage=ranges.coverage(scored),
        range_width=ranges.mean_width(scored),
        mae_margin=mean_margin(np.abs(errors), clusters),
        units=len(np.unique(clusters)),
    )
