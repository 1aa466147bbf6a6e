"""Reads any source into a typed table, and names its version."""

import hashlib
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from reporter.errors import InputError, existing_file, quoted
from reporter.table import workbook
from reporter.table.cells import Cells, commonest_texts, convert, holds_plain_numbers
from reporter.table.delimited import read_delimited
from reporter.table.frames import PARQUET_SUFFIXES, read_frame, read_parquet
from reporter.table.layout import EMPTY_FILE, starts_with_units
from reporter.table.numbers import parse_number
from reporter.table.spelling import (
    choose_spelling,
    date_spelling,
    decimal_vote,
    number_markers,
    number_spelling,
    word_spelling,
)
from reporter.table.totals import total_rows
from reporter.table.types import DecimalMark, Grid, Kind, Note, ReadOptions, Spelling, Table

Source: TypeAlias = Path | pd.DataFrame


def read_grid(source: Source, options: ReadOptions) -> Grid:
    if isinstance(source, pd.DataFrame):
        return read_frame(source, options)
    suffix = existing_file(source).suffix.lower()
    try:
        if not source.stat().st_size:
            raise InputError(EMPTY_FILE)
        if suffix in workbook.SUFFIXES:
            return workbook.read_workbook(source, options)
        return (read_parquet if suffix in PARQUET_SUFFIXES else read_delimited)(source, options)
    except InputError as error:
        raise InputError(f"{source.name}: {error}") from error
    except OSError as error:
        raise InputError(f"{source} cannot be read ({error.strerror or error}). Check its permissions.") from error


def _conversion_notes(name: str, column: pd.Series, spelling: Spelling, unreadable: np.ndarray) -> list[Note]:
    notes = [Note(f"the unit {quoted([spelling.unit])} was taken off the numbers", name)] if spelling.unit else []
    if count := int(unreadable.sum()):
        what = {"date": "a date", "clock": "a time"}.get(spelling.kind, "a usable number")
        cells = "1 cell is" if count == 1 else f"{count:,} cells are"
        texts = commonest_texts(column[unreadable])
        examples = quoted(texts, most=4)
        # A number in another unit is a value lost, where a word is only a gap.
        doubtful = spelling.kind == "number" and any(number and number.unit for number in map(parse_number, texts))
        notes.append(Note(f"{cells} not {what} ({examples}) and treated as missing", name, doubtful, count))
    return notes


def _version(frame: pd.DataFrame) -> str:
    """SHA-256 of the names and typed values, which the file's format and line ends do not touch."""
    digest = hashlib.sha256()
    for name, column in frame.items():
        levels = column.cat.categories.tolist() if column.dtype == "category" else None
        digest.update(json.dumps([name, len(column), levels]).encode())
        if levels is not None:
            digest.update(column.cat.codes.to_numpy().astype("<i4"))
        elif column.dtype.kind == "M":
            digest.update(column.to_numpy().astype("<i8"))
        else:
            values = column.to_numpy() + 0.0  # -0.0 becomes 0.0
            values[np.isnan(values)] = np.nan  # NaN has many bit patterns
            digest.update(values.astype("<f8", copy=False))
    return digest.hexdigest()


def _type_grid(grid: Grid, options: ReadOptions) -> tuple[Table, dict[str, Cells]]:
    columns = dict(grid.cells.items())
    cells = {
        name: Cells(column)
        for name, column in columns.items()
        if not holds_plain_numbers(column) and column.dtype.kind != "M"
    }
    votes: Counter[DecimalMark] = Counter(filter(None, map(decimal_vote, cells.values())))
    usual = votes.most_common(1)[0][0] if votes and not grid.decimal_is_proven else grid.usual_decimal
    proven = bool(votes) or grid.decimal_is_proven
    typed, spellings, notes = {}, {}, list(grid.notes)
    for name, column in columns.items():
        if name in cells:
            spellings[name], found = choose_spelling(name, cells[name], options, usual, proven)
            notes += found
        else:
            kind: Kind = "date" if column.dtype.kind == "M" else "number"
            decimal = grid.usual_decimal if grid.decimal_is_proven else "."
            spellings[name] = Spelling(kind, options.decimal or decimal, missing=number_markers(options))
        if grid.decimal_is_proven and grid.usual_decimal == ",":
            spellings[name] = replace(spellings[name], file_decimal=",")
        typed[name], unreadable = convert(column, spellings[name], cells.get(name))
        notes += _conversion_notes(name, column, spellings[name], unreadable)
    frame = pd.DataFrame(typed, copy=False)
    originals = {name: columns[name] for name in cells}
    return Table(frame, spellings, originals, tuple(notes), _version(frame)), cells


def read_table(source: Source, options: ReadOptions | None = None) -> Table:
    options = options or ReadOptions()
    grid = read_grid(source, options)
    if grid.cells.shape[1] < 2:
        raise InputError(
            f"The file is not a table with a usable feature: only one column was found ({quoted(grid.cells.columns)}). "
            "Cells must be separated by commas, semicolons, tabs or bars, or by the `delimiter` that a study names."
        )
    table, texts = _type_grid(grid, options)
    units = table.frame.index[:1].tolist() if starts_with_units(table.frame, grid.cells) else []
    totals = total_rows(table.frame, texts)
    if not units and not totals:
        return table
    notes = [Note(f"Row {row:,} holds units or a second header and was left out") for row in units]
    if totals:
        others = f" and {len(totals) - 1:,} more like it were" if len(totals) > 1 else " was"
        notes.append(Note(f"Row {totals[0]:,} holds totals; it{others} left out"))
    return _type_grid(replace(grid, cells=grid.cells.drop(units + totals), notes=grid.notes + notes), options)[0]


def read_as(table: Table, kinds: dict[str, Kind], options: ReadOptions) -> Table:
    """The table with some columns read again as the kind that their role needs. Its version stays."""
    if not kinds:
        return table
    frame, spellings = table.frame.copy(deep=False), dict(table.spellings)
    notes = [note for note in table.notes if note.column not in kinds]
    for name, kind in kinds.items():
        column = table.originals.get(name, frame[name]).loc[frame.index]
        cells = Cells(column)
        if kind == "words":
            spellings[name], found = word_spelling(cells, options), list[Note]()
        elif kind == "date":
            spellings[name], found = date_spelling(name, cells, options, ".")
        else:
            spellings[name], found = number_spelling(name, cells, options, ".", proven=False)
        frame[name], unreadable = convert(column, spellings[name], cells)
        notes += found + _conversion_notes(name, column, spellings[name], unreadable)
        if unreadable.any() and frame[name].isna().all():
            raise InputError(
                f"The study makes {quoted([name])} a column of {kind}s, but it holds "
                f"{quoted(commonest_texts(column.dropna()), most=3)}. Give it another role."
            )
    return replace(table, frame=frame, spellings=spellings, notes=tuple(notes))
