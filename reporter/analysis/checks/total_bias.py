"""Do the estimates add up to the true total?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part
from reporter.analysis.sections.amounts.signs import signs_on
from reporter.margins import mean_margin

# A total that is off by the first share matters if that is beyond luck, and by the second in any case.
SLACK, GROSS = 0.05, 0.25


class TotalFacts(Part):
    ratio: float
    """The estimated total over the observed one."""

    @property
    def is_close(self) -> bool:
        return self.off_by <= SLACK

    @property
    def off_by(self) -> float:
        return abs(self.ratio - 1)

    @property
    def is_too_high(self) -> bool:
        return self.ratio > 1


def compare_totals(evidence: Evidence) -> list[Outcome[TotalFacts]]:
    rows = evidence.evaluation.headline
    signs = signs_on(evidence.results.signed_errors, rows.source)
    if signs.total_ratio is None:
        return [Outcome("not_applicable")]
    facts = TotalFacts(ratio=signs.total_ratio)
    margin = mean_margin(rows.errors, evidence.split.clusters(rows.positions))
    is_clear = margin and abs(signs.bias) > margin
    matters = facts.off_by > GROSS or (facts.off_by > SLACK and is_clear)
    return [Outcome(caution_if(matters), facts)]


CHECK = Check(code="total_bias", audience="users_of_the_model", facts=TotalFacts, run=compare_totals, task="amount")
