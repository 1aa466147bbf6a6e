"""The column inventory: which columns are listed, and where."""

from dataclasses import dataclass

from reporter.analysis.results.data import ColumnResult
from reporter.analysis.results.root import Results

# Up to the first number of columns, the section lists all. Of more, it lists the second and the appendix continues.
ALL_INLINE, LEADING = 24, 12
# Section and appendix together list the first number, but only the last of a table wider than the second.
LISTED, VERY_WIDE, LISTED_OF_VERY_WIDE = 100, 200, 40
# Ahead of the most important inputs come this many identifiers, and this many columns that the checks name.
LEADING_IDENTIFIERS, LEADING_FINDINGS = 4, 6
SHOWN_LEVELS = 3
# Whole numbers in this range, without a unit, are written as years are: without a separator.
FIRST_YEAR, LAST_YEAR = 1700, 2300


@dataclass(frozen=True, kw_only=True)
class InventoryLine:
    """Shares are of the training rows."""

    column: ColumnResult
    missing_share: float
    zero_share: float
    level_shares: dict[str, float]


@dataclass(frozen=True, kw_only=True)
class InventorySummary:
    with_gaps: int
    leading: list[InventoryLine]
    appendix: list[InventoryLine]
    unlisted: int
    years: frozenset[str]

    @property
    def listed_names(self) -> set[str]:
        return {line.column.name for line in self.leading + self.appendix}


def summarise_inventory(results: Results) -> InventorySummary:
    ranked = _ranked_names(results)
    leading = len(ranked) if len(ranked) <= ALL_INLINE else LEADING
    listed = LISTED if len(ranked) <= VERY_WIDE else LISTED_OF_VERY_WIDE

    def lines(names: list[str]) -> list[InventoryLine]:
        """In the table's own order."""
        wanted = set(names)
        return [_line(column, results.split.train_rows) for column in results.columns if column.name in wanted]

    return InventorySummary(
        with_gaps=sum(bool(column.missing) for column in results.columns),
        leading=lines(ranked[:leading]),
        appendix=lines(ranked[leading:listed]),
        unlisted=len(ranked[listed:]),
        years=frozenset(column.name for column in results.columns if _looks_like_years(column)),
    )


def _ranked_names(results: Results) -> list[str]:
    """Every column, those that matter most first."""
    every = [column.name for column in results.columns]
    identifiers = [column.name for column in results.columns if column.role in ("group", "identifier")]
    in_findings = [name for finding in results.findings for name in finding.columns]
    important = [one.column for one in results.drivers.importance]
    ranked = dict.fromkeys(identifiers[:LEADING_IDENTIFIERS] + in_findings[:LEADING_FINDINGS] + important + every)
    ranked.pop(results.target.name, None)  # a finding can be about the target
    return list(ranked)


def _line(column: ColumnResult, rows: int) -> InventoryLine:
    commonest = list(column.levels.items())[:SHOWN_LEVELS]
    return InventoryLine(
        column=column,
        missing_share=column.missing / rows,
        zero_share=(column.zeros or 0) / rows,
        level_shares={level: count / rows for level, count in commonest},
    )


def _looks_like_years(column: ColumnResult) -> bool:
    return are_years(column.minimum, column.maximum) and (column.unit or "year").casefold() in ("year", "years")


def are_years(*ends: object) -> bool:
    return all(isinstance(end, float) and end.is_integer() and FIRST_YEAR <= end <= LAST_YEAR for end in ends)
