"""Which of the table's values a report may show. It gets forwarded, and its PDF carries the results and the study."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from reporter.study.columns import evident_order
from reporter.study.personal import reaches_a_person
from reporter.study.schema import ColumnSettings, Study
from reporter.table.levels import level_codes, rows_per_code
from reporter.table.types import Table, name_key

# A level of fewer rows can point to one person, as "Chief executive" does.
FEWEST_ROWS_TO_NAME = 5
WITHHELD = "(withheld)"


class Disclosure:
    def __init__(self, study: Study, stated: Study, table: Table, earlier: Mapping[str, Mapping[str, bool]]) -> None:
        self.study = study
        self.stated = stated
        self.table = table
        self.earlier = earlier
        self._rare_levels: dict[str, set[str]] = {}

    def is_personal(self, column: str) -> bool:
        return bool(self.study.columns[column].personal)

    def may_name(self, column: str, level: str) -> bool:
        personal = self.study.columns[column].personal
        if personal or (personal is None and reaches_a_person(level)):
            return False
        if self.study.report.name_rare_levels:
            return True
        if column not in self._rare_levels:
            self._rare_levels[column] = self._find_rare_levels(column)
        return name_key(level) not in self._rare_levels[column]

    def named(self, column: str, levels: Iterable[str]) -> list[str]:
        """Each level, or a mark in its place."""
        return [level if self.may_name(column, level) else WITHHELD for level in levels]

    def shared_study(self) -> Study:
        """Without the lists of grades that name a withheld level, wherever building again would find them anew."""
        columns = {name: self._shared_settings(name, column) for name, column in self.study.columns.items()}
        return self.study.replacing(columns=columns)

    def _shared_settings(self, name: str, settings: ColumnSettings) -> ColumnSettings:
        if all(self.may_name(name, level) for level in settings.levels):
            return settings
        is_stated = name in self.stated.columns and self.stated.columns[name].levels
        is_the_users_own = is_stated and settings.levels != evident_order(self.table.frame[name])
        return settings if is_the_users_own else settings.replacing(levels=())

    def _find_rare_levels(self, name: str) -> set[str]:
        column: pd.Series = self.table.frame[name]
        if self.study.columns[name].role not in ("categorical", "ordinal"):
            return set()  # the months and weekdays of a date are no one's
        codes, levels = level_codes(column, self.table.spellings[name].width)
        counts = rows_per_code(codes, len(levels))
        are_rare = counts < FEWEST_ROWS_TO_NAME
        rare = {name_key(levels[code]) for code in np.flatnonzero(are_rare)}
        if earlier := self.earlier.get(name):  # a level may be named if it is common in either table
            common = {name_key(levels[code]) for code in np.flatnonzero(~are_rare)}
            rare = {key for key in rare | earlier.keys() if key not in common and not earlier.get(key)}
        return rare
