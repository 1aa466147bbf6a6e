"""Where the errors gather. Segments go by prediction or by input, never by the target."""

import numpy as np
import pandas as pd

from reporter.analysis.evaluation import Evaluation, Scored
from reporter.analysis.results.errors import Residuals, Segment
from reporter.analysis.results.part import Cell
from reporter.analysis.sections.amounts.misses import RowLister
from reporter.analysis.sections.values import shown_cell
from reporter.analysis.uncertainty import mean_margin
from reporter.predict.ranges import Ranges
from reporter.sampling import spread_over
from reporter.split.partition import Split
from reporter.study.disclosure import WITHHELD
from reporter.study.resolve import Resolved

CHART_POINTS = 1500
WORST_ROWS = 5
FEWEST_SEGMENT_ROWS = 10
# Predictions are cut into tenths from this many rows on, and otherwise into bands of the fewest rows.
TENTHS, FEWEST_ROWS_FOR_TENTHS = 10, 50
COLUMN_BANDS, COLUMN_LEVELS = 5, 6


def describe_residuals(evaluation: Evaluation, split: Split, ranges: Ranges, lister: RowLister) -> Residuals:
    headline = evaluation.headline
    charted = headline.take(spread_over(len(headline), CHART_POINTS))
    out_of_fold = _Segmenter(evaluation.cv, split, ranges)
    by_column = {name: out_of_fold.by_column(lister.resolved, name) for name in lister.inputs}
    return Residuals(
        observed=charted.y.tolist(),
        predicted=charted.predictions.tolist(),
        by_prediction=out_of_fold.by_prediction(),
        by_column={name: segments for name, segments in by_column.items() if len(segments) > 1},
        headline_by_prediction=_Segmenter(headline, split, ranges).by_prediction(),
        worst_rows=lister.largest_misses(evaluation.cv, WORST_ROWS),
    )


def range_coverage(scored: Scored, ranges: Ranges) -> float | None:
    """The ranges were fitted to the out-of-fold errors, so only test rows can measure them."""
    if scored.source != "test":
        return None
    lower, upper = ranges(scored.predictions)
    return float(np.mean((lower <= scored.y) & (scored.y <= upper)))


def mean_range_width(scored: Scored, ranges: Ranges) -> float:
    lower, upper = ranges(scored.predictions)
    return float(np.mean(upper - lower))


class _Segmenter:
    def __init__(self, scored: Scored, split: Split, ranges: Ranges) -> None:
        self.scored = scored
        self.ranges = ranges
        self.clusters = split.clusters(scored.positions)

    def by_prediction(self) -> list[Segment]:
        predictions = self.scored.predictions
        rows = len(predictions)
        count = TENTHS if rows >= FEWEST_ROWS_FOR_TENTHS else max(rows // FEWEST_SEGMENT_ROWS, 1)
        bands = np.array_split(np.argsort(predictions, kind="stable"), count)
        return [self._segment(band, low=predictions[band[0]], high=predictions[band[-1]]) for band in bands]

    def by_column(self, resolved: Resolved, name: str) -> list[Segment]:
        column = resolved.frame[name].iloc[self.scored.positions].reset_index(drop=True)
        segments = []
        if resolved.study.columns[name].role in ("categorical", "ordinal"):
            for level in _common_levels(column):
                if (shown := shown_cell(resolved, name, level)) != WITHHELD:
                    segments.append(self._segment((column == level).to_numpy(), level=str(shown)))
        else:
            for band in _equal_bands(column):
                low, high = (shown_cell(resolved, name, end) for end in (band.min(), band.max()))
                segments.append(self._segment(band.index.to_numpy(), low=low, high=high))
        return segments

    def _segment(self, rows: np.ndarray, level: str | None = None, low: Cell = None, high: Cell = None) -> Segment:
        scored = self.scored.take(rows)
        errors = scored.errors
        return Segment(
            level=level,
            low=low,
            high=high,
            rows=len(scored),
            mean_predicted=scored.predictions.mean(),
            bias=errors.mean(),
            median_error=np.median(errors),
            bias_margin=mean_margin(errors, self.clusters[rows]),
            mae=np.abs(errors).mean(),
            coverage=range_coverage(scored, self.ranges),
            range_width=mean_range_width(scored, self.ranges),
        )


def _common_levels(column: pd.Series) -> list[object]:
    counts = column.value_counts().iloc[:COLUMN_LEVELS]
    return counts.index[counts >= FEWEST_SEGMENT_ROWS].tolist()


def _equal_bands(column: pd.Series) -> list[pd.Series]:
    """As equal as they can be, since equal values share a rank and so a band."""
    quantile_of_row = (column.rank() - 0.5) / max(column.count(), 1)
    bands = column.groupby(np.floor(quantile_of_row * COLUMN_BANDS))
    return [band for _, band in bands if len(band) >= FEWEST_SEGMENT_ROWS]
