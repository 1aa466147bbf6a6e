"""The Checks section, and which of its findings page one repeats."""

from dataclasses import dataclass
from typing import Any

from reporter.analysis.checks.check import Outcome
from reporter.analysis.checks.registry import SEVERITIES, check_named
from reporter.analysis.results.checks import CheckResult, Status
from reporter.analysis.results.root import Results
from reporter.grouping import grouped

MOST_LINES_PER_STATUS = 30
_ORDER: tuple[Status, ...] = (*SEVERITIES, "passed", "not_applicable")


@dataclass(frozen=True)
class CheckLine:
    """One outcome with its typed facts, ready for its check's macro."""

    code: str
    outcome: Outcome[Any]


@dataclass(frozen=True)
class ChecksSummary:
    problems: int
    cautions: int
    fired: list[CheckLine]
    passed: list[CheckLine]
    not_applicable: list[CheckLine]


def summarise_checks(results: Results) -> ChecksSummary:
    by_status = grouped(results.checks, key=lambda check: check.status)
    lines = {status: [_line(one) for one in by_status.get(status, [])[:MOST_LINES_PER_STATUS]] for status in _ORDER}
    return ChecksSummary(
        problems=len(by_status.get("problem", [])),
        cautions=len(by_status.get("caution", [])),
        fired=lines["problem"] + lines["caution"],
        passed=lines["passed"],
        not_applicable=lines["not_applicable"],
    )


def finding_lines(results: Results) -> list[CheckLine]:
    """One for each of `results.findings`."""
    return [
        _line(CheckResult(code=finding.code, status=finding.severity, columns=finding.columns, facts=finding.facts))
        for finding in results.findings
    ]


def page_one_cautions(results: Results) -> list[CheckLine]:
    """The findings that bear on what page one claims, gravest first."""
    will_be_used = results.selected.headline.is_useful or results.series
    audiences = {"everyone", "users_of_the_model"} if will_be_used else {"everyone"}
    fired = {finding.code for finding in results.findings}
    cautions = []
    for (code, _), lines in grouped(finding_lines(results), key=lambda line: (line.code, line.outcome.status)).items():
        check = check_named(code)
        if check.audience not in audiences or check.covered_by in fired:
            continue
        outcomes = [line.outcome for line in lines]
        if check.condense:
            outcomes = check.condense(outcomes)
        cautions += [CheckLine(code, outcome) for outcome in outcomes]
    return cautions


def _line(result: CheckResult) -> CheckLine:
    return CheckLine(result.code, check_named(result.code).to_outcome(result))
