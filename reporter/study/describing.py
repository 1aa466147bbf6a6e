"""Puts a dictionary's words to the table's columns. What the study itself says wins."""

import re
from dataclasses import dataclass, replace

import pandas as pd

from reporter.errors import InputError, quoted
from reporter.grouping import grouped
from reporter.study.dictionary import Dictionary, Entry
from reporter.study.schema import ColumnSettings, TargetSettings
from reporter.table.levels import level_codes, level_key
from reporter.table.lookup import ColumnFinder
from reporter.table.types import Table, name_key

# As in "Lot Area (Continuous)".
_REMARK = re.compile(r"\s*\([^()]*\)$")
_BETWEEN_ITEMS = re.compile(r"[,;]")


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
    by_column: dict[str, Entry] = {}
    unmatched = []
    for name, entry in dictionary.entries.items():
        bare = _REMARK.sub("", name)
        matches = finder.matches(name) or finder.matches(bare)
        matches = matches or by_letters.get(_letters(name)) or by_letters.get(_letters(bare), [])
        if len(matches) == 1:
            (column,) = matches
            whole = _with_its_whole_meaning(entry, table.frame.get(column))
            by_column[column] = _joined(by_column.get(column, Entry()), whole)
        else:
            unmatched.append(bare or name)
    if not by_column:
        raise InputError(
            f"The dictionary {dictionary.file} describes none of the table's columns, such as {quoted(names, most=3)}. "
            "Write a line “column: meaning” for each, or a table with the headings “column” and “meaning”."
        )
    return Descriptions(dictionary.file, by_column, unmatched)


def _joined(first: Entry, second: Entry) -> Entry:
    """Of one column, which the dictionary spells in two ways."""
    return Entry(
        meaning=first.meaning or second.meaning,
        label=first.label or second.label,
        unit=first.unit or second.unit,
        level_labels=second.level_labels | first.level_labels,
    )


def _with_its_whole_meaning(entry: Entry, column: pd.Series | None) -> Entry:
    """A list of the column's levels is no part of its meaning, and could name people."""
    if not entry.bare_lines:
        return entry
    is_of_words = column is not None and column.dtype == "category"
    levels = set(map(level_key, level_codes(column)[1])) if is_of_words else set()
    items = (item for line in entry.bare_lines for item in (line, *_BETWEEN_ITEMS.split(line)))
    if any(level_key(item.strip("-*• ")) in levels for item in items):
        return entry
    return replace(entry, meaning=" ".join([entry.meaning or "", *entry.bare_lines]).strip())


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name_key(name))) or name
