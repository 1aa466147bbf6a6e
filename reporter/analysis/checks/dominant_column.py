"""Is one column very nearly the answer, though nothing proves a leak?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part
from reporter.screen.leak import LeakForm


class DominanceFacts(Part):
    explained: float
    """The share of the target's variation, by the strongest column or by a pair."""
    only_together: bool = False
    tells_the_zeros: bool = False
    mark: LeakForm | None = None
    settled_classes: tuple[str, ...] = ()
    """Those that alone have the column's mark. `explained` is then the share of their rows that do."""


def find_dominant_columns(evidence: Evidence) -> list[Outcome[DominanceFacts]]:
    dominance = evidence.screening.dominance
    if not dominance.columns:
        return []
    facts = DominanceFacts(
        explained=dominance.explained,
        only_together=dominance.only_together,
        tells_the_zeros=dominance.tells_the_zeros,
        settled_classes=tuple(evidence.resolved.shown_classes[place] for place in dominance.classes),
        mark=dominance.mark,
    )
    return [Outcome(caution_if(dominance.looks_like_the_answer), facts, dominance.columns)]


CHECK = Check(code="dominant_column", audience="everyone", facts=DominanceFacts, run=find_dominant_columns)
