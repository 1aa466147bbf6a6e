"""Did the reader have to guess what a cell meant, or lose something that matters?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.part import Part
from reporter.analysis.sections.drivers import weighty_inputs
from reporter.table.notes import Note


class ReadingFacts(Part):
    note: str
    is_guess: bool = True
    others: int = 0
    """On page one, the further notes that this one stands for."""


def find_guesses_and_losses(evidence: Evidence) -> list[Outcome[ReadingFacts]]:
    """The gravest first: on the target, the time column, the rows, and then the inputs by their weight."""
    study = evidence.resolved.study
    central = [study.target.name, *filter(None, [study.split.time]), None, *weighty_inputs(evidence.results.drivers)]
    dropped = study.with_role("dropped")

    def matters(note: Note) -> bool:
        # A misread column may have lost the weight that it deserves, so a guess counts in any that is not dropped.
        return (note.doubtful and note.column not in dropped) or (note.is_loss and note.column in central)

    notes = [note for note in evidence.resolved.table.notes if matters(note)]
    notes.sort(key=lambda note: central.index(note.column) if note.column in central else len(central))
    return [_outcome(note) for note in notes]


def _outcome(note: Note) -> Outcome[ReadingFacts]:
    facts = ReadingFacts(note=note.with_examples, is_guess=note.doubtful)
    return Outcome("caution", facts, [note.column] if note.column else [])


def gravest_only(outcomes: list[Outcome[ReadingFacts]]) -> list[Outcome[ReadingFacts]]:
    first, *others = outcomes
    assert first.facts is not None
    return [Outcome(first.status, first.facts.model_copy(update={"others": len(others)}), first.columns)]


CHECK = Check(
    code="guessed_reading",
    audience="everyone",
    facts=ReadingFacts,
    run=find_guesses_and_losses,
    condense=gravest_only,
)
