"""Rows to predict: their cells as they were typed, under the training table's column names."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from reporter.errors import InputError, quoted, suggest
from reporter.predict.two_ways import (
    can_be_misread,
)
from reporter.study.derived import sources_of
from reporter.study.exclusions import columns_of_rules
from reporter.study.resolve import read_options
from reporter.study.schema import FEATURE_ROLES, Study
from reporter.table.cells import cell_text
from reporter.table.frames import frame_cells
from reporter.table.layout import unique_names
from reporter.table.lookup import ColumnFinder
from reporter.table.pieces import read_in_pieces
from reporter.table.sheet_cells import half_converted_columns
from reporter.table.sources import read_grid
from reporter.table.types import Grid, ReadOptions, Source, Spelling, name_by_place, name_key


@dataclass(frozen=True)
class NewRows:
    cells: pd.DataFrame
    """Under the training table's column names."""
    delimiter: str | None
    own_names: Mapping[str, str]
    """What the rows' own file calls each column."""
    is_a_later_piece: bool = False

    def labels(self, identifier: str | None) -> pd.Series:
        """Each row's identifier as it was typed, or else its number in the file."""
        if identifier is not None and identifier in self.cells:
            return self.cells[identifier].astype(object).map(cell_text, na_action="ignore")
        return self.cells.index.to_series(name="row")


class LackingColumns(InputError):
    pass


def needed_columns(study: Study, series_columns: Sequence[str] = ()) -> list[str]:
    """The inputs, the columns that tell what a gap in them means, and those that place a row in its series.

    In place of a derived one come those that it is made from.
    """
    used = study.with_role(*FEATURE_ROLES)
    amounts = (study.columns[name].absent_when_zero for name in used)
    return sources_of(study, [*used, *filter(None, amounts), *series_columns])


def helpful_columns(study: Study) -> list[str]:
    """Those that are read if the rows have them: what tells a known entity or an excluded row, and the benchmark."""
    helpful = sources_of(study, [*study.split.entity_columns, *study.with_role("benchmark"), *columns_of_rules(study)])
    needed = needed_columns(study)
    return [name for name in helpful if name not in needed]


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
    derived = study.formulas
    names = [name for name in spellings if name not in derived]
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


def lacking_error(lacking: list[str], spare: list[str]) -> LackingColumns:
    hint = f" {suggest(lacking[0], spare)}" if spare else ""
    return LackingColumns(f"The new rows lack {quoted(lacking)}, which the model uses. Add or rename a column.{hint}")
