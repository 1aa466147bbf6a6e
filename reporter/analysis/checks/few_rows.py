"""Are there enough rows to learn from, and to judge by?"""

from reporter.analysis.checks.check import Check, Evidence, Outcome, caution_if
from reporter.analysis.evaluation import FEWEST_TEST_UNITS
from reporter.analysis.results.part import Part

FEWEST_TRAINING_ROWS = 100
FEWEST_CUT_OFFS = 3


class SizeFacts(Part):
    train_rows: int
    test_units: int
    few_train: bool
    few_test: bool


def count_rows(evidence: Evidence) -> list[Outcome[SizeFacts]]:
    split, headline = evidence.results.split, evidence.results.selected.headline
    # The folds' rows make up for few test rows, except that they lie further in the past.
    folds_help = headline.source == "pooled" and split.method != "time"
    judged_by = (headline.units or 0) if folds_help else split.test_units
    facts = SizeFacts(
        train_rows=split.train_rows,
        test_units=split.test_units,
        few_train=split.train_rows < FEWEST_TRAINING_ROWS,
        few_test=judged_by < (FEWEST_CUT_OFFS if split.horizon else FEWEST_TEST_UNITS),
    )
    return [Outcome(caution_if(facts.few_train or facts.few_test), facts)]


CHECK = Check(code="few_rows", audience="everyone", facts=SizeFacts, run=count_rows)
