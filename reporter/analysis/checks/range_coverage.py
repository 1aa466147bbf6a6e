"""Do the ranges hold as many test rows as they promise?"""

import math

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part

# A shortfall matters from this share of the rows on, and from this many standard errors.
SLACK, LUCKY_ERRORS = 0.03, 2.5
# However few the independent rows, a larger shortfall is told.
WIDEST_EXCUSE = 0.2


class CoverageFacts(Part):
    coverage: float
    is_excused: bool = False
    """Whether it falls short, but by no more than luck explains."""


def measure_coverage(evidence: Evidence) -> list[Outcome[CoverageFacts]]:
    interval = evidence.results.selected.interval
    if interval is None or interval.coverage is None:
        return [Outcome("not_applicable")]
    standard_error = math.sqrt(interval.level * (1 - interval.level) / evidence.results.split.test_rows)
    # The measured margin is the wider one where rows come in entities, which miss together.
    allowed = max(SLACK, LUCKY_ERRORS * standard_error, min(interval.coverage_margin or 0, WIDEST_EXCUSE))
    falls_short = interval.coverage < interval.level - allowed
    is_excused = not falls_short and interval.coverage < interval.level - SLACK
    return [Outcome(caution_if(falls_short), CoverageFacts(coverage=interval.coverage, is_excused=is_excused))]


CHECK = Check(
    code="range_coverage", audience="users_of_the_model", facts=CoverageFacts, run=measure_coverage, task="amount"
)
