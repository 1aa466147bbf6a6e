"""What the comparison may show of the new rows. It gets forwarded, as a report does."""

from dataclasses import replace

from reporter.analysis.holding_up.reading import ModelsRows
from reporter.predict.model import ReportModel
from reporter.predict.record.record import Record
from reporter.study.disclosure import FEWEST_ROWS_TO_NAME
from reporter.study.resolve import Resolved, with_privacy
from reporter.study.schema import ColumnSettings, Study
from reporter.table.types import Table, name_key


def as_shown(model: ReportModel, record: Record, table: Table, read: ModelsRows, now: Study | None) -> Resolved:
    """The rows under the model's study. A column may have come to hold people, and a new study may be stricter."""
    frame, study = read.frame, model.study
    columns = {name: with_privacy(name, column, frame[name]) for name, column in study.columns.items() if name in frame}
    study = study.replacing(columns=columns, identifier=study.identifier if study.identifier in frame else None)
    if now:
        study = _as_strict_as(now, study, read.names_in_the_table)
    return Resolved(
        study=study,
        stated=study,
        table=replace(table, frame=frame, spellings=model.spellings),
        rows_read=len(frame),
        rows_dropped={},
        reasons={},
        classes=model.task.class_list,
        series_columns=model.series_columns,
        earlier_levels=_common_levels(model, record),
    )


def _as_strict_as(now: Study, study: Study, names_now: dict[str, str]) -> Study:
    def is_hidden(column: ColumnSettings | None) -> bool:
        return column is None or bool(column.personal) or column.role in ("dropped", "identifier", "group", "text")

    hidden = [name for name in study.columns if is_hidden(now.columns.get(names_now.get(name, name)))]
    names_rare_levels = study.report.name_rare_levels and now.report.name_rare_levels
    return study.replacing(
        columns=study.columns | {name: study.columns[name].replacing(personal=True) for name in hidden},
        identifier=study.identifier if study.identifier == now.identifier else None,
        target=study.target.replacing(personal=study.target.personal or now.target.personal),
        report=study.report.replacing(name_rare_levels=names_rare_levels),
    )


def _common_levels(model: ReportModel, record: Record) -> dict[str, dict[str, bool]]:
    levels = {feature.name: feature.levels for feature in model.encoder_.features}
    return {
        column: dict(zip(map(name_key, levels[column]), (counts >= FEWEST_ROWS_TO_NAME).tolist(), strict=True))
        for column, counts in record.rows_per_level.items()
    }
