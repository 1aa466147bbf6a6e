"""Is a class hardly ever predicted, even where it is the true one?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part

LEAST_RECALL = 0.25
FEWEST_ROWS = 10


class MissedFacts(Part):
    name: str
    rows: int
    found: int
    others: int
    """Further classes of which as few are found."""


def find_missed_classes(evidence: Evidence) -> list[Outcome[MissedFacts]]:
    classes = evidence.results.classes
    assert classes
    # Where costs set the threshold, the misses are the cheaper way.
    has_costs = classes.acting and classes.acting.costs
    judged = [one for one in classes.by_class if one.rows >= FEWEST_ROWS]
    if has_costs or not judged or not evidence.results.selected.headline.is_useful:
        return [Outcome("not_applicable")]
    worst, *others = sorted(judged, key=lambda one: one.right / one.rows)
    also_missed = sum(one.right < LEAST_RECALL * one.rows for one in others)
    facts = MissedFacts(name=worst.name, rows=worst.rows, found=worst.right, others=also_missed)
    return [Outcome(caution_if(worst.right < LEAST_RECALL * worst.rows), facts)]


CHECK = Check(
    code="missed_class", audience="users_of_the_model", facts=MissedFacts, run=find_missed_classes, task="classes"
)
