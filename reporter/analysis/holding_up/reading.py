"""Reads a table's files once more, as `predict` would, since a saved model may take their cells otherwise."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from reporter.errors import quoted
from reporter.predict.estimators import ReportClassifier
from reporter.predict.model import ReportModel
from reporter.predict.new_rows import LackingColumns, NewRows, read_new_rows
from reporter.predict.typed_rows import TypedRows, type_rows
from reporter.split.hashes import row_identifier
from reporter.study.gaps import find_missing_codes
from reporter.study.resolve import without_codes
from reporter.study.schema import Study, TableSettings
from reporter.table.types import Table


@dataclass(frozen=True, kw_only=True)
class ModelsRows:
    """The table's rows, under the model's names."""

    inputs: TypedRows
    frame: pd.DataFrame
    """The inputs with the target and the identifiers."""
    y: np.ndarray
    is_unreadable: np.ndarray
    """Whether the target's cell was filled, but could not be read."""
    is_of_a_new_class: np.ndarray
    names_in_the_table: dict[str, str]


def about_later_files(study: Study) -> TableSettings:
    """Each month's workbook may call its sheet something else."""
    return study.table.replacing(sheet=None)


def read_for(model: ReportModel, table: Table, about_the_files: TableSettings) -> ModelsRows:
    study = model.study.replacing(table=about_the_files)
    offsets = [part.offset for part in table.parts] or [0]
    files = []
    for place, (source, offset) in enumerate(zip(table.sources, offsets, strict=True)):
        rows = read_new_rows(source, study, model.spellings, model.series_columns, sheet=about_the_files.sheet)
        # The table has no totals and no remarks.
        numbers = table.frame.index[table.part_of_row == place]
        files.append(replace(rows, cells=rows.cells.reindex(numbers - offset).set_axis(numbers)))

    inputs = TypedRows.joined([model.typed(rows) for rows in files])
    others = TypedRows.joined([_other_columns(model, rows, inputs) for rows in files])
    target = model.study.target.name
    if isinstance(model, ReportClassifier):
        y, is_of_a_new_class = model.read_classes(pd.concat([rows.cells[target] for rows in files]))
        is_unreadable = np.zeros(len(y), dtype=bool)
    else:
        y = _true_values(model, _settled_by_the_file(others.frame[target], table, files[0].own_names[target]))
        is_unreadable, is_of_a_new_class = others.unreadable[target], np.zeros(len(y), dtype=bool)
    return ModelsRows(
        inputs=inputs,
        frame=inputs.frame.join(others.frame),
        y=y,
        is_unreadable=is_unreadable,
        is_of_a_new_class=is_of_a_new_class,
        names_in_the_table=dict(files[0].own_names),
    )


def _other_columns(model: ReportModel, rows: NewRows, inputs: TypedRows) -> TypedRows:
    study = model.study
    if study.target.name not in rows.cells:
        raise LackingColumns(
            f"The rows have no {quoted([study.target.name])}, so there is nothing to compare with. "
            "Add the true values, or use `predict`."
        )
    wanted = dict.fromkeys(filter(None, [study.target.name, row_identifier(study), study.split.group]))
    names = [name for name in wanted if name in rows.cells and name not in inputs.frame]
    return type_rows(rows, study, model.spellings, names)


def _settled_by_the_file(values: pd.Series, table: Table, name: str) -> pd.Series:
    """Each input is read by its own row, but a true value of 394.432 is best told by the rest of its column."""
    if table.was_guessed(name) or table.spellings[name].kind != "number":
        return values
    return values.mask(values.notna() & table.frame[name].notna(), table.frame[name])


def _true_values(model: ReportModel, column: pd.Series) -> np.ndarray:
    """A code for missing may first turn up in these rows."""
    are_codes_ruled_out = model.study.target.missing_codes == ()
    codes = None if are_codes_ruled_out else find_missing_codes({column.name: column}).get(column.name)
    return model.task.encode(without_codes(column, codes))
