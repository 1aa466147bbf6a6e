"""Does the error depend much on which rows are tested?"""

from statistics import median

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part

# The worst fold's RMSE over the median fold's.
UNSTABLE_RATIO = 1.75


class StabilityFacts(Part):
    worst: float
    usual: float

    @property
    def ratio(self) -> float:
        return self.worst / self.usual


def compare_folds(evidence: Evidence) -> list[Outcome[StabilityFacts]]:
    folds = evidence.results.chosen.cv["rmse"].folds
    facts = StabilityFacts(worst=max(folds), usual=median(folds))
    return [Outcome(caution_if(facts.usual > evidence.evaluation.rounding and facts.ratio > UNSTABLE_RATIO), facts)]


CHECK = Check(
    code="unstable_folds",
    audience="users_of_the_model",
    facts=StabilityFacts,
    run=compare_folds,
    task="amount",
    covered_by="concentrated_error",
)
