"""Reads any source into a typed table."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from reporter.errors import InputError, quoted
from reporter.sampling import every_nth
from reporter.table.cells import Cells, cell_text, commonest_texts, count_texts
from reporter.table.convert import convert, holds_plain_numbers
from reporter.table.decimal_marks import Locale
from reporter.table.notes import Note, counted, quotable
from reporter.table.numbers import parse_number
from reporter.table.sources import read_grid
from reporter.table.spelling import ColumnReader, ColumnReading, decimal_vote, number_markers
from reporter.table.totals import total_rows, totals_note
from reporter.table.types import Grid, Kind, ReadOptions, Sizes, Source, Spelling, Table
from reporter.table.version import data_version

SIZE_ROWS = 2000
_WHAT_A_CELL_IS_NOT = {"number": "a usable number", "date": "a date", "clock": "a time"}


def read_table(source: Source, options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    grid = read_grid(source, options)
    if grid.cells.shape[1] < 2:
        raise InputError(
            f"The file is not a table with a usable feature: only one column was found ({quoted(grid.cells.columns)}). "
            "Cells must be separated by commas, semicolons, tabs or bars, or by the `delimiter` that a study names."
        )
    texts = _text_columns(grid)
    table = _typed(grid, texts, options)
    totals = total_rows(table.frame, texts)
    if totals:
        # Without its label "Total", a column may be of another kind.
        grid = replace(grid, cells=grid.cells.drop(totals), notes=(*grid.notes, totals_note(totals)))
        table = type_grid(grid, options)
    return replace(table, sources=(source,))


def type_grid(grid: Grid, options: ReadOptions) -> Table:
    return _typed(grid, _text_columns(grid), options)


def read_as(table: Table, kinds: Mapping[str, Kind], options: ReadOptions) -> Table:
    """The table with some columns read again as the kind that their role needs. Its version stays."""
    if not kinds:
        return table
    frame, spellings, limits = table.frame.copy(deep=False), dict(table.spellings), dict(table.limits)
    notes = [note for note in table.notes if note.column not in kinds]
    for name, kind in kinds.items():
        column = table.cells(name)
        reader = ColumnReader(name, Cells(column), options, Locale())
        frame[name], reading = _converted(name, column, reader.read_as(kind), reader.cells)
        if frame[name].isna().all() and any(note.unreadable for note in reading.notes):
            raise InputError(
                f"The study makes {quoted([name])} a column of {kind}s, but it holds "
                f"{quoted(commonest_texts(column), most=3)}. Give it another role."
            )
        before = table.spellings[name]
        spellings[name] = replace(reading.spelling, headings=before.headings, delimiter=before.delimiter)
        limits[name] = reading.limits
        notes += reading.notes
    return replace(table, frame=frame, spellings=spellings, limits=limits, notes=tuple(notes))


def could_be_numbers(table: Table, name: str, options: ReadOptions) -> bool:
    """Whether a column that was read as words is numbers too, as are 1, 2, "3+" and "unknown"."""
    numbers = ColumnReader(name, Cells(table.cells(name)), options, Locale()).numbers()
    return bool(numbers.fitting) and numbers.is_numbers_and_one_word


def _text_columns(grid: Grid) -> dict[str, Cells]:
    """Those whose kind is still to be found."""
    columns = grid.cells.items()
    return {name: Cells(cells) for name, cells in columns if not holds_plain_numbers(cells) and cells.dtype.kind != "M"}


def _typed(grid: Grid, texts: Mapping[str, Cells], options: ReadOptions) -> Table:
    locale = _locale(grid, texts.values())
    columns = dict(grid.cells.items())
    typed, spellings, limits = {}, {}, {}
    notes = list(grid.notes)
    for name, column in columns.items():
        if name in texts:
            reading = _read_text(column, ColumnReader(name, texts[name], options, locale))
        else:
            kind: Kind = "date" if column.dtype.kind == "M" else "number"
            decimal = options.decimal or grid.decimal or "."
            reading = ColumnReading(Spelling(kind=kind, decimal=decimal, missing=number_markers(options)))
        typed[name], reading = _converted(name, column, reading, texts.get(name))
        spellings[name] = replace(reading.spelling, headings=grid.headings.get(name, ()), delimiter=grid.delimiter)
        limits[name] = reading.limits
        notes += reading.notes
    frame = pd.DataFrame(typed, copy=False)
    return Table(
        frame=frame,
        spellings=spellings,
        originals={name: columns[name] for name in texts},
        limits=limits,
        notes=tuple(notes),
        version=data_version(frame),
        encoding=grid.encoding,
        delimiter=grid.delimiter,
        decimal=grid.decimal,
    )


def _locale(grid: Grid, texts: Iterable[Cells]) -> Locale:
    if grid.decimal:
        return Locale(grid.decimal, is_proven=True)
    votes = Counter(filter(None, map(decimal_vote, texts)))
    if votes:
        return Locale(votes.most_common(1)[0][0], is_proven=True)
    # Semicolons part the cells where the comma is taken.
    return Locale("," if grid.delimiter == ";" else ".")


def _read_text(column: pd.Series, reader: ColumnReader) -> ColumnReading:
    """A DataFrame's categories are no amounts, and keep their order if they have one."""
    if column.dtype != "category":
        return reader.as_it_seems()
    reading = reader.as_it_seems(may_be_numbers=False)
    if reading.spelling.kind != "words" or not column.cat.ordered:
        return reading
    order = tuple(dict.fromkeys(map(cell_text, column.cat.categories.tolist())))
    return replace(reading, spelling=replace(reading.spelling, order=order))


def _converted(
    name: str, column: pd.Series, reading: ColumnReading, cells: Cells | None
) -> tuple[pd.Series, ColumnReading]:
    """The typed values, and the reading with what they add to it."""
    spelling = reading.spelling
    values, unreadable = convert(column, spelling, cells)
    if spelling.kind in ("number", "clock"):
        spelling = replace(spelling, sizes=_sizes(values.to_numpy()))
    lost = [_unreadable_note(name, column[unreadable], spelling.kind)] if unreadable.any() else []
    return values, replace(reading, spelling=spelling, notes=reading.notes + lost)


def _sizes(values: np.ndarray) -> Sizes | None:
    sample = values[every_nth(len(values), SIZE_ROWS)]
    sizes = np.abs(sample[np.isfinite(sample) & (sample != 0)])
    if not len(sizes):
        return None
    return Sizes(smallest=float(sizes.min()), largest=float(sizes.max()), are_whole=not (sizes % 1).any())


def _unreadable_note(name: str, cells: pd.Series, kind: Kind) -> Note:
    texts = count_texts(cells)
    # A number in another unit is a value lost, where a word is only a gap.
    has_other_units = kind == "number" and any(number and number.unit for number in map(parse_number, texts))
    what = f"{_WHAT_A_CELL_IS_NOT[kind]} in the column's unit" if has_other_units else _WHAT_A_CELL_IS_NOT[kind]
    return Note(
        f"{counted(len(cells), 'cell is', 'cells are')} treated as missing, for not being {what}",
        name,
        examples=quotable(texts),
        is_loss=True,
        unreadable=len(cells),
    )
