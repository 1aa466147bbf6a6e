"""The transformed-feature checks."""

from dataclasses import dataclass

from reporter.analysis.results.checks import Status
from reporter.analysis.results.data import FeatureCheck
from reporter.analysis.results.root import Results
from reporter.analysis.sections.feature_checks import ABSENT_APART, NO_UNSEEN_LEVELS


@dataclass(frozen=True)
class FeaturesSummary:
    checks: list[tuple[FeatureCheck, Status]]

    @property
    def has_faults(self) -> bool:
        return any(status == "problem" for _, status in self.checks)


def summarise_features(results: Results) -> FeaturesSummary:
    return FeaturesSummary([(check, _status(check, results)) for check in results.feature_checks.checks])


def _status(check: FeatureCheck, results: Results) -> Status:
    if check.code == NO_UNSEEN_LEVELS and not results.split.test_rows:
        return "not_applicable"
    if check.code == ABSENT_APART and all(column.missing_means == "unknown" for column in results.columns):
        return "not_applicable"
    if check.passed:
        return "passed"
    # A new level is a fact about the data. Any other failure is a fault of the program.
    return "caution" if check.code == NO_UNSEEN_LEVELS else "problem"
