"""Were the test rows unlike the rest: easier, where page one rests on them, or a failure that pooling would hide?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.evaluation import FEWEST_TEST_UNITS
from reporter.analysis.results.part import Part

# They were easier if the folds' RMSE, or log loss, is this many times theirs, and above its interval.
LUCKY_RATIO = 1.5


class LuckFacts(Part):
    test: float
    cv: float

    @property
    def ratio(self) -> float | None:
        return self.cv / self.test if self.test else None


def compare_test_with_folds(evidence: Evidence) -> list[Outcome[LuckFacts]]:
    results = evidence.results
    headline, task = results.selected.headline, evidence.selection.validation.task
    cases = task.cases(evidence.evaluation.test.y)
    if headline.source != "test" and cases < FEWEST_TEST_UNITS:
        return [Outcome("not_applicable")]
    metric = task.default_metric
    facts = LuckFacts(test=results.selected.test[metric] or 0, cv=results.chosen.cv[metric].mean or 0)
    if headline.source == "pooled":
        return [Outcome(caution_if(headline.is_praised and (headline.test_gain or 0) <= 0), facts)]
    _, highest_plausible = headline.bounds[metric]
    limit = max(
        LUCKY_RATIO * facts.test, highest_plausible, facts.test + evidence.negligible_miss, evidence.evaluation.rounding
    )
    return [Outcome(caution_if(facts.cv > limit), facts)]


CHECK = Check(code="lucky_test", audience="users_of_the_model", facts=LuckFacts, run=compare_test_with_folds)
