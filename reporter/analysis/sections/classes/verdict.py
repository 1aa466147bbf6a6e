"""Later rows, or those of a test file, can have another mix of classes than the training rows.

A model can then beat the old base rate by following the level alone, or lose to it and still sort the rows well.
"""

import numpy as np
import pandas as pd

from reporter.analysis.results.selected import Headline, Verdict
from reporter.analysis.sections.classes.calls import Calls
from reporter.analysis.sections.own import Analysed
from reporter.analysis.sections.ranking import centred_ranks
from reporter.analysis.sections.verdict import WEAK_GAIN
from reporter.margins import is_clearly_positive
from reporter.tasks.classes.chances import outcomes_of, shares_of

# From this AUC on, an order that could be luck is still worth another look.
HOPEFUL_AUC = 0.6


def allowing_for_the_mix(headline: Headline, found: Analysed, calls: Calls) -> Verdict:
    if not found.split.mixes_may_differ:
        return headline.verdict
    if not _sorts_the_rows(found, calls):
        return "unproven" if headline.is_useful and (headline.scores["auc"] or 0) >= HOPEFUL_AUC else "none"
    if not headline.is_useful:
        return "weak" if headline.tenths and headline.tenths.differ else "none"
    return "weak" if headline.is_praised and _gain_over_the_true_mix(calls) < WEAK_GAIN else headline.verdict


def _sorts_the_rows(found: Analysed, calls: Calls) -> bool:
    """Whether the ranks of each class's chances clearly go with that class."""
    outcomes = outcomes_of(calls.scored.y, len(calls.chances))
    chance_ranks, outcome_ranks = (
        centred_ranks(pd.DataFrame(by_class.T), found.selection.validation, found.evaluation)
        for by_class in (calls.chances, outcomes)
    )
    by_row = (chance_ranks * outcome_ranks).sum(axis=1).to_numpy()
    return is_clearly_positive(by_row, found.split.clusters(calls.scored.positions))


def _gain_over_the_true_mix(calls: Calls) -> float:
    shares = shares_of(calls.scored.y, len(calls.chances))
    return float(1 - calls.losses.mean() / -(shares @ np.log(shares)))
