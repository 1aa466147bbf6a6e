"""Does a column give the answer away? The screen has done the search."""

from dataclasses import replace

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.part import Part
from reporter.screen.leak import Formula, LeakForm, LeakOutcome


class LeakFacts(Part):
    form: LeakForm
    outcome: LeakOutcome
    culprits: list[str]
    involved: list[str]
    formula: Formula = ()
    in_some_rows: bool = False
    classes: tuple[str, ...] = ()
    has_slips: bool = False
    others: tuple[str, ...] = ()
    """On page one, the columns of the further leaks that this one stands for."""


def find_leaks(evidence: Evidence) -> list[Outcome[LeakFacts]]:
    outcomes = []
    for leak in evidence.screening.leaks:
        culprits = list(leak.culprits)
        facts = LeakFacts(
            form=leak.form,
            outcome=leak.outcome,
            culprits=culprits,
            involved=list(leak.columns),
            formula=leak.formula,
            in_some_rows=leak.in_some_rows,
            classes=tuple(evidence.resolved.shown_classes[place] for place in leak.classes),
            has_slips=leak.has_slips,
        )
        outcomes.append(Outcome("caution" if leak.outcome == "left_out" else "problem", facts, culprits))
    return outcomes


def name_together(outcomes: list[Outcome[LeakFacts]]) -> list[Outcome[LeakFacts]]:
    """The first leak that was left out speaks for the others. One that was kept is a problem of its own."""
    first, *rest = outcomes
    if first.status == "problem" or not first.facts:
        return outcomes
    others = tuple(name for outcome in rest for name in outcome.columns)
    return [replace(first, facts=first.facts.model_copy(update={"others": others}))]


CHECK = Check(code="leak", audience="everyone", facts=LeakFacts, run=find_leaks, condense=name_together)
