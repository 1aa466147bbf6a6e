"""Which of the table's values a report may show. It gets forwarded, and its PDF carries the results and the study."""

from collections.abc import Collection, Iterable, Mapping

import numpy as np
import pandas as pd

from reporter.study.columns import evident_order
from reporter.study.expressions.withholding import as_shared
from reporter.study.personal import is_personal, reaches_a_person
from reporter.study.schema import ColumnSettings, Study, TargetSettings
from reporter.table.levels import level_codes, level_key, rows_per_code
from reporter.table.types import Table, name_key

# A level of fewer rows can point to one person, as "Chief executive" does.
FEWEST_ROWS_TO_NAME = 5
WITHHELD = "(withheld)"


class Disclosure:
    def __init__(
        self,
        study: Study,
        stated: Study,
        table: Table,
        earlier: Mapping[str, Mapping[str, bool]],
        rare_words: Collection[str],
    ) -> None:
        self.study = study
        self.stated = stated
        self.table = table
        self.earlier = earlier
        self.rare_words = () if study.report.name_rare_levels else rare_words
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

    def level_labels(self, column: str) -> dict[str, str]:
        """Of the levels that may be named, as the table spells them. None at all if the labels are people."""
        settings = self.study.columns[column]
        is_shown = settings.role in ("numeric", "ordinal", "categorical") or column in self.study.report.segments
        if not settings.level_labels or not is_shown:
            return {}
        by_key = {level_key(level): label for level, label in settings.level_labels.items()}
        codes, levels = level_codes(self.table.frame[column], self.table.spellings[column].width)
        counts = dict(zip(levels, rows_per_code(codes, len(levels)).tolist(), strict=True))
        fewest_rows = 1 if self.study.report.name_rare_levels else FEWEST_ROWS_TO_NAME
        named = [level for level in levels if level_key(level) in by_key and counts[level] >= fewest_rows]
        labels = {
            level: settings.level_labels.get(level, by_key[level_key(level)])
            for level in named
            if self.may_name(column, level)
        }
        are_people = is_personal(column, pd.Series(list(labels.values()), dtype="category"), "categorical")
        return {} if are_people and settings.personal is None else labels

    def shared_study(self) -> Study:
        """Without what names a withheld level, wherever building again can do without it."""
        rules = tuple(rule.replacing(where=self.shared_expression(rule.where)) for rule in self.study.table.exclude)
        columns = {name: self._shared_settings(name, column) for name, column in self.study.columns.items()}
        return self.study.replacing(table=self.study.table.replacing(exclude=rules), columns=columns)

    def shared_expression(self, text: str, gives_people: bool = False) -> str:
        columns: dict[str, ColumnSettings | TargetSettings] = {
            **self.study.columns,
            self.study.target.name: self.study.target,
        }
        return as_shared(text, [name for name, one in columns.items() if one.personal], self.rare_words, gives_people)

    def shared_formula(self, name: str) -> str | None:
        formula = self.study.columns[name].formula
        gives_people = self.is_personal(name) and self.table.spellings[name].kind == "words"
        return formula and self.shared_expression(formula, gives_people)

    def _shared_settings(self, name: str, settings: ColumnSettings) -> ColumnSettings:
        levels = self._shared_grades(name, settings.levels)
        return settings.replacing(
            levels=levels, level_labels=self.level_labels(name), formula=self.shared_formula(name)
        )

    def _shared_grades(self, name: str, levels: tuple[str, ...]) -> tuple[str, ...]:
        if all(self.may_name(name, level) for level in levels):
            return levels
        is_stated = name in self.stated.columns and self.stated.columns[name].levels
        is_the_users_own = is_stated and levels != evident_order(self.table.frame[name])
        return levels if is_the_users_own else ()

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
