"""Several files with the same columns, read as one table. The last may hold the test rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from reporter.errors import InputError, quoted
from reporter.table.joining import Piece, joined_cells, own_readings
from reporter.table.layout import unique_names
from reporter.table.lookup import ColumnFinder
from reporter.table.notes import Note
from reporter.table.read import read_table, type_grid
from reporter.table.types import FilePart, Grid, ReadOptions, Source, Table, name_key
from reporter.table.version import with_test_rows


@dataclass(frozen=True)
class _File:
    name: str
    table: Table
    is_test: bool
    own_names: dict[str, str]
    """For each column of the first file, its name in this one."""

    def piece_of(self, column: str) -> Piece:
        return Piece(self.name, self.table, self.own_names[column])


def read_tables(sources: Sequence[Source], test: Source | None, options: ReadOptions) -> Table:
    """Each file is read by itself, for its header, its dialect and its totals."""
    if len(sources) == 1 and test is None:
        return read_table(sources[0], options)
    files = _read_each(sources, test, options)
    files = [_with_words_as_typed(file, files, options) for file in files]
    table = _joined(files, options)
    return table if test is None else replace(table, version=with_test_rows(table.version, len(files[-1].table.frame)))


def _read_each(sources: Sequence[Source], test: Source | None, options: ReadOptions) -> list[_File]:
    names = [one.name if isinstance(one, Path) else f"DataFrame {place + 1}" for place, one in enumerate(sources)]
    if test is not None:
        names.append(test.name if isinstance(test, Path) else "the test DataFrame")
    files: list[_File] = []
    for name, source in zip(unique_names(names), [*sources, test], strict=False):
        table = read_table(source, options)
        for earlier in files:
            if earlier.table.version == table.version:
                raise InputError(f"{name} holds the same rows as {earlier.name}. Leave one of them out.")
        file = _File(name, table, is_test=len(files) == len(sources), own_names={one: one for one in table.frame})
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


def _with_words_as_typed(file: _File, files: list[_File], options: ReadOptions) -> _File:
    """A column of words may hold only numbers in one file, where 1.10 must not have become 1.1."""
    worded = (name for name in file.own_names if any(one.piece_of(name).spelling.kind == "words" for one in files))
    parsed = [file.own_names[name] for name in worded if not file.piece_of(name).was_text]
    if not parsed:
        return file
    (source,) = file.table.sources
    return replace(file, table=read_table(source, replace(options, as_text=frozenset(map(name_key, parsed)))))


def _joined(files: list[_File], options: ReadOptions) -> Table:
    first, parts = files[0].table, _parts(files)
    lines = [file.table.frame.index + part.offset for file, part in zip(files, parts, strict=True)]
    index = lines[0].append(lines[1:])
    pieces = {name: [file.piece_of(name) for file in files] for name in first.frame}
    kept = {name: reading for name, own in pieces.items() if (reading := own_readings(name, own))}
    cells = {name: kept[name].values if name in kept else joined_cells(own) for name, own in pieces.items()}
    grid = Grid(
        cells=pd.DataFrame(cells, copy=False).set_axis(index),
        notes=tuple(note for file in files for note in _notes_on_the_file(file)),
        headings={name: spelling.headings for name, spelling in first.spellings.items()},
        encoding=first.encoding,
        delimiter=first.delimiter,
        decimal=next((file.table.decimal for file in files if file.table.decimal), None),
    )
    table = type_grid(grid, options)
    spellings = {name: replace(one.spelling, sizes=table.spellings[name].sizes) for name, one in kept.items()}
    originals = {name: joined_cells(pieces[name]).set_axis(index) for name, one in kept.items() if one.was_text}
    return replace(
        table,
        spellings={**table.spellings, **spellings},
        originals={**table.originals, **originals},
        limits={**table.limits, **{name: one.limits for name, one in kept.items()}},
        notes=(*table.notes, *(note for one in kept.values() for note in one.notes)),
        sources=tuple(source for file in files for source in file.table.sources),
        parts=parts,
    )


def _parts(files: list[_File]) -> tuple[FilePart, ...]:
    parts, offset = [], 0
    for file in files:
        parts.append(FilePart(name=file.name, offset=offset, is_test=file.is_test))
        offset += int(file.table.frame.index[-1])
    return tuple(parts)


def _notes_on_the_file(file: _File) -> list[Note]:
    notes = [note for note in file.table.notes if note.column is None]
    if unused := [name for name in file.table.frame if name not in file.own_names.values()]:
        notes.append(Note(f"Columns that only the test rows have were skipped: {quoted(unused)}"))
    return [replace(note, text=f"{file.name}: {note.text}") for note in notes]
