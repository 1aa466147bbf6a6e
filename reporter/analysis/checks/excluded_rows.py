"""Did the study leave rows out by their target? New rows cannot be told apart that way, so the errors flatter."""

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.part import Part


class ExclusionFacts(Part):
    rows: int
    reasons: list[str]


def find_rows_left_out_by_their_target(evidence: Evidence) -> list[Outcome[ExclusionFacts]]:
    rules = evidence.results.data.exclusions
    if not rules:
        return [Outcome("not_applicable")]
    by_target = [rule for rule in rules if rule.goes_by_the_target and rule.rows]
    if not by_target:
        return []
    facts = ExclusionFacts(rows=sum(rule.rows for rule in by_target), reasons=[rule.reason for rule in by_target])
    return [Outcome("caution", facts)]


CHECK = Check(
    code="excluded_rows", audience="users_of_the_model", facts=ExclusionFacts, run=find_rows_left_out_by_their_target
)
