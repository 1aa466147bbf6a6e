"""Does the average miss understate the misses of high estimates?"""

import numpy as np

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Cell, Part
from reporter.analysis.sections.segments import TENTHS, cut_by_prediction
from reporter.margins import is_clearly_positive

# It does if the highest tenth of the estimates misses by this many times the lowest tenth,
OVER_LOWEST = 2
# and by this many times the average that page one states.
OVER_AVERAGE = 1.3
FEWEST_ROWS_PER_TENTH = 15


class GrowthFacts(Part):
    """Average misses, on the rows that page one speaks of."""

    lowest: float
    highest: float
    highest_from: Cell
    """The estimate at which the highest tenth begins."""


def compare_ends(evidence: Evidence) -> list[Outcome[GrowthFacts]]:
    assert evidence.results.residuals
    bands = evidence.results.residuals.headline_by_prediction
    lowest, highest = bands[0], bands[-1]
    if len(bands) < TENTHS or lowest.rows < FEWEST_ROWS_PER_TENTH:
        return [Outcome("not_applicable")]
    average = evidence.results.selected.headline.scores["mae"] or 0
    limit = max(OVER_LOWEST * lowest.mae, OVER_AVERAGE * average, evidence.evaluation.rounding)
    facts = GrowthFacts(lowest=lowest.mae, highest=highest.mae, highest_from=highest.low)
    return [Outcome(caution_if(highest.mae > limit and _is_beyond_chance(evidence, average)), facts)]


def _is_beyond_chance(evidence: Evidence, average: float) -> bool:
    rows = evidence.evaluation.headline
    highest = rows.take(cut_by_prediction(rows)[-1].rows)
    return is_clearly_positive(np.abs(highest.errors) - average, evidence.split.clusters(highest.positions))


CHECK = Check(code="growing_errors", audience="users_of_the_model", facts=GrowthFacts, run=compare_ends, task="amount")
