"""Several files with the same columns, read as one table. The last may hold the test rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from reporter.errors import InputError, quoted
from reporter.table.lookup import ColumnFinder
from reporter.table.notes import Note
from reporter.table.read import read_table, type_grid
from reporter.table.sources import Source
from reporter.table.types import DecimalMark, FilePart, Grid, ReadOptions, Table, name_key
from reporter.table.version import with_test_rows


@dataclass(frozen=True)
class _File:
    name: str
    table: Table
    is_test: bool
    own_names: dict[str, str]
    """For each column of the first file, its name in this one."""


def read_tables(sources: Sequence[Source], test: Source | None, options: ReadOptions) -> Table:
    """Each file is read by itself, for its header, its dialect and its totals. Their cells are then typed together."""
    if len(sources) == 1 and test is None:
        return read_table(sources[0], options)
    files = _read_each(sources, test, options)
    first = files[0].table
    parts = _parts(files)
    lines = [file.table.frame.index + part.offset for file, part in zip(files, parts, strict=True)]
    cells = pd.DataFrame({name: _joined_column(name, files) for name in first.frame}, copy=False)
    grid = Grid(
        cells=cells.set_axis(lines[0].append(lines[1:])),
        notes=tuple(note for file in files for note in _notes_on_the_file(file)),
        headings={name: spelling.headings for name, spelling in first.spellings.items()},
        encoding=first.encoding,
        delimiter=first.delimiter,
        decimal=_shared_decimal(files),
    )
    table = replace(type_grid(grid, options), parts=parts)
    return table if test is None else replace(table, version=with_test_rows(table.version, len(lines[-1])))


def _read_each(sources: Sequence[Source], test: Source | None, options: ReadOptions) -> list[_File]:
    files: list[_File] = []
    for number, source in enumerate([*sources] if test is None else [*sources, test], start=1):
        is_test = number > len(sources)
        name = source.name if isinstance(source, Path) else "the test DataFrame" if is_test else f"DataFrame {number}"
        table = read_table(source, options)
        for earlier in files:
            if earlier.table.version == table.version:
                raise InputError(f"{name} holds the same rows as {earlier.name}. Leave one of them out.")
        file = _File(name, table, is_test, own_names={column: column for column in table.frame})
        files.append(_matched(file, files[0], options) if files else file)
    return files


def _matched(file: _File, first: _File, options: ReadOptions) -> _File:
    """The columns may come in any order. Test rows may have more."""
    finder = ColumnFinder(file.table.frame, {name: one.headings for name, one in file.table.spellings.items()})
    found = {name: matches[0] for name in first.table.frame if len(matches := finder.matches(name)) == 1}
    lacking = [name for name in first.table.frame if name not in found]
    extra = [name for name in file.table.frame if name not in found.values()]
    if file.is_test and name_key(options.target or "") in map(name_key, lacking):
        raise InputError(
            f"{file.name} has no {quoted([options.target])}, so it cannot test the model. "
            "To get predictions for its rows, pass it with --predict."
        )
    if lacking or (extra and not file.is_test):
        differences = [f"{verb} {quoted(names)}" for verb, names in (("lacks", lacking), ("adds", extra)) if names]
        raise InputError(
            f"{file.name} does not have the columns of {first.name}: it {' and '.join(differences)}. "
            "Add, rename or remove columns so that the files agree."
        )
    return replace(file, own_names=found)


def _parts(files: list[_File]) -> tuple[FilePart, ...]:
    parts, offset = [], 0
    for file in files:
        parts.append(FilePart(name=file.name, offset=offset, is_test=file.is_test))
        offset += int(file.table.frame.index[-1])
    return tuple(parts)


def _joined_column(name: str, files: list[_File]) -> pd.Series:
    """As it was typed, so that one file can settle another's doubts. Files that prove different ways keep theirs."""
    proven = [_proven_way(file.table, file.own_names[name]) for file in files]
    ways_differ = len(set(filter(None, proven))) > 1
    pieces = [
        file.table.frame[file.own_names[name]] if way and ways_differ else file.table.cells(file.own_names[name])
        for file, way in zip(files, proven, strict=True)
    ]
    if len({piece.dtype for piece in pieces}) > 1:
        pieces = [piece.astype(object) for piece in pieces]
    return pd.concat(pieces, ignore_index=True)


def _proven_way(table: Table, name: str) -> str | None:
    """The decimal mark or the order of day and month of a column of text, unless it has none or it was guessed."""
    spelling = table.spellings[name]
    was_guessed = any(note.doubtful and note.column == name for note in table.notes)
    if was_guessed or name not in table.originals or table.frame[name].isna().all():
        return None
    if spelling.kind == "date":
        return spelling.dates.order if spelling.dates.separator else None
    return spelling.decimal if spelling.kind == "number" else None


def _shared_decimal(files: list[_File]) -> DecimalMark | None:
    marks = {file.table.decimal for file in files if file.table.decimal}
    return marks.pop() if len(marks) == 1 else None


def _notes_on_the_file(file: _File) -> list[Note]:
    """Those on its columns are made anew, from all the files."""
    notes = [note for note in file.table.notes if note.column is None]
    if unused := [name for name in file.table.frame if name not in file.own_names.values()]:
        notes.append(Note(f"Columns that only the test rows have were skipped: {quoted(unused)}"))
    return [replace(note, text=f"{file.name}: {note.text}") for note in notes]
