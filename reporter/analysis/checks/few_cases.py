"""Has each class enough rows for its figures to mean something?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part

# With fewer, the share of them that is found could be off by 18 points.
FEWEST_ROWS = 30


class CaseFacts(Part):
    rarest: str
    cases: int
    """Of that class, among page one's rows."""
    are_entities: bool
    others: int
    """Further classes with too few."""


def count_cases(evidence: Evidence) -> list[Outcome[CaseFacts]]:
    scored, split = evidence.evaluation.headline, evidence.split
    names = evidence.resolved.shown_classes
    by_class = [scored.positions[scored.y == place] for place in range(len(names))]
    are_entities = split.plan.settings.method == "group"
    counts = [split.units_among(positions) if are_entities else len(positions) for positions in by_class]
    fewest, *others = sorted(counts)
    facts = CaseFacts(
        rarest=names[counts.index(fewest)],
        cases=fewest,
        are_entities=are_entities,
        others=sum(count < FEWEST_ROWS for count in others),
    )
    return [Outcome(caution_if(fewest < FEWEST_ROWS), facts)]


CHECK = Check(
    code="few_cases", audience="everyone", facts=CaseFacts, run=count_cases, task="classes", covered_by="few_rows"
)
