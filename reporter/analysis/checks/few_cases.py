"""Has each class enough rows for its figures to mean something?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part

# With fewer, the share of them that is found could be off by 18 points.
FEWEST_ROWS = 30


class CaseFacts(Part):
    rarest: str
    rows: int
    """Of that class, among page one's."""
    others: int
    """Further classes with too few."""


def count_cases(evidence: Evidence) -> list[Outcome[CaseFacts]]:
    assert evidence.results.classes
    rarest, *others = sorted(evidence.results.classes.by_class, key=lambda one: one.rows)
    facts = CaseFacts(rarest=rarest.name, rows=rarest.rows, others=sum(one.rows < FEWEST_ROWS for one in others))
    return [Outcome(caution_if(rarest.rows < FEWEST_ROWS), facts)]


CHECK = Check(
    code="few_cases", audience="everyone", facts=CaseFacts, run=count_cases, task="classes", covered_by="few_rows"
)
