"""Estimates that miss each row widely may still sort the rows well, as those of claims or medical costs do."""

import pandas as pd

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.results.selected import Tenths
from reporter.analysis.sections.ranking import FEWEST_ROWS, rise_together
from reporter.analysis.sections.segments import cut_by_prediction
from reporter.models.validation import Validation
from reporter.split.partition import Split

# The top tenth must average this many times the bottom one, or lie this many standard deviations above it.
TELLING_RATIO, TELLING_GAP = 2.0, 0.5


def compare_tenths(validation: Validation, evaluation: Evaluation, split: Split) -> Tenths | None:
    rows = evaluation.headline
    if len(rows) < FEWEST_ROWS:
        return None
    lowest, *_, highest = cut_by_prediction(rows)
    bottom, top = rows.y[lowest.rows].mean(), rows.y[highest.rows].mean()
    go_together = rise_together(
        pd.DataFrame({"estimate": rows.predictions, "y": rows.y}), validation, evaluation, split
    )
    is_a_multiple = rows.y.min() >= 0 and top > TELLING_RATIO * bottom
    is_telling = is_a_multiple or top - bottom > TELLING_GAP * rows.y.std()
    return Tenths(top=top, bottom=bottom, differ=go_together and is_telling)
