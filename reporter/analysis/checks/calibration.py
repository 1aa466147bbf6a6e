"""Do the chances come true as often as they say?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.classes import ChanceSegment, Standing
from reporter.analysis.results.part import Part


class CalibrationFacts(Part):
    standing: Standing
    band: ChanceSegment


def compare_chances(evidence: Evidence) -> list[Outcome[CalibrationFacts]]:
    assert evidence.results.classes
    reliability = evidence.results.classes.reliability
    facts = CalibrationFacts(standing=reliability.standing, band=reliability.example)
    return [Outcome(caution_if(reliability.standing == "off"), facts)]


CHECK = Check(
    code="calibration", audience="users_of_the_model", facts=CalibrationFacts, run=compare_chances, task="classes"
)
