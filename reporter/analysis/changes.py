"""What differs from the previous archived version. It needs only what the archive stores, never the old data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from reporter.analysis import results
from reporter.analysis.results import Shift
from reporter.analysis.run import FEWEST_TEST_UNITS, Run
from reporter.analysis.uncertainty import bootstrap

# The rows with the smallest keys are stored, so two versions keep the same ones and the file stays small.
STORED_TEST_ROWS = 5000
# Tables that share fewer of their column names are unrelated.
RELATED_SHARE = 0.5
# A mean moved if by this many standard deviations; a share, if by this much. Either must also exceed chance.
MEAN_SHIFT, SHARE_SHIFT, CHANCE_ERRORS = 0.1, 0.05, 3


@dataclass(frozen=True)
class Previous:
    """An archive entry, as plain data."""

    entry: str
    results: Mapping[str, Any]
    test_errors: Mapping[str, float]


def _keys(run: Run) -> dict[str, int]:
    keys = run.split.keys[run.split.test]
    return {f"{keys[at]:016x}": at for at in np.argsort(keys)[:STORED_TEST_ROWS]}


def stored_errors(run: Run) -> dict[str, float]:
    """The error of each test row, under its hashed key."""
    errors = run.test.errors
    return {key: float(errors[at]) for key, at in _keys(run).items()}


def _shared_rows(run: Run, previous: Previous) -> results.SharedRows | None:
    shared = {key: at for key, at in _keys(run).items() if key in previous.test_errors}
    places = np.array(list(shared.values()), dtype=int)
    if len(shared) < FEWEST_TEST_UNITS:
        return None
    before, after = np.array([previous.test_errors[key] for key in shared]), run.test.errors[places]
    metrics, zeros = {name: run.scoring.defined[name] for name in ("mae", "rmse")}, np.zeros(len(places))
    # Page one leads with the average error, so that is the one whose change is judged.
    change = np.abs(after) - np.abs(before)
    ((low, high),) = bootstrap(
        lambda rows: [change[rows].mean()], run.clusters(run.split.test[places]), run.study.split.seed
    )
    return results.SharedRows(
        rows=len(places),
        before={name: float(metric(zeros, before)) for name, metric in metrics.items()},
        after={name: float(metric(zeros, after)) for name, metric in metrics.items()},
        metric="mae",
        low=low,
        high=high,
        verdict="better" if high < 0 else "worse" if low > 0 else "noise",
    )


def _shifts(old: Mapping[str, Any], new: results.Column, old_rows: int, new_rows: int) -> Iterator[Shift]:
    chance = CHANCE_ERRORS * np.sqrt(1 / old_rows + 1 / new_rows)
    share_limit = max(SHARE_SHIFT, chance / 2)
    if old["role"] != new.role:
        yield Shift(column=new.name, kind="role", before=old["role"], after=new.role)
        return
    if abs(old["missing"] / old_rows - new.missing / new_rows) > share_limit:
        yield Shift(column=new.name, kind="missing", before=old["missing"] / old_rows, after=new.missing / new_rows)
    if (
        old["mean"] is not None
        and new.mean is not None
        and abs(new.mean - old["mean"]) > max(MEAN_SHIFT, chance) * old["deviation"]
    ):
        yield Shift(column=new.name, kind="mean", before=old["mean"], after=new.mean)
    # A level is new, or gone, only if the other version's list is complete.
    if len(old["levels"]) == old["distinct"] and (
        added := [level for level in new.levels if level not in old["levels"]]
    ):
        yield Shift(column=new.name, kind="new_levels", before=None, after=None, levels=added)
    if len(new.levels) == new.distinct and (gone := [level for level in old["levels"] if level not in new.levels]):
        yield Shift(column=new.name, kind="lost_levels", before=None, after=None, levels=gone)
    for level, count in new.levels.items():
        if level in old["levels"] and abs(old["levels"][level] / old_rows - count / new_rows) > share_limit:
            yield Shift(
                column=new.name,
                kind="level_share",
                before=old["levels"][level] / old_rows,
                after=count / new_rows,
                levels=[level],
            )


def _flat(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _changed_settings(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    both = set(old["columns"]) & set(new["columns"])
    before, after = (
        dict(_flat({**study, "columns": {name: rule for name, rule in study["columns"].items() if name in both}}))
        for study in (old, new)
    )
    return {
        key: (before.get(key), after.get(key))
        for key in before | after
        if before.get(key) != after.get(key) and key != "table.path"
    }


def describe_changes(
    run: Run, previous: Previous, columns: list[results.Column], settings: Mapping[str, Any]
) -> results.Changes:
    old = previous.results
    old_columns, names = {column["name"]: column for column in old["columns"]}, [column.name for column in columns]
    why: Literal["another_target", "unrelated_table", "no_shared_rows"] | None = None
    if len(set(names) & set(old_columns)) < RELATED_SHARE * min(len(names), len(old_columns)):
        why = "unrelated_table"
    elif old["target"]["name"] != run.study.target.name:
        why = "another_target"
    shared = None if why else _shared_rows(run, previous)
    comparable = [] if why else [column for column in columns if column.name in old_columns]
    rows = old["split"]["train_rows"], len(run.split.train)
    return results.Changes(
        entry=previous.entry,
        date=old["reproduction"]["date"],
        label=old["reproduction"]["label"],
        same_data=old["data"]["version"] == run.resolved.table.version,
        release_before=old["reproduction"]["release"],
        incomparable=why or (None if shared else "no_shared_rows"),
        target_before=old["target"]["name"],
        rows_before=old["data"]["rows"],
        target_mean_before=old["target"]["mean"],
        model_before=old["models"][old["selected"]["model"]]["label"],
        columns_added=[name for name in names if name not in old_columns],
        columns_removed=[name for name in old_columns if name not in names],
        shifts=[shift for column in comparable for shift in _shifts(old_columns[column.name], column, *rows)],
        settings={} if why else _changed_settings(old["reproduction"]["study"], settings),
        test_before=old["selected"]["test"],
        shared=shared,
    )
