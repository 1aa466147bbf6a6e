"""Turns what the user typed into a study and a table's path. It refuses slips before the slow imports."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from reporter.errors import InputError, existing_file, quoted
from reporter.study.file import load_study, parse_study, with_path
from reporter.study.schema import Study


@dataclass(frozen=True)
class Request:
    study: Study
    table: Path | None


def is_study(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def make_request(
    stated: Path | Mapping[str, Any] | None,
    table: Path | None,
    target: str | None,
    metric: str | None,
    has_frame: bool = False,
) -> Request:
    if table and is_study(table) and stated is None:
        stated, table = table, None
    if table:
        existing_file(table)
    if isinstance(stated, Path):
        study = load_study(stated)
        if target and target.strip().casefold() != study.target.name.strip().casefold():
            raise InputError(
                f"{stated.name} predicts {quoted([study.target.name])}, not {quoted([target])}. Drop the target."
            )
    elif not target and "target" not in (stated or {}):
        raise InputError("Name the column to predict, with --target COLUMN (in Python, target=...).")
    else:
        settings = dict(stated or {})
        study = parse_study(settings | ({"target": {**settings.get("target", {}), "name": target}} if target else {}))
    if metric:
        study = study.replacing(models=study.models.model_copy(update={"metric": metric}))
    if not table and not has_frame:
        if not study.table.path:
            raise InputError('The study names no table. Add path = "..." under [table], or pass --data FILE.')
        table = (stated.parent if isinstance(stated, Path) else Path()) / Path(study.table.path).expanduser()
        if not table.exists():
            raise InputError(f"No such file: {table}, which the study names. Correct its `path`, or pass --data FILE.")
    return Request(with_path(study, str(table) if table else None), table)
