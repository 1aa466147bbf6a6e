"""Does acting on the model cost less than acting on every row, or on none?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.classes import Costs


def compare_costs(evidence: Evidence) -> list[Outcome[Costs]]:
    assert evidence.results.classes
    acting = evidence.results.classes.acting
    if not acting or not acting.costs:
        return [Outcome("not_applicable")]
    return [Outcome(caution_if(not acting.costs.saves_clearly), acting.costs)]


CHECK = Check(code="saving", audience="users_of_the_model", facts=Costs, run=compare_costs, task="classes")
