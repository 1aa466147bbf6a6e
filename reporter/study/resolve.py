"""Fills a study's blanks from the table, and keeps the reason for each decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.study.classes import ClassList, class_of_row, natural_positive
from reporter.study.columns import decide_columns, kinds_for_roles
from reporter.study.derived import check_formulas, is_in_whole_years, sources_of, with_derived_columns
from reporter.study.describing import Descriptions, match_entries
from reporter.study.dictionary import Dictionary
from reporter.study.disclosure import FEWEST_ROWS_TO_NAME, Disclosure
from reporter.study.exclusions import Excluded, check_codes, check_rules, find_excluded, lines_of
from reporter.study.expressions.withholding import rare_words_in
from reporter.study.gaps import find_missing_codes
from reporter.study.matching import match_names
from reporter.study.personal import is_personal
from reporter.study.schema import DEFAULT_METRICS, FEATURE_ROLES, ColumnSettings, Role, Study
from reporter.study.target import resolve_target, with_typed_target
from reporter.table.notes import Note, counted
from reporter.table.read import read_as
from reporter.table.types import ReadOptions, Table

# Why rows were dropped, as results.json has it.
EXCLUDED, MISSING_TARGET, INCOMPLETE = "excluded", "missing target", "incomplete"
SHOWN_CAUSES = 4
FEWEST_BENCHMARK_ROWS = 10
FEWEST_TEST_ROWS = 2


@dataclass(frozen=True)
class Resolved:
    """A study with its blanks filled, and the table as those decisions leave it."""

    study: Study
    stated: Study
    """What the user wrote, with the names spelled as in the table."""
    table: Table
    rows_read: int
    rows_dropped: Mapping[str, int]
    reasons: Mapping[str, str]
    """Why each column has its role."""
    classes: ClassList | None = None
    excluded: Sequence[Excluded] = ()
    """By each of the study's rules."""
    rare_words: frozenset[str] = frozenset()
    """Levels that the rules and formulas speak of, and that too few rows have to be named."""
    descriptions: Descriptions | None = None
    series_columns: tuple[str, ...] = ()
    """Those that tell a row's period and entity, once the split has found a series."""
    earlier_levels: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)
    """For rows that are scored: by column and level, whether the model's own table had enough rows to name it."""

    @property
    def frame(self) -> pd.DataFrame:
        return self.table.frame

    @property
    def target_values(self) -> pd.Series:
        return self.frame[self.study.target.name]

    @cached_property
    def target_numbers(self) -> np.ndarray:
        """An amount as it is, and a class as its place in the list."""
        return class_of_row(self.target_values, self.classes.names) if self.classes else self.target_values.to_numpy()

    @property
    def shown_classes(self) -> list[str]:
        """Classes that are people go by a number."""
        names = self.classes.names if self.classes else ()
        return [f"class {place + 1}" if self.study.target.personal else name for place, name in enumerate(names)]

    @cached_property
    def disclosure(self) -> Disclosure:
        return Disclosure(self.study, self.stated, self.table, self.earlier_levels, self.rare_words)

    def with_role(self, role: Role, reasons: Mapping[str, str]) -> Self:
        """With another role for each column in `reasons`."""
        changed = {name: self.study.columns[name].replacing(role=role) for name in reasons}
        study = self.study.replacing(columns=self.study.columns | changed)
        return replace(self, study=study, reasons={**self.reasons, **reasons})


