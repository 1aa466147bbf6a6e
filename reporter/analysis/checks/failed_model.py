"""Did a model raise an error, or give estimates that are not numbers?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.part import Part


class FailureFacts(Part):
    model: str
    failure: str


def find_failures(evidence: Evidence) -> list[Outcome[FailureFacts]]:
    failed = evidence.selection.failed
    return [Outcome("caution", FailureFacts(model=name, failure=failure)) for name, failure in failed.items()]


CHECK = Check(code="failed_model", audience="analyst", facts=FailureFacts, run=find_failures)
