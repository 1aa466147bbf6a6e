"""Finds the column that a user means."""

from collections.abc import Iterable, Mapping

from reporter.errors import InputError, quoted, suggest
from reporter.grouping import grouped
from reporter.table.types import Headings, name_key


class ColumnFinder:
    """By a column's exact name; else forgiving case and spaces; else by a part of a name that was stacked."""

    def __init__(self, names: Iterable[str], headings: Mapping[str, Headings]) -> None:
        self.names = list(names)
        self._by_key = grouped(self.names, key=name_key)
        self._by_heading: dict[str, list[str]] = {}
        for name in self.names:
            for key in set(map(name_key, headings.get(name, ()))):
                self._by_heading.setdefault(key, []).append(name)

    def matches(self, name: str) -> list[str]:
        alike = self._by_key.get(name_key(name), [])
        if name.strip() in alike:
            return [name.strip()]
        return alike or self._by_heading.get(name_key(name), [])

    def find(self, name: str, purpose: str) -> str:
        matches = self.matches(name)
        if len(matches) > 1:
            raise InputError(f"{quoted([name])} ({purpose}) could be any of {quoted(matches)}. Spell it exactly.")
        if not matches:
            raise InputError(f"The table has no column {quoted([name])} ({purpose}). {suggest(name, self.names)}")
        return matches[0]
