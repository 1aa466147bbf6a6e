"""Do the estimates add up to the true total, or do they all lean one way?"""

import numpy as np

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.checks.segment_bias import SHARE_OF_MISS
from reporter.analysis.results.part import Part
from reporter.analysis.sections.amounts.signs import signs_on
from reporter.margins import is_clearly_positive

# A total that is off by the first share matters if that is beyond luck, and by the second in any case.
SLACK, GROSS = 0.05, 0.25


class TotalFacts(Part):
    ratio: float | None
    """The estimated total over the observed one, where a total means something."""
    lean: float | None = None
    """The mean error, where it is clear and makes up much of the average miss."""

    @property
    def off_by(self) -> float:
        return abs((self.ratio or 1) - 1)

    @property
    def is_close(self) -> bool:
        return self.off_by <= SLACK

    @property
    def size(self) -> float:
        return abs(self.lean or 0)

    @property
    def is_too_high(self) -> bool:
        return self.lean > 0 if self.lean else (self.ratio or 1) > 1


def compare_totals(evidence: Evidence) -> list[Outcome[TotalFacts]]:
    rows = evidence.evaluation.headline
    assert evidence.results.signed_errors
    signs = signs_on(evidence.results.signed_errors, rows.source)
    is_clear = is_clearly_positive(rows.errors * np.sign(signs.bias), evidence.split.leaning_together(rows.positions))
    leans = is_clear and abs(signs.bias) > max(SHARE_OF_MISS * np.abs(rows.errors).mean(), evidence.evaluation.rounding)
    if signs.total_ratio is None and not leans:
        return [Outcome("not_applicable")]
    facts = TotalFacts(ratio=signs.total_ratio, lean=signs.bias if leans else None)
    matters = leans or facts.off_by > GROSS or (facts.off_by > SLACK and is_clear)
    return [Outcome(caution_if(matters), facts)]


CHECK = Check(code="total_bias", audience="users_of_the_model", facts=TotalFacts, run=compare_totals, task="amount")
