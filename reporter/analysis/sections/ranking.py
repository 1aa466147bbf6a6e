"""Whether estimates sort the rows, however widely they miss each one."""

import numpy as np
import pandas as pd

from reporter.analysis.evaluation import Evaluation
from reporter.margins import is_clearly_positive
from reporter.models.validation import Validation
from reporter.split.partition import Split

FEWEST_ROWS = 100
# The ranks of the estimates and of the targets must go together by this many 95% margins.
MARGINS = 1.7


def rise_together(pairs: pd.DataFrame, validation: Validation, evaluation: Evaluation, split: Split) -> bool:
    """`pairs` has the estimate and the target of each of page one's rows."""
    rows = evaluation.headline
    if len(rows) < FEWEST_ROWS:
        return False
    ranks = centred_ranks(pairs, validation, evaluation)
    return is_clearly_positive(ranks.prod(axis=1).to_numpy(), split.clusters(rows.positions), MARGINS)


def centred_ranks(values: pd.DataFrame, validation: Validation, evaluation: Evaluation) -> pd.DataFrame:
    """Of page one's rows. Each fit has a level of its own, so rows are ranked among those of the same fit."""
    sizes = [*(len(fold.validation) for fold in validation.folds), len(evaluation.test)]
    fit_of_row = np.repeat(np.arange(len(sizes)), sizes)[evaluation.among_unseen(evaluation.headline.source)]
    ranks = values.groupby(fit_of_row).rank(pct=True)
    return ranks - ranks.groupby(fit_of_row).transform("mean")
