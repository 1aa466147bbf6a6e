"""Rows to predict: read as the training table was, or refused where that would misread them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted, suggest
from reporter.predict.two_ways import (
    Settled,
    can_be_misread,
    settle_dates,
    settle_numbers,
    times_in_another_form,
    with_plain_numbers_typed,
)
from reporter.study.resolve import read_options, without_codes
from reporter.study.schema import FEATURE_ROLES, Study
from reporter.table.cells import Cells, cell_text
from reporter.table.convert import convert
from reporter.table.frames import frame_cells
from reporter.table.layout import unique_names
from reporter.table.lookup import ColumnFinder
from reporter.table.pieces import read_in_pieces
from reporter.table.sheet_cells import half_converted_columns
from reporter.table.sources import read_grid
from reporter.table.types import Grid, ReadOptions, Source, Spelling, name_by_place, name_key

# Percentages that were never larger than this could be mistaken for fractions themselves.
SMALL_PERCENTAGE = 2


@dataclass(frozen=True)
class NewRows:
    cells: pd.DataFrame
    """Under the training table's column names."""
    delimiter: str | None
    own_names: Mapping[str, str]
    """What the rows' own file calls each column."""
    is_a_later_piece: bool = False

    def with_cells(self, cells: pd.DataFrame) -> "NewRows":
        return replace(self, cells=cells)

    def labels(self, identifier: str | None) -> pd.Series:
        """Each row's identifier as it was typed, or else its number in the file."""
        if identifier is not None and identifier in self.cells:
            return self.cells[identifier].astype(object).map(cell_text, na_action="ignore")
        return self.cells.index.to_series(name="row")


