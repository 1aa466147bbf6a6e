"""What differs from the previous archived version. It needs only what the archive stores, never the old data."""

from collections.abc import Mapping

from pydantic import JsonValue

from reporter.analysis.holding_up.previous import hold_up_previous
from reporter.analysis.results.changes import Changes, Incomparable, SharedRows, Shift
from reporter.analysis.results.held_up import HeldUp
from reporter.analysis.results.root import Previous, Results
from reporter.analysis.sections.shifts import ColumnVersion, find_shifts
from reporter.study.file import settings_of
from reporter.study.resolve import Resolved
from reporter.study.schema import Study
from reporter.table.types import Table

# Tables that share fewer of their column names are unrelated.
RELATED_SHARE = 0.5


def describe_changes(
    new: Results, previous: Previous, table: Table, resolved: Resolved, shared: SharedRows | None
) -> Changes:
    """`table` is as it was read. `shared` compares the errors of the test rows that both versions have."""
    old = previous.results
    old_names = [column.name for column in old.columns]
    new_names = [column.name for column in new.columns]
    unrelated = why_unrelated(old, new)
    outcome = None if unrelated else hold_up_previous(previous.model_file, table, resolved)
    held_up = outcome if isinstance(outcome, HeldUp) else None
    if unrelated or not _had_the_same_footing(old, new) or _classes_of(old) != _classes_of(new):
        shared = None
    return Changes(
        entry=previous.entry,
        date=old.reproduction.date,
        label=old.reproduction.label,
        same_data=old.data.version == new.data.version,
        release_before=old.reproduction.release,
        incomparable=unrelated or (None if shared or held_up else "no_shared_rows"),
        target_before=old.target.name,
        rows_before=old.data.rows,
        target_mean_before=old.target.mean,
        model_before=old.chosen.label,
        columns_added=_without(new_names, old_names),
        columns_removed=_without(old_names, new_names),
        shifts=[] if unrelated else _shifts(old, new),
        settings={} if unrelated else _changed_settings(old.reproduction.study, new.reproduction.study),
        test_before=old.selected.test,
        shared=shared,
        held_up=held_up,
        why_not_held_up=None if isinstance(outcome, HeldUp) else outcome,
    )


def _had_the_same_footing(old: Results, new: Results) -> bool:
    """A model that has learned from later rows is nearer in time to the test rows, which is no improvement."""
    before, after = old.split, new.split
    if "time" not in (before.method, after.method):
        return True
    is_known = before.test_from is not None or old.data.version == new.data.version
    return is_known and (before.method, before.test_from) == (after.method, after.test_from)


def _classes_of(results: Results) -> int:
    """With another class to tell apart, the same rows are another question."""
    return len(results.classes.by_class) if results.classes else 0


def _without(names: list[str], others: list[str]) -> list[str]:
    known = set(others)
    return [name for name in names if name not in known]


def why_unrelated(old: Results, new: Results) -> Incomparable | None:
    shared_names = {column.name for column in old.columns} & {column.name for column in new.columns}
    if len(shared_names) < RELATED_SHARE * min(len(old.columns), len(new.columns)):
        return "unrelated_table"
    return "another_target" if (old.target.name, old.target.kind) != (new.target.name, new.target.kind) else None


def _shifts(old: Results, new: Results) -> list[Shift]:
    before = {column.name: ColumnVersion(column, old.split.train_rows) for column in old.columns}
    shifts: list[Shift] = []
    for column in new.columns:
        if column.name in before:
            shifts += find_shifts(before[column.name], ColumnVersion(column, new.split.train_rows))
    return shifts


def _changed_settings(old: Study, new: Study) -> dict[str, tuple[JsonValue, JsonValue]]:
    """Those that can change a figure. Columns that came or went are listed on their own."""

    def comparable(study: Study, other: Study) -> dict[str, JsonValue]:
        columns = {name: column for name, column in study.columns.items() if name in other.columns}
        # Grades that one version withholds are no change, and must not be named through the other.
        withheld = [name for name in columns if not other.columns[name].levels]
        columns |= {name: columns[name].replacing(levels=()) for name in withheld}
        return _flattened(settings_of(_without_wording(study.replacing(columns=columns))))

    before, after = comparable(old, new), comparable(new, old)
    return {key: (before.get(key), after.get(key)) for key in before | after if before.get(key) != after.get(key)}


def _without_wording(study: Study) -> Study:
    """Nor the names of files, nor what only decides what the report shows."""
    plain_column: dict[str, object] = dict.fromkeys(("label", "meaning", "unit", "assumption", "personal")) | {
        "level_labels": {}
    }
    return Study(
        table=study.table.replacing(path=None, test=None),
        target=study.target.replacing(label=None, unit=None),
        split=study.split,
        models=study.models,
        columns={name: column.replacing(**plain_column) for name, column in study.columns.items()},
    )


def _flattened(settings: Mapping[str, JsonValue], prefix: str = "") -> dict[str, JsonValue]:
    flat: dict[str, JsonValue] = {}
    for key, value in settings.items():
        if key == "exclude" and isinstance(value, list):  # of which the reasons are wording
            flat[prefix + key] = [rule["where"] for rule in value if isinstance(rule, dict)]
        elif isinstance(value, dict):
            flat |= _flattened(value, prefix=f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat
