"""Estimates that miss each row widely may still sort the rows well, as those of claims or medical costs do."""

import numpy as np
import pandas as pd

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.results.selected import Tenths
from reporter.analysis.sections.amounts.segments import cut_by_prediction
from reporter.margins import is_clearly_positive
from reporter.models.validation import Validation
from reporter.split.partition import Split

FEWEST_ROWS = 100
# The ranks of the estimates and of the targets must go together by this many 95% margins,
MARGINS = 1.7
# and the top tenth must average this many times the bottom one, or lie this many standard deviations above it.
TELLING_RATIO, TELLING_GAP = 2.0, 0.5


def compare_tenths(validation: Validation, evaluation: Evaluation, split: Split) -> Tenths | None:
    rows = evaluation.headline
    if len(rows) < FEWEST_ROWS:
        return None
    # Each fit has a level of its own, so rows are ranked among those of the same fit.
    sizes = [*(len(fold.validation) for fold in validation.folds), len(evaluation.test)]
    fit_of_row = np.repeat(np.arange(len(sizes)), sizes)[evaluation.among_unseen(rows.source)]
    by_fit = pd.DataFrame({"estimate": rows.predictions, "y": rows.y}).groupby(fit_of_row)
    ranks = by_fit.rank(pct=True)
    ranks -= ranks.groupby(fit_of_row).transform("mean")

    lowest, *_, highest = cut_by_prediction(rows)
    bottom, top = rows.y[lowest.rows].mean(), rows.y[highest.rows].mean()
    go_together = is_clearly_positive(ranks.prod(axis=1).to_numpy(), split.clusters(rows.positions), MARGINS)
    is_a_multiple = rows.y.min() >= 0 and top > TELLING_RATIO * bottom
    is_telling = is_a_multiple or top - bottom > TELLING_GAP * rows.y.std()
    return Tenths(top=top, bottom=bottom, differ=go_together and is_telling)
