"""Is the model tested on entities that it learned from?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.part import Part


class EntityFacts(Part):
    method: str
    rows: int
    """Test rows whose entity is among the training rows."""


def find_shared_entities(evidence: Evidence) -> list[Outcome[EntityFacts]]:
    settings = evidence.split.plan.settings
    if not settings.group:
        return [Outcome("not_applicable")]
    facts = EntityFacts(method=str(settings.method), rows=evidence.split.overlap.entities_across)
    ignores_entities = settings.method in ("stable", "random")
    return [Outcome("problem" if ignores_entities else "passed", facts, [settings.group])]


CHECK = Check(code="repeated_entities", audience="everyone", facts=EntityFacts, run=find_shared_entities)
