"""What the comparison may show of the new rows. It gets forwarded, as a report does."""

from dataclasses import replace

import pandas as pd

from reporter.predict.model import ReportModel
from reporter.predict.record.record import Record
from reporter.study.disclosure import FEWEST_ROWS_TO_NAME
from reporter.study.resolve import Resolved
from reporter.study.schema import ColumnSettings, Study
from reporter.table.types import Table, name_key


def as_shown(model: ReportModel, record: Record, table: Table, typed: pd.DataFrame, now: Study | None) -> Resolved:
    """The typed rows under the model's study. Where a new study is stricter than that, it wins."""
    study = model.study if now is None else _as_strict_as(now, model.study)
    if study.identifier not in typed:
        study = study.replacing(identifier=None)
    return Resolved(
        study=study,
        stated=study,
        table=replace(table, frame=typed, spellings=model.spellings),
        rows_read=len(typed),
        rows_dropped={},
        reasons={},
        series_columns=model.series_columns,
        earlier_levels=_levels_by_whether_common(model, record),
    )


def _as_strict_as(now: Study, study: Study) -> Study:
    def column_now(name: str, column: ColumnSettings) -> ColumnSettings:
        own = now.columns.get(name, column)
        is_hidden = own.personal or own.role in ("dropped", "identifier", "group", "text")
        return column.replacing(personal=True) if is_hidden else column

    names_rare_levels = study.report.name_rare_levels and now.report.name_rare_levels
    return study.replacing(
        columns={name: column_now(name, column) for name, column in study.columns.items()},
        identifier=study.identifier if study.identifier == now.identifier else None,
        report=study.report.replacing(name_rare_levels=names_rare_levels),
    )


def _levels_by_whether_common(model: ReportModel, record: Record) -> dict[str, dict[str, bool]]:
    """Of the levels whose share the record has."""
    levels = {}
    for profile in record.inputs:
        names = model.encoder_.features[profile.place].levels
        counts = {names[code]: round(share * record.origin.rows) for code, share in profile.level_shares.items()}
        levels[profile.column] = {name_key(name): count >= FEWEST_ROWS_TO_NAME for name, count in counts.items()}
    return levels