@dataclass(frozen=True)
class TypedRows:
    frame: pd.DataFrame
    unreadable: dict[str, np.ndarray]
    """Per column, the rows whose cell was filled but could not be read."""
    doubtful: dict[str, np.ndarray]
    """And those whose cell could be read in two ways."""

    @staticmethod
    def joined(parts: Sequence["TypedRows"]) -> "TypedRows":
        """Of several files."""
        frame = pd.concat([part.frame for part in parts])
        frame = frame.astype(dict.fromkeys(parts[0].frame.select_dtypes("category"), "category"))

        def masks(by_part: list[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
            none = [np.zeros(len(part.frame), dtype=bool) for part in parts]
            return {
                name: np.concatenate([own.get(name, gap) for own, gap in zip(by_part, none, strict=True)])
                for name in frame
            }

        return TypedRows(frame, masks([part.unreadable for part in parts]), masks([part.doubtful for part in parts]))

    def take(self, positions: np.ndarray) -> "TypedRows":
        unreadable = {name: rows[positions] for name, rows in self.unreadable.items()}
        doubtful = {name: rows[positions] for name, rows in self.doubtful.items()}
        return TypedRows(self.frame.iloc[positions], unreadable, doubtful)


class LackingColumns(InputError):
    pass


def needed_columns(study: Study, series_columns: Sequence[str] = ()) -> list[str]:
    """The inputs, the columns that tell what a gap in them means, and those that place a row in its series."""
    used = study.with_role(*FEATURE_ROLES)
    amounts = (study.columns[name].absent_when_zero for name in used)
    return list(dict.fromkeys([*used, *filter(None, amounts), *series_columns]))


def helpful_columns(study: Study) -> list[str]:
    """Those that are read if the rows have them: what tells a known entity, and the benchmark."""
    helpful = [*study.split.entity_columns, *study.with_role("benchmark")]
    return [name for name in helpful if name not in needed_columns(study)]


def read_new_rows(
    source: Source,
    study: Study,
    spellings: Mapping[str, Spelling],
    series_columns: Sequence[str] = (),
    sheet: str | None = None,
) -> NewRows:
    if isinstance(source, pd.DataFrame):
        return _matched(_read_frame(source), study, spellings, series_columns)
    grid = read_grid(source, replace(_options(study, spellings), sheet=sheet))
    return _matched(_with_names(grid, study, spellings), study, spellings, series_columns)


def new_rows_in_pieces(
    path: Path, study: Study, spellings: Mapping[str, Spelling], series_columns: Sequence[str]
) -> Iterator[NewRows]:
    """A large file is never held whole."""
    for number, grid in enumerate(read_in_pieces(path, _options(study, spellings))):
        rows = _matched(_with_names(grid, study, spellings), study, spellings, series_columns)
        yield replace(rows, is_a_later_piece=number > 0)


def _matched(grid: Grid, study: Study, spellings: Mapping[str, Spelling], series_columns: Sequence[str]) -> NewRows:
    """A column that the model needs must be there."""
    found = _find_columns(grid, spellings)
    needed = needed_columns(study, series_columns)
    if lacking := [name for name in needed if name not in found]:
        raise lacking_error(lacking, spare=[name for name in grid.cells.columns if name not in found.values()])
    cells = pd.DataFrame({name: grid.cells[own_name] for name, own_name in found.items()}, copy=False)
    if swapped := half_converted_columns(cells[needed]):
        raise InputError(
            f"In {quoted(swapped)}, a spreadsheet converted only the dates up to the 12th, and so swapped their day "
            "and month. Write the dates to predict as 2024-12-31."
        )
    return NewRows(cells, grid.delimiter, own_names=found)


def type_rows(rows: NewRows, study: Study, spellings: Mapping[str, Spelling], needed: list[str]) -> TypedRows:
    cells = with_plain_numbers_typed(rows.cells[needed], spellings)
    texts = {name: Cells(cells[name]) for name in needed if cells[name].dtype.kind not in "iufM"}
    settled = _settle_doubts(texts, rows.delimiter, study, spellings)
    typed, unreadable = {}, {}
    for name in needed:
        values, unreadable[name] = convert(cells[name], spellings[name], texts.get(name))
        if name in settled:
            is_settled = pd.notna(settled[name].values)
            values = values.mask(is_settled, settled[name].values)
            unreadable[name] = unreadable[name] & ~is_settled
        settings = study.target if name == study.target.name else study.columns[name]
        typed[name] = without_codes(values, settings.missing_codes)
    doubtful = {name: one.is_doubtful for name, one in settled.items()}
    for name in needed:
        if spellings[name].kind == "clock" and name in texts:
            doubtful[name] = times_in_another_form(texts[name], spellings[name])
        elif spellings[name].unit == "%":
            fractions = _bare_fractions(name, cells[name], typed[name], spellings[name], rows.is_a_later_piece)
            doubtful[name] = doubtful.get(name, False) | fractions
    return TypedRows(pd.DataFrame(typed, index=cells.index, copy=False), unreadable, doubtful)


def _bare_fractions(
    name: str, cells: pd.Series, typed: pd.Series, spelling: Spelling, follows_others: bool
) -> np.ndarray:
    """A spreadsheet stores 37% as 0.37, which is not the 37 that the model knows. A column of those is refused."""
    if spelling.sizes is None or spelling.sizes.largest <= SMALL_PERCENTAGE:
        return np.zeros(len(cells), dtype=bool)
    could_be_shares = (typed.abs() <= 1) & ~cells.astype(str).str.contains("%", na=False)
    are_fractions = could_be_shares & (typed % 1 > 0)
    if are_fractions.any() and (could_be_shares | typed.isna()).all() and not follows_others:
        raise InputError(
            f"{quoted([name])} is in percent in the training table, but the rows to predict hold bare fractions "
            f"such as {typed.max():g}. Write them with their sign, as 37% or 0.37%."
        )
    return np.asarray(are_fractions)


def _read_frame(frame: pd.DataFrame) -> Grid:
    cells, header = frame_cells(frame)
    names = unique_names(header.names)
    return Grid(cells=cells.set_axis(names, axis=1), notes=(), headings=dict(zip(names, header.headings, strict=True)))


def _options(study: Study, spellings: Mapping[str, Spelling]) -> ReadOptions:
    # Only plain numbers that the model needs are left to the parser. All else must arrive as it was typed.
    plain = {name for name in needed_columns(study) if not can_be_misread(spellings[name])}
    as_text = {alias for name, one in spellings.items() if name not in plain for alias in (name, *one.headings)}
    if _has_no_names(study):
        as_text |= set(map(name_by_place, range(len(spellings))))
    return replace(
        read_options(study),
        sheet=None,
        names=(),
        decimal=".",  # so that no row's commas decide for another
        target=max(needed_columns(study), key=len),
        as_text=frozenset(map(name_key, as_text)),
        keep_every_row=True,
    )


def _has_no_names(study: Study) -> bool:
    return study.table.header is False or bool(study.table.names)


def _with_names(grid: Grid, study: Study, spellings: Mapping[str, Spelling]) -> Grid:
    """A file without names has all the training table's columns in their order, or all but the target."""
    if not _has_no_names(study):
        return grid
    names = list(spellings)
    layouts = {len(names): names, len(names) - 1: [name for name in names if name != study.target.name]}
    # An empty column may be an input that these rows lack, or only a spare separator.
    for cells in (grid.cells, grid.cells.dropna(axis=1, how="all")):
        if cells.shape[1] in layouts:
            _refuse_an_unclear_last_column(cells, names, study.target.name)
            return replace(grid, cells=cells.set_axis(layouts[cells.shape[1]], axis=1))
    return grid


def _refuse_an_unclear_last_column(cells: pd.DataFrame, names: list[str], target: str) -> None:
    if cells.shape[1] == len(names) and names[-1] != target and cells.iloc[:, -1].isna().all():
        raise InputError(
            f"The rows to predict have no header and an empty last column, so either {quoted(names[-1:])} is empty or "
            f"{quoted([target])} was left out. Remove that column's separator, or the column of {quoted([target])}."
        )


def _find_columns(grid: Grid, spellings: Mapping[str, Spelling]) -> dict[str, str]:
    """For each of the training table's columns that the new rows have, its name there."""
    new = ColumnFinder(grid.cells.columns, grid.headings)
    found = {name: matches[0] for name in spellings if len(matches := new.matches(name)) == 1}
    # The training table may have had stacked names, of which the new rows give only a part.
    trained = ColumnFinder(spellings, {name: one.headings for name, one in spellings.items()})
    for own_name in new.names:
        if len(matches := trained.matches(own_name)) == 1:
            found.setdefault(matches[0], own_name)
    return found


def _settle_doubts(
    texts: Mapping[str, Cells], delimiter: str | None, study: Study, spellings: Mapping[str, Spelling]
) -> dict[str, Settled]:
    numbers = {name: cells for name, cells in texts.items() if spellings[name].kind == "number"}
    settled = settle_numbers(numbers, spellings, delimiter)
    order_is_stated = study.table.day_first is not None
    for name, cells in texts.items():
        if spellings[name].kind == "date":
            settled[name] = settle_dates(name, cells, spellings[name], delimiter, order_is_stated)
    return settled


def lacking_error(lacking: list[str], spare: list[str]) -> LackingColumns:
    hint = f" {suggest(lacking[0], spare)}" if spare else ""
    return LackingColumns(
        f"The rows to predict lack {quoted(lacking)}, which the model uses. Add or rename a column.{hint}"
    )
