"""Did the reader have to guess what a cell meant, in a column that matters?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.part import Part


class GuessFacts(Part):
    note: str


def find_guesses(evidence: Evidence) -> list[Outcome[GuessFacts]]:
    dropped = evidence.resolved.study.with_role("dropped")
    return [
        Outcome("caution", GuessFacts(note=note.text), [note.column])
        for note in evidence.resolved.table.notes
        if note.doubtful and note.column and note.column not in dropped
    ]


CHECK = Check(code="guessed_reading", audience="everyone", facts=GuessFacts, run=find_guesses)
