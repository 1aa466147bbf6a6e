"""Is the model better than the strongest simple rule?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part
from reporter.analysis.results.selected import Verdict


class BaselineFacts(Part):
    verdict: Verdict


def compare_with_rule(evidence: Evidence) -> list[Outcome[BaselineFacts]]:
    headline = evidence.results.selected.headline
    facts = BaselineFacts(verdict=headline.verdict)
    if headline.verdict == "none":
        return [Outcome("caution" if headline.helps_known_entities else "problem", facts)]
    return [Outcome(caution_if(headline.verdict in ("unproven", "weak")), facts)]


CHECK = Check(code="baseline", audience="everyone", facts=BaselineFacts, run=compare_with_rule)
