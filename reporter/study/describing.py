"""Puts a dictionary's words to the table's columns. What the study itself says wins."""

import re
from dataclasses import dataclass

from reporter.errors import InputError, quoted
from reporter.grouping import grouped
from reporter.study.dictionary import Dictionary, Entry
from reporter.study.schema import ColumnSettings, TargetSettings
from reporter.table.lookup import ColumnFinder
from reporter.table.types import Table, name_key

# As in "Lot Area (Continuous)".
_REMARK = re.compile(r"\s*\([^()]*\)$")


@dataclass(frozen=True)
class Descriptions:
    file: str
    by_column: dict[str, Entry]
    unmatched: list[str]
    """The entries that match no column."""

    def for_target(self, target: TargetSettings) -> TargetSettings:
        entry = self.by_column.get(target.name, Entry())
        return target.replacing(
            label=target.label or entry.label, unit=entry.unit if target.unit is None else target.unit
        )

    def for_column(self, name: str, column: ColumnSettings) -> ColumnSettings:
        entry = self.by_column.get(name, Entry())
        return column.replacing(
            meaning=column.meaning or entry.meaning,
            label=column.label or entry.label,
            unit=entry.unit if column.unit is None else column.unit,
            level_labels=entry.level_labels | column.level_labels,
        )


def match_entries(dictionary: Dictionary, table: Table, derived: list[str]) -> Descriptions:
    """By name, then without a remark in brackets, and last by letters and digits alone."""
    names = [*table.frame.columns, *derived]
    finder = ColumnFinder(names, {name: one.headings for name, one in table.spellings.items()})
    by_letters = grouped(names, key=_letters)
    by_column, unmatched = {}, []
    for name, entry in dictionary.entries.items():
        bare = _REMARK.sub("", name)
        matches = finder.matches(name) or finder.matches(bare)
        matches = matches or by_letters.get(_letters(name)) or by_letters.get(_letters(bare), [])
        if len(matches) == 1:
            by_column[matches[0]] = entry
        else:
            unmatched.append(bare or name)
    if not by_column:
        raise InputError(
            f"The dictionary {dictionary.file} describes none of the table's columns, such as {quoted(names, most=3)}. "
            "Write a line “column: meaning” for each, or a table with the headings “column” and “meaning”."
        )
    return Descriptions(dictionary.file, by_column, unmatched)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name_key(name))) or name
