"""Rows to predict: read as the training table was, or refused where that would misread them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted, suggest
from reporter.study.resolve import read_options, without_codes
from reporter.study.schema import FEATURE_ROLES, Study
from reporter.table.cells import Cells, cell_text, convert
from reporter.table.dates import parse_dates, read_only_by
from reporter.table.frames import frame_cells
from reporter.table.layout import unique_names
from reporter.table.read import read_grid
from reporter.table.types import DecimalMark, Spelling, find_column, name_key

# Percentages that were never larger than this could be mistaken for fractions themselves.
SMALL_PERCENTAGE = 2


@dataclass(frozen=True)
class TypedRows:
    frame: pd.DataFrame
    unreadable: dict[str, np.ndarray]
    """Per column, the rows whose cell was filled but could not be read."""


def needed_columns(study: Study) -> list[str]:
    """The inputs, and the columns that tell what a gap in them means."""
    used = study.with_role(*FEATURE_ROLES)
    amounts = (study.columns[name].absent_when_zero for name in used)
    return list(dict.fromkeys([*used, *filter(None, amounts)]))


def read_new_rows(source: Path | pd.DataFrame, study: Study, spellings: Mapping[str, Spelling]) -> pd.DataFrame:
    """The cells of every row, under the training table's column names. A column that the model needs must be there."""
    if isinstance(source, pd.DataFrame):
        cells, header = frame_cells(source)
        cells = cells.set_axis(unique_names(header), axis=1)
        decimal = None
    else:
        cells, decimal = _read_file(source, study, spellings)
    present = set(map(name_key, cells.columns))
    needed = needed_columns(study)
    if lacking := [name for name in needed if name_key(name) not in present]:
        raise _lacking_error(lacking, spare=[name for name in cells.columns if name not in spellings])

    known = [name for name in spellings if name_key(name) in present]
    columns = {name: cells[find_column(name, cells.columns, "to predict from")] for name in known}
    for name in needed:
        spelling = spellings[name]
        if decimal and spelling.kind == "number" and decimal != spelling.file_decimal:
            columns[name] = _in_own_locale(columns[name], replace(spelling, decimal=decimal))
    return pd.DataFrame(columns, copy=False)


def type_rows(cells: pd.DataFrame, study: Study, spellings: Mapping[str, Spelling]) -> TypedRows:
    typed, unreadable = {}, {}
    for name in needed_columns(study):
        column, unreadable[name] = convert(cells[name], spellings[name])
        typed[name] = without_codes(column, study.columns[name].missing_codes)
    return TypedRows(pd.DataFrame(typed, copy=False), unreadable)


def check_date_order(name: str, cells: pd.Series, spelling: Spelling) -> None:
    """Refuses dates that plainly follow the other order, since half of them would be swapped unnoticed."""
    texts = Cells(cells).texts
    as_trained = parse_dates(texts, spelling.day_first)
    swapped = parse_dates(texts, not spelling.day_first)
    only_as_trained = read_only_by(as_trained, swapped)
    only_swapped = read_only_by(swapped, as_trained)
    either_way = ~only_as_trained & ~only_swapped & ~np.isnat(as_trained)
    order_matters = (as_trained != swapped)[either_way].any()
    if order_matters and only_swapped.sum() > only_as_trained.sum():
        first = "day" if spelling.day_first else "month"
        raise InputError(
            f"{quoted([name])} has the {first} first in the training table, but the rows to predict hold "
            f"{quoted([texts[only_swapped.argmax()]])}. Write their dates as 2024-12-31."
        )


def check_percentages(name: str, cells: pd.Series, typed: pd.Series, largest_trained: float) -> None:
    """A spreadsheet stores 37% as 0.37, which is not the 37 that the model knows."""
    are_fractions = typed.abs().max() <= 1 and (typed.dropna() % 1).any()
    if not are_fractions or not largest_trained > SMALL_PERCENTAGE:
        return
    if not any("%" in text for text in Cells(cells).texts):
        raise InputError(
            f"{quoted([name])} is in percent in the training table, but the rows to predict hold bare fractions "
            f"such as {typed.max():g}. Write them with their sign, as 37% or 0.37%."
        )


def label_rows(cells: pd.DataFrame, identifier: str | None) -> pd.Series:
    """Each new row's identifier as it was typed, or else its number in the file."""
    if identifier is not None and identifier in cells:
        return cells[identifier].astype(object).map(cell_text, na_action="ignore")
    return cells.index.to_series(name="row")


def _read_file(path: Path, study: Study, spellings: Mapping[str, Spelling]) -> tuple[pd.DataFrame, DecimalMark | None]:
    """The cells, and the file's decimal mark if it proves one."""
    # Only plain numbers that the model needs are left to the parser. All else must arrive as it was typed.
    plain = {
        name for name in needed_columns(study) if spellings[name].kind == "number" and spellings[name].decimal == "."
    }
    as_text = frozenset(name_key(name) for name in spellings if name not in plain)
    options = replace(read_options(study), sheet=None, names=(), keep_empty_rows=True, as_text=as_text)
    grid = read_grid(path, options)
    cells = grid.cells
    if study.table.header is False or study.table.names:
        cells = _named_by_position(cells, list(spellings), study.target.name)
    return cells, grid.usual_decimal if grid.decimal_is_proven else None


def _named_by_position(cells: pd.DataFrame, names: list[str], target: str) -> pd.DataFrame:
    """A file without names has all the training table's columns in their order, or all but the target."""
    for layout in (names, [name for name in names if name != target]):
        if len(layout) == cells.shape[1]:
            return cells.set_axis(layout, axis=1)
    return cells


def _in_own_locale(cells: pd.Series, spelling: Spelling) -> pd.Series:
    """The numbers of a file that was saved in another locale. Unreadable cells stay, so that they get their flag."""
    values, unreadable = convert(cells, spelling)
    return values.astype(object).mask(unreadable, cells) if unreadable.any() else values


def _lacking_error(lacking: list[str], spare: list[str]) -> InputError:
    hint = f" {suggest(lacking[0], spare)}" if spare else ""
    return InputError(
        f"The rows to predict lack {quoted(lacking)}, which the model uses. Add or rename a column.{hint}"
    )
