"""Fills a study's blanks from the table, and keeps the reason for each decision."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.study import names
from reporter.study.columns import decide_columns, kinds_for_roles
from reporter.study.gaps import find_missing_codes
from reporter.study.schema import FEATURE_ROLES, Column, SplitSettings, Study, Target
from reporter.study.series import describe_series, is_year
from reporter.table.cells import commonest_texts
from reporter.table.read import read_as
from reporter.table.types import Note, ReadOptions, Table, find_column


@dataclass(frozen=True)
class Resolved:
    """A study with every decision made, and the table as those decisions leave it."""

    study: Study
    stated: Study
    table: Table
    rows_read: int
    rows_dropped: Mapping[str, int]
    reasons: Mapping[str, str]
    split_reason: str

    @property
    def y(self) -> np.ndarray:
        return self.table.frame[self.study.target.name].to_numpy()

    def without(self, reasons: Mapping[str, str]) -> "Resolved":
        """With these columns left out of the models."""
        columns = self.study.columns | {
            name: self.study.columns[name].model_copy(update={"role": "dropped"}) for name in reasons
        }
        return replace(self, study=self.study.replacing(columns=columns), reasons={**self.reasons, **reasons})


def read_options(study: Study) -> ReadOptions:
    return ReadOptions(**study.table.model_dump(exclude={"path", "keep", "drop_incomplete"}))


def without_codes(column: pd.Series, codes: tuple[float, ...] | None) -> pd.Series:
    return column.mask(column.isin(codes)) if codes and column.dtype.kind == "f" else column


def _match_names(study: Study, table: Table) -> Study:
    """The study with each name that it mentions spelled as in the table."""

    def find(name: str | None, purpose: str) -> str | None:
        return name and find_column(name, table.frame.columns, purpose)

    target = find_column(study.target.name, table.frame.columns, "the target")
    columns: dict[str, Column] = {}
    for stated, column in study.columns.items():
        name = find_column(stated, table.frame.columns, "under [columns] in the study")
        if name in columns:
            raise InputError(f"The study describes {quoted([name])} twice under [columns]. Merge the two.")
        columns[name] = column.model_copy(
            update={"absent_when_zero": find(column.absent_when_zero, "`absent_when_zero`")}
        )
    group, time = find(study.split.group, "the split's `group`"), find(study.split.time, "the split's `time`")
    identifier = find(study.identifier, "`identifier`")
    if target in (*columns, group, time, identifier, *(column.absent_when_zero for column in columns.values())):
        raise InputError(f"{quoted([target])} is the target, so the study may describe it only under [target].")
    return study.replacing(
        target=study.target.model_copy(update={"name": target}),
        table=study.table.model_copy(update={"keep": tuple(find(name, "`keep`") for name in study.table.keep)}),
        split=study.split.model_copy(update={"group": group, "time": time}),
        identifier=identifier,
        columns=columns,
    )


def _mask_codes(study: Study, table: Table) -> tuple[Table, dict[str, tuple[float, ...]]]:
    stated = {name: column.missing_codes for name, column in study.columns.items()}
    stated[study.target.name] = study.target.missing_codes
    codes = find_missing_codes(dict(table.frame.items())) | {
        name: own for name, own in stated.items() if own is not None
    }
    frame, notes = table.frame.copy(deep=False), list(table.notes)
    for name, values in codes.items():
        frame[name] = without_codes(frame[name], values)
        if count := int(table.frame[name].count() - frame[name].count()):
            # 999 can be a real price, and a target's rows are lost with it.
            doubtful = name == study.target.name and max(values) > 0 and stated[name] is None
            listed = " and ".join(f"{value:.10g}" for value in values)
            notes.append(Note(f"{listed} was taken as a code for missing in {count:,} rows", name, doubtful))
    return replace(table, frame=frame, notes=tuple(notes)), codes


def _resolve_target(target: Target, table: Table, codes: tuple[float, ...] | None) -> Target:
    column, spelling = table.frame[target.name], table.spellings[target.name]
    if spelling.kind in ("words", "date"):
        cause = next((f": {note.text}" for note in table.notes if note.column == target.name), "")
        examples = quoted(commonest_texts(column.dropna().iloc[:1000]), most=3)
        raise InputError(
            f"The target {quoted([target.name])} holds {'words' if spelling.kind == 'words' else 'dates'} "
            f"({examples}), not numbers{cause}. Choose a column of numbers in one unit."
        )
    distinct = len(pd.unique(column.dropna().to_numpy()))
    if distinct < 3:
        raise InputError(
            f"The target {quoted([target.name])} has {('no values', 'only one value', 'only two values')[distinct]}. "
            "Regression needs an amount that varies; two values call for classification. Choose another column."
        )
    unit = spelling.unit if target.unit is None else target.unit
    parts = names.words(target.name)
    is_temperature = parts & names.TEMPERATURE and not {"k", "kelvin"} & (parts | {unit.casefold()})
    arbitrary_zero = (
        is_temperature or names.NO_TRUE_ZERO.search(f"{target.name} {unit}") or is_year(target.name, column)
    )
    true_zero = not arbitrary_zero if target.true_zero is None else target.true_zero
    return target.model_copy(update={"unit": unit or None, "true_zero": true_zero, "missing_codes": codes})


def _choose_split(study: Study, columns: dict[str, Column], frame: pd.DataFrame) -> tuple[SplitSettings, str]:
    split = study.split
    roles = {name: column.role for name, column in columns.items()}
    dates = [name for name, role in roles.items() if role == "date"]
    years = [name for name, role in roles.items() if role in ("numeric", "categorical") and is_year(name, frame[name])]
    times = [split.time] if split.time else dates + years
    series = ((time, describe_series(frame, time, [name for name in roles if name != time])) for time in times)
    regular, reason = next(((time, reason) for time, reason in series if reason), (None, None))
    # A year of manufacture does not date the row; "year" or "year of sale" does.
    time = (
        split.time
        or regular
        or next(iter(dates + [name for name in years if names.words(name) <= names.YEAR | names.EVENT]), None)
    )
    stated_groups = [split.group] if split.group else study.with_role("group")
    groups = stated_groups or [name for name, role in roles.items() if role == "group"]
    group = max(groups, key=lambda name: (names.suggests_entity(name), frame[name].nunique()), default=None)
    method = split.method or ("group" if stated_groups else "time" if regular else "group" if group else "stable")
    if (method == "time" and not time) or (method == "group" and not group):
        raise InputError(f'A split by {method} needs a column. Name it under [split]: {method} = "...".')
    if time and frame[time].dtype.kind not in "fM":
        raise InputError(f"The split's `time` column {quoted([time])} holds words. Name a column of dates or numbers.")
    inferred = {
        "time": reason,
        "group": f"The identifier {quoted([group])} repeats",
        "stable": None if regular or group else "The rows form no regular series, and no identifier repeats",
    }
    settings = split.model_copy(update={"method": method, "time": time, "group": group})
    return settings, inferred.get(method) or "Stated in the study"


def _keep_rows(table: Table, keep: pd.Series) -> Table:
    return table if keep.all() else replace(table, frame=table.frame[keep])


def resolve(study: Study, table: Table) -> Resolved:
    study, rows_read = _match_names(study, table), len(table.frame)
    table, codes = _mask_codes(study, table)
    target = _resolve_target(study.target, table, codes.get(study.target.name))
    table = _keep_rows(table, table.frame[target.name].notna())
    dropped = {"missing target": rows_read - len(table.frame)}

    def read_for(table: Table, columns: Mapping[str, Column]) -> Table:
        return read_as(table, kinds_for_roles(columns, table), read_options(study))

    table = read_for(table, study.columns)
    columns, reasons = decide_columns(study, table, codes)
    table = read_for(table, columns)
    split, split_reason = _choose_split(study, columns, table.frame)
    for name, column in columns.items():
        # The same entities come back in a series, and only one identifier can part the rows.
        spare = split.method == "time" or name != split.group
        if column.role == "group" and spare and name not in study.with_role("group"):
            columns[name] = column.model_copy(update={"role": "categorical"})
            reasons[name] = "An identifier that repeats, used as a category"
    used = [name for name, column in columns.items() if column.role in FEATURE_ROLES]
    if not used:
        causes = "; ".join(f"{quoted([name])}: {reason.lower()}" for name, reason in list(reasons.items())[:4])
        raise InputError(f"No usable feature is left ({causes}). Add columns, or give one a role in a study.")
    if study.table.drop_incomplete:
        checked = table.frame if study.table.drop_incomplete == "any column" else table.frame[used]
        table = _keep_rows(table, checked.notna().all(axis=1))
        dropped["incomplete"] = len(checked) - len(table.frame)
    resolved = study.replacing(target=target, split=split, columns=columns)
    dropped = {why: count for why, count in dropped.items() if count}
    return Resolved(resolved, study, table, rows_read, dropped, reasons, split_reason)
