"""Rows to predict: read as the training table was, or refused where that would misread them."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted, suggest
from reporter.study.resolve import read_options
from reporter.study.schema import FEATURE_ROLES, Study
from reporter.table.cells import Cells, cell_text, convert
from reporter.table.dates import parse_dates, read_only_by
from reporter.table.frames import frame_cells
from reporter.table.layout import unique_names
from reporter.table.read import read_grid
from reporter.table.types import DecimalMark, Spelling, find_column, name_key


def needed_columns(study: Study) -> list[str]:
    used = study.with_role(*FEATURE_ROLES)
    amounts = (study.columns[name].absent_when_zero for name in used)
    return list(dict.fromkeys([*used, *filter(None, amounts)]))


def _read_file(path: Path, study: Study, spellings: Mapping[str, Spelling]) -> tuple[pd.DataFrame, DecimalMark | None]:
    needed = set(needed_columns(study))
    as_text = (
        name for name, one in spellings.items() if one.kind != "number" or one.decimal != "." or name not in needed
    )
    options = replace(
        read_options(study), sheet=None, names=(), keep_empty_rows=True, as_text=frozenset(map(name_key, as_text))
    )
    grid = read_grid(path, options)
    cells = grid.cells
    if study.table.header is False or study.table.names:
        # Without names, columns are known by position: all of them, or all but the target.
        names = [name for name in spellings if name != study.target.name or len(spellings) == cells.shape[1]]
        cells = cells.set_axis(names, axis=1) if len(names) == cells.shape[1] else cells
    return cells, grid.usual_decimal if grid.decimal_is_proven else None


def read_new_rows(source: Path | pd.DataFrame, study: Study, spellings: Mapping[str, Spelling]) -> pd.DataFrame:
    """The cells of every row, under the training table's column names. A column that the model needs must be there."""
    if isinstance(source, pd.DataFrame):
        cells, header = frame_cells(source)
        cells, decimal = cells.set_axis(unique_names(header), axis=1), None
    else:
        cells, decimal = _read_file(source, study, spellings)
    needed, present = needed_columns(study), set(map(name_key, cells.columns))
    if lacking := [name for name in needed if name_key(name) not in present]:
        spare = [name for name in cells.columns if name not in spellings]
        hint = f" {suggest(lacking[0], spare)}" if spare else ""
        raise InputError(
            f"The rows to predict lack {quoted(lacking)}, which the model uses. Add or rename a column.{hint}"
        )
    columns = {
        name: cells[find_column(name, cells.columns, "to predict from")]
        for name in spellings
        if name_key(name) in present
    }
    for name in needed:
        if decimal and spellings[name].kind == "number" and decimal != spellings[name].file_decimal:
            # Saved in another locale than the training table, so its own decimal mark holds.
            values, unreadable = convert(columns[name], replace(spellings[name], decimal=decimal))
            columns[name] = values.astype(object).mask(unreadable, columns[name]) if unreadable.any() else values
    return pd.DataFrame(columns, copy=False)


def check_date_order(name: str, column: pd.Series, spelling: Spelling) -> None:
    """Refuses dates that plainly follow the other order, since half of them would be swapped unnoticed."""
    texts = Cells(column).texts
    own, other = (parse_dates(texts, day_first) for day_first in (spelling.day_first, not spelling.day_first))
    only_own, only_other = read_only_by(own, other), read_only_by(other, own)
    if only_other.sum() > only_own.sum() and (own != other)[~only_own & ~only_other & ~np.isnat(own)].any():
        raise InputError(
            f"{quoted([name])} has the {'day' if spelling.day_first else 'month'} first in the training table, but the "
            f"rows to predict hold {quoted([texts[only_other.argmax()]])}. Write their dates as 2024-12-31."
        )


def check_percentages(name: str, column: pd.Series, typed: pd.Series, largest_trained: float) -> None:
    """A spreadsheet stores 37% as 0.37, which is not the 37 that the model knows."""
    looks_like_shares = typed.abs().max() <= 1 < largest_trained / 2 and (typed.dropna() % 1).any()
    if looks_like_shares and not any("%" in text for text in Cells(column).texts):
        raise InputError(
            f"{quoted([name])} is in percent in the training table, but the rows to predict hold bare fractions "
            f"such as {typed.max():g}. Write them with their sign, as 37% or 0.37%."
        )


def label_rows(cells: pd.DataFrame, identifier: str | None) -> pd.Series:
    """Each new row's identifier as it was typed, or else its number in the file."""
    if identifier is not None and identifier in cells:
        return cells[identifier].astype(object).map(cell_text, na_action="ignore")
    return cells.index.to_series(name="row")
