"""Were the test rows easier than the rest?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.results.part import Part

# They were if the folds' RMSE is this many times theirs, and above its interval.
LUCKY_RATIO = 1.5


class LuckFacts(Part):
    test: float
    cv: float

    @property
    def ratio(self) -> float | None:
        return self.cv / self.test if self.test else None


def compare_test_with_folds(evidence: Evidence) -> list[Outcome[LuckFacts]]:
    headline = evidence.results.selected.headline
    if headline.source != "test":
        return [Outcome("not_applicable")]
    facts = LuckFacts(test=headline.scores["rmse"] or 0, cv=evidence.results.chosen.cv["rmse"].mean or 0)
    _, highest_plausible = headline.bounds["rmse"]
    limit = max(LUCKY_RATIO * facts.test, highest_plausible, evidence.evaluation.rounding)
    return [Outcome(caution_if(facts.cv > limit), facts)]


CHECK = Check(
    code="lucky_test", audience="users_of_the_model", facts=LuckFacts, run=compare_test_with_folds, task="amount"
)