def resolve(study: Study, table: Table, dictionary: Dictionary | None = None) -> Resolved:
    """Settles the rows, the target and each column's role. The split's settings are left to the next stage."""
    stated = match_names(study, table)
    descriptions = match_entries(dictionary, table, list(stated.formulas)) if dictionary else None
    if descriptions:
        stated = stated.replacing(target=descriptions.for_target(stated.target))
    options = read_options(stated)
    rows_read = len(table.frame)

    table = with_typed_target(table, stated.target, options)
    table, codes = _mask_codes(stated, table)
    table = with_derived_columns(_read_for_roles(table, stated.columns, stated), stated)
    check_formulas(stated, table)
    check_codes(stated, codes)
    rare_words = frozenset().union(
        *(rare_words_in(one, table.frame, FEWEST_ROWS_TO_NAME) for one in stated.expressions)
    )
    excluded = find_excluded(table, stated)
    table = _keep_rows(table, ~table.frame.index.isin(lines_of(excluded)))
    rows_wanted = len(table.frame)

    found = resolve_target(stated, table, codes.get(stated.target.name))
    target, table = found.settings, replace(table, notes=table.notes + found.notes)
    models = stated.models.replacing(metric=stated.models.metric or DEFAULT_METRICS[target.kind or "amount"])
    table = _keep_rows(table, table.frame[target.name].notna())
    dropped = {EXCLUDED: rows_read - rows_wanted, MISSING_TARGET: rows_wanted - len(table.frame)}
    _require_targets_on_both_sides(table, target.name)

    columns, reasons = decide_columns(stated, table, codes)
    # New rows will be read as the roles need, so the formulas and rules must work on them that way too.
    table = with_derived_columns(_read_for_roles(table, columns, stated), stated)
    check_rules(table, stated)
    _check_benchmark(stated, table)
    columns = _with_personal_marks(stated.replacing(columns=columns), table.frame)
    if descriptions:
        columns = {name: descriptions.for_column(name, column) for name, column in columns.items()}
    table = _without_quotes_from({name for name, column in columns.items() if column.personal}, table)
    return Resolved(
        study=stated.replacing(target=target, models=models, columns=columns),
        stated=stated,
        table=table,
        rows_read=rows_read,
        rows_dropped={why: rows for why, rows in dropped.items() if rows},
        reasons=reasons,
        classes=found.classes,
        excluded=excluded,
        rare_words=rare_words,
        descriptions=descriptions,
    )


def _read_for_roles(table: Table, columns: Mapping[str, ColumnSettings], stated: Study) -> Table:
    """A role can need its column read again: postal codes as words, say."""
    return read_as(table, kinds_for_roles(columns, table), read_options(stated))


def with_class_of_interest(resolved: Resolved, train: np.ndarray) -> Resolved:
    """Unless the study names one, by the training rows."""
    classes, target = resolved.classes, resolved.study.target
    if classes is None or classes.positive is not None:
        return resolved
    positive = natural_positive(classes.names, resolved.target_numbers[train])
    # The study travels with the report, so it names no person by itself.
    if positive is not None and not target.personal:
        target = target.replacing(positive=classes.names[positive])
    return replace(resolved, study=resolved.study.replacing(target=target), classes=replace(classes, positive=positive))


def require_features(resolved: Resolved) -> None:
    if not resolved.study.with_role(*FEATURE_ROLES):
        first_reasons = list(resolved.reasons.items())[:SHOWN_CAUSES]
        causes = "; ".join(f"{quoted([name])}: {reason.lower()}" for name, reason in first_reasons)
        raise InputError(f"No usable feature is left ({causes}). Add columns, or give one a role in a study.")


def without_incomplete_rows(resolved: Resolved) -> Resolved:
    """Drops the rows that have a gap, if the study asks for that."""
    wanted = resolved.study.table.drop_incomplete
    if not wanted:
        return resolved
    used = resolved.study.with_role(*FEATURE_ROLES)
    checked = resolved.frame if wanted == "any column" else resolved.frame[used]
    complete = checked.notna().all(axis=1)
    if complete.all():
        return resolved
    dropped = {**resolved.rows_dropped, INCOMPLETE: int((~complete).sum())}
    return replace(resolved, table=_keep_rows(resolved.table, complete), rows_dropped=dropped)


def read_options(study: Study) -> ReadOptions:
    about_the_file = study.table.model_dump(
        exclude={"path", "test", "keep", "drop_incomplete", "exclude", "dictionary"}
    )
    return ReadOptions(target=study.target.name, **about_the_file)


