"""Are the chances too high or too low for some kind of row?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.classes import ChanceSegment
from reporter.analysis.results.part import Part
from reporter.analysis.sections.segments import OTHERS


class SegmentFacts(Part):
    segment: ChanceSegment


def find_skewed_segment(evidence: Evidence) -> list[Outcome[SegmentFacts]]:
    """Only the one with the largest gap."""
    assert evidence.results.classes
    by_column = evidence.results.classes.by_column
    if not by_column:
        return [Outcome("not_applicable")]
    skewed = [(name, segment) for name, segments in by_column.items() for segment in segments if segment.is_off]
    skewed = [(name, segment) for name, segment in skewed if segment.level != OTHERS]
    if not skewed:
        return []
    name, segment = max(skewed, key=lambda found: found[1].gap)
    return [Outcome("caution", SegmentFacts(segment=segment), [name])]


CHECK = Check(
    code="segment_chances",
    audience="users_of_the_model",
    facts=SegmentFacts,
    run=find_skewed_segment,
    task="classes",
    covered_by="calibration",
)
