"""Is the model tested on entities that it learned from?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part

# Page one gives both errors anyway. From this ratio between them on, it also warns.
WORRYING_RATIO = 1.5


class EntityFacts(Part):
    method: str
    rows: int
    """Test rows whose entity is among the training rows."""


def find_shared_entities(evidence: Evidence) -> list[Outcome[EntityFacts]]:
    settings = evidence.split.plan.settings
    columns = [settings.group] if settings.group else settings.entity_columns
    if not columns:
        return [Outcome("not_applicable")]
    facts = EntityFacts(method=str(settings.method), rows=evidence.split.overlap.entities_across)
    if settings.method in ("group", "time"):
        return [Outcome("passed", facts, columns)]
    if settings.group:
        return [Outcome("problem", facts, columns)]
    errors = evidence.results.selected.headline.entities
    return [Outcome(caution_if(errors and errors.new >= WORRYING_RATIO * errors.known), facts, columns)]


CHECK = Check(code="repeated_entities", audience="everyone", facts=EntityFacts, run=find_shared_entities)
