"""What a check is, what it may look at, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from reporter.analysis.evaluation import Evaluation
from reporter.analysis.results.checks import CheckResult, Status
from reporter.analysis.results.part import Part
from reporter.analysis.results.root import Results
from reporter.features.matrix import Rows
from reporter.models.selection import Selection
from reporter.screen.screening import Screening
from reporter.split.partition import Split
from reporter.study.resolve import Resolved
from reporter.study.schema import TargetKind

Facts = TypeVar("Facts", bound=Part)
Audience = Literal["everyone", "users_of_the_model", "analyst"]
"""Who is told on page one: every reader; every reader, unless no model is of use; or nobody, but under Checks."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    results: Results
    """Every section's numbers."""
    resolved: Resolved
    split: Split
    screening: Screening
    rows: Rows
    selection: Selection
    evaluation: Evaluation
    threads: int

    @property
    def negligible_miss(self) -> float:
        task = self.selection.validation.task
        return task.negligible_share * (self.results.selected.headline.baseline[task.plain_metric] or 0)


@dataclass(frozen=True)
class Outcome(Generic[Facts]):
    status: Status
    facts: Facts | None = None
    columns: Sequence[str] = ()
    """The table's columns that it is about."""

    @property
    def fired(self) -> bool:
        return self.status in ("caution", "problem")


@dataclass(frozen=True, kw_only=True)
class Check(Generic[Facts]):
    code: str
    """In results.json, and the name of its template. It never changes."""
    audience: Audience
    facts: type[Facts]
    run: Callable[[Evidence], list[Outcome[Facts]]]
    """No outcome at all counts as passed, without facts."""
    task: TargetKind | None = None
    """The only task that it runs for, if it makes no sense for others."""
    covered_by: str | None = None
    """A check that says the same more exactly. If that one fired too, page one leaves this one out."""
    condense: Callable[[list[Outcome[Facts]]], list[Outcome[Facts]]] | None = None
    """Merges its findings of one severity, to save room on page one."""

    def to_result(self, outcome: Outcome[Facts]) -> CheckResult:
        facts = outcome.facts.model_dump(mode="json") if outcome.facts else {}
        return CheckResult(code=self.code, status=outcome.status, columns=list(outcome.columns), facts=facts)

    def to_outcome(self, result: CheckResult) -> Outcome[Facts]:
        facts = self.facts.model_validate(result.facts) if result.facts else None
        return Outcome(result.status, facts, result.columns)


def caution_if(condition: object) -> Status:
    return "caution" if condition else "passed"
