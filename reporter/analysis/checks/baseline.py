"""Is the model better than a guess?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part
from reporter.analysis.results.selected import Verdict


class BaselineFacts(Part):
    verdict: Verdict


def compare_with_guess(evidence: Evidence) -> list[Outcome[BaselineFacts]]:
    verdict = evidence.results.selected.headline.verdict
    status = "problem" if verdict == "none" else caution_if(verdict in ("unproven", "weak"))
    return [Outcome(status, BaselineFacts(verdict=verdict))]


CHECK = Check(code="baseline", audience="everyone", facts=BaselineFacts, run=compare_with_guess)
