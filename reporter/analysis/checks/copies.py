"""Can the model be tested on a copy of a row that it learned?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part


class CopyFacts(Part):
    copies: int
    across: int
    natural: bool


def find_parted_copies(evidence: Evidence) -> list[Outcome[CopyFacts]]:
    overlap = evidence.split.overlap
    has_copies = overlap.copies and not overlap.copies_are_natural
    # A random split parts copies among the folds, even if it happens to leave none among the test rows.
    parts_them = overlap.copies_across or evidence.split.plan.settings.method == "random"
    facts = CopyFacts(copies=overlap.copies, across=overlap.copies_across, natural=overlap.copies_are_natural)
    return [Outcome(caution_if(has_copies and parts_them), facts)]


CHECK = Check(code="copies", audience="everyone", facts=CopyFacts, run=find_parted_copies)
