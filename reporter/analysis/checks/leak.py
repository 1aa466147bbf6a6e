"""Does a column give the answer away? The screen has done the search."""

from typing import Literal

from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.part import Part
from reporter.screen.search import LeakForm, LeakOutcome


class LeakFacts(Part):
    form: LeakForm | Literal["several"]
    outcome: LeakOutcome
    culprits: list[str]
    involved: list[str]


def find_leaks(evidence: Evidence) -> list[Outcome[LeakFacts]]:
    outcomes = []
    for leak in evidence.screening.leaks:
        culprits = list(leak.culprits)
        facts = LeakFacts(form=leak.form, outcome=leak.outcome, culprits=culprits, involved=list(leak.columns))
        outcomes.append(Outcome("caution" if leak.outcome == "left_out" else "problem", facts, culprits))
    return outcomes


def name_together(outcomes: list[Outcome[LeakFacts]]) -> list[Outcome[LeakFacts]]:
    """Several leaks that were left out share one caution. One that was kept is a problem of its own."""
    if len(outcomes) == 1 or outcomes[0].status == "problem":
        return outcomes
    columns = [name for outcome in outcomes for name in outcome.columns]
    facts = LeakFacts(form="several", outcome="left_out", culprits=columns, involved=columns)
    return [Outcome("caution", facts, columns)]


CHECK = Check(code="leak", audience="everyone", facts=LeakFacts, run=find_leaks, condense=name_together)
