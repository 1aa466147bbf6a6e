"""Are there enough rows to learn from, and to judge by?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.evaluation import FEWEST_TEST_UNITS
from reporter.analysis.results.part import Part

FEWEST_TRAINING_ROWS = 100


class SizeFacts(Part):
    train_rows: int
    test_units: int
    few_train: bool
    few_test: bool


def count_rows(evidence: Evidence) -> list[Outcome[SizeFacts]]:
    split = evidence.results.split
    facts = SizeFacts(
        train_rows=split.train_rows,
        test_units=split.test_units,
        few_train=split.train_rows < FEWEST_TRAINING_ROWS,
        few_test=split.test_units < FEWEST_TEST_UNITS,
    )
    return [Outcome(caution_if(facts.few_train or facts.few_test), facts)]


CHECK = Check(code="few_rows", audience="everyone", facts=SizeFacts, run=count_rows)
