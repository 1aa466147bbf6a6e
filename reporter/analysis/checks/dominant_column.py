"""Is one column very nearly the answer, though nothing proves a leak?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.part import Part


class DominanceFacts(Part):
    explained: float
    """The share of the target's variation, by the strongest column."""


def find_dominant_columns(evidence: Evidence) -> list[Outcome[DominanceFacts]]:
    dominant = evidence.screening.dominant
    if not dominant:
        return []
    return [Outcome("caution", DominanceFacts(explained=max(dominant.values())), list(dominant))]


CHECK = Check(code="dominant_column", audience="everyone", facts=DominanceFacts, run=find_dominant_columns)