def without_codes(column: pd.Series, codes: tuple[float, ...] | None) -> pd.Series:
    """The column with its codes for missing, such as -999, turned into gaps."""
    if not codes or column.dtype.kind != "f":
        return column
    return column.mask(column.isin(codes))


def _mask_codes(study: Study, table: Table) -> tuple[Table, dict[str, tuple[float, ...]]]:
    """The table with gaps for its codes, and those codes by column. Stated codes overrule the ones found."""
    target = study.target
    settings = {name: column.missing_codes for name, column in study.without_derived_columns().columns.items()}
    # Among stated classes, 999 is as good a name as any.
    settings[target.name] = (target.missing_codes or ()) if target.kind == "classes" else target.missing_codes
    stated_codes = {name: codes for name, codes in settings.items() if codes is not None}
    codes = find_missing_codes(dict(table.frame.items())) | stated_codes

    frame = table.frame.copy(deep=False)
    notes = list(table.notes)
    for name, values in codes.items():
        frame[name] = without_codes(frame[name], values)
        masked = int(table.frame[name].count() - frame[name].count())
        if masked:
            # 999 can be a real price, and a target's rows are lost with it.
            doubtful = name == target.name and max(values) > 0 and name not in stated_codes
            listed = " and ".join(f"{value:.10g}" for value in values)
            text = f"{listed} was taken as a code for missing in {counted(masked, 'row', 'rows')}"
            notes.append(Note(text, name, doubtful=doubtful, is_loss=name not in stated_codes))
    return replace(table, frame=frame, notes=tuple(notes)), codes


def _require_targets_on_both_sides(table: Table, target: str) -> None:
    is_test = table.are_test_rows
    if is_test is not None and is_test.sum() < FEWEST_TEST_ROWS:
        raise InputError(
            f"{table.parts[-1].name} needs {quoted([target])} in at least {FEWEST_TEST_ROWS} rows to test the model. "
            "To get predictions for its rows, pass it with --predict."
        )
    if is_test is not None and is_test.all():
        raise InputError(f"Only the test rows have a value of {quoted([target])}. Swap the two files.")


def _check_benchmark(stated: Study, table: Table) -> None:
    columns = stated.with_role("benchmark")
    if len(columns) > 1:
        raise InputError(f"Only one column can be the benchmark, and the study names {quoted(columns)}.")
    for name in columns:
        if stated.columns[name].personal:
            raise InputError(f"The benchmark {quoted([name])} cannot be personal, since the report charts estimates.")
        is_usable = table.frame[name].dtype.kind == "f" and table.frame[name].count() >= FEWEST_BENCHMARK_ROWS
        if not is_usable:
            raise InputError(
                f"The benchmark {quoted([name])} needs a number in at least {FEWEST_BENCHMARK_ROWS} rows with a target."
            )


def _with_personal_marks(study: Study, frame: pd.DataFrame) -> dict[str, ColumnSettings]:
    """What is made from a personal column is personal too, unless it is a mere age or the study says otherwise."""
    columns = {name: with_privacy(name, column, frame[name]) for name, column in study.columns.items()}
    for name in study.formulas:
        personal_sources = [source for source in sources_of(study, [name]) if columns[source].personal]
        is_an_age = is_in_whole_years(frame[name]) and all(frame[one].dtype.kind == "M" for one in personal_sources)
        if columns[name].personal is None and personal_sources and not is_an_age:
            columns[name] = columns[name].replacing(personal=True)
    return columns


def with_privacy(name: str, settings: ColumnSettings, column: pd.Series) -> ColumnSettings:
    assert settings.role is not None
    if settings.personal is None and is_personal(name, column, settings.role):
        return settings.replacing(personal=True)
    return settings


def _without_quotes_from(columns: set[str], table: Table) -> Table:
    notes = (replace(note, examples=()) if note.column in columns else note for note in table.notes)
    return replace(table, notes=tuple(notes))


def _keep_rows(table: Table, keep: pd.Series | np.ndarray) -> Table:
    return table if keep.all() else replace(table, frame=table.frame[keep])
