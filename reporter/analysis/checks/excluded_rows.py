"""Did the study leave rows out by what is known only afterwards? New rows cannot be told apart that way."""

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.part import Part
from reporter.study.derived import sources_of
from reporter.study.expressions.parsing import parse


class ExclusionFacts(Part):
    rows: int
    reasons: list[str]


def find_rows_left_out_in_hindsight(evidence: Evidence) -> list[Outcome[ExclusionFacts]]:
    study, results = evidence.resolved.study, evidence.results.data.exclusions
    if not results:
        return [Outcome("not_applicable")]
    unavailable = [name for name, column in study.columns.items() if column.available is False]
    leaks = [name for leak in evidence.screening.leaks for name in leak.culprits]
    known_afterwards = {study.target.name, *unavailable, *leaks}

    late_rules, late_columns = [], []
    for rule, result in zip(study.table.exclude, results, strict=True):
        used = parse(rule.where).columns
        late = [name for name in (*used, *sources_of(study, used)) if name in known_afterwards]
        if late and result.rows:
            late_rules.append(result)
            late_columns += late
    if not late_rules:
        return []
    facts = ExclusionFacts(rows=sum(rule.rows for rule in late_rules), reasons=[rule.reason for rule in late_rules])
    return [Outcome("caution", facts, list(dict.fromkeys(late_columns)))]


CHECK = Check(
    code="excluded_rows", audience="users_of_the_model", facts=ExclusionFacts, run=find_rows_left_out_in_hindsight
)
