"""The decision table, in which columns that are treated alike stand under one heading."""

from collections.abc import Hashable
from dataclasses import dataclass

from reporter.analysis.checks import leak
from reporter.analysis.results.data import ColumnResult
from reporter.analysis.results.root import Results
from reporter.analysis.summary.shared import Extent, Shortlist, extent
from reporter.grouping import grouped

MOST_LINES = 60
# A line whose columns the inventory does not list still names this many.
FEWEST_NAMED = 3
MOST_GRADES = 30


@dataclass(frozen=True, kw_only=True)
class DecisionLine:
    treatment: ColumnResult
    """The first of the columns, which speaks for all."""
    columns: Shortlist[ColumnResult]
    described: list[ColumnResult]
    bare: list[ColumnResult]
    """Of those that are shown, the ones with a meaning or a formula, and the others. Both go by the alphabet."""
    grades: list[str]
    assumption: str | None
    """The study's own words, which replace the reason unless a leak overruled them."""


@dataclass(frozen=True, kw_only=True)
class DecisionsSummary:
    used: int
    uses_all: bool
    stated: int
    roles_stated: Extent
    assumes_availability: bool
    has_meanings: bool
    lines: list[DecisionLine]
    unlisted: int
    """Columns on the lines that are not shown."""


def summarise_decisions(results: Results, listed: set[str]) -> DecisionsSummary:
    columns = results.columns
    used = [column for column in columns if column.is_used]
    stated = sum(column.stated for column in columns)
    leaks = {name for finding in results.findings if finding.code == leak.CHECK.code for name in finding.columns}
    alike = grouped(columns, key=_treatment).values()
    groups = sorted(alike, key=lambda group: (group[0].role == "dropped", group[0].role))
    return DecisionsSummary(
        used=len(used),
        uses_all=len(used) == len(columns),
        stated=stated,
        roles_stated=extent(stated, of=len(columns)),
        assumes_availability=any(column.available is None for column in used),
        has_meanings=any(column.meaning or column.formula for column in columns),
        lines=[_line(group, listed, leaks) for group in groups[:MOST_LINES]],
        unlisted=sum(len(group) for group in groups[MOST_LINES:]),
    )


def _treatment(column: ColumnResult) -> Hashable:
    return (
        column.role,
        column.assumption or column.reason,
        column.stated,
        column.available,
        column.missing_means,
        column.absent_when_zero,
        tuple(column.level_labels.get(level, level) for level in column.order),
    )


def _line(group: list[ColumnResult], listed: set[str], leaks: set[str]) -> DecisionLine:
    first = group[0]
    named = [column for column in group if column.name in listed] or group[:FEWEST_NAMED]
    named = sorted(named, key=lambda column: (column.label or column.name).casefold())
    left_out_as_leak = first.name in leaks and not first.is_used
    return DecisionLine(
        treatment=first,
        columns=Shortlist(shown=named, total=len(group)),
        described=[column for column in named if column.meaning or column.formula],
        bare=[column for column in named if not (column.meaning or column.formula)],
        grades=first.order[:MOST_GRADES] if first.role == "ordinal" else [],
        assumption=None if left_out_as_leak else first.assumption,
    )
