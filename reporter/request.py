"""Turns what the user typed into a study and a table. It refuses slips before the slow imports."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reporter.errors import InputError, existing_file, quoted
from reporter.study.file import load_study, parse_study, with_path
from reporter.study.schema import Study

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

    from reporter.table.sources import Source
    from reporter.tasks.scoring import OwnMetric


@dataclass(frozen=True, kw_only=True)
class Request:
    """Everything that the user asks of one analysis."""

    study: Study
    table: Source
    label: str | None = None
    """A name for this version."""
    own_metric: OwnMetric | None = None
    own_estimators: Mapping[str, BaseEstimator] = field(default_factory=dict)


def is_study(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def make_request(
    *,
    stated: Path | Mapping[str, Any] | None = None,
    table: Source | None = None,
    target: str | None = None,
    metric: str | None = None,
    label: str | None = None,
) -> Request:
    """`stated` is a study file or its keys. A study file may also stand in place of the table, which it then names."""
    if stated is None and isinstance(table, Path) and is_study(table):
        stated, table = table, None
    if isinstance(table, Path):
        existing_file(table)
    study = _study_from_file(stated, target) if isinstance(stated, Path) else _study_from_keys(stated or {}, target)
    if metric:
        study = study.replacing(models=study.models.replacing(metric=metric))
    if table is None:
        table = _table_named_by(study, relative_to=stated.parent if isinstance(stated, Path) else Path())
    path = str(table) if isinstance(table, Path) else None
    return Request(study=with_path(study, path), table=table, label=label)


def _study_from_file(path: Path, target: str | None) -> Study:
    study = load_study(path)
    if target and target.strip().casefold() != study.target.name.strip().casefold():
        raise InputError(
            f"{path.name} predicts {quoted([study.target.name])}, not {quoted([target])}. Drop the target."
        )
    return study


def _study_from_keys(keys: Mapping[str, Any], target: str | None) -> Study:
    if target:
        return parse_study({**keys, "target": {**keys.get("target", {}), "name": target}})
    if "target" not in keys:
        raise InputError("Name the column to predict, with --target COLUMN (in Python, target=...).")
    return parse_study(dict(keys))


def _table_named_by(study: Study, relative_to: Path) -> Path:
    if not study.table.path:
        raise InputError('The study names no table. Add path = "..." under [table], or pass --data FILE.')
    table = relative_to / Path(study.table.path).expanduser()
    if not table.exists():
        raise InputError(f"No such file: {table}, which the study names. Correct its `path`, or pass --data FILE.")
    return table
