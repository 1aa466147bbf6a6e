"""What the checks found. `facts` is the stored form of the typed facts that each check declares."""

from typing import Literal

from pydantic import JsonValue

from reporter.analysis.results.part import Part

Severity = Literal["problem", "caution"]
Status = Literal[Severity, "passed", "not_applicable"]


class CheckResult(Part):
    code: str
    status: Status
    columns: list[str] = []
    facts: dict[str, JsonValue] = {}


class Finding(Part):
    """A check that fired."""

    code: str
    severity: Severity
    columns: list[str]
    message: str = ""
    remedy: str = ""
    facts: dict[str, JsonValue]
