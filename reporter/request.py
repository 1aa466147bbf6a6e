"""Turns what the user typed into a study and a table. It refuses slips before the slow imports."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reporter.errors import InputError, existing_file, quoted
from reporter.study.file import load_study, parse_study, with_paths
from reporter.study.schema import EMBEDDED, Study

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

    from reporter.table.types import Source
    from reporter.tasks.scoring import OwnMetric


@dataclass(frozen=True, kw_only=True)
class Request:
    """Everything that the user asks of one analysis."""

    study: Study
    tables: Sequence[Source]
    """Several are read as one."""
    test: Source | None = None
    dictionary: Path | None = None
    label: str | None = None
    """A name for this version."""
    own_metric: OwnMetric | None = None
    own_estimators: Mapping[str, BaseEstimator] = field(default_factory=dict)


def is_study(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def make_request(
    *,
    stated: Path | Mapping[str, Any] | None = None,
    tables: Sequence[Source] = (),
    test: Source | None = None,
    target: str | None = None,
    metric: str | None = None,
    label: str | None = None,
    dictionary: Path | None = None,
) -> Request:
    """`stated` is a study file or its keys. A study file may also stand in place of the table, which it then names."""
    if stated is None and len(tables) == 1 and isinstance(tables[0], Path) and is_study(tables[0]):
        stated, tables = tables[0], ()
    for path in files_among([*tables, test]):
        if is_study(existing_file(path)):
            raise InputError(
                f"{path.name} is a study, where a table belongs. Name one study, and its tables with --data."
            )
    study = _study_from_file(stated, target) if isinstance(stated, Path) else _study_from_keys(stated or {}, target)
    if metric:
        study = study.replacing(models=study.models.replacing(metric=metric))

    folder = stated.parent if isinstance(stated, Path) else Path()
    if not tables and not study.table.paths:
        raise InputError('The study names no table. Add path = "..." under [table], or pass --data FILE.')
    tables = tables or [_named_file(folder, path, "path", "--data") for path in study.table.paths]
    if test is None and study.table.test:
        test = _named_file(folder, study.table.test, "test", "--test")
    paths = [str(path) for path in files_among(tables)]
    study = with_paths(study, paths, test=str(test) if isinstance(test, Path) else None)
    if dictionary is None and study.table.dictionary:
        dictionary = _named_file(folder, study.table.dictionary, "dictionary", "--dictionary")
    if study.report.logo is not None and not study.report.logo.startswith(EMBEDDED):
        logo = _named_file(folder, study.report.logo, "logo")
        study = study.replacing(report=study.report.replacing(logo=str(logo)))
    return Request(study=study, tables=tables, test=test, dictionary=dictionary, label=label)


def files_among(sources: Sequence[Source | None]) -> list[Path]:
    return [source for source in sources if isinstance(source, Path)]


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


def _named_file(folder: Path, name: str, key: str, option: str | None = None) -> Path:
    path = folder / Path(name).expanduser()
    if not path.exists():
        other_way = f", or pass {option} FILE" if option else ""
        raise InputError(f"No such file: {path}, which the study names. Correct its `{key}`{other_way}.")
    return existing_file(path)
