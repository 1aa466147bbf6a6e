"""All the checks. To add one, add its `CHECK` to `CHECKS`."""

from typing import Any

from reporter.analysis.checks import (
    baseline,
    calibration,
    capped_target,
    class_mix,
    concentrated_error,
    copies,
    dominant_column,
    excluded_rows,
    failed_model,
    few_cases,
    few_rows,
    grid_edge,
    growing_errors,
    guessed_reading,
    leak,
    lucky_test,
    missed_class,
    overfitting,
    range_coverage,
    repeated_entities,
    saving,
    segment_bias,
    segment_chances,
    time_drift,
    total_bias,
    unstable_folds,
)
from reporter.analysis.checks.check import Check, Evidence, Outcome
from reporter.analysis.results.checks import CheckResult, Finding, Severity
from reporter.analysis.results.root import Results

# Gravest first: page one has room for only the first few that fire.
CHECKS: list[Check[Any]] = [
    leak.CHECK,
    baseline.CHECK,
    repeated_entities.CHECK,
    dominant_column.CHECK,
    time_drift.CHECK,
    class_mix.CHECK,
    guessed_reading.CHECK,
    excluded_rows.CHECK,
    copies.CHECK,
    few_rows.CHECK,
    few_cases.CHECK,
    lucky_test.CHECK,
    saving.CHECK,
    calibration.CHECK,
    missed_class.CHECK,
    segment_chances.CHECK,
    capped_target.CHECK,
    range_coverage.CHECK,
    total_bias.CHECK,
    segment_bias.CHECK,
    concentrated_error.CHECK,
    unstable_folds.CHECK,
    growing_errors.CHECK,
    overfitting.CHECK,
    grid_edge.CHECK,
    failed_model.CHECK,
]
SEVERITIES: tuple[Severity, ...] = ("problem", "caution")


def with_checks(evidence: Evidence) -> Results:
    """The results with every check, and with those that fired as findings: problems first, then cautions."""
    checks: list[CheckResult] = []
    for check in CHECKS:
        if check.task in (None, evidence.results.target.kind):
            outcomes = check.run(evidence) or [Outcome("passed")]
            checks += map(check.to_result, outcomes)
    findings = [
        Finding(code=result.code, severity=severity, columns=result.columns, facts=result.facts)
        for severity in SEVERITIES
        for result in checks
        if result.status == severity
    ]
    return evidence.results.model_copy(update={"checks": checks, "findings": findings})


def check_named(code: str) -> Check[Any]:
    return next(check for check in CHECKS if check.code == code)
