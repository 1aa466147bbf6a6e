"""Merges what the study states about each column with what its values show. What is stated wins."""

from collections.abc import Mapping

import pandas as pd

from reporter.errors import InputError, quoted
from reporter.study.gaps import find_absences
from reporter.study.grades import grade_order
from reporter.study.profile import RoleChoice
from reporter.study.roles import judge
from reporter.study.schema import ColumnSettings, Role, Study
from reporter.study.whole_numbers import ROW_NUMBERS_OF_EACH_FILE, row_numbers_of_each_file
from reporter.table.numbers import number_text
from reporter.table.types import Kind, Spelling, Table, name_key

COPY_CHECK_ROWS = 200_000
_LABEL_ROLES = ("categorical", "ordinal", "identifier", "group")


def decide_columns(
    study: Study, table: Table, codes: Mapping[str, tuple[float, ...]]
) -> tuple[dict[str, ColumnSettings], dict[str, str]]:
    """Every column but the target, with its role and rules, and the reason for each."""
    frame = table.frame.drop(columns=study.target.name)
    stated = {name: study.columns.get(name, ColumnSettings()) for name in frame.columns}
    # Three columns of few values have few distinct rows by nature, and that makes none of them an identifier.
    rows = max(_distinct_rows(frame), len(frame) // 2)
    inferred = {name: judge(name, column, table.spellings[name], rows) for name, column in frame.items()}
    inferred |= dict.fromkeys(row_numbers_of_each_file(table), ROW_NUMBERS_OF_EACH_FILE)
    choices = {name: _stated_role(name, stated[name], study, inferred[name]) for name in stated}
    described = [name for name, choice in choices.items() if choice.role in ("categorical", "ordinal")]
    amounts = [name for name, choice in choices.items() if choice.role == "numeric"]
    absences = find_absences(frame, described, amounts)

    columns, reasons = {}, {}
    for name, (role, reason) in choices.items():
        column = stated[name]
        amount = _amount_that_tells_absence(name, column, absences.get(name), frame)
        if amount and inferred[name].role == "ordinal" and role != "dropped" and _leaves_grades_open(column):
            role, reason = "categorical", "Grades, kept as categories because absence is one of the levels"
        if amount and amount == absences.get(name):
            reason += f"; its gaps coincide with the zeros of {quoted([amount])}"
        levels = _ordinal_levels(name, column, frame[name], table.spellings[name]) if role == "ordinal" else ()
        columns[name] = column.replacing(
            role=role, levels=levels, absent_when_zero=amount, missing_codes=codes.get(name)
        )
        reasons[name] = reason
    return columns, reasons


def kinds_for_roles(columns: Mapping[str, ColumnSettings], table: Table) -> dict[str, Kind]:
    """The columns that their role needs read as another kind."""
    with_strays = {note.column for note in table.notes if note.unreadable and note.column in table.originals}
    kinds: dict[str, Kind] = {}
    for name, column in columns.items():
        if name not in table.spellings:  # it is yet to be derived
            continue
        kind = table.spellings[name].kind
        # Words and limits among numbers are levels like any other in a category.
        are_plain_numbers = kind == "number" and name not in with_strays and not table.limits[name]
        needs_words = column.role == "text" or (column.role in _LABEL_ROLES and not are_plain_numbers)
        if column.role in ("numeric", "benchmark") and kind in ("words", "date"):
            kinds[name] = "number"
        elif column.role == "date" and kind != "date":
            kinds[name] = "date"
        elif needs_words and kind != "words":
            kinds[name] = "words"
    return kinds


def evident_order(column: pd.Series) -> tuple[str, ...]:
    """The order that a column's values show by themselves, if any."""
    present = _present_levels(column)
    return tuple(present) if column.dtype.kind == "f" else grade_order(present)


def _distinct_rows(frame: pd.DataFrame) -> int:
    """Exact on a small table, and an upper bound on a large one, where a few copies mislead no rule."""
    if len(frame) > COPY_CHECK_ROWS:
        return len(frame)
    return int(pd.util.hash_pandas_object(frame, index=False).nunique())


def _stated_role(name: str, stated: ColumnSettings, study: Study, inferred: RoleChoice) -> RoleChoice:
    if stated.available is False:
        return RoleChoice("dropped", "Not available at prediction time")
    # `init` writes a leak as dropped, and adding `allow_leak` to that must be enough.
    is_allowed_leak = stated.allow_leak and stated.role == "dropped"
    role = (None if is_allowed_leak else stated.role) or _implied_role(name, stated, study)
    is_kept = not study.table.keep or name in study.table.keep or stated.formula is not None
    if not is_kept and role not in ("identifier", "group", "benchmark"):
        return RoleChoice("dropped", "Not among the columns to keep")
    return RoleChoice(role, "Stated in the study") if role and role != inferred.role else inferred


def _implied_role(name: str, stated: ColumnSettings, study: Study) -> Role | None:
    if stated.levels:
        return "ordinal"
    if name == study.split.group:
        return "group"
    return "identifier" if name == study.identifier else None


def _amount_that_tells_absence(name: str, stated: ColumnSettings, found: str | None, frame: pd.DataFrame) -> str | None:
    amount = stated.absent_when_zero or (None if stated.missing else found)
    if amount and frame[amount].dtype.kind != "f":
        raise InputError(
            f"`absent_when_zero` of {quoted([name])} must name numbers, and {quoted([amount])} holds none."
        )
    return amount


def _leaves_grades_open(stated: ColumnSettings) -> bool:
    return stated.role in (None, "categorical") and not stated.levels


def _present_levels(column: pd.Series) -> list[str]:
    values = column.dropna().unique()
    return [number_text(float(value)) for value in sorted(values)] if column.dtype.kind == "f" else list(values)


def _ordinal_levels(name: str, stated: ColumnSettings, column: pd.Series, spelling: Spelling) -> tuple[str, ...]:
    present = _present_levels(column)
    levels = stated.levels or spelling.order or evident_order(column)
    if not levels:
        raise InputError(f"{quoted([name])} is ordinal, so it needs `levels`: {quoted(present)}, lowest first.")
    known = set(map(name_key, levels))
    if unlisted := [level for level in present if name_key(level) not in known]:
        raise InputError(
            f"{quoted([name])} holds {quoted(unlisted)}, which its `levels` do not list. Add them in order."
        )
    return levels
